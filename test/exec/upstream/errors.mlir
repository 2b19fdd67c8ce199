// RUN: %{compile-gcn} %s --split-input-file --verify-diagnostics

func.func @mapped(%m: memref<4xf32>, %x: f32) {
  // expected-error @below {{cannot compile a loop that has a 'mapping'}}
  scf.forall (%i) in (4) {
    memref.store %x, %m[%i] : memref<4xf32>
  } {mapping = [#gpu.thread<x>]}
  return
}

// -----

gpu.module @kernels {
  gpu.func @dma(%from: memref<4xf32>, %to: memref<4xf32, 3>, %tag: memref<1xi32>, %i: index) kernel {
    // expected-error @below {{memref.dma_start}}
    memref.dma_start %from[%i], %to[%i], %i, %tag[%i] : memref<4xf32>, memref<4xf32, 3>, memref<1xi32>
    gpu.return
  }
}
