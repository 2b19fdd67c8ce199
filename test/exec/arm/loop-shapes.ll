; RUN: %{lathe-llc-a64} --max-registers=gpr=4 %s -o - | FileCheck %s

; The old count is needed after the loop, so its copy gets a block. That falls into the top.
; CHECK-LABEL: rotated:
; CHECK:       b [[TOP:.LBB[0-9_]+]]
; CHECK-NEXT:  [[LATCH:.LBB[0-9_]+]]:
; CHECK-NEXT:  mov
; CHECK-NEXT:  [[TOP]]:
; CHECK:       cbnz {{.*}}[[LATCH]]
define i64 @rotated(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %address = getelementptr i64, ptr %p, i64 %i
  %next = load i64, ptr %address
  %more = icmp ne i64 %next, 0
  br i1 %more, label %loop, label %done
done:
  ret i64 %i
}

; No core register is free, but the constant needs one only on its way to a float register.
; CHECK-LABEL: constant_through_a_core_register:
; CHECK:       fmov s
; CHECK:       [[LOOP:.LBB[0-9_]+]]:
; CHECK-NOT:   fmov
; CHECK:       b.ne [[LOOP]]
define void @constant_through_a_core_register(ptr %a, ptr %b, ptr %c, ptr %end) {
entry:
  br label %loop
loop:
  %p = phi ptr [%a, %entry], [%next, %loop]
  %x = load volatile float, ptr %b
  %y = fmul float %x, 0x3FD3333340000000
  store volatile float %y, ptr %c
  store float %y, ptr %p
  %next = getelementptr float, ptr %p, i64 1
  %more = icmp ne ptr %next, %end
  br i1 %more, label %loop, label %done
done:
  ret void
}
