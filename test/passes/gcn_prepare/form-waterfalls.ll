; RUN: %{lathe-llc-gcn} %s -stop-after=gcn-form-waterfalls --verify-each -o - | FileCheck %s

; CHECK-LABEL: @uniform
; CHECK-NOT:   simt.loop
; CHECK:       llvm.return
define amdgpu_kernel void @uniform(ptr addrspace(8) %buffer, i32 %skip) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  call void @llvm.amdgcn.raw.ptr.buffer.store(i32 0, ptr addrspace(8) %buffer, i32 %lane, i32 %skip, i32 0)
  ret void
}

; The offset of a fat pointer may diverge, in a struct too, without its descriptor.
; CHECK-LABEL: @in_a_struct
; CHECK-NOT:   simt.loop
; CHECK:       llvm.return
define amdgpu_kernel void @in_a_struct(ptr addrspace(7) %start) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(7) %start, i32 %lane
  %a = insertvalue { ptr addrspace(7), i32 } poison, ptr addrspace(7) %own, 0
  %b = insertvalue { ptr addrspace(7), i32 } %a, i32 %lane, 1
  %p = extractvalue { ptr addrspace(7), i32 } %b, 0
  store i32 0, ptr addrspace(7) %p
  ret void
}

; The offset diverges only because lanes come from different blocks. The descriptor is left alone.
; CHECK-LABEL: @divergent
; CHECK:       simt.loop -> (i32)
; CHECK:       %[[FIRST:.*]] = llvm.call_intrinsic "llvm.amdgcn.readfirstlane"(%[[OWN:.*]]) : (i32)
; CHECK-NEXT:  %[[SAME:.*]] = llvm.icmp "eq" %[[FIRST]], %[[OWN]]
; CHECK-NEXT:  simt.if %[[SAME]]
; CHECK-NEXT:  "llvm.amdgcn.raw.buffer.load{{.*}}%[[FIRST]]
; CHECK:       simt.repeat
define amdgpu_kernel void @divergent(ptr addrspace(8) %buffer, ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %lane to i1
  br i1 %odd, label %then, label %join
then:
  store i32 0, ptr addrspace(1) %out
  br label %join
join:
  %skip = phi i32 [ 0, %entry ], [ 16, %then ]
  %v = call i32 @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) %buffer, i32 0, i32 %skip, i32 0)
  store i32 %v, ptr addrspace(1) %out
  ret void
}
