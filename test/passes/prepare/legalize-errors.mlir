// RUN: lathe-opt %s --split-input-file --verify-diagnostics \
// RUN:   --lathe-set-target='triple=amdgcn-amd-amdhsa cpu=gfx942' --gcn-legalize-types

llvm.func @unknown_float(%p: !llvm.ptr) {
  // expected-error @below {{values of type 'f80' are not supported}}
  %0 = llvm.load %p : !llvm.ptr -> f80
  llvm.return
}

// -----

// expected-error @below {{values of type 'vector<[4]xi32>' are not supported}}
llvm.func @scalable(%v: vector<[4]xi32>) {
  llvm.return
}

// -----

llvm.func @too_large(%p: !llvm.ptr) {
  // expected-error @below {{values of type '!llvm.array<100000 x i8>' are not supported}}
  %0 = llvm.load %p : !llvm.ptr -> !llvm.array<100000 x i8>
  llvm.return
}

// -----

llvm.func @atomic_is_not_split(%p: !llvm.ptr) {
  // expected-error @below {{'llvm.load' is not supported with the types '(!llvm.ptr) -> i128'}}
  %0 = llvm.load %p atomic acquire {alignment = 16} : !llvm.ptr -> i128
  llvm.return
}

// -----

llvm.func @strict(%x: f32) {
  // expected-error @below {{constrained floating point is not supported on this target}}
  %0 = llvm.fadd %x, %x {lathe.strict} : f32
  llvm.return
}

// -----

llvm.func @no_expansion(%x: vector<2xf64>) {
  // expected-error @below {{'llvm.tan' is not supported with the types '(f64) -> f64'}}
  %0 = llvm.call_intrinsic "llvm.tan"(%x) : (vector<2xf64>) -> vector<2xf64>
  llvm.return
}
