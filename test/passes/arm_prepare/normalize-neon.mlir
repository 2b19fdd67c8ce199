// RUN: lathe-opt %s --arm-normalize-neon --prepare-normalize-intrinsics | FileCheck %s

// CHECK: llvm.call_intrinsic "llvm.aarch64.neon.smull"(%arg0, %arg1)
llvm.func @widening_product(%a: vector<8xi8>, %b: vector<8xi8>) -> vector<8xi16> {
  %0 = arm_neon.intr.smull %a, %b : vector<8xi8> to vector<8xi16>
  llvm.return %0 : vector<8xi16>
}

// CHECK-LABEL: @rows
// CHECK:       %[[FLAT:.*]] = llvm.shufflevector {{.*}} [0, 1, 2, 3, 4, 5, 6, 7] : vector<4xi8>
// CHECK-NOT:   vector<2x4xi8>
// CHECK:       llvm.call_intrinsic "llvm.aarch64.neon.sdot"(%arg0, %[[FLAT]],
llvm.func @rows(%acc: vector<2xi32>, %rows: !llvm.array<2 x vector<4xi8>>) -> vector<2xi32> {
  %a = builtin.unrealized_conversion_cast %rows : !llvm.array<2 x vector<4xi8>> to vector<2x4xi8>
  %0 = arm_neon.2d.sdot %acc, %a, %a : vector<2x4xi8>, vector<2x4xi8> to vector<2xi32>
  llvm.return %0 : vector<2xi32>
}
