; RUN: %{lathe-llc-gcn} %s -stop-after=gcn-resolve-address-spaces --verify-each -o - | FileCheck %s

; CHECK-LABEL: @null
; CHECK:       llvm.mlir.constant(-1 : i32)
; CHECK-NOT:   llvm.addrspacecast
; CHECK:       llvm.return
@null = addrspace(1) global ptr addrspace(3) addrspacecast (ptr null to ptr addrspace(3))

; CHECK-LABEL: @through_offsets
; CHECK-NOT:   llvm.addrspacecast
; CHECK:       llvm.store {{.*}} : i32, !llvm.ptr<3>
define amdgpu_kernel void @through_offsets(ptr addrspace(3) %lds, i32 %i) {
  %flat = addrspacecast ptr addrspace(3) %lds to ptr
  %p = getelementptr i32, ptr %flat, i32 %i
  store i32 0, ptr %p
  ret void
}

; CHECK-LABEL: @round_a_loop
; CHECK:       llvm.store {{.*}} : i32, !llvm.ptr<1>
define amdgpu_kernel void @round_a_loop(ptr %start, ptr %end) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %start, %entry ], [ %next, %loop ]
  store i32 0, ptr %p
  %next = getelementptr i32, ptr %p, i32 1
  %done = icmp eq ptr %next, %end
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL:   @stays_flat
; CHECK-COUNT-3: llvm.store {{.*}} : i32, !llvm.ptr{{$}}
define amdgpu_kernel void @stays_flat(ptr addrspace(3) %lds, ptr %global, i1 %which) {
  %flat = addrspacecast ptr addrspace(3) %lds to ptr
  %either = select i1 %which, ptr %flat, ptr %global
  store i32 0, ptr %either
  %loaded = load ptr, ptr %global
  store i32 0, ptr %loaded
  store volatile i32 0, ptr %flat
  ret void
}
