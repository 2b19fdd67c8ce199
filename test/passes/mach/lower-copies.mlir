// RUN: toy-opt %s --mach-lower-copies --mach-check-allocation | FileCheck %s

!s0 = !mach.reg<s at 0>
!s1 = !mach.reg<s at 1>
!v0 = !mach.reg<v at 0>
!v1 = !mach.reg<v at 1>
!v2 = !mach.reg<v at 2>
!cc = !mach.reg<cc at 0>

module attributes {mach.target = #mach.target<toy, triple = "toy">} {

// CHECK-LABEL:   @moves_wide_where_aligned
// CHECK-COUNT-2: toy.mov v2
// CHECK-NOT:     toy.mov
mach.func allocated @moves_wide_where_aligned(%t: !mach.reg<v x 4 at 0>) -> !mach.reg<v x 4 at 2> {
  %u = mach.parallel_copy %t : (!mach.reg<v x 4 at 0>) -> !mach.reg<v x 4 at 2>
  mach.return %u : !mach.reg<v x 4 at 2>
}

// CHECK-LABEL:   @swaps_a_cycle
// CHECK-NOT:     toy.mov
// CHECK-COUNT-2: toy.swap v1
// CHECK-NEXT:    mach.return
mach.func allocated @swaps_a_cycle(%a: !v0, %b: !v1, %c: !v2) -> (!v1, !v2, !v0) {
  %r:3 = mach.parallel_copy %a, %b, %c : (!v0, !v1, !v2) -> (!v1, !v2, !v0)
  mach.return %r#0, %r#1, %r#2 : !v1, !v2, !v0
}

// CHECK-LABEL: @spares_a_live_flag
// CHECK:       toy.swap s1
// CHECK:       toy.read_flag
// CHECK:       toy.xor_swap
mach.func allocated @spares_a_live_flag(%a: !s0, %b: !s1) -> (!s0, !s1) {
  %cc = toy.cmp %a, %b : (!s0, !s1) -> !cc
  %r:2 = mach.parallel_copy %a, %b : (!s0, !s1) -> (!s1, !s0)
  %f = toy.read_flag %cc : (!cc) -> !mach.reg<s at 2>
  %q:2 = mach.parallel_copy %r#0, %r#1 : (!s1, !s0) -> (!s0, !s1)
  mach.return %q#0, %q#1 : !s0, !s1
}
}
