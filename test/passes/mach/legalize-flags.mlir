// RUN: toy-opt %s --mach-legalize-flags | FileCheck %s

!s = !mach.reg<s x 1>
!v = !mach.reg<v x 1>
!v2 = !mach.reg<v x 2>
!v4 = !mach.reg<v x 4>
!cc = !mach.reg<cc x 1>

module attributes {mach.target = #mach.target<toy, triple = "toy">} {

// CHECK-LABEL: @repeats_a_compare
// CHECK-NOT:   toy.cmp
// CHECK:       toy.inc
// CHECK-NEXT:  %[[CC:.*]] = toy.cmp
// CHECK-NEXT:  toy.read_flag %[[CC]]
// CHECK-NEXT:  toy.read_flag %[[CC]]
// CHECK:       ^bb1:
// CHECK-NEXT:  toy.cmp
mach.func @repeats_a_compare() {
  %a = toy.load s1 : () -> !s
  %cc = toy.cmp %a, %a : (!s, !s) -> !cc
  %b = toy.inc %a : (!s) -> !s
  %c = toy.read_flag %cc : (!cc) -> !s
  %d = toy.read_flag %cc : (!cc) -> !s
  mach.br ^next
^next:
  %e = toy.read_flag %cc : (!cc) -> !s
  toy.halt
}

// CHECK-LABEL: @saves_what_it_cannot_repeat
// CHECK:       toy.test_memory
// CHECK-NEXT:  %[[SAVED:.*]] = toy.read_flag
// CHECK-NEXT:  toy.inc
// CHECK-NEXT:  %[[CC:.*]] = toy.write_flag %[[SAVED]]
// CHECK-NEXT:  toy.read_flag %[[CC]]
mach.func @saves_what_it_cannot_repeat() {
  %a = toy.load s1 : () -> !s
  %cc = toy.test_memory : () -> !cc
  %b = toy.inc %a : (!s) -> !s
  %c = toy.read_flag %cc : (!cc) -> !s
  toy.halt
}
}
