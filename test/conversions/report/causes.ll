; Each spill and copy has its cause, its instruction and the line of its value.

; RUN: %{lathe-llc-a64} --max-registers=gpr=5 %s -o /dev/null --report=%t.json
; RUN: python3 %S/Inputs/show.py %t.json | FileCheck %s

declare void @other(i64, i64)

; CHECK-LABEL: function pressure
; CHECK-NEXT:  spill (pressure) [[REG:x[0-9]+]] to gpr_slot 0:
; CHECK-SAME:    6 gpr units are live at causes.ll:[[#@LINE+8]], and the budget is 5
; CHECK-SAME:    | str [[REG]], [sp] | %a = load
; CHECK-NEXT:  reload (pressure) gpr_slot 0 to {{.*}} | ldr {{.*}} | %a = load
define void @pressure(ptr %p) {
  %a = load volatile i64, ptr %p
  %b = load volatile i64, ptr %p
  %c = load volatile i64, ptr %p
  %d = load volatile i64, ptr %p
  %e = load volatile i64, ptr %p
  store volatile i64 %e, ptr %p
  store volatile i64 %d, ptr %p
  store volatile i64 %c, ptr %p
  store volatile i64 %b, ptr %p
  store volatile i64 %a, ptr %p
  ret void
}

; CHECK-LABEL: function across_call
; CHECK-NEXT:  spill (call) {{.*}} across the call at causes.ll:[[#@LINE+4]], {{.*}} | str q
; CHECK-NEXT:  reload (call) {{.*}} | ldr q0, [sp] | %v = load
define <4 x i32> @across_call(ptr %p) {
  %v = load <4 x i32>, ptr %p
  call void @other(i64 0, i64 0)
  ret <4 x i32> %v
}

; CHECK-LABEL: function second
; CHECK-NEXT:  copy (convention) x1 to x0: the calling convention {{.*}} | mov x0, x1
define i64 @second(i64 %a, i64 %b) {
  ret i64 %b
}

; CHECK-LABEL: function tie
; CHECK-NEXT:  copy (tie) v0 to {{.*}}: 'inline_asm' writes its result over this operand | mov
define void @tie(ptr %p, <4 x i32> %sum, <4 x i32> %x) {
  %new = call <4 x i32> asm ".word 0", "=w,0,w"(<4 x i32> %sum, <4 x i32> %x)
  store volatile <4 x i32> %new, ptr %p
  store volatile <4 x i32> %sum, ptr %p
  ret void
}

; CHECK-LABEL: function fixed
; CHECK-NEXT:  copy (fixed) x0 to x3: {{.*}} | mov x3, x0
define void @fixed(i64 %a) {
  call void asm sideeffect ".word 0", "{x3}"(i64 %a)
  ret void
}

; CHECK-LABEL: function tuple
; CHECK-NEXT:  copy (tuple) v0 to v1: it becomes part of v0-v1 | mov v1.16b, v0.16b
define void @tuple(ptr %p, <4 x i32> %x) {
  call void @llvm.aarch64.neon.st2(<4 x i32> %x, <4 x i32> %x, ptr %p)
  ret void
}

; CHECK-LABEL: function edge
; CHECK-NEXT:  copy (edge)
; CHECK-NEXT:  copy (edge)
define void @edge(ptr %p, i64 %x, i64 %y) {
entry:
  br label %loop
loop:
  %a = phi i64 [ %x, %entry ], [ %b, %loop ]
  %b = phi i64 [ %y, %entry ], [ %a, %loop ]
  store volatile i64 %a, ptr %p
  br label %loop
}

; CHECK-LABEL: function arrival
; CHECK-NEXT:  copy (convention) x0 to {{.*}}: it cannot stay in the register in which it arrived
define i64 @arrival(i64 %a) {
  call void asm sideeffect ".word 0", "~{x0}"()
  ret i64 %a
}
