; What against-host.c cannot show: modifiers, flags, and instructions that llc seldom picks. The
; expected values follow from the instructions' definitions.
;
; RUN: python3 %S/Inputs/cases.py %s %t | FileCheck %s --implicit-check-not='exit {{[^0]}}'
; RUN: python3 %S/Inputs/cases.py %s %t --chip gfx900 | FileCheck %s --implicit-check-not='exit {{[^0]}}'
; RUN: python3 %S/Inputs/cases.py %s %t --chip gfx950 | FileCheck %s --implicit-check-not='exit {{[^0]}}'
; CHECK: scalar_flags: exit 0

;--- scalar_flags
scalar "s_add_u32 s4, s2, s3", 1, 1, -1, 2
scalar "s_add_i32 s4, s2, s3", 1, 0, -1, 2
scalar "s_add_i32 s4, s2, s3", 0x80000000, 1, 0x7fffffff, 1
scalar "s_addc_u32 s4, s2, s3", 0, 1, -1, 0
scalar "s_subb_u32 s4, s2, s3", -1, 1, 5, 5
scalar "s_sub_i32 s4, s2, s3", -1, 0, 1, 2
scalar "s_lshl2_add_u32 s4, s2, s3", 1, 1, 0x40000000, 1
scalar "s_min_i32 s4, s2, s3", -1, 0, 1, -1
scalar "s_max_u32 s4, s2, s3", -1, 1, -1, 1
scalar "s_andn2_b32 s4, s2, s3", 0, 0, 5, 7
scalar "s_mul_i32 s4, s2, s3", 0, 1, 0, 7
scalar "s_lshl_b32 s4, s2, s3", 2, 1, 1, 33
scalar "s_bfe_i32 s4, s2, s3", -6, 1, 0xa0, 0x40004
scalar "s_bfe_u32 s4, s2, s3", 0, 0, -1, 4
scalar "s_bfm_b32 s4, s2, s3", 0x70, 1, 3, 4
scalar "s_flbit_i32 s4, s2", 24, 1, 0xffffff7f
scalar "s_flbit_i32_b64 s4, s[2:3]", 63, 1, 1, 0
scalar "s_ff1_i32_b32 s4, s2", -1, 1, 0
scalar "s_bcnt0_i32_b32 s4, s2", 0, 0, -1
scalar "s_absdiff_i32 s4, s2, s3", 3, 1, 2, 5
scalar "s_pack_hh_b32_b16 s4, s2, s3", 0x33331111, 1, 0x11112222, 0x33334444
scalar "s_movk_i32 s4, 0x8000", 0xffff8000, 1
scalar "s_addk_i32 s4, 0xffff", 0xdddddddc, 0
scalar "s_cmpk_lt_u32 s2, 0x8000", 0xdddddddd, 0, 0x9000
scalar "s_cmpk_gt_i32 s2, 0x8000", 0xdddddddd, 1, 0
scalar "s_bitcmp1_b32 s2, s3", 0xdddddddd, 0, 4, 1

;--- constants
s_mov_b64 s[4:5], 0xffffff00
expect_scalar s5, 0
s_mov_b64 s[4:5], -16
expect_scalar s5, -1
s_mov_b64 s[4:5], 2.0
expect_scalar s5, 0x40000000
v_cvt_f32_f64 v4, 0x40240000
expect v4, 10.0
vector "v_mov_b32 v4, 0.15915494", 0x3e22f983
vector "v_add_f16 v4, 1.0, v1", 0x4000, 0x3c00
vector "v_pk_add_f16 v4, v1, 1.0", 0x3c004000, 0x3c003c00
vector "v_pk_add_u16 v4, v1, -1", 0x00010002, 0x00020003
vector "v_add_f32 v4, neg(2.0), v1", -1.0, 1.0

