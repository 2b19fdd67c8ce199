; Buffers, scalar memory, loads to LDS and the rarer atomics. Dword i of the kernel's buffer holds i.
;
; RUN: python3 %S/Inputs/cases.py %s %t --features=-xnack | FileCheck %s --implicit-check-not='exit {{[^0]}}'
; RUN: python3 %S/Inputs/cases.py %s %t --features=-xnack --chip gfx950 | FileCheck %s --implicit-check-not='exit {{[^0]}}'
; RUN: python3 %S/Inputs/cases.py %s %t --features=-xnack --chip gfx900 | FileCheck %s --implicit-check-not='exit {{[^0]}}'

;--- raw_range
descriptor 24
v_lshlrev_b32 v1, 2, v0
buffer_load_dwordx4 v[4:7], v1, s[8:11], 0 offen offset:4
expect v7, 5, 1
expect v6, 5, 2
expect v7, 0, 2
buffer_store_dword v1, v1, s[8:11], 0 offen
global_load_dword v2, v1, s[0:1]
expect v2, 20, 5
expect v2, 6, 6
; CHECK: raw_range: exit 0

;--- structured
descriptor 3, 12
v_mov_b32 v1, 4
buffer_load_dword v4, v[0:1], s[8:11], 16 idxen offen
expect v4, 11, 2
expect v4, 0, 3

;--- swizzled
; Records of 8 bytes in groups of 8: the second dword of record 9 is dword 16 + 8 + 1.
descriptor 16, 0x8008
buffer_load_dword v4, v0, s[8:11], 0 idxen offset:4
expect v4, 25, 9
expect v4, 0, 16

;--- lane_number_as_index
descriptor 0, 8, 0x800000
buffer_load_dword v4, off, s[8:11], 0 offset:4
expect v4, 11, 5

;--- atomic_beyond_range chips=gfx942
descriptor 8
v_lshlrev_b32 v1, 2, v0
v_mov_b32 v2, 100
buffer_atomic_add v2, v1, s[8:11], 0 offen sc0
expect v2, 1, 1
expect v2, 0, 2
global_load_dword v2, v1, s[0:1]
expect v2, 101, 1
expect v2, 2, 2

;--- partly_beyond_range
descriptor 6
buffer_load_dword v4, off, s[8:11], 0 offset:4
; CHECK: partly_beyond_range: exit 1
; CHECK-NEXT: passes the end of the buffer {{.*}} [out-of-bounds]

;--- unbound
descriptor 1024, 0, 0
buffer_load_dword v4, off, s[8:11], 0
; CHECK: unbound: exit 1
; CHECK-NEXT: data format is 0

;--- typed_loads
descriptor 1024
v_mov_b32 v1, 0xc08033ff
buffer_store_dword v1, off, s[8:11], 0
tbuffer_load_format_xyzw v[4:7], off, s[8:11], 0 format:[BUF_DATA_FORMAT_8_8_8_8,BUF_NUM_FORMAT_UNORM]
expect v4, 1.0
expect v5, 0x3e4ccccd
tbuffer_load_format_xyz v[4:6], off, s[8:11], 0 format:[BUF_DATA_FORMAT_8_8_8_8,BUF_NUM_FORMAT_SNORM]
expect v6, -1.0
tbuffer_load_format_xyz v[4:6], off, s[8:11], 0 format:[BUF_DATA_FORMAT_16_16,BUF_NUM_FORMAT_FLOAT]
expect v5, -2.25
expect v6, 0
tbuffer_load_format_xyzw v[4:7], off, s[8:11], 0 format:[BUF_DATA_FORMAT_2_10_10_10,BUF_NUM_FORMAT_SINT]
expect v4, -1
expect v5, 12
expect v6, 8
expect v7, -1
tbuffer_load_format_d16_xy v4, off, s[8:11], 0 format:[BUF_DATA_FORMAT_8_8,BUF_NUM_FORMAT_SSCALED]
expect v4, 0x5260bc00

;--- typed_stores
descriptor 1024
v_mov_b32 v2, 2.0
v_mov_b32 v3, 0x3e4ccccd
tbuffer_store_format_xy v[2:3], off, s[8:11], 0 format:[BUF_DATA_FORMAT_8_8,BUF_NUM_FORMAT_UNORM]
tbuffer_store_format_x v2, off, s[8:11], 0 format:[BUF_DATA_FORMAT_16,BUF_NUM_FORMAT_FLOAT] offset:2
v_mov_b32 v2, 0xfffe0003
tbuffer_store_format_d16_xy v2, off, s[8:11], 0 format:[BUF_DATA_FORMAT_32_32,BUF_NUM_FORMAT_SINT] offset:4
buffer_load_dwordx3 v[4:6], off, s[8:11], 0
expect v4, 0x400033ff
expect v5, 3
expect v6, -2

