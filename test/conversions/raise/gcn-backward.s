; RUN: lathe-translate --import-asm -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 %s | FileCheck %s

; A disassembler prints distances in place of labels, and a loop's is negative.
; CHECK-LABEL: @loops
; CHECK:      ^[[LOOP:bb[0-9]+]]:
; CHECK:      gcn.s_sub_u32
; CHECK:      gcn.s_cbranch_scc1 {{.*}} ^[[LOOP]], ^
; CHECK:      ^[[SPIN:bb[0-9]+]]: // 2 preds
; CHECK-NEXT: mach.br ^[[SPIN]]
loops:
  s_mov_b32 s4, 9
  s_sub_u32 s4, s4, 1
  s_cmp_lg_u32 s4, 0
  s_cbranch_scc1 65533
  s_branch -1