;--- exec_mask
v_mov_b32 v1, 7
s_and_saveexec_b64 s[4:5], 6
expect_scalar s5, -1
v_mov_b32 v1, 9
v_cmp_eq_u32 vcc, v0, v0
expect_scalar vcc_lo, 6
v_readfirstlane_b32 s6, v0
expect_scalar s6, 1
expect v1, 7, 0
expect v1, 9, 2
v_cmpx_eq_u32 vcc, 2, v0
expect_scalar exec_lo, 4
v_writelane_b32 v1, 3, 40
expect v1, 3, 40
s_mov_b64 exec, -1
v_mbcnt_lo_u32_b32 v2, -1, 0
v_mbcnt_hi_u32_b32 v2, 5, v2
expect v2, 34, 35

;--- partial_wave block=70
v_cmp_lt_u32 vcc, 63, v0
s_cbranch_vccz .Lfull
expect_scalar exec_lo, 63
expect_scalar exec_hi, 0
.Lfull:

;--- integers
vector "v_add_u32 v4, v1, v2 clamp", -1, -2, 5
vector "v_sub_i32 v4, v1, v2 clamp", 0x80000000, 0x80000001, 5
vector "v_pk_add_i16 v4, v1, v2 clamp", 0x80007fff, 0x80017ffe, 0xfff00005
vector "v_pk_sub_u16 v4, v1, v2 op_sel:[1,0] op_sel_hi:[0,1]", 0x00080003, 0x00050009, 0x00010002
vector "v_add_u16 v4, v1, v2", 1, -1, 2
vector "v_mad_u16 v4, v1, v2, v3", 0xdddd0007, 2, 3, 1
vector "v_mad_u16 v4, v1, v2, v3 op_sel:[1,0,0,1]", 0x0007dddd, 0x20000, 3, 1
vector "v_mul_hi_i32_i24 v4, v1, v2", -1, 0xffffff, 2
vector "v_perm_b32 v4, v1, v2, v3", 0xff00ff55, 0x44332255, 0x80000000, 0x0d0c0904
vector "v_alignbyte_b32 v4, v1, v2, v3", 0x44556677, 0x11223344, 0x55667788, 5
vector "v_bfe_i32 v4, v1, v2, v3", -1, 0x80000000, 31, 8
vector "v_bfe_u32 v4, v1, v2, v3", 0, -1, 0, 32
vector "v_med3_i32 v4, v1, v2, v3", 2, 9, -4, 2
vector "v_sad_u8 v4, v1, v2, v3", 0x105, 0x00ff0102, 0x00000401, 2
vector "v_msad_u8 v4, v1, v2, v3", 6, 0x00ff0102, 0x00000401, 2
vector "v_lerp_u8 v4, v1, v2, v3", 0xff0201, 0xff0101, 0xff0202, 0x100
vector "v_cvt_pk_i16_i32 v4, v1, v2", 0x80007fff, 0x12345, 0xfff00000
vector "v_swap_b32 v4, v1", 5, 5
expect v1, 0xdddddddd

;--- dot_products chips=gfx942
vector "v_dot4_i32_i8 v4, v1, v2, v3", 7, 0x0000ff02, 0x00000304, 2
vector "v_dot2_u32_u16 v4, v1, v2, v3 clamp", -1, -1, -1, 0
vector "v_dot2_f32_f16 v4, v1, v2, v3", 7.0, 0x40003c00, 0x40004000, 1.0

;--- sdwa
vector "v_add_u32_sdwa v4, sext(v1), v2 dst_sel:DWORD src0_sel:BYTE_1 src1_sel:WORD_1", 4, 0xff00, 0x50000
vector "v_mov_b32_sdwa v4, v1 dst_sel:BYTE_1 dst_unused:UNUSED_PAD", 0x8100, 0x181
vector "v_mov_b32_sdwa v4, v1 dst_sel:BYTE_1 dst_unused:UNUSED_SEXT", 0xffff8100, 0x181
vector "v_mov_b32_sdwa v4, v1 dst_sel:BYTE_1 dst_unused:UNUSED_PRESERVE", 0xdddd81dd, 0x181
vector "v_cvt_f32_f16_sdwa v4, -v1 src0_sel:WORD_1", -2.0, 0x40000000

