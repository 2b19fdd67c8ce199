// RUN: lathe-opt %s --gcn-normalize-rocdl --prepare-normalize-intrinsics \
// RUN:   | FileCheck %s --implicit-check-not=rocdl

// CHECK-LABEL: llvm.func amdgpu_kernelcc @kernel
// CHECK-SAME:  ["amdgpu-flat-work-group-size", "1,64"], ["uniform-work-group-size", "true"]
// CHECK-SAME:  reqd_work_group_size = array<i32: 64, 1, 1>
llvm.func @kernel() attributes {rocdl.kernel, rocdl.max_flat_work_group_size = 64 : i32,
                                rocdl.reqd_work_group_size = array<i32: 64, 1, 1>} {
  // CHECK: "llvm.amdgcn.workitem.id.x"() : () -> (i32 {llvm.range = #llvm.constant_range<i32, 0, 64>})
  %id = rocdl.workitem.id.x range <i32, 0, 64> : i32
  // CHECK:      llvm.fence syncscope("workgroup") release
  // CHECK-NEXT: "llvm.amdgcn.s.barrier"
  // CHECK-NEXT: llvm.fence syncscope("workgroup") acquire
  rocdl.barrier
  // CHECK: "llvm.amdgcn.ds.bpermute"
  %0 = rocdl.ds_bpermute %id, %id : (i32, i32) -> i32
  // CHECK:      %[[CONTROL:.*]] = llvm.mlir.constant(273 : i32)
  // CHECK-NEXT: %[[ROWS:.*]] = llvm.mlir.constant(15 : i32)
  // CHECK-NEXT: %[[BANKS:.*]] = llvm.mlir.constant(7 : i32)
  // CHECK-NEXT: %[[BOUND:.*]] = llvm.mlir.constant(true)
  // CHECK-NEXT: "llvm.amdgcn.update.dpp"({{.*}}, %[[CONTROL]], %[[ROWS]], %[[BANKS]], %[[BOUND]])
  %1 = rocdl.update.dpp %id, %0 with 273, 15, 7, true : i32
  // CHECK:      %[[HIDDEN:.*]] = llvm.call_intrinsic "llvm.amdgcn.implicitarg.ptr"
  // CHECK-NEXT: llvm.getelementptr %[[HIDDEN]][14]
  // CHECK-NOT:  llvm.select
  %2 = rocdl.workgroup.dim.y : i64
  llvm.return
}

// Only a kernel can promise that its last workgroup is whole.
// CHECK-LABEL: @last_workgroup_may_be_partial
// CHECK:       llvm.getelementptr %{{.*}}[18]
// CHECK:       llvm.select
llvm.func @last_workgroup_may_be_partial() {
  %0 = rocdl.workgroup.dim.x : i32
  llvm.return
}

// CHECK-LABEL: @exponential
// CHECK:       "llvm.exp"
llvm.func @exponential(%x: f32) -> f32 {
  %y = rocdl.exp %x f32 -> f32
  llvm.return %y : f32
}
