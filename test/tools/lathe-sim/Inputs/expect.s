; Macros with which a kernel checks itself. A wrong value traps; rerun with --trace to see where.
; They use s30, s31 and SCC.

; Outlasts every hazard and every load.
.macro settle
  s_waitcnt 0
  s_nop 15
  s_nop 7
.endm

.macro expect_scalar register, value
  settle
  s_cmp_eq_u32 \register, \value
  s_cbranch_scc1 1
  s_trap 2
.endm

.macro expect register, value, lane=0
  settle
  v_readlane_b32 s30, \register, \lane
  expect_scalar s30, \value
.endm

; Runs an instruction with v1, v2, v3 = a, b, c and v4 = 0xdddddddd, and checks v4.
.macro vector instruction, result, a=0, b=0, c=0
  v_mov_b32 v1, \a
  v_mov_b32 v2, \b
  v_mov_b32 v3, \c
  v_mov_b32 v4, 0xdddddddd
  settle
  \instruction
  expect v4, \result
.endm

; Runs an instruction with s2, s3 = a, b, s4 = 0xdddddddd and SCC set, and checks s4 and SCC.
.macro scalar instruction, result, flag, a=0, b=0
  s_mov_b32 s2, \a
  s_mov_b32 s3, \b
  s_mov_b32 s4, 0xdddddddd
  s_cmp_eq_u32 0, 0
  \instruction
  s_cselect_b32 s31, 1, 0
  expect_scalar s4, \result
  expect_scalar s31, \flag
.endm

; Puts a descriptor of the kernel's buffer into s[8:11].
.macro descriptor records, stride=0, format=0x27000
  s_mov_b32 s8, s0
  s_pack_ll_b32_b16 s9, s1, \stride
  s_mov_b32 s10, \records
  s_mov_b32 s11, \format
.endm

.macro set_mode value, offset=0, size=4
  s_setreg_imm32_b32 hwreg(HW_REG_MODE, \offset, \size), \value
  s_nop 1
.endm