;--- floats
vector "v_fma_f32 v4, -v1, |v2|, v3", -5.0, 2.0, -3.0, 1.0
vector "v_add_f32 v4, v1, v2 clamp", 1.0, 2.0, 3.0
vector "v_add_f32 v4, v1, v2 clamp", 0, 0x7fc00000, 3.0
vector "v_min_f32 v4, v1, v2", 0x80000000, 0, 0x80000000
vector "v_max_f32 v4, v1, v2", 2.0, 0x7fc00000, 2.0
vector "v_max_f32 v4, v1, v2", 0x7fc00001, 0x7f800001, 2.0
vector "v_med3_f32 v4, v1, v2, v3", 2.0, 4.0, 1.0, 2.0
vector "v_fract_f32 v4, v1", 0x3f7fffff, 0x80800000
vector "v_cvt_i32_f32 v4, v1", 0x7fffffff, 0x7f800000
vector "v_cvt_u32_f32 v4, v1", 0, -2.0
vector "v_cvt_pkrtz_f16_f32 v4, v1, v2", 0x7bff3c00, 0x3f801fff, 1.0e10
vector "v_sin_f32 v4, v1", -1.0, 0.75
vector "v_cos_f32 v4, v1", -1.0, 0.5
vector "v_log_f32 v4, v1", 3.0, 8.0
vector "v_rcp_f32 v4, v1", 0x7f800000, 0x007fffff
vector "v_pk_mul_f16 v4, v1, v2 neg_hi:[1,0]", 0xc4004000, 0x40003c00, 0x40004000
vector "v_cndmask_b32 v4, v1, -v2, exec", -2.0, 1.0, 2.0

;--- mixed_precision chips=gfx942
vector "v_fma_mix_f32 v4, v1, -v2, v3 op_sel:[1,0,0] op_sel_hi:[1,0,0]", -5.0, 0x40000000, 3.0, 1.0
vector "v_fma_mixhi_f16 v4, v1, v2, 1.0 op_sel_hi:[0,0,1]", 0x4700dddd, 2.0, 3.0

;--- unfused chips=gfx900
; (1 + 2^-23)^2 - (1 + 2^-22) is 2^-46, or 0 once the product is rounded.
vector "v_mad_f32 v4, v1, v1, v2", 0, 0x3f800001, 0xbf800002
vector "v_fma_f32 v4, v1, v1, v2", 0x28800000, 0x3f800001, 0xbf800002

;--- modes float_denorm_mode_32=0 ieee_mode=0
vector "v_add_f32 v4, v1, v2", 0, 1, 1
vector "v_add_f32 v4, v1, v2 div:2", 1.5, 1.0, 2.0
vector "v_max_f32 v4, v1, v2", 2.0, 0x7f800001, 2.0
s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 3
vector "v_add_f32 v4, v1, v2", 2, 1, 1

;--- newest chips=gfx950
vector "v_bitop3_b32 v4, v1, v2, v3 bitop3:0x1e", 0x1e, 0xf0, 0xcc, 0xaa
vector "v_cvt_pk_bf16_f32 v4, v1, v2", 0x3f823f80, 0x3f808000, 0x3f818000
vector "v_maximum3_f32 v4, v1, v2, v3", 0x7fc00000, 1.0, 0x7fc00000, 2.0
v_mov_b32 v1, v0
v_add_u32 v2, 100, v0
settle
v_permlane16_swap_b32 v1, v2
expect v1, 101, 17
expect v2, 49, 33

;--- dpp
.macro dpp control, lane, result
  v_mov_b32 v4, 99
  settle
  v_mov_b32_dpp v4, v0 \control
  expect v4, \result, \lane
