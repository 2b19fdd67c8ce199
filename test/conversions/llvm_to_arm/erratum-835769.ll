; RUN: lathe-llc -mtriple=aarch64-linux-gnu -O2 -mattr=+fix-cortex-a53-835769 %s -o - | FileCheck %s
; RUN: %{lathe-llc-a64} -O2 %s -o - | FileCheck %s --check-prefix=PLAIN
; PLAIN-NOT: hint

; CHECK-LABEL: wide:
; CHECK:      ldr
; CHECK-NEXT: hint #0
; CHECK-NEXT: madd x
define i64 @wide(ptr %p, i64 %a, i64 %b) {
  %sum = load i64, ptr %p
  %product = mul i64 %a, %b
  %result = add i64 %product, %sum
  ret i64 %result
}

; CHECK-LABEL: widening_after_atomic:
; CHECK:      ldar
; CHECK-NEXT: hint #0
; CHECK-NEXT: umaddl
define i64 @widening_after_atomic(ptr %p, i32 %a, i32 %b) {
  %sum = load atomic i64, ptr %p acquire, align 8
  %x = zext i32 %a to i64
  %y = zext i32 %b to i64
  %product = mul i64 %x, %y
  %result = add i64 %product, %sum
  ret i64 %result
}

; CHECK-LABEL: narrow:
; CHECK:      ldr
; CHECK-NEXT: madd w
define i32 @narrow(ptr %p, i32 %a, i32 %b) {
  %sum = load i32, ptr %p
  %product = mul i32 %a, %b
  %result = add i32 %product, %sum
  ret i32 %result
}

; CHECK-LABEL: no_access:
; CHECK-NOT: hint
; CHECK:     madd x
define i64 @no_access(i64 %sum, i64 %a, i64 %b) {
  %product = mul i64 %a, %b
  %result = add i64 %product, %sum
  ret i64 %result
}
