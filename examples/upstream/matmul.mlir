// C += A * B. Upstream tiles and vectorises it, and Lathe does the rest in one step.
//
// RUN: mlir-opt %s --transform-preload-library=transform-library-paths=%S/Inputs/tile-for-cpu.mlir \
// RUN:   --transform-interpreter -o %t.cpu.mlir
// RUN: FileCheck %s --input-file=%t.cpu.mlir --check-prefix=TILED
// RUN: %{run-arm} %t.cpu.mlir --upstream --no-llc --driver %S/Inputs/matmul.c \
// RUN:   | FileCheck %s --check-prefix=CPU
//
// RUN: mlir-opt %s --transform-preload-library=transform-library-paths=%S/Inputs/tile-for-gpu.mlir \
// RUN:   --transform-interpreter --canonicalize --gpu-launch-sink-index-computations \
// RUN:   --gpu-kernel-outlining -o %t.gpu.mlir
// RUN: FileCheck %s --input-file=%t.gpu.mlir --check-prefix=TILED
// RUN: lathe-opt %t.gpu.mlir --gcn-attach-target=chip=gfx942 --gpu-module-to-binary \
// RUN:   | python3 %S/extract.py > %t.hsaco
// RUN: python3 %S/Inputs/run_matmul.py %t.hsaco | FileCheck %s --check-prefix=GPU

func.func @matmul(%a: memref<32x24xf32>, %b: memref<24x64xf32>, %c: memref<32x64xf32>) {
  linalg.matmul ins(%a, %b : memref<32x24xf32>, memref<24x64xf32>) outs(%c : memref<32x64xf32>)
  return
}

// TILED-NOT: linalg.matmul
// TILED:     vector.transfer_read

// CPU-COUNT-2: 2048 sums, 0 wrong
// GPU:         2048 sums, 0 wrong