.endm
dpp "quad_perm:[3,2,1,0]", 5, 6
dpp "row_shl:2", 17, 19
dpp "row_shr:2", 17, 99
dpp "row_shr:2 bound_ctrl:1", 17, 0
dpp "row_ror:2", 17, 31
dpp "wave_shr:1", 16, 15
dpp "wave_rol:1", 63, 0
dpp "row_mirror", 17, 30
dpp "row_half_mirror", 17, 22
dpp "row_bcast:15 row_mask:0xa", 50, 47
dpp "row_bcast:15 row_mask:0xa", 40, 99
dpp "row_bcast:31 row_mask:0xc", 50, 31
dpp "row_mirror bank_mask:0xd", 4, 99
; Every lane is read before any is written.
v_add_u32_dpp v0, v0, v0 quad_perm:[1,0,3,2]
expect v0, 5, 3

;--- permutes
v_lshlrev_b32 v1, 2, v0
ds_bpermute_b32 v2, v1, v0 offset:8
expect v2, 1, 63
ds_permute_b32 v2, v1, v0 offset:8
expect v2, 61, 63
ds_swizzle_b32 v2, v0 offset:swizzle(SWAP,16)
expect v2, 49, 33
ds_swizzle_b32 v2, v0 offset:swizzle(QUAD_PERM,2,2,2,2)
expect v2, 34, 33

;--- indexing
v_mov_b32 v6, 42
s_set_gpr_idx_on 2, gpr_idx(SRC0,DST)
v_mov_b32 v8, v4
s_set_gpr_idx_off
expect v10, 42

;--- lds group_segment_fixed_size=1024
v_lshlrev_b32 v1, 2, v0
v_sub_u32 v2, 0, v0
ds_write2st64_b32 v1, v0, v2 offset1:1
v_mov_b32 v3, 0
ds_read2_b32 v[4:5], v3 offset0:3 offset1:67
expect v4, 3
expect v5, -3
ds_read_i8 v4, v1 offset:256
expect v4, -5, 5
ds_add_rtn_u32 v4, v3, v0
expect v4, 6, 4
v_mov_b32 v6, 1
ds_cmpst_rtn_b32 v4, v3, v6, v2 offset:4
ds_read_b32 v5, v3 offset:4
expect v4, 1
expect v5, 0
s_mov_b64 s[4:5], src_shared_base
v_mov_b32 v2, v1
v_mov_b32 v3, s5
flat_load_dword v4, v[2:3]
expect v4, 9, 9

;--- half_loads chips=gfx900
vector "global_load_short_d16_hi v4, v1, s[0:1]", 0x0003dddd, 12

;--- half_loads_with_ecc chips=gfx942
vector "global_load_short_d16_hi v4, v1, s[0:1]", 0x00030000, 12

;--- scalar_loads
s_mov_b32 s4, 16
s_load_dword s5, s[0:1], s4 offset:8
expect_scalar s5, 6
s_add_u32 s0, s0, 512
s_addc_u32 s1, s1, 0
s_load_dwordx2 s[4:5], s[0:1], -8
expect_scalar s5, 127

;--- buffers
s_mov_b64 s[8:9], s[0:1]
s_mov_b32 s10, 64
s_mov_b32 s11, 0x27000
v_lshlrev_b32 v1, 2, v0
buffer_load_dword v2, v1, s[8:11], 0 offen offset:4
expect v2, 15, 14
expect v2, 0, 15

;--- atomics chips=gfx942
v_mov_b32 v1, 0
v_mov_b32 v2, 2
global_atomic_inc v4, v1, v2, s[0:1] sc0
expect v4, 1, 4
v_add_u32 v2, 6, v0
v_add_u32 v3, 5, v0
global_atomic_cmpswap v4, v1, v[2:3], s[0:1] offset:20 sc0
expect v4, 68, 63

;--- spin_until_other_wave_stores flag=--allow-lds-races block=128 group_segment_fixed_size=4
v_mov_b32 v1, 0
ds_write_b32 v1, v1
s_waitcnt 0
s_barrier
v_cmp_lt_u32 vcc, 63, v0
s_cbranch_vccz .Lspin
ds_write_b32 v1, v0
.Lspin:
ds_read_b32 v2, v1
s_waitcnt 0
v_cmp_eq_u32 vcc, 0, v2
s_cbranch_vccnz .Lspin

