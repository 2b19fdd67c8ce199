; RUN: %{lathe-llc-a64} %s -o - | FileCheck %s -DC=//
; RUN: %{lathe-llc-a32} %s -o - | FileCheck %s -DC=@

declare void @use(ptr)

; CHECK-LABEL: {{^}}leaf:
; CHECK:       .size leaf
; CHECK:       [[C]] Registers: 1 gpr, 2 vector{{$}}
; CHECK-NOT:   Stack
define void @leaf(ptr %p, <4 x i32> %a, <4 x i32> %b) nounwind {
  store volatile <4 x i32> %a, ptr %p
  store volatile <4 x i32> %b, ptr %p
  ret void
}

; CHECK-LABEL: {{^}}grows:
; CHECK:       [[C]] Stack: {{[0-9]+}} bytes or more
define void @grows(i32 %n) {
  %p = alloca i8, i32 %n
  call void @use(ptr %p)
  ret void
}
