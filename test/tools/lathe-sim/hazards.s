; Each rule fails with one wait state too few, and passes with just enough.
;
; RUN: python3 %S/Inputs/cases.py %s %t | FileCheck %s
; RUN: python3 %S/Inputs/cases.py %s %t --chip gfx908 | FileCheck %s --check-prefix=GFX908
; RUN: python3 %S/Inputs/cases.py %s %t --chip gfx90a | FileCheck %s --check-prefix=GFX90A
; RUN: python3 %S/Inputs/cases.py %s %t --chip gfx950 | FileCheck %s --check-prefix=GFX950

;--- sgpr_to_vmem chips=gfx942
s_mov_b64 s[8:9], 0
s_mov_b64 s[10:11], 0
v_readfirstlane_b32 s4, v0
WAIT 5
buffer_load_ubyte v1, off, s[8:11], s4
; CHECK: sgpr_to_vmem: exit 1
; CHECK-NEXT: VALU writes an SGPR that VMEM reads: needs 5 wait
; CHECK: sgpr_to_vmem.padded: exit 0

;--- exec_to_vmem chips=gfx942
v_cmpx_eq_u32 vcc, 0, v0
WAIT 5
global_load_dword v1, v0, s[0:1]
; CHECK: exec_to_vmem: exit 1
; CHECK-NEXT: VALU writes an SGPR that VMEM reads: needs 5 wait
; CHECK: exec_to_vmem.padded: exit 0

;--- lane_select chips=gfx942
v_readfirstlane_b32 s4, v0
WAIT 4
v_readlane_b32 s5, v0, s4
; CHECK: lane_select: exit 1
; CHECK-NEXT: VALU writes an SGPR that selects a lane: needs 4 wait
; CHECK: lane_select.padded: exit 0

;--- div_fmas chips=gfx942
v_cmp_eq_u32 vcc, 0, v0
WAIT 4
v_div_fmas_f32 v1, v0, v0, v0
; CHECK: div_fmas: exit 1
; CHECK-NEXT: VALU writes vcc before v_div_fmas: needs 4 wait
; CHECK: div_fmas.padded: exit 0

;--- carry chips=gfx942
v_add_co_u32 v1, vcc, v0, v0
WAIT 2
v_addc_co_u32 v2, vcc, v0, v0, vcc
; CHECK: carry: exit 1
; CHECK-NEXT: VALU writes an SGPR that VALU reads: needs 2 wait
; CHECK: carry.padded: exit 0

;--- exec_to_dpp chips=gfx942
v_cmpx_eq_u32 vcc, 0, v0
WAIT 5
v_mov_b32_dpp v2, v1 row_shr:1
; CHECK: exec_to_dpp: exit 1
; CHECK-NEXT: VALU writes exec before DPP: needs 5 wait
; CHECK: exec_to_dpp.padded: exit 0

;--- exec_to_lane chips=gfx942
v_cmpx_eq_u32 vcc, 0, v0
WAIT 4
v_readfirstlane_b32 s4, v0
; CHECK: exec_to_lane: exit 1
; CHECK-NEXT: VALU writes exec before a lane access: needs 4 wait
; CHECK: exec_to_lane.padded: exit 0

;--- exec_to_mfma chips=gfx942
v_cmpx_eq_u32 vcc, 0, v0
WAIT 4
v_mfma_f32_16x16x16_f16 v[8:11], v[2:3], v[4:5], v[12:15]
; CHECK: exec_to_mfma: exit 1
; CHECK-NEXT: VALU writes exec before MFMA: needs 4 wait
; CHECK: exec_to_mfma.padded: exit 0

;--- vgpr_to_dpp chips=gfx942
v_mov_b32 v1, 0
WAIT 2
v_mov_b32_dpp v2, v1 row_shr:1
; CHECK: vgpr_to_dpp: exit 1
; CHECK-NEXT: a VGPR is written that DPP uses: needs 2 wait
; CHECK: vgpr_to_dpp.padded: exit 0

;--- vgpr_to_lane chips=gfx942
v_mov_b32 v1, 0
WAIT 1
v_readfirstlane_b32 s4, v1
; CHECK: vgpr_to_lane: exit 1
; CHECK-NEXT: VALU writes a VGPR that a lane access reads: needs 1 wait
; CHECK: vgpr_to_lane.padded: exit 0

