; RUN: %{lathe-llc-gcn} %s -stop-after=gcn-lower-calls -o %t.mlir && FileCheck %s < %t.mlir
; RUN: lathe-opt %t.mlir --gcn-lower-calls | FileCheck %s --check-prefix=AGAIN

; CHECK:      llvm.func @parts(vector<2xf16>, f16, i8, i8, i32 {llvm.inreg}, i32, i32, f64)
; CHECK-SAME:   -> !llvm.struct<(i32, f32, f32)>
declare {i1, <2 x float>} @parts(<3 x half>, <2 x i8>, i16 inreg signext, i48, double)

; A result of more than 32 words goes through memory, as do variable arguments.
; CHECK: llvm.func @wide(!llvm.ptr<5>, i32, !llvm.ptr){{$}}
declare <33 x i32> @wide(i32, ...)

; The last register takes the low half, and the high half starts the stack.
; CHECK-LABEL: llvm.func @overflows(
; CHECK-SAME:    %arg30: i32) -> i64 attributes {lathe.stack_arguments = 24 : i64, no_inline}
; CHECK:       %[[FRAME:.+]] = llvm.call_intrinsic "llvm.sponentry
; CHECK:       llvm.load {{.*}} -> i32
; CHECK:       %[[AT:.+]] = llvm.mlir.constant(16 : i32)
; CHECK-NEXT:  %[[COPY:.+]] = llvm.getelementptr %[[FRAME]][%[[AT]]]
; CHECK:       llvm.load %[[COPY]]
; AGAIN:       llvm.func @overflows({{.*}} %arg30: i32) -> i64 attributes {lathe.stack_arguments = 24
define i64 @overflows([30 x i32] %first, i64 %split, ptr addrspace(5) byval(i64) align 16 %copy) {
  %other = load i64, ptr addrspace(5) %copy
  %sum = add i64 %split, %other
  ret i64 %sum
}

; CHECK-LABEL: llvm.func @dynamic(
; CHECK:       "llvm.amdgcn.wave.reduce.umax
; CHECK:       "llvm.stacksave
; CHECK:       "llvm.stackrestore
; CHECK-NOT:   llvm.alloca
define void @dynamic(i32 %count) {
  %words = alloca i32, i32 %count, addrspace(5)
  store volatile i32 1, ptr addrspace(5) %words
  ret void
}
