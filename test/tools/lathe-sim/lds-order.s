; Races between waves, and loads to LDS that are still under way. Each pair of cases differs little.
;
; RUN: python3 %S/Inputs/cases.py %s %t --features=-xnack | FileCheck %s

;--- read_after_write block=128 group_segment_fixed_size=128
ds_write_b8 v0, v0
v_and_b32 v1, 63, v0
ds_read_u8 v2, v1
; CHECK: read_after_write: exit 1
; CHECK-NEXT: no barrier separates this read of offset 0 of LDS from `ds_write_b8 v0, v0` at read_after_write+0xc in wave 0; see --allow-lds-races [lds-race]
; CHECK: in wave 1

;--- allowed flag=--allow-lds-races block=128 group_segment_fixed_size=128
ds_write_b8 v0, v0
v_and_b32 v1, 63, v0
ds_read_u8 v2, v1
; CHECK: allowed: exit 0

;--- with_barrier block=128 grid=2 group_segment_fixed_size=128
ds_write_b8 v0, v0
v_xor_b32 v1, 64, v0
s_waitcnt 0
s_barrier
ds_read_u8 v2, v1
; CHECK: with_barrier: exit 0

;--- write_after_read block=128 group_segment_fixed_size=128
ds_write_b8 v0, v0
v_or_b32 v1, 64, v0
s_waitcnt 0
s_barrier
ds_read_u8 v2, v1
ds_write_b8 v0, v0
v_not_b32 v3, v0
ds_write_b8 v0, v3
; CHECK: write_after_read: exit 1
; CHECK-NEXT: this write to offset 64 of LDS from `ds_read_u8 v2, v1`
; CHECK-NEXT: ds_write_b8 v0, v3

;--- write_after_write block=128 group_segment_fixed_size=64
v_and_b32 v1, 63, v0
ds_write_b8 v1, v0
; CHECK: write_after_write: exit 1
; CHECK-NEXT: [lds-race]

;--- same_value block=128 group_segment_fixed_size=64
v_and_b32 v1, 63, v0
ds_write_b8 v1, v1
ds_read_u8 v2, v1
; CHECK: same_value: exit 0

;--- bytes_of_one_word block=256 group_segment_fixed_size=4
v_lshrrev_b32 v1, 6, v0
ds_write_b8 v1, v1
ds_read_u8 v2, v1
; CHECK: bytes_of_one_word: exit 0

;--- atomic_after_write block=128 group_segment_fixed_size=512
v_lshlrev_b32 v1, 2, v0
ds_write_b32 v1, v0
v_mov_b32 v1, 0
ds_add_u32 v1, v0
; CHECK: atomic_after_write: exit 1
; CHECK-NEXT: [lds-race]

;--- atomics_and_loads block=128 group_segment_fixed_size=4
v_mov_b32 v1, 0
ds_read_b32 v2, v1
ds_add_u32 v1, v0
; CHECK: atomics_and_loads: exit 0

;--- load_under_way group_segment_fixed_size=512
s_mov_b32 m0, 0
v_lshlrev_b32 v1, 2, v0
global_load_lds_dword v1, s[0:1]
global_load_lds_dword v1, s[0:1] offset:256
s_waitcnt vmcnt(1)
ds_read_b32 v2, v1
ds_read_b32 v3, v1 offset:256
; CHECK: load_under_way: exit 1
; CHECK-NEXT: offset 256 of LDS is used before its load was waited for: {{.*}} needs s_waitcnt vmcnt(0) [missing-wait]

;--- wait_after_barrier block=128 group_segment_fixed_size=512
v_lshlrev_b32 v1, 2, v0
v_and_b32 v2, 255, v1
v_readfirstlane_b32 s4, v1
s_mov_b32 m0, s4
settle
global_load_lds_dword v1, s[0:1]
s_barrier
s_waitcnt vmcnt(0)
ds_read_b32 v2, v2
; CHECK: wait_after_barrier: exit 1
; CHECK-NEXT: needs a wait on vmcnt in wave 0, and then a barrier [missing-wait]

;--- wait_before_barrier block=128 grid=2 group_segment_fixed_size=512
v_lshlrev_b32 v1, 2, v0
v_and_b32 v2, 255, v1
v_readfirstlane_b32 s4, v1
s_mov_b32 m0, s4
settle
global_load_lds_dword v1, s[0:1]
s_barrier
s_waitcnt vmcnt(0)
s_barrier
ds_read_b32 v2, v2
; CHECK: wait_before_barrier: exit 0
