; The text has no wait and no padding. Its first product is 4 * 2 * 3, and its second twice that.
;
; DEFINE: %{product} = %{run-gpu} %s --no-llc --kernel product --arg 'f32[64]=2'
; RUN: %{product} --cpu gfx90a | FileCheck %s
; RUN: %{product} --cpu gfx942 | FileCheck %s
; RUN: %{product} --cpu gfx950 | FileCheck %s
; CHECK: arg0: 75 75 75

define amdgpu_kernel void @product(ptr addrspace(1) %data) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr float, ptr addrspace(1) %data, i32 %lane
  %all = call { <4 x float>, float, float, float } asm sideeffect "
      global_load_dword $1, $4, off
      v_add_f32 $2, 1.0, $1
      v_mfma_f32_16x16x4f32 $0, $1, $2, 0
      v_add_f32 $3, v8, $2
      v_mfma_f32_16x16x4f32 $0, $1, $2, $0",
      "=&{v[8:11]},=&v,=&v,=&v,v,~{memory}"(ptr addrspace(1) %slot)
  %matrix = extractvalue { <4 x float>, float, float, float } %all, 0
  %second = extractelement <4 x float> %matrix, i32 3
  %inside = extractvalue { <4 x float>, float, float, float } %all, 3
  %sum = fadd float %second, %inside
  store float %sum, ptr addrspace(1) %slot
  ret void
}
