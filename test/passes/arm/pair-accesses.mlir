// RUN: lathe-opt %s --lathe-set-target=triple=aarch64-linux-gnu --arm-pair-accesses | FileCheck %s

!r = !mach.reg<gpr x 1>

// The second load passes a store that does not touch it.
// CHECK-LABEL: @pairs
// CHECK:      %[[V:.*]]:2 = a64.ldp x %{{.*}} offset(8)
// CHECK-NEXT: a64.stp x %[[V]]#0, %[[V]]#1, %{{.*}} offset(16)
mach.func @pairs() {
  %p = mach.undef : !r
  %a = a64.ldr x %p offset(16) : (!r) -> !r
  a64.str x %a, %p offset(24) : (!r, !r) -> ()
  %b = a64.ldr x %p offset(8) : (!r) -> !r
  a64.str x %b, %p offset(16) : (!r, !r) -> ()
  mach.return
}

// CHECK-LABEL: @unsafe
// CHECK-NOT: ldp
// CHECK-NOT: stp
mach.func @unsafe() {
  %p = mach.undef : !r
  %q = mach.undef : !r
  %a = a64.ldr x %p : (!r) -> !r
  a64.str w %a, %p offset(12) : (!r, !r) -> ()
  %overwritten = a64.ldr x %p offset(8) : (!r) -> !r
  a64.str x %a, %q : (!r, !r) -> ()
  %may_alias = a64.ldr x %p offset(16) : (!r) -> !r
  a64.str x %a, %q offset(8) : (!r, !r) -> ()
  a64.str x %a, %q offset(16) volatile : (!r, !r) -> ()
  mach.return
}
