; RUN: %{lathe-llc-gcn} -O3 %s -o - | FileCheck %s
; An inline asm operand is a register read like any other: 11 wait states after an 8-pass MFMA.

define float @row_max(<4 x half> %a, <4 x half> %b) #0 {
  %d = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x8f16(<4 x half> %a, <4 x half> %b, <16 x float> zeroinitializer, i32 0, i32 0, i32 0)
  %x = extractelement <16 x float> %d, i32 0
  %y = extractelement <16 x float> %d, i32 1
  %z = extractelement <16 x float> %d, i32 2
  %m = call float asm "v_max3_f32 $0, $1, $2, $3", "=v,v,v,v"(float %x, float %y, float %z)
  ret float %m
}
attributes #0 = { "amdgpu-agpr-alloc"="0" }

; CHECK:      v_mfma_f32_32x32x8
; CHECK-NEXT: s_nop 10
; CHECK-NOT:  {{[sv]_}}
; CHECK:      v_max3_f32

; llc does not pad, and the checker sees it.
; RUN: %{llc-gcn} -O3 %s -o %t.s
; RUN: lathe-translate --import-asm %t.s | not lathe-opt --gcn-check-hazards 2>&1 | FileCheck %s --check-prefix=LLC
; LLC:      .s:{{.*}} error: missing wait states: this needs 11 after v_mfma_f32_32x32x8
; LLC-NEXT: v_max3_f32
; LLC:      note: the hazard starts here
; LLC-NEXT: v_mfma_f32_32x32x8
