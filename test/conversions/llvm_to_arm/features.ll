; RUN: %{lathe-llc-a64} %s -o - | FileCheck %s

; The last mention of a feature holds.

; CHECK-LABEL: switched_on:
; CHECK-NEXT:  mrs x0, tpidr_el1
define ptr @switched_on() "target-features"="-tpidr-el1,+tpidr-el1" {
  %pointer = call ptr @llvm.thread.pointer()
  ret ptr %pointer
}

; CHECK-LABEL: switched_off:
; CHECK-NEXT:  mrs x0, tpidr_el0
define ptr @switched_off() "target-features"="+tpidr-el1,-tpidr-el1" {
  %pointer = call ptr @llvm.thread.pointer()
  ret ptr %pointer
}

; CHECK-LABEL: unaligned_again:
; CHECK-NEXT:  ldr w0, [x0]
define i32 @unaligned_again(ptr %p) "target-features"="+strict-align,-strict-align" {
  %word = load i32, ptr %p, align 1
  ret i32 %word
}

; CHECK-LABEL: lanes_aligned:
; CHECK:       ld2
define <4 x i32> @lanes_aligned(ptr %p) "target-features"="+strict-align" {
  %all = load <8 x i32>, ptr %p, align 4
  %even = shufflevector <8 x i32> %all, <8 x i32> poison, <4 x i32> <i32 0, i32 2, i32 4, i32 6>
  ret <4 x i32> %even
}

; CHECK-LABEL: lanes_misaligned:
; CHECK-NOT:   ld2
define <4 x i32> @lanes_misaligned(ptr %p) "target-features"="+strict-align" {
  %all = load <8 x i32>, ptr %p, align 1
  %even = shufflevector <8 x i32> %all, <8 x i32> poison, <4 x i32> <i32 0, i32 2, i32 4, i32 6>
  ret <4 x i32> %even
}
