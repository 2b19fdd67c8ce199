// RUN: lathe-opt %s | lathe-opt | FileCheck %s

!r = !mach.reg<gpr x 1>
!f = !mach.reg<nzcv x 1>

// CHECK-LABEL: @forms
// CHECK: a64.add x_extended %{{.*}}, %{{.*}} extend(sxtw) amount(2)
// CHECK: %[[PAIR:.*]]:2 = a64.ldp w %{{.*}} offset(-256)
// CHECK: a64.strb w_uxtw %[[PAIR]]#0, %{{.*}}, %[[PAIR]]#1
// CHECK: a64.csel x {{.*}} cond(hi)
// CHECK: a64.tbz x %{{.*}} bit(63) ^bb1, ^bb2
mach.func @forms() {
  %a = mach.undef : !r
  %sum = a64.add x_extended %a, %a extend(sxtw) amount(2) : (!r, !r) -> !r
  %low, %high = a64.ldp w %sum offset(-256) : (!r) -> (!r, !r)
  a64.strb w_uxtw %low, %sum, %high : (!r, !r, !r) -> ()
  %flags = a64.cmp w %low, %high : (!r, !r) -> !f
  %chosen = a64.csel x %low, %high, %flags cond(hi) : (!r, !r, !f) -> !r
  a64.tbz x %chosen bit(63) ^done, ^never : (!r) -> ()
^done:
  mach.return
^never:
  a64.unreachable
}
