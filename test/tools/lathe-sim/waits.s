; RUN: python3 %S/Inputs/cases.py %s %t --features=-xnack | FileCheck %s

;--- read_before_wait
v_mov_b32 v1, 0
global_load_dword v2, v1, s[0:1]
v_add_u32 v3, v2, v2
; CHECK-LABEL: read_before_wait: exit 1
; CHECK-NEXT: error: v2 is read before its load was waited for: `global_load_dword v2, v1, s[0:1]` at read_before_wait+0x10 needs s_waitcnt vmcnt(0) [missing-wait]
; CHECK-NEXT: at read_before_wait+0x18: v_add_u32_e32 v3, v2, v2
; CHECK-NEXT: in wave 0 of workgroup 0,0,0

;--- overwrite_before_wait
global_load_dwordx2 v[2:3], v0, s[0:1]
v_mov_b32 v3, 0
; CHECK-LABEL: overwrite_before_wait: exit 1
; CHECK-NEXT: v3 is overwritten before

;--- vector_load_may_overwrite_vector_load
global_load_dword v2, v0, s[0:1]
global_load_dword v2, v0, s[0:1]
; CHECK-LABEL: vector_load_may_overwrite_vector_load: exit 0

;--- lds_load_may_not_overwrite_vector_load group_segment_fixed_size=256
global_load_dword v2, v0, s[0:1]
ds_read_b32 v2, v0
; CHECK-LABEL: lds_load_may_not_overwrite_vector_load: exit 1

;--- stores_count_in_order
global_load_dword v2, v0, s[0:1]
global_store_dword v0, v0, s[0:1]
global_load_dword v3, v0, s[0:1]
s_waitcnt vmcnt(2)
v_mov_b32 v4, v2
s_waitcnt vmcnt(1)
v_mov_b32 v4, v3
; CHECK-LABEL: stores_count_in_order: exit 1
; CHECK-NEXT: v3 is read {{.*}} needs s_waitcnt vmcnt(0)

;--- wrong_counter group_segment_fixed_size=256
ds_read_b32 v2, v0
ds_read_b32 v3, v0
s_waitcnt vmcnt(0)
v_mov_b32 v4, v2
; CHECK-LABEL: wrong_counter: exit 1
; CHECK-NEXT: needs s_waitcnt lgkmcnt(1)

;--- scalar_loads_are_unordered
s_load_dword s4, s[0:1], 0
s_load_dword s5, s[0:1], 4
s_waitcnt lgkmcnt(1)
s_mov_b32 s6, s4
; CHECK-LABEL: scalar_loads_are_unordered: exit 1
; CHECK-NEXT: s4 is read {{.*}} needs s_waitcnt lgkmcnt(0)

;--- scalar_load_may_overtake_lds group_segment_fixed_size=256
ds_read_b32 v2, v0
s_load_dword s4, s[0:1], 0
s_waitcnt lgkmcnt(1)
v_mov_b32 v4, v2
; CHECK-LABEL: scalar_load_may_overtake_lds: exit 1
; CHECK-NEXT: v2 is read

;--- flat_needs_both_counters
v_mov_b64 v[2:3], s[0:1]
flat_load_dword v4, v[2:3]
s_waitcnt vmcnt(0)
v_mov_b32 v5, v4
; CHECK-LABEL: flat_needs_both_counters: exit 1
; CHECK-NEXT: needs s_waitcnt lgkmcnt(0)

;--- flat_is_unordered
v_mov_b64 v[2:3], s[0:1]
flat_load_dword v4, v[2:3]
global_load_dword v6, v[2:3], off
s_waitcnt vmcnt(1) lgkmcnt(0)
v_mov_b32 v5, v4
; CHECK-LABEL: flat_is_unordered: exit 1
; CHECK-NEXT: needs s_waitcnt vmcnt(0)

;--- largest_count_does_not_wait group_segment_fixed_size=256
ds_read_b32 v2, v0
.rept 20
ds_write_b32 v0, v0
.endr
s_waitcnt lgkmcnt(15)
v_mov_b32 v4, v2
; CHECK-LABEL: largest_count_does_not_wait: exit 1
; CHECK-NEXT: needs s_waitcnt lgkmcnt(14)

;--- atomic_result
v_mov_b32 v1, 0
global_atomic_add v2, v1, v0, s[0:1] sc0
v_mov_b32 v4, v2
; CHECK-LABEL: atomic_result: exit 1

;--- lds_write_at_barrier group_segment_fixed_size=256
ds_write_b8 v0, v0
s_barrier
; CHECK-LABEL: lds_write_at_barrier: exit 1
; CHECK-NEXT: a write to LDS is outstanding at the barrier: `ds_write_b8 v0, v0` {{.*}} [missing-wait]

;--- lds_read_at_barrier group_segment_fixed_size=256
ds_write_b8 v0, v0
ds_read_u8 v1, v0
s_waitcnt lgkmcnt(1)
s_barrier
; CHECK-LABEL: lds_read_at_barrier: exit 0
