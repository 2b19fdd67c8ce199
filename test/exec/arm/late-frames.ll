; RUN: %{lathe-llc-a64} --verify-each %s -o - | FileCheck %s --check-prefixes=CHECK,A64
; RUN: %{lathe-llc-a32} --verify-each %s -o - | FileCheck %s --check-prefixes=CHECK,A32
; RUN: %{lathe-llc-a64} -O0 %s -o - | FileCheck %s --check-prefix=O0

declare i32 @work(i32)
declare void @abort() noreturn

; The exit is copied, and the unwinder knows that the copy has no frame.
; CHECK-LABEL: rare_call:
; CHECK-NOT:   {{sp|push}}
; CHECK:       {{cbz w0|beq}}
; A64:         stp x29, x30, [sp, #-16]!
; A64-NEXT:    .cfi_def_cfa_offset 16
; A32:         push {r4, lr}
; CHECK:       bl work
; A64:         ldp x29, x30, [sp], #16
; A64-NEXT:    .cfi_def_cfa_offset 0
; A32:         pop {r4, pc}
; CHECK-NOT:   .cfi_def_cfa_offset 16
; CHECK:       .size rare_call
; O0-LABEL:    rare_call:
; O0-NEXT:     stp
define i32 @rare_call(i32 %x) uwtable {
entry:
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %done, label %call
call:
  %y = call i32 @work(i32 %x)
  br label %done
done:
  %result = phi i32 [%x, %entry], [%y, %call]
  %next = add i32 %result, 1
  ret i32 %next
}

; After a block with a frame comes one without.
; CHECK-LABEL: checked:
; CHECK:       bl abort
; A64:         .cfi_def_cfa_offset 0
; CHECK-NOT:   {{ldp|pop}}
; CHECK:       {{ret|bx lr}}
define i32 @checked(i32 %x) uwtable {
entry:
  %bad = icmp slt i32 %x, 0
  br i1 %bad, label %fail, label %done
fail:
  call void @abort()
  unreachable
done:
  ret i32 %x
}
