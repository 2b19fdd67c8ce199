// RUN: lathe-opt %s --split-input-file --verify-diagnostics \
// RUN:   --lathe-set-target='triple=armv7a-linux-gnueabihf' --llvm-to-a32

// Selection runs here without the passes that would have expanded some of these.

llvm.func @f(%a: vector<4xi32>) -> vector<4xi32> {
  // expected-error @+1 {{cannot compile 'llvm.sdiv': no instruction does this in the vector bank}}
  %r = llvm.sdiv %a, %a : vector<4xi32>
  llvm.return %r : vector<4xi32>
}

// -----

llvm.func @f(%a: vector<2xi64>) -> vector<2xi64> {
  // expected-error @+1 {{'neon.mul' has no variant for these operands}}
  %r = llvm.mul %a, %a : vector<2xi64>
  llvm.return %r : vector<2xi64>
}

// -----

llvm.func @f(%a: vector<4xf32>) -> vector<4xf32> {
  // expected-error @+1 {{'neon.fdiv f32x4' does not exist on armv7a-unknown-linux-gnueabihf: it needs a64}}
  %r = llvm.fdiv %a, %a : vector<4xf32>
  llvm.return %r : vector<4xf32>
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{no register holds 'vector<3xi32>'}}
  %r = llvm.load volatile %p : !llvm.ptr -> vector<3xi32>
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) -> f32 {
  // expected-error @+1 {{the vector bank has no atomic loads}}
  %r = llvm.load %p atomic monotonic {alignment = 4} : !llvm.ptr -> f32
  llvm.return %r : f32
}

// -----

llvm.func @f(%p: !llvm.ptr, %a: f32) {
  // expected-error @+1 {{the vector bank has no atomic stores}}
  llvm.store %a, %p atomic monotonic {alignment = 4} : f32, !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%a: vector<4xf32>, %i: i32) -> f32 {
  // expected-error @+1 {{its index is not a constant within the vector}}
  %r = llvm.extractelement %a[%i : i32] : vector<4xf32>
  llvm.return %r : f32
}

// -----

llvm.func @f(%a: vector<4xf32>, %x: f32, %i: i32) -> vector<4xf32> {
  // expected-error @+1 {{its index is not a constant within the vector}}
  %r = llvm.insertelement %x, %a[%i : i32] : vector<4xf32>
  llvm.return %r : vector<4xf32>
}

// -----

llvm.func @f(%a: vector<4xf32>) -> vector<4xi32> {
  // expected-error @+1 {{no instruction compares vectors with 'ueq'}}
  %m = llvm.fcmp "ueq" %a, %a : vector<4xf32>
  %r = llvm.sext %m : vector<4xi1> to vector<4xi32>
  llvm.return %r : vector<4xi32>
}

// -----

llvm.func @f(%a: vector<4xi32>) -> vector<4xi16> {
  %m = llvm.icmp "eq" %a, %a : vector<4xi32>
  // expected-error @+1 {{its lane mask does not come from lanes of the same width}}
  %r = llvm.sext %m : vector<4xi1> to vector<4xi16>
  llvm.return %r : vector<4xi16>
}

// -----

llvm.func @f(%a: vector<4xi16>) -> vector<4xf32> {
  // expected-error @+1 {{no instruction has the types (vector<4xi16>) -> vector<4xf32>}}
  %r = llvm.sitofp %a : vector<4xi16> to vector<4xf32>
  llvm.return %r : vector<4xf32>
}

// -----

llvm.func @f(%a: vector<8xi8>) -> vector<8xi8> {
  // expected-error @+1 {{llvm.aarch64.neon.cls: no instruction does this in the vector bank}}
  %r = llvm.call_intrinsic "llvm.aarch64.neon.cls"(%a) : (vector<8xi8>) -> vector<8xi8>
  llvm.return %r : vector<8xi8>
}

// -----

llvm.func @f(%a: vector<8xi8>) -> vector<8xi8> {
  // expected-error @+1 {{llvm.arm.neon.vabdu: no instruction has the types}}
  %r = llvm.call_intrinsic "llvm.arm.neon.vabdu"(%a) : (vector<8xi8>) -> vector<8xi8>
  llvm.return %r : vector<8xi8>
}

// -----

llvm.func @f(%acc: vector<4xi32>, %a: vector<8xi8>) -> vector<4xi32> {
  // expected-error @+1 {{llvm.arm.neon.sdot: no instruction has the types}}
  %r = llvm.call_intrinsic "llvm.arm.neon.sdot"(%acc, %a, %a)
      : (vector<4xi32>, vector<8xi8>, vector<8xi8>) -> vector<4xi32>
  llvm.return %r : vector<4xi32>
}

// -----

llvm.func @f(%a: vector<8xi8>) -> vector<8xi8> {
  // expected-error @+1 {{llvm.made.up is not an intrinsic}}
  %r = llvm.call_intrinsic "llvm.made.up"(%a) : (vector<8xi8>) -> vector<8xi8>
  llvm.return %r : vector<8xi8>
}

// -----

llvm.func @f(%a: vector<8xi16>) -> vector<8xi8> {
  // expected-error @+1 {{its shift is not a constant within the width of the lanes}}
  %r = llvm.call_intrinsic "llvm.arm.neon.vrshiftn"(%a, %a)
      : (vector<8xi16>, vector<8xi16>) -> vector<8xi8>
  llvm.return %r : vector<8xi8>
}

// -----

llvm.func @f(%p: !llvm.ptr, %a: vector<8xi8>, %i: i32) {
  // expected-error @+1 {{its lane is not a constant within the vectors}}
  llvm.call_intrinsic "llvm.arm.neon.vst2lane"(%p, %a, %a, %i, %i)
      : (!llvm.ptr, vector<8xi8>, vector<8xi8>, i32, i32) -> ()
  llvm.return
}
