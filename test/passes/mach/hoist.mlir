// RUN: toy-opt %s --mach-hoist | FileCheck %s

!s = !mach.reg<s x 1>
!v = !mach.reg<v x 1>
!v2 = !mach.reg<v x 2>
!v4 = !mach.reg<v x 4>
!cc = !mach.reg<cc x 1>

module attributes {mach.target = #mach.target<toy, triple = "toy">} {

// CHECK-LABEL: @hoists_what_fits
// CHECK:       toy.add v1
// CHECK-NEXT:  mach.br
// CHECK:       toy.load v1
// CHECK-NEXT:  toy.mac v1
// CHECK:       toy.cmp
mach.func @hoists_what_fits() attributes {mach.max_registers = {v = 5}} {
  %a = toy.load v1 : () -> !v
  %n = toy.load s1 : () -> !s
  mach.br ^loop
^loop:
  %x = toy.load v1 : () -> !v
  %first = toy.add v1 %a, %a : (!v, !v) -> !v
  %second = toy.mac v1 %a, %a : (!v, !v) -> !v
  toy.store v1 %first : (!v) -> ()
  toy.store v1 %second : (!v) -> ()
  toy.store v1 %x : (!v) -> ()
  %cc = toy.cmp %n, %n : (!s, !s) -> !cc
  toy.branch %cc ^loop, ^done : (!cc) -> ()
^done:
  toy.halt
}
}