;--- vgpr_to_mfma chips=gfx942
v_mov_b32 v3, 0
WAIT 2
v_mfma_f32_16x16x16_f16 v[8:11], v[2:3], v[4:5], v[12:15]
; CHECK: vgpr_to_mfma: exit 1
; CHECK-NEXT: VALU writes a VGPR that MFMA reads: needs 2 wait
; CHECK: vgpr_to_mfma.padded: exit 0

;--- wide_store chips=gfx942
v_mov_b64 v[4:5], 0
v_mov_b32 v6, 0
global_store_dwordx3 v0, v[4:6], s[0:1]
WAIT 2
v_mov_b32 v6, 0
; CHECK: wide_store: exit 1
; CHECK-NEXT: VALU overwrites the data of a wide store: needs 2 wait
; CHECK: wide_store.padded: exit 0

;--- transcendental chips=gfx942
v_rcp_f32 v1, v0
WAIT 1
v_add_f32 v2, v1, v1
; CHECK: transcendental: exit 1
; CHECK-NEXT: VALU reads a transcendental's result: needs 1 wait
; CHECK: transcendental.padded: exit 0

;--- partial_write chips=gfx942
v_mov_b32_sdwa v1, v0 dst_sel:WORD_1
WAIT 1
v_mov_b32 v2, v1
; CHECK: partial_write: exit 1
; CHECK-NEXT: VALU uses a partly written VGPR: needs 1 wait
; CHECK: partial_write.padded: exit 0

;--- dot_result chips=gfx942
v_dot4_i32_i8 v1, v0, v0, 0
WAIT 3
v_mov_b32 v2, v1
; CHECK: dot_result: exit 1
; CHECK-NEXT: another opcode uses a dot product's result: needs 3 wait
; CHECK: dot_result.padded: exit 0

;--- dot_factor chips=gfx942
v_dot4_i32_i8 v1, v0, v0, 0
WAIT 3
v_dot4_i32_i8 v2, v1, v0, 0
; CHECK: dot_factor: exit 1
; CHECK-NEXT: a dot product multiplies another's result: needs 3 wait
; CHECK: dot_factor.padded: exit 0

;--- setreg chips=gfx942
s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 3
WAIT 2
s_getreg_b32 s4, hwreg(HW_REG_MODE)
; CHECK: setreg: exit 1
; CHECK-NEXT: a hardware register is used after s_setreg: needs 2 wait
; CHECK: setreg.padded: exit 0

;--- movrel chips=gfx942
s_mov_b32 m0, 1
WAIT 1
s_movrels_b32 s4, s5
; CHECK: movrel: exit 1
; CHECK-NEXT: SALU writes m0 before its implicit use: needs 1 wait
; CHECK: movrel.padded: exit 0

;--- mfma_to_valu chips=gfx942
v_mfma_f32_16x16x16_f16 v[8:11], v[2:3], v[4:5], v[12:15]
WAIT 7
v_mov_b32 v1, v11
; CHECK: mfma_to_valu: exit 1
; CHECK-NEXT: VALU reads an MFMA's result: needs 7 wait
; CHECK: mfma_to_valu.padded: exit 0

;--- f32_mfma_to_valu chips=gfx942
v_mfma_f32_16x16x4_f32 v[8:11], v2, v4, 0
WAIT 10
v_mov_b32 v1, v11
; CHECK: f32_mfma_to_valu: exit 1
; CHECK-NEXT: VALU reads an MFMA's result: needs 10 wait
; CHECK: f32_mfma_to_valu.padded: exit 0

;--- mfma_to_memory chips=gfx942
v_mfma_f32_16x16x16_f16 v[8:11], v[2:3], v[4:5], v[12:15]
WAIT 7
global_store_dword v0, v8, s[0:1]
; CHECK: mfma_to_memory: exit 1
; CHECK-NEXT: memory reads an MFMA's result: needs 7 wait
; CHECK: mfma_to_memory.padded: exit 0

