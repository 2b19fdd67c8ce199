; RUN: lathe-llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 -O3 --check-allocation %s -o - | FileCheck %s
; On gfx950 a 16-pass result needs 20 wait states before a VALU reads it, and the 19 fillers are one short.

define float @far_read(<4 x half> %a, <4 x half> %b) {
  %d = call <32 x float> @llvm.amdgcn.mfma.f32.32x32x4f16(<4 x half> %a, <4 x half> %b, <32 x float> zeroinitializer, i32 0, i32 0, i32 0)
  call void @llvm.amdgcn.sched.barrier(i32 0)
  call void @llvm.amdgcn.s.setprio(i16 0)
  call void @llvm.amdgcn.s.setprio(i16 1)
  call void @llvm.amdgcn.s.setprio(i16 0)
  call void @llvm.amdgcn.s.setprio(i16 1)
  call void @llvm.amdgcn.s.setprio(i16 0)
  call void @llvm.amdgcn.s.setprio(i16 1)
  call void @llvm.amdgcn.s.setprio(i16 0)
  call void @llvm.amdgcn.s.setprio(i16 1)
  call void @llvm.amdgcn.s.setprio(i16 0)
  call void @llvm.amdgcn.s.setprio(i16 1)
  call void @llvm.amdgcn.s.setprio(i16 0)
  call void @llvm.amdgcn.s.setprio(i16 1)
  call void @llvm.amdgcn.s.setprio(i16 0)
  call void @llvm.amdgcn.s.setprio(i16 1)
  call void @llvm.amdgcn.s.setprio(i16 0)
  call void @llvm.amdgcn.s.setprio(i16 1)
  call void @llvm.amdgcn.s.setprio(i16 0)
  call void @llvm.amdgcn.s.setprio(i16 1)
  call void @llvm.amdgcn.s.setprio(i16 0)
  call void @llvm.amdgcn.sched.barrier(i32 0)
  %x = extractelement <32 x float> %d, i32 31
  %r = fmul float %x, 3.0
  ret float %r
}

; CHECK:          v_mfma_f32_32x32x4
; CHECK-COUNT-19: s_setprio
; CHECK-NOT:      {{[sv]_}}
; CHECK:          s_nop 0
; CHECK-NEXT:     v_{{accvgpr_read|mul_f32}}

; llc is one short, and the checker sees it.
; RUN: %{llc-gcn} -mcpu=gfx950 -O3 %s -o %t.s
; RUN: lathe-translate --import-asm %t.s | not lathe-opt --gcn-check-hazards 2>&1 | FileCheck %s --check-prefix=LLC
; LLC: .s:{{.*}} error: missing wait states: this needs 20 after v_mfma_f32_32x32x4{{.*}}, and has 19; insert 's_nop 0'
