// RUN: %{compile-a32} %s --emit=asm | tee %t.s | FileCheck %s --check-prefixes=CHECK,A32
// RUN: %{mc-a32} %t.s -filetype=obj -o %t.o
// RUN: %{compile-a64} %s --emit=asm | tee %t.s | FileCheck %s --check-prefixes=CHECK,A64
// RUN: %{mc-a64} %t.s -filetype=obj -o %t.o

// CHECK-LABEL: shifted_operand:
// A32-NEXT: add r0, r1, r0, lsl #3
// A64-NEXT: add w0, w1, w0, lsl #3
llvm.func @shifted_operand(%a: i32, %b: i32) -> i32 {
  %three = llvm.mlir.constant(3 : i32) : i32
  %shifted = llvm.shl %a, %three : i32
  %sum = llvm.add %shifted, %b : i32
  llvm.return %sum : i32
}

// The bits above an i8 are undefined, so its right shift cannot be an operand.
// CHECK-LABEL: narrow_shift:
// CHECK-NEXT: ubfx {{.*}}, #3, #5
llvm.func @narrow_shift(%a: i8, %b: i8) -> i8 {
  %three = llvm.mlir.constant(3 : i8) : i8
  %shifted = llvm.lshr %a, %three : i8
  %sum = llvm.add %b, %shifted : i8
  llvm.return %sum : i8
}

// CHECK-LABEL: multiply_add:
// A32-NEXT: mla r0, r0, r1, r2
// A64-NEXT: madd w0, w0, w1, w2
llvm.func @multiply_add(%a: i32, %b: i32, %c: i32) -> i32 {
  %product = llvm.mul %a, %b : i32
  %sum = llvm.add %product, %c : i32
  llvm.return %sum : i32
}

// CHECK-LABEL: row_address:
// A32-NEXT: mov [[STRIDE:r[0-9]+]], #12
// A32-NEXT: mla r0, r1, [[STRIDE]], r0
llvm.func @row_address(%p: !llvm.ptr, %row: i32) -> !llvm.ptr {
  %stride = llvm.mlir.constant(12 : i32) : i32
  %offset = llvm.mul %row, %stride : i32
  %q = llvm.getelementptr %p[%offset] : (!llvm.ptr, i32) -> !llvm.ptr, i8
  llvm.return %q : !llvm.ptr
}

// CHECK-LABEL: widening_multiply_add:
// A64-NEXT: smaddl x0, w1, w2, x0
llvm.func @widening_multiply_add(%sum: i64, %a: i32, %b: i32) -> i64 {
  %wide_a = llvm.sext %a : i32 to i64
  %wide_b = llvm.sext %b : i32 to i64
  %product = llvm.mul %wide_a, %wide_b : i64
  %result = llvm.add %sum, %product : i64
  llvm.return %result : i64
}

// CHECK-LABEL: indexed_load:
// A32-NEXT: ldr r0, [r0, r1, lsl #2]
// A64-NEXT: ldr w0, [x0, w1, sxtw #2]
llvm.func @indexed_load(%p: !llvm.ptr, %i: i32) -> i32 {
  %q = llvm.getelementptr %p[%i] : (!llvm.ptr, i32) -> !llvm.ptr, i32
  %v = llvm.load %q : !llvm.ptr -> i32
  llvm.return %v : i32
}

// CHECK-LABEL: extending_load:
// CHECK-NEXT: ldrsh {{[rw]}}0, [{{[rx]}}0, #-6]
// CHECK-NEXT: {{bx lr|ret}}
llvm.func @extending_load(%p: !llvm.ptr) -> i32 {
  %q = llvm.getelementptr %p[-3] : (!llvm.ptr) -> !llvm.ptr, i16
  %v = llvm.load %q : !llvm.ptr -> i16
  %wide = llvm.sext %v : i16 to i32
  llvm.return %wide : i32
}

// CHECK-LABEL: divide:
// A32: bl __aeabi_idiv
// A64-NEXT: sdiv w0, w0, w1
llvm.func @divide(%a: i32, %b: i32) -> i32 {
  %quotient = llvm.sdiv %a, %b : i32
  llvm.return %quotient : i32
}

// CHECK-LABEL: sign_test:
// A32-NEXT: cmp r0, #0
// A64-NEXT: tb{{n?}}z w0, #31,
llvm.func @sign_test(%a: i32, %p: !llvm.ptr) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %negative = llvm.icmp "slt" %a, %zero : i32
  llvm.cond_br %negative, ^store, ^done
^store:
  llvm.store %a, %p : i32, !llvm.ptr
  llvm.br ^done
^done:
  llvm.return
}
