; The MODE register and the other hardware registers.
;
; RUN: python3 %S/Inputs/cases.py %s %t | FileCheck %s --implicit-check-not='exit {{[^0]}}'

;--- rounding_of_f32
; 0x33000000 is a quarter of the step from 1 to the next f32.
set_mode 1
vector "v_add_f32 v4, v1, v2", 0x3f800001, 1.0, 0x33000000
vector "v_cvt_f32_u32 v4, v1", 0x4b800001, 0x1000001
vector "v_rndne_f32 v4, v1", 2.0, 2.5
vector "v_add_f16 v4, v1, v2", 0x3c00, 0x3c00, 1
set_mode 2
vector "v_fma_f32 v4, v1, v2, v3", 0xbf800001, -1.0, 0x33000000, -1.0
vector "v_sub_f32 v4, v1, v1", 0x80000000, 1.0
set_mode 3
vector "v_mul_f32 v4, v1, v1", 0x7f7fffff, 0x7f000000
; CHECK: rounding_of_f32: exit 0

;--- rounding_of_f16_and_f64
set_mode 4
vector "v_add_f16 v4, v1, v2", 0x3c01, 0x3c00, 1
vector "v_cvt_f16_f32 v4, v1", 0xfbff, 0xcf000000
vector "v_cvt_f16_f32 v4, v1", 0x7c00, 0x4f000000
vector "v_cvt_f32_f64 v4, v[2:3]", 0x3f800001, 0, 1, 0x3ff00000
vector "v_add_f64 v[4:5], v[2:3], 1.0", 1, 0, 0, 0x30000000
set_mode 8
vector "v_pk_mul_f16 v4, v1, v2", 0x80010000, 0x80010001, 0x00010001

;--- rounding_of_descriptor float_round_mode_32=3
vector "v_cvt_f32_u32 v4, v1", 0x4f7fffff, -1

;--- overflow_of_halves
vector "v_cvt_pk_fp8_f32 v4, v1, v2", 0xdddd8080, 1000.0, 0x7f800000
set_mode 1, 23, 1
vector "v_pk_add_f16 v4, v1, v1", 0x7c00fbff, 0x7c00fb00
vector "v_rcp_f16 v4, v1", 0x7c00, 0
vector "v_cvt_pk_fp8_f32 v4, v1, v2", 0xddddff7f, 1000.0, -1000.0

;--- hardware_registers block=384
s_getreg_b32 s4, hwreg(HW_REG_MODE, 4, 6)
expect_scalar s4, 0x3f
s_getreg_b32 s4, hwreg(HW_REG_SH_MEM_BASES, 16, 16)
s_lshl_b32 s4, s4, 16
s_mov_b64 s[6:7], src_shared_base
expect_scalar s4, s7
s_getreg_b32 s4, hwreg(HW_REG_HW_ID, 4, 2)
v_bfe_u32 v1, v0, 6, 2
expect v1, s4

;--- harmless
s_mov_b32 m0, 0
s_nop 0
s_sendmsg sendmsg(MSG_INTERRUPT)
s_ttracedata
s_trap 3
s_incperflevel 1
s_cbranch_cdbgsys 1
s_branch 1
s_trap 2

;--- other_message
s_sendmsg sendmsg(MSG_GS_DONE, GS_OP_NOP)
; CHECK: other_message: exit 1
; CHECK-NEXT: [unsupported]

;--- traps_enabled
set_mode 1, 12, 1
; CHECK: traps_enabled: exit 1
; CHECK-NEXT: MODE may not turn on traps
