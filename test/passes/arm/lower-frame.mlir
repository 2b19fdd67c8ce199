// RUN: lathe-opt %s --split-input-file --verify-diagnostics --arm-lower-frame | FileCheck %s

!r = !mach.reg<gpr x 1 at 4>

// r4, lr and d8 to d9 take 24 bytes. The argument lies above them and 16 bytes of slots.
// CHECK-LABEL: @a32
// CHECK:      a32.push registers(16400)
// CHECK-NEXT: a32.vpush count(2)
// CHECK-NEXT: a32.sub %{{.*}}, %{{.*}}16
// CHECK:      a32.ldr %{{.*}} offset(44)
// CHECK:      a32.vpop count(2)
// CHECK-NEXT: a32.pop_pc registers(16)
module attributes {mach.target = #mach.target<a32, triple = "armv7a-linux-gnueabihf">} {
  mach.func linear @a32() {
    %slot = mach.slot 12 align 4
    %address = a32.slot_address %slot : (!mach.imm) -> !r
    %argument = a32.load_argument offset(4) : () -> !r
    %r0 = mach.physreg : !mach.reg<gpr x 1 at 0>
    %d9 = neon.ldr b64 %r0 : (!mach.reg<gpr x 1 at 0>) -> !mach.reg<vector x 2 at 18>
    mach.return
  }
}

// -----

// CHECK-LABEL: @leaf
// CHECK-NOT:  a64.stp
// CHECK-LABEL: @caller
// CHECK:      a64.stp x_pre {{.*}} at 29>, !mach.reg<gpr x 1 at 30>
// CHECK-NEXT: a64.stp x {{.*}} offset(16) {{.*}} at 22>, !mach.reg<gpr x 1 at 32>
// CHECK:      a64.ldp x {{.*}} offset(16)
// CHECK-NEXT: a64.ldp x_post
module attributes {mach.target = #mach.target<a64, triple = "aarch64-linux-gnu">} {
  mach.func linear @leaf() {
    mach.return
  }
  mach.func linear @caller() {
    %one = mach.imm 1
    %x22 = a64.mov x_imm %one : (!mach.imm) -> !mach.reg<gpr x 1 at 22>
    %leaf = mach.symbol @leaf
    mach.call %leaf() in () -> () : (!mach.imm) -> ()
    mach.return
  }
}

// -----

module attributes {mach.target = #mach.target<a64, triple = "aarch64-linux-gnu">} {
  mach.func linear @overaligned() {
    // expected-error @below {{a slot can be aligned to at most 16 bytes}}
    %slot = mach.slot 32 align 32
    %address = a64.slot_address %slot : (!mach.imm) -> !mach.reg<gpr x 1 at 0>
    mach.return
  }
}
