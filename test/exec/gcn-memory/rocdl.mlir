// The rocdl spellings of the buffer intrinsics and of loads to LDS.
//
// RUN: %{run-gpu} %s --kernel k --arg 'f32[256]=random' --arg 'f32[512]=1' > /dev/null

llvm.mlir.global internal @shared() {addr_space = 3 : i32, alignment = 16} : !llvm.array<192 x f32>

llvm.func @k(%in: !llvm.ptr<1>, %out: !llvm.ptr<1>) attributes {rocdl.kernel} {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %four = llvm.mlir.constant(4 : i32) : i32
  %c256 = llvm.mlir.constant(256 : i32) : i32
  %c512 = llvm.mlir.constant(512 : i32) : i32
  %stride = llvm.mlir.constant(0 : i16) : i16
  %size = llvm.mlir.constant(1024 : i64) : i64
  %flags = llvm.mlir.constant(159744 : i32) : i32
  %lane = rocdl.workitem.id.x : i32
  %offset = llvm.mul %lane, %four : i32
  %source = rocdl.make.buffer.rsrc %in, %stride, %size, %flags : !llvm.ptr<1> to !llvm.ptr<8>
  %sink = rocdl.make.buffer.rsrc %out, %stride, %size, %flags : !llvm.ptr<1> to !llvm.ptr<8>
  %fat = rocdl.make.buffer.rsrc %in, %stride, %size, %flags : !llvm.ptr<1> to !llvm.ptr<7>

  %lds0 = llvm.mlir.addressof @shared : !llvm.ptr<3>
  %lds1 = llvm.getelementptr %lds0[64] : (!llvm.ptr<3>) -> !llvm.ptr<3>, f32
  %lds2 = llvm.getelementptr %lds0[128] : (!llvm.ptr<3>) -> !llvm.ptr<3>, f32
  %p = llvm.getelementptr %in[%lane] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, f64
  %q = llvm.getelementptr %fat[%lane] : (!llvm.ptr<7>, i32) -> !llvm.ptr<7>, !llvm.array<3 x f32>
  rocdl.global.load.lds %p, %lds0, 4, 0, 0
  rocdl.load.to.lds %q, %lds1, 4, 0, 0 : !llvm.ptr<7>
  rocdl.raw.ptr.buffer.load.lds %source, %lds2, %four, %offset, %c256, %zero, %zero
  rocdl.barrier
  %own = llvm.getelementptr %lds0[%lane] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, !llvm.array<3 x f32>
  %three = llvm.load %own {alignment = 4} : !llvm.ptr<3> -> vector<3xf32>
  %x = llvm.intr.vector.reduce.fmax(%three) : (vector<3xf32>) -> f32
  rocdl.raw.ptr.buffer.atomic.fadd %x, %sink, %offset, %zero, %zero : f32

  %y = rocdl.raw.ptr.buffer.load %source, %offset, %c512, %zero : i32
  rocdl.raw.ptr.buffer.store %y, %sink, %offset, %c256, %zero : i32
  %old = rocdl.raw.ptr.buffer.atomic.cmpswap %lane, %y, %sink, %offset, %c256, %zero : i32
  rocdl.raw.ptr.buffer.atomic.umin %old, %sink, %offset, %c512, %zero : i32
  llvm.return
}
