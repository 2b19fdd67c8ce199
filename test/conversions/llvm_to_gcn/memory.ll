; What running the code does not show: folded offsets, cache bits, and what the simulator lacks.
;
; RUN: %{lathe-llc-gcn} %s -o %t.s && FileCheck %s < %t.s && %{mc-gcn} %t.s -o /dev/null
; RUN: not %{lathe-llc-gcn} -mattr=+tgsplit %s -o - 2>&1 | FileCheck %s --check-prefix=SPLIT

; SPLIT: error: unsupported feature '+tgsplit'

; The base of a flat access decides which memory it goes to.
; CHECK-LABEL: flat_offsets:
; CHECK:       flat_store_dword {{.*}} offset:16
; CHECK:       flat_store_short v[{{[0-9:]+}}], v{{[0-9]+}} sc0 sc1
define amdgpu_kernel void @flat_offsets(ptr addrspace(1) %table) {
  %p = load ptr, ptr addrspace(1) %table
  %inside = getelementptr inbounds i8, ptr %p, i64 16
  store volatile i32 0, ptr %inside
  %anywhere = getelementptr i8, ptr %p, i64 32
  store volatile i16 0, ptr %anywhere
  ret void
}

; A sum that may wrap stays in the register, whose range is checked.
; CHECK-LABEL: buffer_offsets:
; CHECK:       buffer_store_dword {{.*}}, 0 offen offset:16 sc0 nt sc1{{$}}
; CHECK:       buffer_store_short {{.*}}, 64 offen{{$}}
; CHECK:       buffer_store_byte {{.*}}, s{{[0-9]+}} idxen offset:8{{$}}
define amdgpu_kernel void @buffer_offsets(ptr addrspace(8) %buffer, i32 %offset) {
  %exact = add nuw i32 %offset, 4112
  call void @llvm.amdgcn.raw.ptr.buffer.store(i32 0, ptr addrspace(8) %buffer, i32 %exact, i32 0, i32 19)
  %wrapping = add i32 %offset, 16
  call void @llvm.amdgcn.raw.ptr.buffer.store(i16 0, ptr addrspace(8) %buffer, i32 %wrapping, i32 64, i32 0)
  call void @llvm.amdgcn.struct.ptr.buffer.store(i8 0, ptr addrspace(8) %buffer, i32 0, i32 8, i32 65, i32 0)
  ret void
}

; CHECK-LABEL: scalar_buffer:
; CHECK:       s_buffer_load_dwordx8 {{.*}} offset:32 glc
define amdgpu_kernel void @scalar_buffer(<4 x i32> %buffer, i32 %offset, ptr addrspace(1) %out) {
  %at = add nuw i32 %offset, 32
  %v = call <8 x i32> @llvm.amdgcn.s.buffer.load(<4 x i32> %buffer, i32 %at, i32 1)
  store <8 x i32> %v, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: short_constant_pointer:
; CHECK:       s_mov{{k_i32|_b32}} s[[#HIGH:]], {{0x1234|4660}}
; CHECK:       s_load_dword s{{[0-9]+}}, s[[[#HIGH-1]]:[[#HIGH]]]
define amdgpu_kernel void @short_constant_pointer(ptr addrspace(6) %p, ptr addrspace(1) %out) "amdgpu-32bit-address-high-bits"="0x1234" {
  %v = load i32, ptr addrspace(6) %p
  store i32 %v, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: control:
; CHECK:       s_dcache_wb
; CHECK:       s_dcache_inv
; CHECK:       s_mov_b32 m0, {{0x30000|196608}}
; CHECK:       ds_gws_barrier v{{[0-9]*[02468]}} gds
; CHECK-NEXT:  s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
define amdgpu_kernel void @control(i32 %waves) {
  call void @llvm.amdgcn.s.dcache.wb()
  call void @llvm.amdgcn.s.dcache.inv()
  call void @llvm.amdgcn.ds.gws.barrier(i32 %waves, i32 3)
  ret void
}

; The second read must not move up to the first, past the load that fills its word.
; CHECK-LABEL: reads_around_a_load_to_lds:
; CHECK:       ds_read_b32
; CHECK:       global_load_lds_dword
; CHECK:       ds_read_b32
define amdgpu_kernel void @reads_around_a_load_to_lds(ptr addrspace(1) %p, ptr addrspace(3) %lds) {
  %a = load i32, ptr addrspace(3) %lds
  %next = getelementptr i32, ptr addrspace(3) %lds, i32 1
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %p, ptr addrspace(3) %next, i32 4, i32 0, i32 0)
  %b = load i32, ptr addrspace(3) %next
  %sum = add i32 %a, %b
  store i32 %sum, ptr addrspace(1) %p
  ret void
}
