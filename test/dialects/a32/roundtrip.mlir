// RUN: lathe-opt %s | lathe-opt | FileCheck %s

!r = !mach.reg<gpr x 1>
!f = !mach.reg<nzcv x 1>

// CHECK-LABEL: @forms
// CHECK: a32.add shifted %{{.*}}, %{{.*}} shift(asr) amount(3)
// CHECK: %[[LOADED:.*]]:2 = a32.ldrh post
// CHECK: a32.str %[[LOADED]]#0, %[[LOADED]]#1 offset(-4095) volatile
// CHECK: a32.mov_cond {{.*}} cond(lo)
// CHECK: a32.b_cond %{{.*}} cond(ne) ^bb1, ^bb2
mach.func @forms(%a: !mach.reg<gpr x 1 at 0>) {
  %two = mach.imm 2
  %sum = a32.add shifted %a, %a shift(asr) amount(3)
      : (!mach.reg<gpr x 1 at 0>, !mach.reg<gpr x 1 at 0>) -> !r
  %half, %next = a32.ldrh post %sum, %two : (!r, !mach.imm) -> (!r, !r)
  a32.str %half, %next offset(-4095) volatile : (!r, !r) -> ()
  %flags = a32.cmp %half, %two : (!r, !mach.imm) -> !f
  %chosen = a32.mov_cond %two, %half, %flags cond(lo) : (!mach.imm, !r, !f) -> !r
  a32.b_cond %flags cond(ne) ^done, ^never : (!f) -> ()
^done:
  mach.return
^never:
  a32.unreachable
}
