// The pattern of ClampOpt.cpp makes the clamp one instruction, and Lathe compiles all around it.
//
// RUN: clamp-opt %s --lathe-set-target='triple=amdgcn-amd-amdhsa cpu=gfx942' --lower-clamp \
// RUN:   -o %t.lowered.mlir
// RUN: FileCheck %s --input-file=%t.lowered.mlir
// RUN: lathe-opt %t.lowered.mlir --lathe-compile='bare-pointers=true check-allocation=true' \
// RUN:   -o %t.mlir
// RUN: %{run-gpu} %t.mlir --no-llc --kernel clamp --block 4 \
// RUN:   --arg 'f32[4]=-3,0.5,2,7' --arg f32=-1 --arg f32=2.5 | FileCheck %s --check-prefix=RESULT

gpu.module @kernels {
  gpu.func @clamp(%data: memref<4xf32>, %low: f32, %high: f32) kernel {
    %i = gpu.thread_id x
    %x = memref.load %data[%i] : memref<4xf32>
    %y = math.clampf %x to [%low, %high] fastmath<nnan> : f32
    memref.store %y, %data[%i] : memref<4xf32>
    gpu.return
  }
}

// CHECK: gcn.v_med3_f32
// RESULT: arg0: -1 0.5 2 2.5
