// The lowered kernel runs on the simulator, and gives what Inputs/samples.py computes.

// RUN: dsp-opt %s --lathe-set-target='triple=amdgcn-amd-amdhsa cpu=gfx942' --dsp-to-gcn \
// RUN:   --lathe-compile='bare-pointers=true check-allocation=true' -o %t.mlir
// RUN: FileCheck %s --input-file=%t.mlir
// RUN: lathe-opt %t.mlir --emit=hsaco -o %t.hsaco
// RUN: python3 %S/Inputs/samples.py write %t
// RUN: lathe-sim %t.hsaco --kernel mix --grid 1 --block 128 \
// RUN:   --arg buf:%t/a --arg buf:%t/b --arg buf:%t/out
// RUN: python3 %S/Inputs/samples.py check %t

// CHECK: gcn.v_sad_u32
// CHECK: gcn.v_dot4_u32_u8

!words = memref<128xi32>

gpu.module @kernels {
  gpu.func @mix(%as: !words, %bs: !words, %out: !words) kernel {
    %i = gpu.thread_id x
    %a = memref.load %as[%i] : !words
    %b = memref.load %bs[%i] : !words
    %distance = dsp.abs_diff %a, %b : i32
    %sum = dsp.add %distance, %b : i32
    %dot = dsp.dot %a, %b, %sum : i32
    %mixed = dsp.round_shift %dot by 5 : i32
    memref.store %mixed, %out[%i] : !words
    gpu.return
  }
}
