// RUN: lathe-opt %s --split-input-file --verify-diagnostics --mach-virtualize | FileCheck %s

!x0 = !mach.reg<gpr x 1 at 0>
!slot = !mach.reg<gpr_slot x 1 at 3>
module attributes {mach.target = #mach.target<a64, triple = "aarch64-linux-gnu">} {
  // Slots become values, and a signature is kept.
  // CHECK-LABEL: mach.func @spilled(
  // CHECK-NOT:   gpr_slot
  // CHECK:       %[[RESULT:.*]] = mach.call %{{.*}}(%arg0) in (!mach.reg<gpr x 1 at 0>) -> !mach.reg<gpr x 1 at 0>
  // CHECK-NEXT:  a64.add {{.*}}%[[RESULT]], %arg0
  mach.func linear @spilled(%x: !x0) -> !x0 attributes {mach.max_registers = {gpr_slot = 4}} {
    %x0 = mach.physreg : !x0
    %x1 = mach.physreg : !mach.reg<gpr x 1 at 1>
    %slot = mach.physreg : !slot
    %callee = mach.symbol @untouched
    %0 = mach.spill %x0 : !x0 -> !slot
    mach.call %callee() in () -> () : (!mach.imm) -> ()
    %1 = mach.reload %slot : !slot -> !mach.reg<gpr x 1 at 1>
    %2 = a64.add x %x0, %x1 : (!x0, !mach.reg<gpr x 1 at 1>) -> !x0
    mach.return %x0 : !x0
  }

  // CHECK-LABEL: mach.func @untouched(
  // CHECK-NEXT:  a64.neg
  mach.func @untouched(%x: !x0) -> !x0 {
    %0 = a64.neg x %x : (!x0) -> !mach.reg<gpr x 1>
    mach.return %x : !x0
  }
}

// -----

module attributes {mach.target = #mach.target<a64, triple = "aarch64-linux-gnu">} {
  // expected-error @below {{mach-virtualize needs stage 'linear' to 'final', but @early is at stage 'allocated'}}
  mach.func allocated @early() {
    mach.return
  }
}

// -----

module attributes {mach.target = #mach.target<gcn, triple = "amdgcn-amd-amdhsa", cpu = "gfx942">} {
  mach.func linear @regions() {
    %mask = mach.physreg : !mach.reg<sgpr x 2 at 4>
    // expected-error @below {{cannot virtualize this: its regions must be lowered first}}
    gcn.if %mask : !mach.reg<sgpr x 2 at 4> {
      mach.yield
    }
    mach.return
  }
}

// -----

module attributes {mach.target = #mach.target<a64, triple = "aarch64-linux-gnu">} {
  mach.func linear @implied() {
    // expected-error @below {{cannot virtualize this: it uses x18 without naming it}}
    %0 = mach.inline_asm volatile "svc #0" outs(!mach.reg<gpr x 1 at 18>)
    mach.return
  }
}
