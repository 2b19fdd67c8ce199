// The `rocdl` spelling of intrinsics, next to `llvm.call_intrinsic`.
//
// RUN: %{run-gpu} %s --kernel reverse --grid 2 --block 128 --arg 'u32[256]=random'

llvm.mlir.global internal @tile() {addr_space = 3 : i32} : !llvm.array<128 x i32>

llvm.func amdgpu_kernelcc @reverse(%data: !llvm.ptr<1>) {
  %last = llvm.mlir.constant(127 : i32) : i32
  %size = llvm.mlir.constant(128 : i32) : i32
  %item = rocdl.workitem.id.x : i32
  %group = llvm.call_intrinsic "llvm.amdgcn.workgroup.id.x"() : () -> i32
  %start = llvm.mul %group, %size : i32
  %index = llvm.add %start, %item : i32
  %element = llvm.getelementptr %data[%index] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, i32
  %own = llvm.load %element : !llvm.ptr<1> -> i32
  %tile = llvm.mlir.addressof @tile : !llvm.ptr<3>
  %to = llvm.getelementptr %tile[%item] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, i32
  llvm.store %own, %to : i32, !llvm.ptr<3>
  rocdl.barrier
  %mirror = llvm.sub %last, %item : i32
  %from = llvm.getelementptr %tile[%mirror] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, i32
  %other = llvm.load %from : !llvm.ptr<3> -> i32
  %first = rocdl.readfirstlane %other : i32
  %sum = llvm.add %other, %first : i32
  llvm.store %sum, %element : i32, !llvm.ptr<1>
  llvm.return
}
