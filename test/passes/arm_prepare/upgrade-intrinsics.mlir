// RUN: lathe-opt %s --split-input-file --verify-diagnostics --arm-upgrade-intrinsics | FileCheck %s

// CHECK-LABEL: @narrowing_shift
// CHECK:      %[[FIVE:.*]] = llvm.mlir.constant(dense<5>
// CHECK-NEXT: %[[SHIFTED:.*]] = llvm.lshr %arg0, %[[FIVE]]
// CHECK-NEXT: llvm.trunc %[[SHIFTED]] : vector<8xi16> to vector<8xi8>
llvm.func @narrowing_shift(%x: vector<8xi16>) -> vector<8xi8> {
  %by = llvm.mlir.constant(dense<-5> : vector<8xi16>) : vector<8xi16>
  %n = llvm.call_intrinsic "llvm.arm.neon.vshiftn.v8i8"(%x, %by) : (vector<8xi16>, vector<8xi16>) -> vector<8xi8>
  llvm.return %n : vector<8xi8>
}

// -----

llvm.func @shift_too_far(%x: vector<8xi16>) -> vector<8xi8> {
  %by = llvm.mlir.constant(dense<-9> : vector<8xi16>) : vector<8xi16>
  // expected-error @below {{'llvm.arm.neon.vshiftn.v8i8' needs one constant shift from -8 to -1 in all lanes}}
  %n = llvm.call_intrinsic "llvm.arm.neon.vshiftn.v8i8"(%x, %by) : (vector<8xi16>, vector<8xi16>) -> vector<8xi8>
  llvm.return %n : vector<8xi8>
}

// -----

llvm.func @not_widening(%x: vector<8xi16>) -> vector<8xi16> {
  // expected-error @below {{'llvm.arm.neon.vaddlu.v8i16' cannot have the type}}
  %n = llvm.call_intrinsic "llvm.arm.neon.vaddlu.v8i16"(%x, %x) : (vector<8xi16>, vector<8xi16>) -> vector<8xi16>
  llvm.return %n : vector<8xi16>
}
