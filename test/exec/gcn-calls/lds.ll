; An LDS variable that a function names has one address in all the kernels that reach it, and takes
; no room in the others.
;
; DEFINE: %{check} = %{run-gpu} %s --arg 'u32[64]=random' --dynamic-lds 256
; RUN: %{check} --kernel both && %{check} --kernel one --cpu gfx900
; RUN: %{lathe-llc-gcn} %s -o - | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

@first = internal addrspace(3) global [64 x i32] poison, align 4
@second = internal addrspace(3) global [64 x i64] poison, align 16
@own = internal addrspace(3) global [65 x i32] poison, align 4
@rest = external addrspace(3) global [0 x i32], align 8

define internal i32 @through_first(i32 %x) noinline {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %place = getelementptr i32, ptr addrspace(3) @first, i32 %id
  %old = atomicrmw xchg ptr addrspace(3) %place, i32 %x syncscope("workgroup") monotonic
  %more = getelementptr i32, ptr addrspace(3) @rest, i32 %id
  %added = load i32, ptr addrspace(3) %more
  %sum = add i32 %old, %added
  ret i32 %sum
}

define internal i32 @through_second(i32 %x) noinline {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %place = getelementptr i64, ptr addrspace(3) @second, i32 %id
  store volatile i32 %x, ptr addrspace(3) %place
  %old = call i32 @through_first(i32 7)
  %back = load volatile i32, ptr addrspace(3) %place
  %sum = xor i32 %old, %back
  ret i32 %sum
}

define internal ptr addrspace(1) @start(ptr addrspace(1) %data) alwaysinline {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %place = getelementptr i32, ptr addrspace(3) @first, i32 %id
  store i32 %id, ptr addrspace(3) %place
  %more = getelementptr i32, ptr addrspace(3) @rest, i32 %id
  store i32 1000, ptr addrspace(3) %more
  %own = getelementptr i32, ptr addrspace(1) %data, i32 %id
  ret ptr addrspace(1) %own
}

; CHECK-LABEL: .amdhsa_kernel both
; CHECK-NEXT:  group_segment_fixed_size 1032
define amdgpu_kernel void @both(ptr addrspace(1) %data) {
  %at = call ptr addrspace(1) @start(ptr addrspace(1) %data)
  %x = load i32, ptr addrspace(1) %at
  %y = call i32 @through_second(i32 %x)
  %z = call i32 @through_first(i32 %y)
  %sum = add i32 %y, %z
  store i32 %sum, ptr addrspace(1) %at
  ret void
}

; CHECK-LABEL: .amdhsa_kernel one
; CHECK-NEXT:  group_segment_fixed_size 1032
define amdgpu_kernel void @one(ptr addrspace(1) %data) {
  %at = call ptr addrspace(1) @start(ptr addrspace(1) %data)
  %x = load i32, ptr addrspace(1) %at
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %place = getelementptr i32, ptr addrspace(3) @own, i32 %id
  store volatile i32 %x, ptr addrspace(3) %place
  %y = call i32 @through_first(i32 5)
  %back = load volatile i32, ptr addrspace(3) %place
  %sum = add i32 %y, %back
  store i32 %sum, ptr addrspace(1) %at
  ret void
}

; CHECK-LABEL: .amdhsa_kernel apart
; CHECK-NEXT:  group_segment_fixed_size 260
define amdgpu_kernel void @apart() {
  store volatile i32 1, ptr addrspace(3) @own
  ret void
}
