; RUN: python3 %S/Inputs/expect.py %s | FileCheck %s

; The exec restore after a trailing divergent region is dead, unless something
; observable follows it. One workgroup of 64.
target triple = "amdgcn-amd-amdhsa"

; out[tid] = tid if tid < n. No restore, no load.
; EXPECT tail_dead(20): {t: t if t < n else OLD}
; CHECK-LABEL: {{^}}tail_dead:
; CHECK:       global_store_dword
; CHECK-NOT:   {{exec|global_load}}
; CHECK:       s_endpgm
define amdgpu_kernel void @tail_dead(ptr addrspace(1) %out, i32 %n) #0 {
entry:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %tid
  %q = getelementptr i32, ptr addrspace(1) %p, i32 64
  %low = icmp ult i32 %tid, %n
  br i1 %low, label %then, label %end

then:
  store i32 %tid, ptr addrspace(1) %p
  br label %end

end:
  %x = load i32, ptr addrspace(1) %q
  %y = xor i32 %x, 7
  ret void
}

; The same result, but all 64 lanes perform the load.
; EXPECT tail_volatile(20): {t: t if t < n else OLD}
; CHECK-LABEL: {{^}}tail_volatile:
; CHECK:       s_{{or|mov}}_b64 exec,
; CHECK:       global_load_dword
define amdgpu_kernel void @tail_volatile(ptr addrspace(1) %out, i32 %n) #0 {
entry:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %tid
  %q = getelementptr i32, ptr addrspace(1) %p, i32 64
  %low = icmp ult i32 %tid, %n
  br i1 %low, label %then, label %end

then:
  store i32 %tid, ptr addrspace(1) %p
  br label %end

end:
  %x = load volatile i32, ptr addrspace(1) %q
  ret void
}

; Also out[64 + tid] = n in all 64 lanes.
; EXPECT tail_store(20): {t: t if t < n else OLD} | {64 + t: n}
; CHECK-LABEL: {{^}}tail_store:
; CHECK:       s_{{or|mov}}_b64 exec,
; CHECK:       global_store_dword
define amdgpu_kernel void @tail_store(ptr addrspace(1) %out, i32 %n) #0 {
entry:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %tid
  %q = getelementptr i32, ptr addrspace(1) %p, i32 64
  %low = icmp ult i32 %tid, %n
  br i1 %low, label %then, label %end

then:
  store i32 %tid, ptr addrspace(1) %p
  br label %end

end:
  store i32 %n, ptr addrspace(1) %q
  ret void
}

; A later region that only computes goes too, with its condition.
; EXPECT tail_dead_region(20): {t: t if t < n else OLD}
; CHECK-LABEL: {{^}}tail_dead_region:
; CHECK:       global_store_dword
; CHECK-NOT:   {{exec|global_load|v_cmp}}
; CHECK:       s_endpgm
define amdgpu_kernel void @tail_dead_region(ptr addrspace(1) %out, i32 %n) #0 {
entry:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %tid
  %low = icmp ult i32 %tid, %n
  br i1 %low, label %then, label %join

then:
  store i32 %tid, ptr addrspace(1) %p
  br label %join

join:
  %x = load i32, ptr addrspace(1) %p
  %big = icmp ugt i32 %x, 7
  br i1 %big, label %more, label %end

more:
  %y = mul i32 %x, %x
  br label %end

end:
  ret void
}

attributes #0 = { nounwind "amdgpu-flat-work-group-size"="64,64" "amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-dispatch-id" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-no-flat-scratch-init" "amdgpu-agpr-alloc"="0" }
