// RUN: lathe-opt %s --arm-normalize-neon --prepare-normalize-intrinsics | FileCheck %s

// CHECK: llvm.call_intrinsic "llvm.aarch64.neon.smull"(%arg0, %arg1)
llvm.func @widening_product(%a: vector<8xi8>, %b: vector<8xi8>) -> vector<8xi16> {
  %0 = arm_neon.intr.smull %a, %b : vector<8xi8> to vector<8xi16>
  llvm.return %0 : vector<8xi16>
}
