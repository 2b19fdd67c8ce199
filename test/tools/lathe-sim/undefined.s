; Addresses, branches and stored values that depend on something never written.
;
; RUN: python3 %S/Inputs/cases.py %s %t \
; RUN:   | FileCheck %s --implicit-check-not=warning --implicit-check-not='exit {{[^0]}}'

;--- address
global_load_dword v4, v[8:9], off
; CHECK: address: exit 1
; CHECK-NEXT: the address depends on lane 0 of v8, whose value comes from something never written [undefined-value]

;--- address_in_bounds
v_and_b32 v1, 4, v8
v_add_u32 v1, v1, v0
global_load_ubyte v4, v1, s[0:1]
; CHECK: address_in_bounds: exit 1
; CHECK-NEXT: the address depends on lane 0 of v1

;--- address_of_one_lane
s_bitset0_b32 exec_lo, 9
v_mov_b32 v1, 0
global_load_ubyte v4, v1, s[0:1]
s_mov_b64 exec, -1
global_load_ubyte v5, v1, s[0:1]
; CHECK: address_of_one_lane: exit 1
; CHECK-NEXT: lane 9 of v1
; CHECK-NEXT: global_load_ubyte v5

;--- scalar_address
s_and_b32 s4, s20, 4
s_load_dword s5, s[0:1], s4
; CHECK: scalar_address: exit 1
; CHECK-NEXT: the address depends on s4

;--- register_index
s_and_b32 m0, s20, 1
s_nop 0
s_movrels_b32 s4, s0
; CHECK: register_index: exit 1
; CHECK-NEXT: the register's index depends on m0

;--- scalar_branch
s_cmp_eq_u32 s20, 12345
s_cbranch_scc1 0
; CHECK: scalar_branch: exit 1
; CHECK-NEXT: the branch depends on scc

;--- divergent_branch
v_cmp_eq_f32 vcc, 2.0, v8
s_and_saveexec_b64 s[4:5], vcc
s_cbranch_execz 0
; CHECK: divergent_branch: exit 1
; CHECK-NEXT: the branch depends on exec

;--- divergent_store
v_cmp_gt_i32 vcc, 0, v8
s_and_saveexec_b64 s[4:5], vcc
global_store_byte v0, v0, s[0:1]
; CHECK: divergent_store: exit 1
; CHECK-NEXT: which lanes access memory depends on exec

;--- return_address
s_setpc_b64 s[20:21]
; CHECK: return_address: exit 1
; CHECK-NEXT: the branch depends on s20

;--- stored
s_mov_b32 s4, 2
v_add_f32 v1, 1.0, v8
.Lagain:
global_store_dword v0, v1, s[0:1]
s_sub_u32 s4, s4, 1
s_cbranch_scc0 .Lagain
; CHECK: stored: exit 0
; CHECK-NEXT: warning: global memory is given lane 0 of v1, {{.*}} [undefined-value]

;--- through_memory_and_lanes group_segment_fixed_size=256 enable_private_segment=1 private_segment_fixed_size=4
v_mov_b32 v1, 0
v_writelane_b32 v1, s20, 5
scratch_store_dword off, v1, off
s_nop 0
scratch_load_dword v2, off, off
v_lshlrev_b32 v4, 2, v0
s_waitcnt 0
ds_write_b32 v4, v2
ds_read_b32 v3, v4
settle
v_mov_b32_dpp v1, v3 row_shr:1
expect v1, 0, 5
v_readlane_b32 s4, v1, 6
s_load_dword s4, s[0:1], s4
; CHECK: through_memory_and_lanes: exit 1
; CHECK-NEXT: the address depends on s4

;--- slot_never_written enable_private_segment=1 private_segment_fixed_size=8
scratch_store_dword off, v0, off
s_nop 0
scratch_load_dwordx2 v[2:3], off, off
expect v2, 0
expect v3, 0
; CHECK: slot_never_written: exit 1
; CHECK-NEXT: the branch depends on scc

;--- column_of_matrix
v_mov_b32 v1, 1.0
v_mov_b32 v2, 0
v_writelane_b32 v2, s20, 1
settle
v_mfma_f32_4x4x1_16b_f32 v[4:7], v1, v2, 0
expect v4, 0, 2
global_store_dword v0, v4, s[0:1]
; CHECK: column_of_matrix: exit 0
; CHECK-NEXT: warning: global memory is given lane 1 of v4

;--- garbage_that_does_not_matter
v_and_b32 v1, 0, v8
expect v1, 0
v_cmp_eq_u32 vcc, v0, v0
settle
v_cndmask_b32 v1, v8, v0, vcc
expect v1, 3, 3
v_sub_u32 v1, v8, v8
expect v1, 0
v_mad_u16 v9, v0, 1, 0
settle
global_store_short v0, v9, s[0:1]
v_pk_add_u16 v9, v9, v9
v_bfe_u32 v1, v9, 0, 16
expect v1, 6, 3
s_or_b32 s4, s20, 1
s_cmp_eq_u32 s4, 0
s_cbranch_scc1 0
; CHECK: garbage_that_does_not_matter: exit 0

;--- mask_built_in_two_branches
s_mov_b64 exec, 1
v_cmp_eq_u32 vcc, 0, v0
s_andn2_b64 s[20:21], s[20:21], exec
s_or_b64 s[20:21], s[20:21], vcc
s_mov_b64 exec, 2
s_andn2_b64 s[20:21], s[20:21], exec
s_mov_b64 exec, 3
v_cndmask_b32 v1, 0, 4, s[20:21]
global_store_dword v1, v0, s[0:1]
s_and_b64 vcc, exec, s[20:21]
s_cbranch_vccz 0
s_mov_b64 vcc, s[20:21]
s_cbranch_vccz 0
; CHECK: mask_built_in_two_branches: exit 0

;--- atomic_beside_garbage group_segment_fixed_size=4
s_mov_b64 exec, 1
ds_write_b8 v0, v0
ds_read_b32 v1, v0
s_waitcnt 0
v_or_b32 v2, 7, v1
ds_cmpst_rtn_b32 v3, v0, v1, v2
ds_read_u8 v4, v0
s_waitcnt 0
v_cmp_eq_u32 vcc, v1, v3
s_cbranch_vccz 0
expect v4, 7
; CHECK: atomic_beside_garbage: exit 0

;--- swapped_out
s_mov_b32 s4, 1
s_xor_b32 s20, s20, s4
s_xor_b32 s4, s20, s4
s_xor_b32 s20, s20, s4
s_cmp_eq_u32 s20, 1
s_cbranch_scc1 0
s_cmp_eq_u32 s4, 1
s_cbranch_scc0 0
; CHECK: swapped_out: exit 1
; CHECK-NEXT: the branch depends on scc
; CHECK-NEXT: s_cbranch_scc0
