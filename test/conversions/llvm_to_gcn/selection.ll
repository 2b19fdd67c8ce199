; RUN: %{lathe-llc-gcn} %s -stop-after=llvm-to-gcn --verify-each | FileCheck %s

; CHECK-LABEL: @uniform_values_stay_scalar
; CHECK:       %[[P:.*]] = gcn.s_mul_i32
; CHECK:       gcn.v_xor_b32 %[[P]],
define amdgpu_kernel void @uniform_values_stay_scalar(ptr addrspace(1) %out, i32 %a, i32 %b) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %product = mul i32 %a, %b
  %mixed = xor i32 %product, %id
  store i32 %mixed, ptr addrspace(1) %out
  ret void
}

; A work-item id is small enough for the 32-bit index.
; CHECK-LABEL: @addresses
; CHECK:       gcn.global_load_dword saddr %{{.*}} offset(16)
; CHECK:       %[[FAR:[^:]*]]:2 = gcn.v_mad_i64_i32
; CHECK:       gcn.global_store_dword %[[FAR]]#0,
define amdgpu_kernel void @addresses(ptr addrspace(1) %p) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %index = add nuw nsw i32 %id, 4
  %from = getelementptr i32, ptr addrspace(1) %p, i32 %index
  %any = load i32, ptr addrspace(1) %from
  %to = getelementptr i32, ptr addrspace(1) %p, i32 %any
  store i32 0, ptr addrspace(1) %to
  ret void
}

; The scalar cache does not see stores.
; CHECK-LABEL: @only_unwritten_memory_is_read_by_the_scalar_unit
; CHECK:       gcn.s_load_dword %{{.*}} offset(64) invariant
; CHECK:       gcn.global_load_dword saddr %{{.*}} offset(128)
define amdgpu_kernel void @only_unwritten_memory_is_read_by_the_scalar_unit(
    ptr addrspace(1) noalias readonly %in, ptr addrspace(1) %out) {
  %p = getelementptr i8, ptr addrspace(1) %in, i64 64
  %a = load i32, ptr addrspace(1) %p
  store i32 %a, ptr addrspace(1) %out
  %q = getelementptr i8, ptr addrspace(1) %out, i64 128
  %b = load i32, ptr addrspace(1) %q
  store i32 %b, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @fuses_only_when_allowed
; CHECK:       gcn.v_fma_f32 %{{.*}} neg(4) abs(1)
; CHECK-NEXT:  gcn.v_mul_f32
; CHECK-NEXT:  gcn.v_add_f32
define amdgpu_kernel void @fuses_only_when_allowed(ptr addrspace(1) %out, float %a, float %b) {
  %size = call float @llvm.fabs.f32(float %a)
  %product = fmul contract float %size, %b
  %fused = fsub contract float %product, %a
  %rounded = fmul float %fused, %b
  %sum = fadd float %rounded, %a
  store float %sum, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @branches
; CHECK:       gcn.s_cbranch_scc1
; CHECK:       gcn.if
; CHECK:         gcn.fence scope(workgroup) release
define amdgpu_kernel void @branches(i32 %n) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %uniform = icmp eq i32 %n, 0
  br i1 %uniform, label %end, label %test
test:
  %divergent = icmp ult i32 %id, %n
  br i1 %divergent, label %then, label %join
then:
  fence syncscope("workgroup") release
  br label %join
join:
  call void @llvm.amdgcn.s.barrier()
  br label %end
end:
  ret void
}
