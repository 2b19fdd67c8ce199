// RUN: toy-opt %s --cse --canonicalize | FileCheck %s

!s = !mach.reg<s x 1>
!v = !mach.reg<v x 1>
!v2 = !mach.reg<v x 2>
!v4 = !mach.reg<v x 4>
!cc = !mach.reg<cc x 1>

// CHECK-LABEL: @stock_passes_clean_virtual_code
// CHECK-NEXT:  toy.load v1 volatile
// CHECK-NEXT:  %[[SUM:.*]] = toy.add
// CHECK-NEXT:  toy.store v1 %[[SUM]]
// CHECK-NEXT:  toy.store v1 %[[SUM]]
mach.func @stock_passes_clean_virtual_code() {
  %dead = toy.load v1 : () -> !v
  %a = toy.load v1 volatile : () -> !v
  %b = toy.add v1 %a, %a : (!v, !v) -> !v
  %c = toy.add v1 %a, %a : (!v, !v) -> !v
  toy.store v1 %b : (!v) -> ()
  toy.store v1 %c : (!v) -> ()
  toy.halt
}

// CHECK-LABEL:   @stock_passes_keep_register_writes
// CHECK-COUNT-2: toy.add
mach.func linear @stock_passes_keep_register_writes() {
  %a = mach.physreg : !mach.reg<v at 0>
  %b = toy.add v1 %a, %a : (!mach.reg<v at 0>, !mach.reg<v at 0>) -> !mach.reg<v at 0>
  %c = toy.add v1 %a, %a : (!mach.reg<v at 0>, !mach.reg<v at 0>) -> !mach.reg<v at 0>
  toy.halt
}

// CHECK-LABEL: @branches_lose_dead_arguments
// CHECK:       toy.branch %{{.*}} ^bb1, ^bb2(%{{.*}} : !mach.reg<s x 1>) :
mach.func @branches_lose_dead_arguments() {
  %a = toy.load s1 : () -> !s
  %cc = toy.cmp %a, %a : (!s, !s) -> !cc
  toy.branch %cc ^one(%a : !s), ^two(%a : !s) : (!cc) -> ()
^one(%dead: !s):
  toy.halt
^two(%b: !s):
  toy.store s1 %b : (!s) -> ()
  toy.halt
}
