// RUN: toy-opt %s --mach-cleanup | FileCheck %s

!s = !mach.reg<s x 1>
!v = !mach.reg<v x 1>
!v2 = !mach.reg<v x 2>
!v4 = !mach.reg<v x 4>
!cc = !mach.reg<cc x 1>

module attributes {mach.target = #mach.target<toy, triple = "toy">} {

// CHECK-LABEL: @merges_and_removes
// CHECK-NEXT:  %[[A:.*]] = toy.load v1 :
// CHECK-NEXT:  %[[B:.*]] = toy.load v1 :
// CHECK-NEXT:  toy.load v1 volatile
// CHECK-NEXT:  %[[SUM:.*]] = toy.add v1 %[[A]], %[[B]]
// CHECK-NEXT:  toy.store v1 %[[SUM]]
// CHECK-NEXT:  toy.store v1 %[[SUM]]
mach.func @merges_and_removes() {
  %a = toy.load v1 : () -> !v
  %b = toy.load v1 : () -> !v
  %dead = toy.load v1 : () -> !v
  %kept = toy.load v1 volatile : () -> !v
  %c = toy.add v1 %a, %b : (!v, !v) -> !v
  %d = toy.add v1 %a, %b : (!v, !v) -> !v
  toy.store v1 %c : (!v) -> ()
  toy.store v1 %d : (!v) -> ()
  toy.halt
}

// CHECK-LABEL: @folds_tuples
// CHECK-NEXT:  %[[T:.*]] = toy.load v2
// CHECK-NEXT:  toy.store v2 %[[T]]
mach.func @folds_tuples() {
  %t = toy.load v2 : () -> !v2
  %lo = mach.extract %t[0] : !v2 -> !v
  %hi = mach.extract %t[1] : !v2 -> !v
  %wide = mach.pack %hi, %lo, %hi, %lo : !v, !v, !v, !v -> !v4
  %same = mach.extract %wide[1] : !v4 -> !v2
  toy.store v2 %same : (!v2) -> ()
  toy.halt
}

// CHECK-LABEL: @removes_dead_and_constant_arguments
// CHECK:       %[[A:.*]] = toy.load s1
// CHECK:       ^bb1:
// CHECK-NEXT:  toy.cmp %[[A]], %[[A]]
mach.func @removes_dead_and_constant_arguments() {
  %a = toy.load s1 : () -> !s
  mach.br ^loop(%a, %a : !s, !s)
^loop(%same: !s, %dead: !s):
  %next = toy.inc %dead : (!s) -> !s
  %cc = toy.cmp %same, %a : (!s, !s) -> !cc
  toy.branch %cc ^loop(%same, %next : !s, !s), ^done : (!cc) -> ()
^done:
  toy.halt
}

// CHECK-LABEL: @keeps_ballots_under_their_masks
// CHECK:       toy.if {{.*}} -> () {
// CHECK-NEXT:  toy.ballot
mach.func @keeps_ballots_under_their_masks() {
  %a = toy.load v1 : () -> !v
  %outer = toy.ballot %a : (!v) -> !s
  %dead = toy.if %outer : (!s) -> !v {
    %inner = toy.ballot %a : (!v) -> !s
    toy.store s1 %inner : (!s) -> ()
    mach.yield %a : !v
  } else {
    mach.yield %a : !v
  }
  toy.halt
}
}
