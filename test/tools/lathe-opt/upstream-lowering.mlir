// RUN: lathe-opt %s --pass-pipeline='builtin.module(gpu.module(convert-scf-to-cf, \
// RUN:   convert-gpu-to-rocdl{chipset=gfx942},reconcile-unrealized-casts))' | FileCheck %s

// Upstream's passes take a GPU kernel to the LLVM dialect with nothing left over.
// CHECK:     llvm.func @double
// CHECK:     rocdl.workitem.id.x
// CHECK-NOT: {{arith|memref|scf|unrealized}}
// CHECK:     llvm.fadd
// CHECK-NOT: {{arith|memref|scf|unrealized}}
gpu.module @kernels {
  gpu.func @double(%data: memref<64xf32>, %count: index) kernel {
    %id = gpu.thread_id x
    %inside = arith.cmpi ult, %id, %count : index
    scf.if %inside {
      %x = memref.load %data[%id] : memref<64xf32>
      %y = arith.addf %x, %x : f32
      memref.store %y, %data[%id] : memref<64xf32>
    }
    gpu.return
  }
}
