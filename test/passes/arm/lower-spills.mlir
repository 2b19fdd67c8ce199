// RUN: lathe-opt %s --split-input-file --arm-lower-frame --arm-finalize --emit=asm | FileCheck %s

module attributes {mach.target = #mach.target<a32, triple = "armv7a-linux-gnueabihf">} {
  // Two Q registers are one list, and two core registers one pair.
  // CHECK-LABEL: neighbours:
  // CHECK:      add r2, sp, #8
  // CHECK-NEXT: vst1.8 {d16, d17, d18, d19}, [r2]
  // CHECK-NEXT: strd r0, r1, [sp]
  mach.func linear @neighbours() {
    %1 = mach.physreg : !mach.reg<gpr x 1 at 1>
    mach.spill %1 : !mach.reg<gpr x 1 at 1> -> !mach.reg<gpr_slot x 1 at 1>
    %2 = mach.physreg : !mach.reg<vector x 4 at 32>
    mach.spill %2 : !mach.reg<vector x 4 at 32> -> !mach.reg<vector_slot x 4 at 0>
    %3 = mach.physreg : !mach.reg<gpr x 1 at 0>
    mach.spill %3 : !mach.reg<gpr x 1 at 0> -> !mach.reg<gpr_slot x 1 at 0>
    %4 = mach.physreg : !mach.reg<vector x 4 at 36>
    mach.spill %4 : !mach.reg<vector x 4 at 36> -> !mach.reg<vector_slot x 4 at 4>
    mach.return
  }

  // Units 1 to 4 of a tuple, and then one that has no S name.
  // CHECK-LABEL: odd_parts:
  // CHECK:      vldr s1, [sp]
  // CHECK-NEXT: vldr d1, [sp, #4]
  // CHECK-NEXT: vldr s4, [sp, #12]
  // CHECK-NEXT: add r0, sp, #20
  // CHECK-NEXT: vld1.32 {d16[1]}, [r0]
  mach.func linear @odd_parts() {
    %1 = mach.physreg : !mach.reg<vector_slot x 4 at 0>
    mach.reload %1 : !mach.reg<vector_slot x 4 at 0> -> !mach.reg<vector x 4 at 1>
    %2 = mach.physreg : !mach.reg<vector_slot x 1 at 5>
    mach.reload %2 : !mach.reg<vector_slot x 1 at 5> -> !mach.reg<vector x 1 at 33>
    mach.return
  }

  // The loop leaves r0 alone.
  // CHECK-LABEL: pointer_in_loop:
  // CHECK:      add r0, sp, #16
  // CHECK-NEXT: .LBB{{.*}}:
  // CHECK-NEXT: vld1.8 {d16, d17}, [r0]
  mach.func linear @pointer_in_loop() {
    mach.br ^loop
  ^loop:
    %1 = mach.physreg : !mach.reg<vector_slot x 4 at 4>
    mach.reload %1 : !mach.reg<vector_slot x 4 at 4> -> !mach.reg<vector x 4 at 32>
    mach.br ^loop
  }

  // The budget is r0, which is live.
  // CHECK-LABEL: far_with_none_free:
  // CHECK:      push {r1}
  // CHECK-NEXT: add r1, sp, #8192
  // CHECK-NEXT: str r0, [r1, #4]
  // CHECK-NEXT: pop {r1}
  mach.func linear @far_with_none_free() attributes {arm.outgoing_bytes = 8192, mach.max_registers = {gpr = 1}} {
    %1 = mach.physreg : !mach.reg<gpr x 1 at 0>
    mach.spill %1 : !mach.reg<gpr x 1 at 0> -> !mach.reg<gpr_slot x 1 at 0>
    mach.return
  }
}

// -----

module attributes {mach.target = #mach.target<a64, triple = "aarch64-linux-gnu">} {
  // Any two registers make a pair.
  // CHECK-LABEL: pairs:
  // CHECK:      ldp q7, q2, [sp, #16]
  // CHECK-NEXT: ldp x5, x3, [sp]
  mach.func linear @pairs() {
    %1 = mach.physreg : !mach.reg<gpr_slot x 1 at 0>
    mach.reload %1 : !mach.reg<gpr_slot x 1 at 0> -> !mach.reg<gpr x 1 at 5>
    %2 = mach.physreg : !mach.reg<vector_slot x 1 at 1>
    mach.reload %2 : !mach.reg<vector_slot x 1 at 1> -> !mach.reg<vector x 1 at 2>
    %3 = mach.physreg : !mach.reg<gpr_slot x 1 at 1>
    mach.reload %3 : !mach.reg<gpr_slot x 1 at 1> -> !mach.reg<gpr x 1 at 3>
    %4 = mach.physreg : !mach.reg<vector_slot x 1 at 0>
    mach.reload %4 : !mach.reg<vector_slot x 1 at 0> -> !mach.reg<vector x 1 at 7>
    mach.return
  }

  // One dead register reaches both slots.
  // CHECK-LABEL: far:
  // CHECK:      add x8, sp, #131072
  // CHECK-NEXT: str q0, [x8]
  // CHECK-NEXT: str q1, [x8, #32]
  mach.func linear @far() attributes {arm.outgoing_bytes = 131072} {
    %1 = mach.physreg : !mach.reg<vector x 1 at 0>
    mach.spill %1 : !mach.reg<vector x 1 at 0> -> !mach.reg<vector_slot x 1 at 0>
    %2 = mach.physreg : !mach.reg<vector x 1 at 1>
    mach.spill %2 : !mach.reg<vector x 1 at 1> -> !mach.reg<vector_slot x 1 at 2>
    mach.return
  }
}
