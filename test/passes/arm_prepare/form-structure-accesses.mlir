// RUN: lathe-opt %s --lathe-set-target=triple=aarch64-linux-gnu --arm-form-structure-accesses \
// RUN:   | FileCheck %s

!pair = !llvm.struct<(vector<8xf16>, vector<8xf16>)>

// Members of 256 bits take two loads.
// CHECK-LABEL: @odd_lanes
// CHECK:      %[[LOW:.*]] = llvm.call_intrinsic "llvm.aarch64.neon.ld2"(%arg0)
// CHECK-NEXT: %[[NEXT:.*]] = llvm.getelementptr %arg0[32]
// CHECK-NEXT: %[[HIGH:.*]] = llvm.call_intrinsic "llvm.aarch64.neon.ld2"(%[[NEXT]])
// CHECK:      llvm.extractvalue %[[LOW]][1]
// CHECK:      llvm.extractvalue %[[HIGH]][1]
llvm.func @odd_lanes(%p: !llvm.ptr) -> vector<4xi64> {
  %w = llvm.load %p : !llvm.ptr -> vector<8xi64>
  %u = llvm.mlir.poison : vector<8xi64>
  %m = llvm.shufflevector %w, %u [1, -1, 5, 7] : vector<8xi64>
  llvm.return %m : vector<4xi64>
}

// CHECK-LABEL: @stores
// CHECK:     llvm.call_intrinsic "llvm.aarch64.neon.st3"
// CHECK-NOT: llvm.call_intrinsic
// CHECK:     llvm.store volatile
llvm.func @stores(%p: !llvm.ptr, %a: vector<4xi32>, %b: vector<4xi32>) {
  %w = llvm.shufflevector %a, %b [0, 2, 4, 1, 3, -1] : vector<4xi32>
  llvm.store %w, %p : vector<6xi32>, !llvm.ptr
  %v = llvm.shufflevector %a, %b [0, 2, 4, 1, 3, 5] : vector<4xi32>
  llvm.store volatile %v, %p : vector<6xi32>, !llvm.ptr
  llvm.return
}

// CHECK-LABEL: @intrinsics
// CHECK:      llvm.call_intrinsic "llvm.aarch64.neon.ld2"(%arg0)
// CHECK-NOT:  interleave
// CHECK:      llvm.call_intrinsic "llvm.aarch64.neon.st2"
// CHECK-NEXT: llvm.return
llvm.func @intrinsics(%p: !llvm.ptr) {
  %w = llvm.load %p : !llvm.ptr -> vector<16xf16>
  %m = llvm.call_intrinsic "llvm.vector.deinterleave2"(%w) : (vector<16xf16>) -> !pair
  %a = llvm.extractvalue %m[0] : !pair
  %b = llvm.extractvalue %m[1] : !pair
  %v = llvm.call_intrinsic "llvm.vector.interleave2"(%b, %a)
      : (vector<8xf16>, vector<8xf16>) -> vector<16xf16>
  llvm.store %v, %p : vector<16xf16>, !llvm.ptr
  llvm.return
}
