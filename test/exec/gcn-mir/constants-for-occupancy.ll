; RUN: python3 %S/Inputs/expect.py %s --cpu gfx908 | FileCheck %s --implicit-check-not=v_accvgpr

; 26 literal addends are loop invariant, and gfx908 cannot encode a literal in
; v_fma_f32. Hoisting them all into VGPRs costs a wave. One workgroup of 64, n >= 1.
; x = out[tid]; n times: { a = x; for k in 0..25: a = fma(a, x, (2*k+1)/1024); x = a };
; out[tid] = x. Use inputs in [0, 0.5].
target triple = "amdgcn-amd-amdhsa"

; EXPECT horner(1, 5): {t: bits(horner(0.25, [(2 * k + 1) / 1024 for k in range(26)], n))}
; CHECK-LABEL: {{^}}horner:
; CHECK:       .amdhsa_private_segment_fixed_size 0
; CHECK:       .amdhsa_next_free_vgpr {{(1?[0-9]|2[0-4])$}}
define amdgpu_kernel void @horner(ptr addrspace(1) %out, i32 %n) #0 {
entry:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr float, ptr addrspace(1) %out, i32 %tid
  %x0 = load float, ptr addrspace(1) %p
  br label %loop

loop:
  %a0 = phi float [ %x0, %entry ], [ %a26, %loop ]
  %i = phi i32 [ %n, %entry ], [ %i1, %loop ]
  %a1 = call float @llvm.fma.f32(float %a0, float %a0, float 0.0009765625)
  %a2 = call float @llvm.fma.f32(float %a1, float %a0, float 0.0029296875)
  %a3 = call float @llvm.fma.f32(float %a2, float %a0, float 0.0048828125)
  %a4 = call float @llvm.fma.f32(float %a3, float %a0, float 0.0068359375)
  %a5 = call float @llvm.fma.f32(float %a4, float %a0, float 0.0087890625)
  %a6 = call float @llvm.fma.f32(float %a5, float %a0, float 0.0107421875)
  %a7 = call float @llvm.fma.f32(float %a6, float %a0, float 0.0126953125)
  %a8 = call float @llvm.fma.f32(float %a7, float %a0, float 0.0146484375)
  %a9 = call float @llvm.fma.f32(float %a8, float %a0, float 0.0166015625)
  %a10 = call float @llvm.fma.f32(float %a9, float %a0, float 0.0185546875)
  %a11 = call float @llvm.fma.f32(float %a10, float %a0, float 0.0205078125)
  %a12 = call float @llvm.fma.f32(float %a11, float %a0, float 0.0224609375)
  %a13 = call float @llvm.fma.f32(float %a12, float %a0, float 0.0244140625)
  %a14 = call float @llvm.fma.f32(float %a13, float %a0, float 0.0263671875)
  %a15 = call float @llvm.fma.f32(float %a14, float %a0, float 0.0283203125)
  %a16 = call float @llvm.fma.f32(float %a15, float %a0, float 0.0302734375)
  %a17 = call float @llvm.fma.f32(float %a16, float %a0, float 0.0322265625)
  %a18 = call float @llvm.fma.f32(float %a17, float %a0, float 0.0341796875)
  %a19 = call float @llvm.fma.f32(float %a18, float %a0, float 0.0361328125)
  %a20 = call float @llvm.fma.f32(float %a19, float %a0, float 0.0380859375)
  %a21 = call float @llvm.fma.f32(float %a20, float %a0, float 0.0400390625)
  %a22 = call float @llvm.fma.f32(float %a21, float %a0, float 0.0419921875)
  %a23 = call float @llvm.fma.f32(float %a22, float %a0, float 0.0439453125)
  %a24 = call float @llvm.fma.f32(float %a23, float %a0, float 0.0458984375)
  %a25 = call float @llvm.fma.f32(float %a24, float %a0, float 0.0478515625)
  %a26 = call float @llvm.fma.f32(float %a25, float %a0, float 0.0498046875)
  %i1 = add i32 %i, -1
  %again = icmp sgt i32 %i1, 0
  br i1 %again, label %loop, label %end

end:
  store float %a26, ptr addrspace(1) %p
  ret void
}

attributes #0 = { nounwind "amdgpu-flat-work-group-size"="64,64" "amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-dispatch-id" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-no-flat-scratch-init" "amdgpu-agpr-alloc"="0" }
