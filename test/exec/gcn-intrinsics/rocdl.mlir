// The ops of `rocdl` whose constants are attributes, beside MLIR's own translation of them.
//
// RUN: %{run-gpu} %s --kernel ops --cpu gfx950 --arg 'u32[256]=random:0x30303030:0x40404040' \
// RUN:   > /dev/null

llvm.func amdgpu_kernelcc @ops(%data: !llvm.ptr<1>) {
  %id = rocdl.workitem.id.x : i32
  %at = llvm.getelementptr %data[%id] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, vector<4xf32>
  %sum = llvm.load %at : !llvm.ptr<1> -> vector<4xf32>
  %word = llvm.load %at : !llvm.ptr<1> -> i32
  %zero = llvm.mlir.constant(0 : i32) : i32
  %two = llvm.mlir.constant(2.0 : f32) : f32
  rocdl.s.setprio 1
  rocdl.s.nop 1
  rocdl.s.waitcnt 0
  rocdl.iglp.opt 0
  %moved = rocdl.update.dpp %id, %word with 273, 7, 13, true : i32
  %pair = rocdl.permlane16.swap %moved, %word, 0, -1 : (i32, i32) -> !llvm.struct<(i32, i32)>
  %second = llvm.extractvalue %pair[1] : !llvm.struct<(i32, i32)>
  %wide = rocdl.cvt.f32.fp8 %second[2] : f32
  %narrow = rocdl.cvt.pk.bf8.f32 %wide, %two -> %word[true] : i32
  %old = llvm.bitcast %word : i32 to vector<2xf16>
  %halves = rocdl.cvt.scalef32.f16.bf8 %narrow[2], %two -> %old[true] : vector<2xf16>
  %factor = llvm.bitcast %halves : vector<2xf16> to f32
  %product = rocdl.mfma.f32.16x16x4f32 %factor, %wide, %sum, %zero, %zero, %zero
      : (f32, f32, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  rocdl.sched.group.barrier 8, 1, 0
  rocdl.sched.barrier 2
  llvm.store %product, %at : vector<4xf32>, !llvm.ptr<1>
  llvm.return
}
