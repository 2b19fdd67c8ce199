; Sixteen accumulators of 16 registers are too many for the VGPRs, and are updated in place.
;
; RUN: %{lathe-llc-gcn} %s -o - | FileCheck %s --implicit-check-not=scratch_
; RUN: lathe-llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx908 %s -o - | FileCheck %s
; DEFINE: %{run} = %{run-gpu} %s --kernel tiles --arg 'f32[16384]=0' \
; DEFINE:   --arg 'f16[8192]=random' --arg i32=100
; RUN: %{run} > /dev/null
; RUN: %{run} --cpu gfx90a > /dev/null
; RUN: %{run} --cpu gfx908 > /dev/null

; CHECK:     [[LOOP:.LBB0_[0-9]+]]:
; CHECK-NOT: {{v_accvgpr|v_(pk_)?mov.*, v}}
; CHECK:     v_mfma_f32_32x32x8{{_?}}f16 [[SUM:a\[[0-9:]+\]]], v{{.*}}, v{{.*}}, [[SUM]]
; CHECK-NOT: {{v_accvgpr|v_(pk_)?mov.*, v}}
; CHECK:     s_cbranch_scc{{[01]}} [[LOOP]]

define amdgpu_kernel void @tiles(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %n) #0 {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%i1, %loop]
  %c0 = phi <16 x float> [zeroinitializer, %entry], [%d0, %loop]
  %c1 = phi <16 x float> [zeroinitializer, %entry], [%d1, %loop]
  %c2 = phi <16 x float> [zeroinitializer, %entry], [%d2, %loop]
  %c3 = phi <16 x float> [zeroinitializer, %entry], [%d3, %loop]
  %c4 = phi <16 x float> [zeroinitializer, %entry], [%d4, %loop]
  %c5 = phi <16 x float> [zeroinitializer, %entry], [%d5, %loop]
  %c6 = phi <16 x float> [zeroinitializer, %entry], [%d6, %loop]
  %c7 = phi <16 x float> [zeroinitializer, %entry], [%d7, %loop]
  %c8 = phi <16 x float> [zeroinitializer, %entry], [%d8, %loop]
  %c9 = phi <16 x float> [zeroinitializer, %entry], [%d9, %loop]
  %c10 = phi <16 x float> [zeroinitializer, %entry], [%d10, %loop]
  %c11 = phi <16 x float> [zeroinitializer, %entry], [%d11, %loop]
  %c12 = phi <16 x float> [zeroinitializer, %entry], [%d12, %loop]
  %c13 = phi <16 x float> [zeroinitializer, %entry], [%d13, %loop]
  %c14 = phi <16 x float> [zeroinitializer, %entry], [%d14, %loop]
  %c15 = phi <16 x float> [zeroinitializer, %entry], [%d15, %loop]
  %at = add i32 %i, %lane
  %p = getelementptr inbounds [16 x <4 x half>], ptr addrspace(1) %in, i32 %at
  %p0 = getelementptr inbounds <4 x half>, ptr addrspace(1) %p, i32 0
  %x0 = load <4 x half>, ptr addrspace(1) %p0
  %p1 = getelementptr inbounds <4 x half>, ptr addrspace(1) %p, i32 1
  %x1 = load <4 x half>, ptr addrspace(1) %p1
  %p2 = getelementptr inbounds <4 x half>, ptr addrspace(1) %p, i32 2
  %x2 = load <4 x half>, ptr addrspace(1) %p2
  %p3 = getelementptr inbounds <4 x half>, ptr addrspace(1) %p, i32 3
  %x3 = load <4 x half>, ptr addrspace(1) %p3
  %p4 = getelementptr inbounds <4 x half>, ptr addrspace(1) %p, i32 4
  %x4 = load <4 x half>, ptr addrspace(1) %p4
  %p5 = getelementptr inbounds <4 x half>, ptr addrspace(1) %p, i32 5
  %x5 = load <4 x half>, ptr addrspace(1) %p5
  %p6 = getelementptr inbounds <4 x half>, ptr addrspace(1) %p, i32 6
  %x6 = load <4 x half>, ptr addrspace(1) %p6
  %p7 = getelementptr inbounds <4 x half>, ptr addrspace(1) %p, i32 7
  %x7 = load <4 x half>, ptr addrspace(1) %p7
  %d0 = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x8f16(<4 x half> %x0, <4 x half> %x4, <16 x float> %c0, i32 0, i32 0, i32 0)
  %d1 = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x8f16(<4 x half> %x1, <4 x half> %x4, <16 x float> %c1, i32 0, i32 0, i32 0)
  %d2 = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x8f16(<4 x half> %x2, <4 x half> %x4, <16 x float> %c2, i32 0, i32 0, i32 0)
  %d3 = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x8f16(<4 x half> %x3, <4 x half> %x4, <16 x float> %c3, i32 0, i32 0, i32 0)
  %d4 = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x8f16(<4 x half> %x0, <4 x half> %x5, <16 x float> %c4, i32 0, i32 0, i32 0)
  %d5 = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x8f16(<4 x half> %x1, <4 x half> %x5, <16 x float> %c5, i32 0, i32 0, i32 0)
  %d6 = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x8f16(<4 x half> %x2, <4 x half> %x5, <16 x float> %c6, i32 0, i32 0, i32 0)
  %d7 = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x8f16(<4 x half> %x3, <4 x half> %x5, <16 x float> %c7, i32 0, i32 0, i32 0)
  %d8 = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x8f16(<4 x half> %x0, <4 x half> %x6, <16 x float> %c8, i32 0, i32 0, i32 0)
  %d9 = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x8f16(<4 x half> %x1, <4 x half> %x6, <16 x float> %c9, i32 0, i32 0, i32 0)
  %d10 = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x8f16(<4 x half> %x2, <4 x half> %x6, <16 x float> %c10, i32 0, i32 0, i32 0)
  %d11 = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x8f16(<4 x half> %x3, <4 x half> %x6, <16 x float> %c11, i32 0, i32 0, i32 0)
  %d12 = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x8f16(<4 x half> %x0, <4 x half> %x7, <16 x float> %c12, i32 0, i32 0, i32 0)
  %d13 = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x8f16(<4 x half> %x1, <4 x half> %x7, <16 x float> %c13, i32 0, i32 0, i32 0)
  %d14 = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x8f16(<4 x half> %x2, <4 x half> %x7, <16 x float> %c14, i32 0, i32 0, i32 0)
  %d15 = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x8f16(<4 x half> %x3, <4 x half> %x7, <16 x float> %c15, i32 0, i32 0, i32 0)
  %i1 = add i32 %i, 64
  %more = icmp ult i32 %i1, %n
  br i1 %more, label %loop, label %done
