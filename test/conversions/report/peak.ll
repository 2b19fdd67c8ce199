; Of places with the same pressure, the peak is one in a loop. A value that goes round the loop
; counts for its update there.

; RUN: python3 %S/Inputs/check.py %t %{lathe-llc-a64} %s | FileCheck %s
; CHECK:      vector: 1 before, 1 after
; CHECK-NEXT:   1 from peak.ll:{{[0-9]+}}: %next = add

define <4 x i32> @doubles(<4 x i32> %start, ptr %flag) {
entry:
  br label %loop
loop:
  %value = phi <4 x i32> [ %start, %entry ], [ %next, %loop ]
  %next = add <4 x i32> %value, %value
  %again = load volatile i1, ptr %flag
  br i1 %again, label %loop, label %exit
exit:
  ret <4 x i32> %next
}
