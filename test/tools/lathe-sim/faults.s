; RUN: python3 %S/Inputs/cases.py %s %t --max-steps 100000 | FileCheck %s
; RUN: python3 %S/Inputs/cases.py %s %t --max-steps 100000 --chip gfx900 | FileCheck %s --check-prefix=OLD

;--- past_buffer
v_lshlrev_b32 v1, 4, v0
global_load_dwordx4 v[4:7], v1, s[0:1] offset:1
; CHECK-LABEL: past_buffer: exit 1
; CHECK-NEXT: lane 63 reads 16 bytes at offset 1009 of '{{.*}}.bin', which has 1024 bytes [out-of-bounds]

;--- before_buffer
global_store_byte v0, v0, s[0:1] offset:-1
; CHECK-LABEL: before_buffer: exit 1
; CHECK-NEXT: lane 0 writes 1 bytes at offset -1 of

;--- lost_carry
s_add_u32 s0, s0, 512
s_load_dword s4, s[0:1], 0
; CHECK-LABEL: lost_carry: exit 1
; CHECK-NEXT: [out-of-bounds]

;--- null_pointer
v_mov_b32 v2, 0
v_mov_b32 v3, 0
flat_load_dword v4, v[2:3]
; CHECK-LABEL: null_pointer: exit 1
; CHECK-NEXT: at address 0x0, which is near no buffer

;--- write_to_code
s_getpc_b64 s[0:1]
global_store_byte v0, v0, s[0:1]
; CHECK-LABEL: write_to_code: exit 1
; CHECK-NEXT: of the code, {{.*}} is read-only

;--- past_lds group_segment_fixed_size=63
ds_read_u8 v1, v0
; CHECK-LABEL: past_lds: exit 1
; CHECK-NEXT: lane 63 reads 1 bytes at offset 63 of LDS, which has 63 bytes

;--- lane_that_is_off group_segment_fixed_size=63
s_bitset0_b32 exec_hi, 31
ds_read_u8 v1, v0
; CHECK-LABEL: lane_that_is_off: exit 0

;--- past_scratch chips=gfx942 enable_private_segment=1 private_segment_fixed_size=16
scratch_store_dwordx2 off, v[0:1], off offset:12
; CHECK-LABEL: past_scratch: exit 1
; CHECK-NEXT: offset 12 of its scratch memory, which has 16 bytes

;--- scratch_not_enabled chips=gfx942 private_segment_fixed_size=16
scratch_store_dword off, v0, off
; CHECK-LABEL: scratch_not_enabled: exit 1
; CHECK-NEXT: which has 0 bytes

;--- misaligned_scalar_load
s_load_dword s4, s[0:1], 2
; CHECK-LABEL: misaligned_scalar_load: exit 1
; CHECK-NEXT: [misaligned]

;--- misaligned_atomic
global_atomic_add v0, v0, s[0:1]
; CHECK-LABEL: misaligned_atomic: exit 1
; CHECK-NEXT: lane 1 {{.*}} [misaligned]

;--- scalar_load_after_store
global_store_byte v0, v0, s[0:1]
s_waitcnt 0
s_load_dword s4, s[0:1], 64
s_waitcnt 0
s_load_dword s4, s[0:1], 60
; CHECK-LABEL: scalar_load_after_store: exit 1
; CHECK-NEXT: earlier store to offset 60 {{.*}} [stale-scalar-load]

;--- vgpr_count
v_mov_b32 v31, 0
v_lshlrev_b64 v[32:33], 0, 0
; CHECK-LABEL: vgpr_count: exit 1
; CHECK-NEXT: v33 is beyond the 32 VGPRs that the kernel descriptor declares [register-count]
; OLD-LABEL: vgpr_count: exit 0

;--- agpr_count chips=gfx942 next_free_vgpr=40
v_accvgpr_write_b32 a7, 0
v_accvgpr_write_b32 a8, 0
; CHECK-LABEL: agpr_count: exit 1
; CHECK-NEXT: a8 is beyond the 8 AGPRs

