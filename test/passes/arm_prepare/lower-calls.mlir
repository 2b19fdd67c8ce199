// RUN: lathe-opt %s --split-input-file --verify-diagnostics \
// RUN:   --lathe-set-target=triple=aarch64-linux-gnu --arm-lower-calls | FileCheck %s

// CHECK-LABEL: @odd_vectors
// CHECK-SAME: vector<4xi16>, %{{.*}}: vector<4xf32>, %{{.*}}: !llvm.struct<(i8, i8, i8)> {arm.source_type = vector<3xi8>}
// CHECK-SAME: vector<8xi32>) -> vector<16xi8>
llvm.func @odd_vectors(%a: vector<4xi8>, %b: vector<3xf32>, %c: vector<3xi8>, %d: vector<8xi32>)
    -> vector<16xi1> {
  llvm.unreachable
}

// CHECK-LABEL: @nine_words(%{{.*}}: !llvm.ptr {llvm.sret = !llvm.array<9 x i64>}) {
llvm.func @nine_words() -> !llvm.array<9 x i64> {
  llvm.unreachable
}
// CHECK-LABEL: @eight_words() -> !llvm.array<8 x i64>
llvm.func @eight_words() -> !llvm.array<8 x i64>

llvm.func @byte() -> i8

// CHECK-LABEL: @tail_through_a_jump
// CHECK:       llvm.call tail @byte() {arm.tail}
llvm.func @tail_through_a_jump() -> i8 {
  %r = llvm.call tail @byte() : () -> i8
  llvm.br ^exit(%r : i8)
^exit(%s: i8):
  llvm.return %s : i8
}

// CHECK-LABEL: @result_needs_extending
// CHECK-NOT:   arm.tail
llvm.func @result_needs_extending() -> (i8 {llvm.signext}) {
  %r = llvm.call tail @byte() : () -> i8
  llvm.return %r : i8
}

// CHECK-LABEL: @other_result
// CHECK-NOT:   arm.tail
llvm.func @other_result(%a: i8) -> i8 {
  %r = llvm.call tail @byte() : () -> i8
  llvm.return %a : i8
}

// CHECK-LABEL: @dynamic
// CHECK:       "llvm.stacksave"
// CHECK:       llvm.mlir.constant(-64 : i64)
// CHECK:       "llvm.stackrestore"
llvm.func @dynamic(%n: i32) -> !llvm.ptr {
  %p = llvm.alloca %n x i8 {alignment = 64} : (i32) -> !llvm.ptr
  llvm.return %p : !llvm.ptr
}

// -----

llvm.func @late(%a: i32) -> i32 {
  // expected-error @below {{a 'musttail' call must be followed by a return of its result}}
  %r = llvm.call musttail @late(%a) : (i32) -> i32
  llvm.return %a : i32
}

// -----

llvm.func @aggregate(%list: !llvm.ptr) {
  // expected-error @below {{'va_arg' takes a scalar or a vector of up to 128 bits}}
  %r = llvm.va_arg %list : (!llvm.ptr) -> !llvm.struct<(i32, i32)>
  llvm.return
}

// -----

llvm.func @with_neon(%v: vector<4xi32>) attributes {target_features = #llvm.target_features<["+neon"]>} {
  llvm.return
}
llvm.func @without(%v: vector<4xi32>) attributes {target_features = #llvm.target_features<["-neon"]>} {
  // expected-error @below {{functions with and without NEON disagree}}
  llvm.call @with_neon(%v) : (vector<4xi32>) -> ()
  llvm.return
}