;--- mfma_result_overwritten chips=gfx942
v_mfma_f32_16x16x16_f16 v[8:11], v[2:3], v[4:5], v[12:15]
WAIT 7
v_mov_b32 v9, 0
; CHECK: mfma_result_overwritten: exit 1
; CHECK-NEXT: an MFMA's result is overwritten: needs 7 wait
; CHECK: mfma_result_overwritten.padded: exit 0

;--- mfma_addend_overwritten chips=gfx942
v_mfma_f32_16x16x16_f16 v[8:11], v[2:3], v[4:5], v[12:15]
WAIT 3
v_mov_b32 v12, 0
; CHECK: mfma_addend_overwritten: exit 1
; CHECK-NEXT: an MFMA's addend is overwritten: needs 3 wait
; CHECK: mfma_addend_overwritten.padded: exit 0

;--- mfma_to_factor chips=gfx942
v_mfma_f32_16x16x16_f16 v[8:11], v[2:3], v[4:5], v[12:15]
WAIT 7
v_mfma_f32_16x16x16_f16 v[16:19], v[8:9], v[4:5], 0
; CHECK: mfma_to_factor: exit 1
; CHECK-NEXT: MFMA multiplies an MFMA's result: needs 7 wait
; CHECK: mfma_to_factor.padded: exit 0

;--- mfma_to_other_opcode chips=gfx942
v_mfma_f32_16x16x16_f16 v[8:11], v[2:3], v[4:5], v[12:15]
WAIT 5
v_mfma_f32_16x16x4_f32 v[8:11], v2, v4, v[8:11]
; CHECK: mfma_to_other_opcode: exit 1
; CHECK-NEXT: MFMA adds another MFMA's result: needs 5 wait
; CHECK: mfma_to_other_opcode.padded: exit 0

;--- short_mfma_in_place chips=gfx942
v_mfma_f32_4x4x1_16b_f32 v[8:11], v2, v4, 0
WAIT 2
v_mfma_f32_4x4x1_16b_f32 v[8:11], v2, v4, v[8:11]
; CHECK: short_mfma_in_place: exit 1
; CHECK-NEXT: MFMA accumulates in place: needs 2 wait
; CHECK: short_mfma_in_place.padded: exit 0

;--- f64_mfma_to_fma chips=gfx942
v_mfma_f64_16x16x4_f64 v[8:15], v[2:3], v[4:5], 0
WAIT 2
v_fma_f64 v[16:17], 0, 0, 0
; CHECK: f64_mfma_to_fma: exit 1
; CHECK-NEXT: an f64 fma follows an f64 MFMA: needs 2 wait
; CHECK: f64_mfma_to_fma.padded: exit 0

;--- exec_to_accvgpr_write chips=gfx908
v_cmpx_eq_u32 vcc, 0, v0
WAIT 4
v_accvgpr_write_b32 a0, 0
; GFX908: exec_to_accvgpr_write: exit 1
; GFX908-NEXT: VALU writes exec before v_accvgpr_write: needs 4 wait
; GFX908: exec_to_accvgpr_write.padded: exit 0

;--- vgpr_to_accvgpr_write chips=gfx908
v_mov_b32 v1, 0
WAIT 2
v_accvgpr_write_b32 a0, v1
; GFX908: vgpr_to_accvgpr_write: exit 1
; GFX908-NEXT: VALU writes a VGPR that v_accvgpr_write reads: needs 2 wait
; GFX908: vgpr_to_accvgpr_write.padded: exit 0

;--- agpr_to_addend chips=gfx908
v_accvgpr_write_b32 a4, 0
WAIT 1
v_mfma_f32_16x16x16f16 a[0:3], v[2:3], v[4:5], a[4:7]
; GFX908: agpr_to_addend: exit 1
; GFX908-NEXT: VALU writes an AGPR that MFMA adds: needs 1 wait
; GFX908: agpr_to_addend.padded: exit 0

;--- agpr_to_factor chips=gfx908
v_accvgpr_write_b32 a8, 0
WAIT 3
v_mfma_f32_16x16x4f32 a[0:3], a8, v4, a[0:3]
; GFX908: agpr_to_factor: exit 1
; GFX908-NEXT: VALU writes an AGPR that MFMA multiplies: needs 3 wait
; GFX908: agpr_to_factor.padded: exit 0

