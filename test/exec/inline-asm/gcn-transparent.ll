; RUN: %{lathe-llc-gcn} -O3 %s -o %t.s
; RUN: FileCheck %s < %t.s
; RUN: %{lathe-llc-gcn} -O3 %s -stop-after=gcn-raise-inline-asm -o %t.mlir
; RUN: FileCheck %s --check-prefix=TEXT --implicit-check-not=mach.inline_asm < %t.mlir
; RUN: %{lathe-llc-gcn} -O3 %t.mlir -start-after=gcn-raise-inline-asm -o - | FileCheck %s

; The move could fill the hazard, and has a shorter encoding.
; CHECK-LABEL: order_and_encoding:
; CHECK:       v_rcp_f32_e32 v1, v0
; CHECK-NEXT:  s_nop 0
; CHECK-NEXT:  v_add_f32_e64 v1, v1, v0
; CHECK-NEXT:  v_mov_b32_e64 v2, v0
; CHECK-NEXT:  s_nop 5
; CHECK-NEXT:  s_endpgm
define amdgpu_kernel void @order_and_encoding() {
  call void asm sideeffect "v_rcp_f32 v1, v0
                            v_add_f32_e64 v1, v1, v0 ; v1 = v1 + v0
                            v_mov_b32_e64 v2, v0
                            s_nop 5", "~{v1},~{v2}"()
  ret void
}

; CHECK-LABEL: own_waits:
; CHECK:       ds_read_b32 v2
; CHECK-NEXT:  s_waitcnt lgkmcnt(1)
; CHECK-NEXT:  v_mov_b32_e32 v3, v1
; CHECK-NEXT:  s_waitcnt vmcnt(3){{$}}
; CHECK-NEXT:  s_waitcnt lgkmcnt(0)
; CHECK-NEXT:  v_mov_b32_e32 v3, v2
define amdgpu_kernel void @own_waits() {
  call void asm sideeffect "ds_read_b32 v1, v0
                            ds_read_b32 v2, v0
                            s_waitcnt lgkmcnt(1)
                            v_mov_b32 v3, v1
                            s_waitcnt vmcnt(3)
                            v_mov_b32 v3, v2", "~{v1},~{v2},~{v3}"()
  ret void
}

; CHECK-LABEL: unnamed_input:
; CHECK:       global_load_dword
; CHECK-NEXT:  s_waitcnt vmcnt(0)
; CHECK-NEXT:  s_memtime
define amdgpu_kernel void @unnamed_input() {
  %address = call ptr addrspace(1) asm sideeffect "v_mov_b64 $0, 0", "=v"()
  %loaded = load i32, ptr addrspace(1) %address
  %time = call i64 asm sideeffect "s_memtime $0", "=s,v"(i32 %loaded)
  ret void
}

; CHECK-LABEL: unwritten_clobber:
; CHECK:       .amdhsa_next_free_vgpr 41
; TEXT:        mach.inline_asm volatile ""
define amdgpu_kernel void @unwritten_clobber() {
  call void asm sideeffect "s_nop 1", "~{v40}"()
  ret void
}

; TEXT: mach.inline_asm volatile "; marker"
; TEXT: mach.inline_asm volatile "s_branch
; TEXT: mach.inline_asm volatile ".set
; TEXT: mach.inline_asm volatile "s_mov_b32 s0, seven
; TEXT: mach.inline_asm volatile "s_mov_b32 s0, ${:uid}
; TEXT: mach.inline_asm volatile "s_getpc_b64
; TEXT: mach.inline_asm volatile "s_movrels_b32
define amdgpu_kernel void @opaque() {
  call void asm sideeffect "; marker", ""()
  call void asm sideeffect "s_branch 1f\0A1:", ""()
  call void asm sideeffect ".set seven, 7\0As_nop 0", ""()
  call void asm sideeffect "s_mov_b32 s0, seven", "~{s0}"()
  call void asm sideeffect "s_mov_b32 s0, ${:uid}", "~{s0}"()
  call void asm sideeffect "s_getpc_b64 s[0:1]\0As_add_u32 s0, s0, 8", "~{s[0:1]},~{scc}"()
  call void asm sideeffect "s_movrels_b32 s0, s1", "~{s0}"()
  ret void
}