;--- matrix_blocks chips=gfx942
; With A = lane and B = 100 + lane, element (i, j) of block b is (4b + i) * (100 + 4b + j), plus C.
v_cvt_f32_u32 v1, v0
v_add_f32 v2, 100.0, v1
settle
v_mfma_f32_4x4x1_16b_f32 v[4:7], v1, v2, 1.0
expect v7, 1200.0, 9
; Here lanes 32 to 63 are the second block, whose results start at the 17th register.
v_mfma_f32_32x32x1_2b_f32 a[0:31], v1, v2, 0
settle
v_accvgpr_read_b32 v4, a21
expect v4, 5985.0, 33
; Blocks 2 and 3 both take A from block 3, and the upper half of the wave takes B from the lower.
v_mfma_f32_4x4x1_16b_f32 v[4:7], v1, v2, 0 cbsz:1 abid:1 blgp:1
expect v4, 4796.0, 41

;--- matrix_of_doubles chips=gfx942
; With A = lane and B = 1, row i of block b is the sum over k of 16k + 4b + i, in lane 16i + 4b + j.
v_cvt_f64_u32 v[2:3], v0
v_cvt_f64_u32 v[4:5], 1
settle
v_mfma_f64_4x4x4_4b_f64 v[6:7], v[2:3], v[4:5], 0
settle
v_cvt_u32_f64 v1, v[6:7]
expect v1, 132, 24

;--- two_over_pi
; 2 / pi is 0x0.a2f9836e4e441529fc2757d1f534ddc0...
v_trig_preop_f64 v[4:5], 1.0, 0
expect v5, 0x3fe45f30
expect v4, 0x6dc9c882
v_trig_preop_f64 v[4:5], 1.0, 1
expect v5, 0x3c94a7f0
expect v4, 0x9d5f47d4

;--- clock
s_memtime s[4:5]
s_waitcnt 0
s_memtime s[6:7]
s_waitcnt 0
s_sub_u32 s4, s6, s4
expect_scalar s4, 2

;--- dynamic_stack chips=gfx942 enable_private_segment=1 uses_dynamic_stack=1
scratch_store_dword off, v0, off offset:4000
s_nop 0
scratch_load_dword v1, off, off offset:4000
expect v1, 7, 7

;--- preloaded_argument chips=gfx942 user_sgpr_kernarg_preload_length=2 kernarg_size=8
; The wave starts 256 bytes in, past the trap and the code that loads s[0:1].
s_trap 2
.p2align 8
s_load_dword s4, s[2:3], 36
expect_scalar s4, 9

;--- groups_of_bits
scalar "s_wqm_b32 s4, s2", 0xf00000f0, 1, 0x10000060
scalar "s_quadmask_b32 s4, s2", 0x82, 1, 0x10000060
scalar "s_bitreplicate_b64_b32 s[4:5], s2", 0x33, 1, 0x80000005
expect_scalar s5, 0xc0000000

;--- differences
vector "v_sad_hi_u8 v4, v1, v2, v3", 0x00050007, 0x0104, 0x0301, 7
v_mov_b32 v6, 0x04030201
v_mov_b32 v7, 0x08070605
vector "v_qsad_pk_u16_u8 v[4:5], v[6:7], v1, v[2:3]", 0x000b0106, 0x01010101, 0x00010100
expect v5, 0x0012000e
vector "v_mqsad_pk_u16_u8 v[4:5], v[6:7], v1, v[2:3]", 0x00020001, 0x00000100
vector "v_mqsad_u32_u8 v[8:11], v[6:7], v1, v[0:3]", 0xdddddddd, 0x00000100, 0, 50
expect v11, 54