;--- agpr_to_read chips=gfx908
v_accvgpr_write_b32 a0, 0
WAIT 3
v_accvgpr_read_b32 v1, a0
; GFX908: agpr_to_read: exit 1
; GFX908-NEXT: VALU writes an AGPR that VALU reads: needs 3 wait
; GFX908: agpr_to_read.padded: exit 0

;--- accvgpr_read_to_memory chips=gfx908
v_accvgpr_read_b32 v1, a0
WAIT 2
global_store_dword v0, v1, s[0:1]
; GFX908: accvgpr_read_to_memory: exit 1
; GFX908-NEXT: memory reads the result of v_accvgpr_read: needs 2 wait
; GFX908: accvgpr_read_to_memory.padded: exit 0

;--- old_mfma_to_read chips=gfx908
v_mfma_f32_16x16x16f16 a[0:3], v[2:3], v[4:5], a[4:7]
WAIT 10
v_accvgpr_read_b32 v1, a0
; GFX908: old_mfma_to_read: exit 1
; GFX908-NEXT: VALU reads an MFMA's result: needs 10 wait
; GFX908: old_mfma_to_read.padded: exit 0

;--- longest chips=gfx950
v_mfma_f32_32x32x4_2b_f16 a[0:31], v[2:3], v[4:5], 0
WAIT 20
v_accvgpr_read_b32 v1, a31
; GFX950: longest: exit 1
; GFX950-NEXT: VALU reads an MFMA's result: needs 20 wait
; GFX950: longest.padded: exit 0

;--- vgpr_to_lane_swap chips=gfx950
v_mov_b32 v1, 0
WAIT 2
v_permlane32_swap_b32 v1, v2
; GFX950: vgpr_to_lane_swap: exit 1
; GFX950-NEXT: VALU writes a VGPR that a lane swap reads: needs 2 wait
; GFX950: vgpr_to_lane_swap.padded: exit 0

;--- exec_to_lane_swap chips=gfx950
v_cmpx_eq_u32 vcc, v0, v0
WAIT 4
v_permlane32_swap_b32 v1, v2
; GFX950: exec_to_lane_swap: exit 1
; GFX950-NEXT: VALU writes exec before a lane swap: needs 4 wait
; GFX950: exec_to_lane_swap.padded: exit 0

;--- across_branch chips=gfx942
v_readfirstlane_b32 s4, v0
s_branch 1
s_nop 7
s_nop 1
v_readlane_b32 s5, v0, s4
; CHECK: across_branch: exit 1
; CHECK-NEXT: needs 4 wait states after `v_readfirstlane_b32 s4, v0` at across_branch+0xc, and has 3 [hazard]

;--- back_edge chips=gfx942
s_cmp_eq_u32 0, 0
.Lagain:
v_readlane_b32 s5, v0, s4
s_cbranch_scc0 .Ldone
s_cmp_eq_u32 0, 1
v_readfirstlane_b32 s4, v0
s_branch .Lagain
.Ldone:
; CHECK: back_edge: exit 1
; CHECK-NEXT: and has 1 [hazard]

;--- only_newer_chips chips=gfx908,gfx942
v_rcp_f32 v1, v0
v_add_f32 v2, v1, v1
; CHECK: only_newer_chips: exit 1
; GFX908: only_newer_chips: exit 0

;--- stale_vccz chips=gfx942
s_mov_b32 vcc_lo, 0
s_cbranch_vccz 0
; CHECK: stale_vccz: exit 1
; CHECK-NEXT: vccz is stale after `s_mov_b32 vcc_lo, 0`

;--- replay_overwrites_address chips=gfx942
s_load_dword s4, s[0:1], 0
WAIT 1
s_load_dword s0, s[0:1], 4
; CHECK: replay_overwrites_address: exit 1
; CHECK-NEXT: XNACK may replay {{.*}} a register is both read and written
; CHECK: replay_overwrites_address.padded: exit 0

;--- replay_store_after_load chips=gfx942
global_load_dword v1, v0, s[0:1]
WAIT 1
global_store_dword v0, v0, s[0:1]
; CHECK: replay_store_after_load: exit 1
; CHECK-NEXT: XNACK may replay {{.*}} a store follows a load
; CHECK: replay_store_after_load.padded: exit 0

