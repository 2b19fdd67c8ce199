// RUN: lathe-opt %s --lathe-set-target='triple=amdgcn-amd-amdhsa cpu=gfx942' --gcn-normalize-rocdl \
// RUN:   --gcn-expand-intrinsics --split-input-file --verify-diagnostics

// expected-error @below {{'vertex' is a graphics shader}}
llvm.func amdgpu_vscc @vertex() {
  llvm.return
}

// -----

llvm.func amdgpu_kernelcc @image(%x: i32, %image: vector<8xi32>) {
  // expected-error @below {{'llvm.amdgcn.image.load.1d' is for graphics}}
  %r = llvm.call_intrinsic "llvm.amdgcn.image.load.1d"(%x, %x, %image, %x, %x)
      : (i32, i32, vector<8xi32>, i32, i32) -> f32
  llvm.return
}
