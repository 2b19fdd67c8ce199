// RUN: lathe-opt %s | lathe-opt | FileCheck %s
// RUN: lathe-opt %s --mlir-print-op-generic | lathe-opt | FileCheck %s

// CHECK-LABEL: @conditional
// CHECK:       simt.if %arg0 {
// CHECK-NEXT:    simt.yield{{$}}
// CHECK-NEXT:  }{{$}}
// CHECK-NEXT:  simt.if %arg0 -> (i32) {
// CHECK-NEXT:    simt.yield %arg1 : i32
// CHECK-NEXT:  } else {
// CHECK-NEXT:    simt.yield %arg2 : i32
llvm.func @conditional(%c: i1, %a: i32, %b: i32) -> i32 {
  simt.if %c {
    simt.yield
  }
  %r = simt.if %c -> (i32) {
    simt.yield %a : i32
  } else {
    simt.yield %b : i32
  }
  llvm.return %r : i32
}

// CHECK-LABEL: @loop
// CHECK:       simt.loop -> (i32) {
// CHECK:       ^[[HEAD:.*]](%[[I:.*]]: i32):
// CHECK-NEXT:    simt.repeat %arg0, ^[[HEAD]](%[[I]] : i32), ^[[DONE:.*]]
// CHECK-NEXT:  ^[[DONE]]:
// CHECK-NEXT:    simt.yield %[[I]] : i32
llvm.func @loop(%c: i1, %a: i32) -> i32 {
  %r = simt.loop -> (i32) {
    llvm.br ^head(%a : i32)
  ^head(%i: i32):
    simt.repeat %c, ^head(%i : i32), ^done
  ^done:
    simt.yield %i : i32
  }
  llvm.return %r : i32
}