;--- m0_to_lds_load chips=gfx942 group_segment_fixed_size=1024
s_mov_b32 m0, 0
WAIT 1
global_load_lds_ubyte v0, s[0:1]
; CHECK: m0_to_lds_load: exit 1
; CHECK-NEXT: SALU writes m0 before its implicit use: needs 1 wait
; CHECK: m0_to_lds_load.padded: exit 0

;--- m0_to_message chips=gfx942
s_mov_b32 m0, 0
WAIT 1
s_sendmsg sendmsg(MSG_INTERRUPT)
; CHECK: m0_to_message: exit 1
; CHECK-NEXT: SALU writes m0 before its implicit use: needs 1 wait
; CHECK: m0_to_message.padded: exit 0

;--- m0_to_lane_address chips=gfx942 group_segment_fixed_size=1024
s_mov_b32 m0, 0
WAIT 1
ds_read_addtid_b32 v1
; CHECK: m0_to_lane_address: exit 1
; CHECK-NEXT: SALU writes m0 before its implicit use: needs 1 wait
; CHECK: m0_to_lane_address.padded: exit 0

;--- high_half_of_conversion chips=gfx942
v_cvt_pk_fp8_f32 v1, v0, v0 op_sel:[0,0,1]
WAIT 1
v_cvt_pk_fp8_f32 v1, v0, v0
; CHECK: high_half_of_conversion: exit 1
; CHECK-NEXT: VALU uses a partly written VGPR: needs 1 wait
; CHECK: high_half_of_conversion.padded: exit 0

;--- mfma_to_sparse_index chips=gfx942
v_mfma_f32_16x16x16_f16 v[8:11], v[2:3], v[4:5], 0
WAIT 7
v_smfmac_f32_16x16x32_f16 v[16:19], v[2:3], v[4:7], v8
; CHECK: mfma_to_sparse_index: exit 1
; CHECK-NEXT: MFMA multiplies an MFMA's result: needs 7 wait
; CHECK: mfma_to_sparse_index.padded: exit 0

;--- sparse_to_valu chips=gfx942
v_smfmac_f32_32x32x16_f16 v[16:31], v[2:3], v[4:7], v8
WAIT 11
v_mov_b32 v1, v16
; CHECK: sparse_to_valu: exit 1
; CHECK-NEXT: VALU reads an MFMA's result: needs 11 wait
; CHECK: sparse_to_valu.padded: exit 0

;--- bytes_to_valu chips=gfx950
v_mfma_f32_16x16x128_f8f6f4 v[16:19], v[2:9], v[10:13], 0 blgp:4
WAIT 12
v_mov_b32 v1, v16
; GFX950: bytes_to_valu: exit 1
; GFX950-NEXT: VALU reads an MFMA's result: needs 12 wait
; GFX950: bytes_to_valu.padded: exit 0

;--- nibbles_to_valu chips=gfx950
v_mfma_f32_16x16x128_f8f6f4 v[16:19], v[2:5], v[10:13], 0 cbsz:4 blgp:4
WAIT 8
v_mov_b32 v1, v16
; GFX950: nibbles_to_valu: exit 1
; GFX950-NEXT: VALU reads an MFMA's result: needs 8 wait
; GFX950: nibbles_to_valu.padded: exit 0

;--- vgpr_to_scale chips=gfx950
v_mov_b32 v1, 0
WAIT 2
v_mfma_scale_f32_16x16x128_f8f6f4 v[16:19], v[2:9], v[2:9], 0, v0, v1
; GFX950: vgpr_to_scale: exit 1
; GFX950-NEXT: VALU writes a VGPR that MFMA reads: needs 2 wait
; GFX950: vgpr_to_scale.padded: exit 0

;--- accvgpr_between chips=gfx908
v_mov_b32 v1, 0
v_accvgpr_write_b32 a0, 0
WAIT 1
global_load_dword v2, v1, s[0:1]
; GFX908: accvgpr_between: exit 1
; GFX908-NEXT: v_accvgpr stands between a VALU and the memory instruction
; GFX908: accvgpr_between.padded: exit 0

