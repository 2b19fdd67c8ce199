; RUN: %{lathe-llc-a32} --verify-each %s -o - | FileCheck %s --check-prefixes=CHECK,A32
; RUN: %{lathe-llc-a64} --verify-each %s -o - | FileCheck %s --check-prefixes=CHECK,A64

; CHECK-LABEL: both:
; A32-NEXT: cmp r0, r1
; A32-NEXT: cmpeq r2, #5
; A64-NEXT: cmp w0, w1
; A64-NEXT: ccmp w2, #5, #0, eq
define i32 @both(i32 %a, i32 %b, i32 %c) {
  %first = icmp eq i32 %a, %b
  %second = icmp eq i32 %c, 5
  %both = and i1 %first, %second
  %result = select i1 %both, i32 %b, i32 %a
  ret i32 %result
}

; CHECK-LABEL: count:
; CHECK-NEXT: cmp
; A32-NEXT: addlt r0, r0, #1
; A64-NEXT: csinc w0, w0, w0, ge
define i32 @count(i32 %n, i32 %a, i32 %b) {
  %less = icmp slt i32 %a, %b
  %one = zext i1 %less to i32
  %result = add i32 %n, %one
  ret i32 %result
}

; CHECK-LABEL: magnitude:
; CHECK-NEXT: cmp
; A32-NEXT: neglt r0, r0
; A64-NEXT: csneg w0, w0, w0, ge
define i32 @magnitude(i32 %a) {
  %result = call i32 @llvm.abs.i32(i32 %a, i1 false)
  ret i32 %result
}

; CHECK-LABEL: long_sum:
; A32-NEXT: umlal r0, r1, r2, r3
; A64-NEXT: umaddl x0, w1, w2, x0
define i64 @long_sum(i64 %sum, i32 %a, i32 %b) {
  %x = zext i32 %a to i64
  %y = zext i32 %b to i64
  %product = mul i64 %x, %y
  %result = add i64 %product, %sum
  ret i64 %result
}

; CHECK-LABEL: short_arm:
; A32-NEXT: cmp r0, #0
; A32-NEXT: strne r0, [r1]
; A32-NEXT: bx lr
define void @short_arm(i32 %a, ptr %p) {
  %zero = icmp eq i32 %a, 0
  br i1 %zero, label %done, label %store
store:
  store i32 %a, ptr %p
  br label %done
done:
  ret void
}
