// RUN: lathe-opt %s --prepare-convert-branches | FileCheck %s
// RUN: lathe-opt %s --prepare-convert-branches=word-bits=32 | FileCheck %s --check-prefix=NARROW

// CHECK-LABEL: @diamond
// CHECK-NEXT:  %[[SUM:.*]] = llvm.add
// CHECK-NEXT:  %[[DIFFERENCE:.*]] = llvm.sub
// CHECK-NEXT:  %[[CHOSEN:.*]] = llvm.select %arg0, %[[SUM]], %[[DIFFERENCE]]
// CHECK-NEXT:  llvm.return %[[CHOSEN]]
// NARROW-LABEL: @diamond
// NARROW-NEXT:  llvm.cond_br
llvm.func @diamond(%c: i1, %a: i64, %b: i64) -> i64 {
  llvm.cond_br %c, ^add, ^sub
^add:
  %sum = llvm.add %a, %b : i64
  llvm.br ^done(%sum : i64)
^sub:
  %difference = llvm.sub %a, %b : i64
  llvm.br ^done(%difference : i64)
^done(%result: i64):
  llvm.return %result : i64
}

// CHECK-LABEL: @triangle_in_a_loop
// CHECK:       ^[[TOP:.*]](%[[OLD:.*]]: i32):
// CHECK-NEXT:  %[[NEW:.*]] = llvm.xor
// CHECK-NEXT:  %[[CHOSEN:.*]] = llvm.select %arg0, %[[OLD]], %[[NEW]]
// CHECK-NEXT:  llvm.br ^[[TOP]](%[[CHOSEN]] : i32)
llvm.func @triangle_in_a_loop(%c: i1, %a: i32) {
  llvm.br ^top(%a : i32)
^top(%old: i32):
  llvm.cond_br %c, ^top(%old : i32), ^flip
^flip:
  %new = llvm.xor %old, %a : i32
  llvm.br ^top(%new : i32)
}

// CHECK-LABEL: @division_may_fail
// CHECK-NEXT:  llvm.cond_br
llvm.func @division_may_fail(%c: i1, %a: i32, %b: i32) -> i32 {
  llvm.cond_br %c, ^divide, ^done(%a : i32)
^divide:
  %quotient = llvm.udiv %a, %b : i32
  llvm.br ^done(%quotient : i32)
^done(%result: i32):
  llvm.return %result : i32
}

// A product that is not asked for must raise no exception.
// CHECK-LABEL: @constrained
// CHECK-NEXT:  llvm.cond_br
llvm.func @constrained(%c: i1, %a: f32) -> f32 {
  llvm.cond_br %c, ^square, ^done(%a : f32)
^square:
  %product = llvm.fmul %a, %a {lathe.strict} : f32
  llvm.br ^done(%product : f32)
^done(%result: f32):
  llvm.return %result : f32
}
