; RUN: %{lathe-llc-a32} %s -o - | tee %t.s | FileCheck %s --check-prefixes=CHECK,A32
; RUN: %{mc-a32} %t.s -filetype=obj -o %t.o
; RUN: %{lathe-llc-a64} %s -o - | tee %t.s | FileCheck %s --check-prefixes=CHECK,A64
; RUN: %{mc-a64} %t.s -filetype=obj -o %t.o

declare void @use(ptr)

; An epilogue undoes each step, and the block after it starts from the body's state again.
; CHECK-LABEL: two_exits:
; A64-NEXT:    stp x29, x30, [sp, #-16]!
; A64-NEXT:    .cfi_def_cfa_offset 16
; A64-NEXT:    .cfi_offset 29, -16
; A64-NEXT:    .cfi_offset 30, -8
; A64:         sub sp, sp, #32
; A64-NEXT:    .cfi_def_cfa_offset 48
; A64:         add sp, sp, #32
; A64-NEXT:    .cfi_def_cfa_offset 16
; A64-NEXT:    ldp x29, x30, [sp], #16
; A64-NEXT:    .cfi_def_cfa_offset 0
; A64-NEXT:    .cfi_restore 29
; A64-NEXT:    .cfi_restore 30
; A64-NEXT:    {{ret|b use}}
; A64-NEXT:    .cfi_def_cfa_offset 48
; A64-NEXT:    .cfi_offset 29, -16
; A64-NEXT:    .cfi_offset 30, -8
; A32-NOT:     .cfi
; A32:         .save {r4, r14}
; A32-NEXT:    .pad #32
; A32-NEXT:    .fnend
define void @two_exits(i1 %again) {
  %p = alloca [32 x i8]
  store volatile i8 0, ptr %p
  br i1 %again, label %more, label %done
more:
  call void @use(ptr %p)
  tail call void @use(ptr null)
  ret void
done:
  ret void
}

; A path that goes round the prologue has the state of the entry.
; CHECK-LABEL: late_frame:
; A64-NEXT:    tbz w0, #0, [[DONE:.*]]
; A64:         .cfi_def_cfa_offset 48
; A64:         .cfi_def_cfa_offset 0
; A64-NEXT:    .cfi_restore 29
; A64-NEXT:    .cfi_restore 30
; A64-NOT:     .cfi
; A64:         [[DONE]]:
; A64-NEXT:    ret
define void @late_frame(i1 %again) {
  %p = alloca [32 x i8]
  br i1 %again, label %more, label %done
more:
  call void @use(ptr %p)
  tail call void @use(ptr null)
  ret void
done:
  ret void
}

; CHECK-LABEL: dynamic:
; A64:         mov x29, sp
; A64-NEXT:    .cfi_def_cfa 29, 32
; A64:         add sp, x29, #16
; A64-NEXT:    .cfi_def_cfa 31, 16
; A32:         add r11, sp, #0
; A32:         .save {r11, r14}
; A32-NEXT:    .pad #8
; A32-NEXT:    .setfp r11, sp
define void @dynamic(i32 %n) {
  %p = alloca i8, i32 %n
  call void @use(ptr %p)
  ret void
}

; CHECK-LABEL: no_table:
; CHECK-NOT:   .cfi
; A32:         .cantunwind
define void @no_table() nounwind {
  call void @use(ptr null)
  ret void
}