;--- sgpr_count
s_mov_b32 s4, s40
; CHECK-LABEL: sgpr_count: exit 1
; CHECK-NEXT: s40 is beyond the 40 SGPRs

;--- sgpr_alias chips=gfx942 next_free_sgpr=26
s_mov_b32 s25, 0
s_mov_b32 s26, 0
; CHECK-LABEL: sgpr_alias: exit 1
; CHECK-NEXT: s26 is among the last 6 of the wave's 32 SGPRs, which hold vcc

;--- unreserved_flat_scratch chips=gfx900 next_free_sgpr=28 reserve_flat_scratch=0
s_mov_b32 s27, 0
s_mov_b32 flat_scratch_lo, 0
; OLD-LABEL: unreserved_flat_scratch: exit 1
; OLD-NEXT: s27 is among the last 6 of the wave's 32 SGPRs

;--- indexed_vgpr_count
s_set_gpr_idx_on 64, gpr_idx(SRC0)
v_mov_b32 v1, v2
; CHECK-LABEL: indexed_vgpr_count: exit 1
; CHECK-NEXT: v66 is beyond

;--- barrier_missed block=128
v_cmp_gt_u32 vcc, 64, v0
s_cbranch_vccz 1
s_barrier
; CHECK-LABEL: barrier_missed: exit 1
; CHECK-NEXT: wave 1 ended without reaching this barrier [barrier]
; CHECK-NEXT: s_barrier

;--- endless
s_branch -1
; CHECK-LABEL: endless: exit 1
; CHECK-NEXT: has not ended after 100000 instructions; see --max-steps [step-limit]

;--- jump_into_data
s_setpc_b64 s[0:1]
; CHECK-LABEL: jump_into_data: exit 1
; CHECK-NEXT: control leaves the code
; CHECK-NEXT: s_setpc_b64

;--- wrong_expectation
expect v0, 4, 5
; CHECK-LABEL: wrong_expectation: exit 1
; CHECK-NEXT: the kernel trapped [trap]

;--- unknown_instruction
s_setvskip s0, s1
; CHECK-LABEL: unknown_instruction: exit 1
; CHECK-NEXT: does not know this instruction [unsupported]
; CHECK-NEXT: at unknown_instruction+0xc: s_setvskip s0, s1

;--- unknown_modifier
v_add_co_u32 v1, vcc, v0, v0 clamp
; CHECK-LABEL: unknown_modifier: exit 1
; CHECK-NEXT: unknown modifier 'clamp'

;--- unknown_operand
s_mov_b32 s4, ttmp3
; CHECK-LABEL: unknown_operand: exit 1
; CHECK-NEXT: unknown operand 'ttmp3'

;--- no_instruction
.long 0xffffffff
; CHECK-LABEL: no_instruction: exit 1
; CHECK-NEXT: these bytes are no instruction

;--- literal_where_none_fits
.long 0xd2000000, 0x401ff02
; CHECK-LABEL: literal_where_none_fits: exit 1
; CHECK-NEXT: [unsupported]

;--- ignored_output_modifier
v_add_f32 v1, v0, v0 mul:2
; CHECK-LABEL: ignored_output_modifier: exit 1
; CHECK-NEXT: an output modifier needs IEEE mode off

;--- too_many_registers_for_block block=1024 next_free_vgpr=136
; CHECK-LABEL: too_many_registers_for_block: exit 2
; CHECK-NEXT: does not fit a compute unit

;--- wave_offset_forgotten chips=gfx900 user_sgpr_private_segment_buffer=1 system_sgpr_private_segment_wavefront_offset=1 private_segment_fixed_size=16
buffer_store_dword v0, off, s[8:11], 0
; OLD-LABEL: wave_offset_forgotten: exit 1
; OLD-NEXT: [scratch-setup]

;--- flat_scratch_not_set chips=gfx900 system_sgpr_private_segment_wavefront_offset=1 private_segment_fixed_size=16
s_mov_b32 s4, 0
scratch_store_dword off, v0, s4
; OLD-LABEL: flat_scratch_not_set: exit 1
; OLD-NEXT: flat_scratch does not point {{.*}} [scratch-setup]