;--- normalized
vector "v_cvt_pknorm_i16_f32 v4, v1, v2", 0x80012000, 0.25, -4.0
vector "v_cvt_pknorm_u16_f16 v4, v1, v2", 0xffff4000, 0x3400, 0x4000
vector "v_cvt_pk_u8_f32 v4, v1, v2, v3", 0x11ff3344, 300.0, 2, 0x11223344
vector "v_cvt_pkaccum_u8_f32 v4, v1, v2", 0xdddd04dd, 4.25, 1

;--- cube
vector "v_cubeid_f32 v4, v1, v2, v3", 3.0, 1.0, -4.0, 2.0
vector "v_cubesc_f32 v4, v1, v2, v3", -2.0, 4.0, 1.0, 2.0
vector "v_cubetc_f32 v4, v1, v2, v3", -2.0, 1.0, -4.0, 2.0
vector "v_cubema_f32 v4, v1, v2, v3", -8.0, 1.0, 2.0, -4.0

;--- pairs chips=gfx950
vector "v_dot2_f32_f16 v4, v1, v2, v3 neg_lo:[1,0,1]", 4.0, 0x40003c00, 0x44004200, 1.0
vector "v_dot2_f32_bf16 v4, v1, v2, v3", 12.0, 0x40003f80, 0x40804040, 1.0
vector "v_dot2_f32_bf16 v4, v1, 2.0, v3", 3.0, 0x40003f80, 0, 1.0
vector "v_mov_b32 v4, v3", 0x3c003c00, 0, 0, 0x3c003c00
v_pk_fmac_f16 v4, v3, v3
expect v4, 0x40004000
vector "v_prng_b32 v4, v1", 199, 0x80000001

;--- wide_dpp chips=gfx942
v_mov_b32 v2, v0
v_add_u32 v3, 100, v0
settle
v_mov_b64_dpp v[4:5], v[2:3] row_newbcast:3
expect v4, 19, 30
expect v5, 119, 30

;--- rotating_swizzles
ds_swizzle_b32 v1, v0 offset:0xc020
expect v1, 32, 63
ds_swizzle_b32 v1, v0 offset:0xc421
expect v1, 30, 0
ds_swizzle_b32 v1, v0 offset:0xe010
expect v1, 24, 17

;--- negated_matrix chips=gfx942
v_cvt_f64_u32 v[2:3], 2
settle
v_mfma_f64_4x4x4_4b_f64 v[6:7], v[2:3], v[2:3], v[2:3] neg:[1,0,1]
settle
v_cvt_i32_f64 v1, v[6:7]
expect v1, -18

;--- stochastic_rounding chips=gfx942
; 1.03125 is a quarter of the way from 1 (0x40) to the next fp8, and so is 2^-12 from 0.
vector "v_cvt_sr_fp8_f32 v4, v1, v2", 0xdddddd40, 1.03125, 0xbfffffff
vector "v_cvt_sr_fp8_f32 v4, v1, v2 op_sel:[0,0,1,0]", 0xddddc1dd, -1.03125, 0xc0000000
vector "v_cvt_sr_fp8_f32 v4, v1, v2", 0xdddddd00, 0x39800000, 0xbfffffff
vector "v_cvt_sr_fp8_f32 v4, v1, v2", 0xdddddd01, 0x39800000, 0xc0000000
vector "v_cvt_sr_bf8_f32 v4, v1, v2 op_sel:[0,0,1,1]", 0x44dddddd, 1.875, 0x80000000

;--- scaled_stochastic_rounding chips=gfx950
vector "v_cvt_sr_bf16_f32 v4, v1, v2 op_sel:[0,0,1]", 0x3f81dddd, 0x3f800001, 0xffff0000
vector "v_cvt_sr_f16_f32 v4, v1, v2", 0xdddd3c00, 0x3f801fff, 0
vector "v_cvt_scalef32_sr_fp8_f16 v4, v1, v2, v3", 0xdddddd39, 0x4040, 0x80000000, 2.0
; Both values are 1.25, and the second seed is 0x80000000.
vector "v_cvt_scalef32_sr_pk_fp4_f16 v4, v1, v2, v3", 0xdddddd32, 0x3d003d00, 0x40000000, 1.0
