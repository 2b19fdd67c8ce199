// RUN: lathe-opt %s --gcn-structurize | FileCheck %s

// An argument is divergent unless it is `inreg`.
llvm.func @a() -> i32
llvm.func @b() -> i32

// CHECK-LABEL: @uniform_branch_stays
// CHECK-NEXT:  llvm.cond_br
// CHECK-NOT:   simt
llvm.func @uniform_branch_stays(%u: i1 {llvm.inreg}) {
  llvm.cond_br %u, ^a, ^end
^a:
  llvm.call @a() : () -> i32
  llvm.return
^end:
  llvm.return
}

// CHECK-LABEL: @diamond
// CHECK-NEXT:  %[[R:.*]] = simt.if %arg0 -> (i32) {
// CHECK-NEXT:    %[[B:.*]] = llvm.call @b
// CHECK-NEXT:    simt.yield %[[B]]
// CHECK-NEXT:  } else {
// CHECK-NEXT:    %[[A:.*]] = llvm.call @a
// CHECK-NEXT:    simt.yield %[[A]]
// CHECK-NEXT:  }
// CHECK-NEXT:  llvm.return %[[R]]
llvm.func @diamond(%d: i1) -> i32 {
  llvm.cond_br %d, ^b, ^a
^a:
  %x = llvm.call @a() : () -> i32
  llvm.br ^end(%x : i32)
^b:
  %y = llvm.call @b() : () -> i32
  llvm.br ^end(%y : i32)
^end(%r: i32):
  llvm.return %r : i32
}

// CHECK-LABEL: @early_return_inverts_the_compare
// CHECK-NEXT:  %[[C:.*]] = llvm.fcmp "uge"
// CHECK-NEXT:  simt.if %[[C]] {
// CHECK-NEXT:    llvm.call @a
// CHECK-NEXT:    simt.yield
// CHECK-NEXT:  }
// CHECK-NEXT:  llvm.return
llvm.func @early_return_inverts_the_compare(%x: f32, %y: f32) {
  %c = llvm.fcmp "olt" %x, %y : f32
  llvm.cond_br %c, ^out, ^work
^out:
  llvm.return
^work:
  llvm.call @a() : () -> i32
  llvm.return
}

// The shared arm is not duplicated, and its condition needs no result.
// CHECK-LABEL: @short_circuit
// CHECK:       simt.if %arg0 {
// CHECK:         simt.if %arg1 {
// CHECK-NEXT:      llvm.call @a
// CHECK:       %[[EITHER_FAILS:.*]] = llvm.or
// CHECK-NEXT:  simt.if %[[EITHER_FAILS]] {
// CHECK-NEXT:    llvm.call @b
// CHECK-NOT:   llvm.call
llvm.func @short_circuit(%p: i1, %q: i1) {
  llvm.cond_br %p, ^second, ^b
^second:
  llvm.cond_br %q, ^a, ^b
^a:
  llvm.call @a() : () -> i32
  llvm.br ^end
^b:
  llvm.call @b() : () -> i32
  llvm.br ^end
^end:
  llvm.return
}

// CHECK-LABEL: @uniform_branch_inside
// CHECK-NEXT:  simt.if %arg0 {
// CHECK-NEXT:    llvm.cond_br %arg1
llvm.func @uniform_branch_inside(%d: i1, %u: i1 {llvm.inreg}) {
  llvm.cond_br %d, ^inner, ^end
^inner:
  llvm.cond_br %u, ^a, ^end
^a:
  llvm.call @a() : () -> i32
  llvm.br ^end
^end:
  llvm.return
}

// Uniform values that merge after a divergent branch are divergent.
// CHECK-LABEL: @merge_is_divergent
// CHECK-NOT:   llvm.cond_br
// CHECK:       simt.if %arg0
// CHECK-NOT:   llvm.cond_br
// CHECK:       simt.if
// CHECK-NEXT:    llvm.call @b
llvm.func @merge_is_divergent(%d: i1, %u: i1 {llvm.inreg}, %v: i1 {llvm.inreg}) {
  llvm.cond_br %d, ^a, ^merge(%u : i1)
^a:
  llvm.call @a() : () -> i32
  llvm.br ^merge(%v : i1)
^merge(%c: i1):
  llvm.cond_br %c, ^b, ^end
^b:
  llvm.call @b() : () -> i32
  llvm.br ^end
^end:
  llvm.return
}

// CHECK-LABEL: @impossible_edge
// CHECK-NEXT:  llvm.call @a
// CHECK-NEXT:  llvm.return
llvm.func @impossible_edge(%d: i1) {
  llvm.cond_br %d, ^never, ^a
^never:
  llvm.unreachable
^a:
  llvm.call @a() : () -> i32
  llvm.return
}