;--- f64_mfma_between chips=gfx90a
v_mov_b32 v1, 0
v_mfma_f64_4x4x4f64 v[8:9], v[4:5], v[4:5], 0
WAIT 1
global_load_dword v2, v1, s[0:1]
; GFX90A: f64_mfma_between: exit 1
; GFX90A-NEXT: an f64 MFMA stands between a VALU and the memory instruction
; GFX90A: f64_mfma_between.padded: exit 0

;--- mfma_to_f64_addend chips=gfx90a
v_mfma_f32_4x4x1f32 v[8:11], v2, v4, 0
WAIT 3
v_mfma_f64_4x4x4f64 v[12:13], v[4:5], v[4:5], v[8:9]
; GFX90A: mfma_to_f64_addend: exit 1
; GFX90A-NEXT: f64 MFMA adds another MFMA's result: needs 3 wait
; GFX90A: mfma_to_f64_addend.padded: exit 0

;--- other_register_across_accvgpr chips=gfx908
v_mov_b32 v1, 0
v_accvgpr_write_b32 a0, 0
global_load_ubyte v2, v0, s[0:1]
; GFX908: other_register_across_accvgpr: exit 0

;--- wide_store_with_scalar_offset chips=gfx942
s_mov_b64 s[8:9], s[0:1]
s_mov_b32 s10, 1024
s_mov_b32 s11, 0x20000
s_mov_b32 s4, 0
v_mov_b64 v[4:5], 0
v_mov_b32 v6, 0
buffer_store_dwordx3 v[4:6], off, s[8:11], s4
WAIT 1
v_mov_b32 v6, 0
; CHECK: wide_store_with_scalar_offset: exit 1
; CHECK-NEXT: VALU overwrites the data of a wide store: needs 1 wait
; CHECK: wide_store_with_scalar_offset.padded: exit 0

;--- scalar_offset_exempts chips=gfx90a
s_mov_b64 s[8:9], s[0:1]
s_mov_b32 s10, 1024
s_mov_b32 s11, 0x20000
s_mov_b32 s4, 0
v_pk_mov_b32 v[4:5], 0, 0
v_mov_b32 v6, 0
buffer_store_dwordx3 v[4:6], off, s[8:11], s4
v_mov_b32 v6, 0
; GFX90A: scalar_offset_exempts: exit 0

;--- f64_result_overwritten chips=gfx950
v_mfma_f64_16x16x4_f64 v[8:15], v[2:3], v[4:5], 0
WAIT 19
v_mov_b32 v15, 0
; GFX950: f64_result_overwritten: exit 1
; GFX950-NEXT: VALU overwrites an MFMA's result: needs 19 wait
; GFX950: f64_result_overwritten.padded: exit 0

;--- rounded_to_4_bits chips=gfx950
v_mov_b32 v1, 0
v_mov_b32 v2, 0
v_cvt_scalef32_sr_pk_fp4_f16 v1, v2, v0, 1.0
WAIT 1
v_mov_b32 v3, v1
; GFX950: rounded_to_4_bits: exit 1
; GFX950-NEXT: VALU uses a partly written VGPR: needs 1 wait
; GFX950: rounded_to_4_bits.padded: exit 0

;--- high_half_of_third_source chips=gfx942
v_mov_b32 v1, 0
v_mad_u16 v1, v0, v0, v0 op_sel:[0,0,1,0]
v_mov_b32 v2, v1
; CHECK: high_half_of_third_source: exit 0

;--- replay_after_scalar_atomic chips=gfx942
s_mov_b32 s4, 1
s_atomic_add s4, s[0:1], 0
WAIT 1
s_load_dword s5, s[0:1], 64
s_dcache_wb
; CHECK: replay_after_scalar_atomic: exit 1
; CHECK-NEXT: XNACK may replay {{.*}} a scalar atomic is not alone
; CHECK: replay_after_scalar_atomic.padded: exit 0

;--- replay_before_scalar_atomic chips=gfx942
s_mov_b32 s4, 1
s_store_dword s4, s[0:1], 64
WAIT 1
s_atomic_add s4, s[0:1], 0
s_nop 0
s_dcache_wb
; CHECK: replay_before_scalar_atomic: exit 1
; CHECK-NEXT: XNACK may replay {{.*}} a scalar atomic is not alone
; CHECK: replay_before_scalar_atomic.padded: exit 0
