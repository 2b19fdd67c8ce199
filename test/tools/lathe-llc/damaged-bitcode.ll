; Damaged bitcode compiles or is refused, even where it makes LLVM's reader crash.

; RUN: rm -rf %t && mkdir %t && cd %t && llvm-as-22 < %s > whole.bc
; RUN: python3 %S/Inputs/damage.py whole.bc %{lathe-llc-a64} > messages
; RUN: FileCheck %s < messages
; CHECK: damaged.bc: error: cannot read bitcode: the file is damaged

define i32 @first(ptr %p) {
  %value = load i32, ptr %p, !tbaa !0, !range !4
  store i32 1, ptr %p, !tbaa !0
  ret i32 %value
}

!llvm.ident = !{!5}
!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"char", !3, i64 0}
!3 = !{!"root"}
!4 = !{i32 0, i32 9}
!5 = !{!"test"}
