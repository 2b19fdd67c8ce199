// The lowered function runs under qemu on both ISAs, and gives what Inputs/samples.py computes.

// DEFINE: %{target} =
// DEFINE: %{gcc} =
// DEFINE: %{qemu} =
// DEFINE: %{run} = dsp-opt %s --lathe-set-target='%{target}' --dsp-to-neon \
// DEFINE:     --lathe-compile='bare-pointers=true check-allocation=true' -o %t.mlir \
// DEFINE:   && FileCheck %s --input-file=%t.mlir \
// DEFINE:   && lathe-opt %t.mlir --emit=obj -o %t.o \
// DEFINE:   && %{gcc} -static %S/Inputs/main.c %t.o -o %t.exe \
// DEFINE:   && python3 %S/Inputs/samples.py write %t \
// DEFINE:   && %{qemu} -cpu max %t.exe %t/a %t/b > %t/out \
// DEFINE:   && python3 %S/Inputs/samples.py check %t

// REDEFINE: %{target} = triple=aarch64-linux-gnu features=+dotprod
// REDEFINE: %{gcc} = aarch64-linux-gnu-gcc
// REDEFINE: %{qemu} = qemu-aarch64
// RUN: %{run}

// REDEFINE: %{target} = triple=armv8a-linux-gnueabihf features=+neon,+dotprod
// REDEFINE: %{gcc} = arm-linux-gnueabihf-gcc
// REDEFINE: %{qemu} = qemu-arm
// RUN: %{run}

// CHECK: neon.uabd
// CHECK: neon.udot
// CHECK: neon.urshr

!words = memref<128xi32>
!four = vector<4xi32>

func.func @mix(%as: !words, %bs: !words, %out: !words) {
  affine.for %i = 0 to 128 step 4 {
    %a = vector.load %as[%i] : !words, !four
    %b = vector.load %bs[%i] : !words, !four
    %distance = dsp.abs_diff %a, %b : !four
    %sum = dsp.add %distance, %b : !four
    %dot = dsp.dot %a, %b, %sum : !four
    %mixed = dsp.round_shift %dot by 5 : !four
    vector.store %mixed, %out[%i] : !words, !four
  }
  return
}
