; The cache write-back is asynchronous: without vmcnt(0) after it, the flag can be seen before the
; data. llc 22 leaves that wait out when nothing else is outstanding.
;
; RUN: %{lathe-llc-gcn} %s -o - | FileCheck %s

; CHECK:      buffer_wbl2 sc1
; CHECK-NEXT: s_waitcnt vmcnt(0)
; CHECK:      global_store_dword {{.*}} sc1
define amdgpu_kernel void @publish(ptr addrspace(1) %data, ptr addrspace(1) %flag) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr inbounds i32, ptr addrspace(1) %data, i32 %lane
  store i32 %lane, ptr addrspace(1) %slot
  %ticket = load atomic i32, ptr addrspace(1) %flag syncscope("agent") monotonic, align 4
  %next = add i32 %ticket, 1
  fence syncscope("agent") release
  store atomic i32 %next, ptr addrspace(1) %flag syncscope("agent") monotonic, align 4
  ret void
}
