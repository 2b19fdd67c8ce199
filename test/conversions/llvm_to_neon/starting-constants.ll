; RUN: %{lathe-llc-a64} %s -o - | FileCheck %s --implicit-check-not='mov v'

; Each sum gets a zero of its own, in the inner loop's preheader and in the register that st2 needs.
; CHECK-LABEL: sums_by_row:
; CHECK:       [[OUTER:.LBB[0-9_]+]]:
; CHECK-DAG:   movi v[[#FIRST:]].2d
; CHECK-DAG:   movi v[[#FIRST+1]].2d
; CHECK:       ld2
; CHECK:       st2 {v[[#FIRST]].4s, v[[#FIRST+1]].4s}
; CHECK:       [[OUTER]]
define void @sums_by_row(ptr %out, ptr %in, ptr %end, i64 %n) {
entry:
  br label %row
row:
  %to = phi ptr [%out, %entry], [%next, %store]
  br label %column
column:
  %i = phi i64 [0, %row], [%j, %column]
  %a = phi <4 x i32> [zeroinitializer, %row], [%c, %column]
  %b = phi <4 x i32> [zeroinitializer, %row], [%d, %column]
  %from = getelementptr i32, ptr %in, i64 %i
  %both = call {<4 x i32>, <4 x i32>} @llvm.aarch64.neon.ld2(ptr %from)
  %x = extractvalue {<4 x i32>, <4 x i32>} %both, 0
  %y = extractvalue {<4 x i32>, <4 x i32>} %both, 1
  %c = add <4 x i32> %a, %x
  %d = add <4 x i32> %b, %y
  %j = add i64 %i, 8
  %more = icmp ult i64 %j, %n
  br i1 %more, label %column, label %store
store:
  call void @llvm.aarch64.neon.st2(<4 x i32> %c, <4 x i32> %d, ptr %to)
  %next = getelementptr i8, ptr %to, i64 32
  %done = icmp eq ptr %next, %end
  br i1 %done, label %exit, label %row
exit:
  ret void
}