done:
  %q = getelementptr inbounds [16 x <16 x float>], ptr addrspace(1) %out, i32 %lane
  %q0 = getelementptr inbounds <16 x float>, ptr addrspace(1) %q, i32 0
  store <16 x float> %d0, ptr addrspace(1) %q0
  %q1 = getelementptr inbounds <16 x float>, ptr addrspace(1) %q, i32 1
  store <16 x float> %d1, ptr addrspace(1) %q1
  %q2 = getelementptr inbounds <16 x float>, ptr addrspace(1) %q, i32 2
  store <16 x float> %d2, ptr addrspace(1) %q2
  %q3 = getelementptr inbounds <16 x float>, ptr addrspace(1) %q, i32 3
  store <16 x float> %d3, ptr addrspace(1) %q3
  %q4 = getelementptr inbounds <16 x float>, ptr addrspace(1) %q, i32 4
  store <16 x float> %d4, ptr addrspace(1) %q4
  %q5 = getelementptr inbounds <16 x float>, ptr addrspace(1) %q, i32 5
  store <16 x float> %d5, ptr addrspace(1) %q5
  %q6 = getelementptr inbounds <16 x float>, ptr addrspace(1) %q, i32 6
  store <16 x float> %d6, ptr addrspace(1) %q6
  %q7 = getelementptr inbounds <16 x float>, ptr addrspace(1) %q, i32 7
  store <16 x float> %d7, ptr addrspace(1) %q7
  %q8 = getelementptr inbounds <16 x float>, ptr addrspace(1) %q, i32 8
  store <16 x float> %d8, ptr addrspace(1) %q8
  %q9 = getelementptr inbounds <16 x float>, ptr addrspace(1) %q, i32 9
  store <16 x float> %d9, ptr addrspace(1) %q9
  %q10 = getelementptr inbounds <16 x float>, ptr addrspace(1) %q, i32 10
  store <16 x float> %d10, ptr addrspace(1) %q10
  %q11 = getelementptr inbounds <16 x float>, ptr addrspace(1) %q, i32 11
  store <16 x float> %d11, ptr addrspace(1) %q11
  %q12 = getelementptr inbounds <16 x float>, ptr addrspace(1) %q, i32 12
  store <16 x float> %d12, ptr addrspace(1) %q12
  %q13 = getelementptr inbounds <16 x float>, ptr addrspace(1) %q, i32 13
  store <16 x float> %d13, ptr addrspace(1) %q13
  %q14 = getelementptr inbounds <16 x float>, ptr addrspace(1) %q, i32 14
  store <16 x float> %d14, ptr addrspace(1) %q14
  %q15 = getelementptr inbounds <16 x float>, ptr addrspace(1) %q, i32 15
  store <16 x float> %d15, ptr addrspace(1) %q15
  ret void
}
attributes #0 = { "amdgpu-flat-work-group-size"="64,256" "amdgpu-waves-per-eu"="1,1" }
