; RUN: split-file --leading-lines %s %t
; RUN: %{lathe-llc-gcn} %t/valid.ll -stop-after=gcn-lower-buffers --verify-each -o - \
; RUN:   | grep -v ^module | FileCheck %s --implicit-check-not='ptr<7>' --implicit-check-not='ptr<8>'
; RUN: not %{lathe-llc-gcn} %t/cast.ll -o - 2>&1 | FileCheck %s --check-prefix=CAST
; RUN: not %{lathe-llc-gcn} %t/resource.ll -o - 2>&1 | FileCheck %s --check-prefix=RESOURCE

;--- valid.ll
; Only the offset goes round the loop.
; CHECK-LABEL: @walk(%arg0: !llvm.struct<(vector<4xi32>, i32)>
; CHECK:       ^bb1(%[[OFFSET:[0-9]+]]: i32):
; CHECK:       "llvm.amdgcn.raw.buffer.store"(%{{.*}}, %{{.*}}, %[[OFFSET]],
; CHECK:       llvm.add %[[OFFSET]], %{{.*}} overflow<nuw>
define amdgpu_kernel void @walk(ptr addrspace(7) %start, i1 %done) {
entry:
  br label %loop
loop:
  %p = phi ptr addrspace(7) [ %start, %entry ], [ %next, %loop ]
  store i32 0, ptr addrspace(7) %p
  %next = getelementptr inbounds i32, ptr addrspace(7) %p, i32 1
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: @ordered
; CHECK:       "llvm.amdgcn.raw.buffer.atomic.add"{{.*}}lathe.ordering = "seq_cst", lathe.syncscope = "agent"
define amdgpu_kernel void @ordered(ptr addrspace(7) %p) {
  atomicrmw add ptr addrspace(7) %p, i32 1 syncscope("agent") seq_cst
  ret void
}

; No piece touches a byte beyond the value.
; CHECK-LABEL: @pieces(%arg0: vector<4xi32>
; CHECK:       "llvm.amdgcn.raw.buffer.load{{.*}} -> vector<4xi32>
; CHECK:       "llvm.amdgcn.raw.buffer.load{{.*}} -> i32
; CHECK:       "llvm.amdgcn.raw.buffer.load{{.*}} -> i16
; CHECK:       "llvm.amdgcn.raw.buffer.load{{.*}} -> i8
define amdgpu_kernel void @pieces(ptr addrspace(8) noalias readonly align 16 %buffer, ptr addrspace(1) %out) {
  %v = call <23 x i8> @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) %buffer, i32 0, i32 0, i32 0)
  store <23 x i8> %v, ptr addrspace(1) %out
  ret void
}

;--- cast.ll
define amdgpu_kernel void @f(ptr addrspace(1) %global) {
  ; CAST: .ll:[[@LINE+1]]:3: error: a pointer to a buffer needs a size and flags
  %p = addrspacecast ptr addrspace(1) %global to ptr addrspace(7)
  store i32 0, ptr addrspace(7) %p
  ret void
}

;--- resource.ll
define amdgpu_kernel void @f(ptr addrspace(8) %p) {
  ; RESOURCE: .ll:[[@LINE+1]]:3: error: a buffer resource is no address
  store i32 0, ptr addrspace(8) %p
  ret void
}
