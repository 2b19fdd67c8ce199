// RUN: toy-opt %s --mach-legalize-flags --mach-assign-registers --mach-lower-copies \
// RUN:   --mach-linearize --mach-layout-blocks | FileCheck %s
// RUN: not toy-opt %s --mach-linearize 2>&1 | FileCheck %s --check-prefix=STAGE

// STAGE: error: mach-linearize needs stage 'allocated', but @loop_before_its_exit is at stage 'virtual'

!s = !mach.reg<s x 1>
!v = !mach.reg<v x 1>
!v2 = !mach.reg<v x 2>
!v4 = !mach.reg<v x 4>
!cc = !mach.reg<cc x 1>

module attributes {mach.target = #mach.target<toy, triple = "toy">} {

// CHECK-LABEL: mach.func linear @loop_before_its_exit
// CHECK:       toy.branch %cc0 cond(ne) ^bb2, ^bb1
// CHECK:       ^bb1:
// CHECK-NEXT:  toy.inc %s0 : (!mach.reg<s x 1 at 0>) -> !mach.reg<s x 1 at 0>
// CHECK:       toy.branch %cc0 cond(ne) ^bb1, ^bb2
// CHECK:       ^bb2:
// CHECK-NEXT:  toy.halt
mach.func @loop_before_its_exit(%a: !mach.reg<s at 0>) {
  %skip = toy.test_memory : () -> !cc
  toy.branch %skip ^loop(%a : !mach.reg<s at 0>), ^done : (!cc) -> ()
^done:
  toy.halt
^loop(%i: !s):
  %next = toy.inc %i : (!s) -> !s
  %stop = toy.test_memory : () -> !cc
  toy.branch %stop ^done, ^loop(%next : !s) : (!cc) -> ()
}
}