;--- format_of_descriptor
; Two unsigned dwords, selected as y, x, 1, 0.
descriptor 2, 8, 0x5c065
buffer_load_format_xyzw v[4:7], v0, s[8:11], 0 idxen
expect v4, 3, 1
expect v5, 2, 1
expect v6, 1, 1
expect v7, 0, 1
expect v4, 0, 2
expect v6, 1, 2
buffer_load_format_d16_hi_x v4, v0, s[8:11], 0 idxen
settle
v_lshrrev_b32 v4, 16, v4
expect v4, 3, 1

;--- integer_too_wide
descriptor 1024
v_mov_b32 v2, 256
tbuffer_store_format_x v2, off, s[8:11], 0 format:[BUF_DATA_FORMAT_8,BUF_NUM_FORMAT_UINT]
; CHECK: integer_too_wide: exit 1
; CHECK-NEXT: no document gives the result for these values [unsupported]

;--- scalar_buffer
descriptor 24
s_mov_b32 s2, 8
s_buffer_load_dwordx4 s[4:7], s[8:11], s2 offset:4
expect_scalar s6, 5
expect_scalar s7, 0

;--- scalar_stores_and_atomics
s_mov_b64 s[4:5], 7
s_store_dwordx2 s[4:5], s[0:1], 8
s_waitcnt 0
s_dcache_wb
s_mov_b32 s6, 50
s_mov_b32 s7, 7
s_atomic_cmpswap s[6:7], s[0:1], 8 glc
expect_scalar s6, 7
s_load_dwordx2 s[4:5], s[0:1], 8
expect_scalar s4, 50
expect_scalar s5, 0

;--- scalar_store_not_written_back
s_store_dword s0, s[0:1], 8
; CHECK: scalar_store_not_written_back: exit 1
; CHECK-NEXT: needs s_dcache_wb {{.*}} [missing-wait]

;--- scalar_cache_invalidated
global_store_byte v0, v0, s[0:1]
s_waitcnt 0
s_dcache_inv
s_load_dword s4, s[0:1], 4
expect_scalar s4, 0x07060504

;--- buffer_to_lds group_segment_fixed_size=1024
descriptor 64
v_lshlrev_b32 v1, 2, v0
s_mov_b32 m0, 32
s_nop 0
buffer_load_dword v1, s[8:11], 0 offen offset:8 lds
s_waitcnt vmcnt(0)
ds_read_b32 v2, v1 offset:40
expect v2, 7, 5
expect v2, 0, 14

;--- bytes_to_lds chips=gfx942 group_segment_fixed_size=1024
s_mov_b32 m0, 0
v_lshlrev_b32 v1, 2, v0
global_load_lds_ubyte v0, s[0:1]
s_waitcnt vmcnt(0)
ds_read_b32 v2, v1
expect v2, 3, 12

;--- three_words_to_lds chips=gfx950 group_segment_fixed_size=1024
s_mov_b32 m0, 0
v_lshlrev_b32 v1, 2, v0
global_load_lds_dwordx3 v1, s[0:1]
s_waitcnt vmcnt(0)
ds_read_b32 v2, v1
expect v2, 5, 14

;--- lds_counters group_segment_fixed_size=1024
s_mov_b32 m0, 16
v_add_u32 v1, 100, v0
ds_write_addtid_b32 v1 offset:4
s_mov_b64 exec, 7
ds_append v2 offset:8
ds_consume v3 offset:12
s_mov_b64 exec, -1
ds_read_addtid_b32 v4 offset:4
expect v2, 101, 2
expect v4, 104, 1
expect v4, 99, 2

;--- lds_exchanges group_segment_fixed_size=16
s_mov_b64 exec, 1
v_mov_b32 v2, 5
v_mov_b32 v3, 0x80000009
ds_write2_b32 v0, v3, v3 offset1:1
ds_wrxchg2_rtn_b32 v[4:5], v0, v2, v0 offset0:1
expect v5, 0x80000009
ds_condxchg32_rtn_b64 v[4:5], v0, v[2:3]
expect v5, 5
ds_wrap_rtn_b32 v6, v0, v2, v3 offset:4
ds_cmpst_rtn_f32 v7, v0, v0, v2
ds_read_b64 v[4:5], v0
expect v4, 5
expect v5, 4

;--- float_atomics chips=gfx942 group_segment_fixed_size=16 float_denorm_mode_32=0
s_mov_b64 exec, 1
v_mov_b32 v1, 0x3f804000
global_store_dword v0, v1, s[0:1]
global_atomic_pk_add_bf16 v0, v1, s[0:1]
global_load_dword v2, v0, s[0:1]
expect v2, 0x40004080
v_mov_b32 v1, 3
ds_write_b32 v0, v1
ds_add_f32 v0, v1
ds_read_b32 v2, v0
expect v2, 0
