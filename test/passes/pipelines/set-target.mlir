// RUN: lathe-opt %s --split-input-file --verify-diagnostics --lathe-set-target | FileCheck %s

// The target gains the features that all functions have.
// CHECK: llvm.data_layout = "e-m:e-p:32:32-{{.*}}-v128:64:128
// CHECK-SAME: #mach.target<a32, triple = "armv7a-unknown-linux-gnueabihf", cpu = "cortex-a9", features = "+neon">
// A function with more has a target of its own.
// CHECK:      @a() {{.*}}mach.target = #mach.target<a32, {{.*}} features = "+neon,+vfp4">
// CHECK:      @b() attributes {target_features
module attributes {llvm.target_triple = "armv7a-linux-gnueabihf"} {
  llvm.func @a() attributes {target_cpu = "cortex-a9", target_features = #llvm.target_features<["+neon", "+vfp4"]>} {
    llvm.return
  }
  llvm.func @b() attributes {target_features = #llvm.target_features<["+neon"]>} {
    llvm.return
  }
}

// -----

module attributes {mach.target = #mach.target<a32, triple = "armv7a-linux-gnueabihf">} {
  // expected-error @below {{a function's target may differ from its module's only in its CPU and features}}
  llvm.func @f() attributes {mach.target = #mach.target<a64, triple = "aarch64-linux-gnu">}
}

// -----

// A layout that is spelt otherwise but says the same is accepted.
// CHECK: #mach.target<a64
module attributes {llvm.target_triple = "aarch64-linux-gnu",
                   llvm.data_layout = "e-m:e-i64:64-i128:128-n32:64-S128"} {}

// -----

// CHECK:     #mach.target<gcn
// CHECK-NOT: gpu.module
// CHECK:     llvm.func amdgpu_kernelcc @k
module attributes {llvm.target_triple = "amdgcn-amd-amdhsa", gpu.container_module} {
  gpu.module @device {
    llvm.func @k() attributes {rocdl.kernel, target_cpu = "gfx942"} {
      llvm.return
    }
  }
}

// -----

module attributes {llvm.target_triple = "amdgcn-amd-amdhsa"} {
  // expected-error @below {{the gpu.module must be all that the module holds}}
  llvm.func @host()
  gpu.module @device {}
}

// -----

// expected-error @below {{the input has the data layout 'e-p:64:64', but armv7a}}
module attributes {llvm.target_triple = "armv7a-linux-gnueabihf", llvm.data_layout = "e-p:64:64"} {}

// -----

module attributes {llvm.target_triple = "amdgcn-amd-amdhsa"} {
  llvm.func @a() attributes {target_cpu = "gfx942"} {
    llvm.return
  }
  // expected-error @below {{'b' is for gfx90a and an earlier function for gfx942: name one CPU}}
  llvm.func @b() attributes {target_cpu = "gfx90a"} {
    llvm.return
  }
}
