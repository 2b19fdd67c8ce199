// RUN: lathe-translate --import-asm -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 %s \
// RUN:   | lathe-opt --mach-virtualize -o %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: %{lathe-llc-gcn} %t.mlir -o - | FileCheck %s --check-prefix=ASM

// CHECK-LABEL: mach.func @copies_and_padding_go(
// CHECK-NOT:   {{v_mov_b32|s_nop|s_waitcnt|e32}}
// CHECK:       %[[MASK:.*]] = gcn.v_cmp_lt_u32 %arg0, %arg1
// CHECK-NEXT:  %[[LEAST:.*]] = gcn.v_cndmask_b32 %arg1, %arg0, %[[MASK]]
// CHECK-NEXT:  mach.return %[[LEAST]], %arg1,
.globl copies_and_padding_go
copies_and_padding_go:
  s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
  v_mov_b32 v32, v0
  v_cmp_lt_u32_e32 vcc, v32, v1
  s_nop 1
  v_cndmask_b32_e32 v0, v1, v32, vcc
  s_setpc_b64 s[30:31]

// CHECK-LABEL: mach.func @spill_lanes_become_values(
// CHECK-NOT:   lane_b32
// CHECK:       gcn.v_add_u32 %arg36, %arg0
.globl spill_lanes_become_values
spill_lanes_become_values:
  v_writelane_b32 v33, s4, 7
  v_writelane_b32 v33, s5, 8
  v_readlane_b32 s40, v33, 7
  v_add_u32 v0, s40, v0
  s_setpc_b64 s[30:31]

// Only v0 is read after the lanes have rejoined. The caller's inactive lanes are saved.
// CHECK-LABEL: mach.func @inactive_lanes_are_kept(
// CHECK:       %[[SUM:.*]] = gcn.v_add_u32
// CHECK-NEXT:  %[[PRODUCT:.*]] = gcn.v_mul_lo_u32 %[[SUM]], %[[SUM]]
// CHECK-NEXT:  %[[BOTH:.*]] = gcn.v_mov_b32 merge %[[PRODUCT]], %arg0
// CHECK-NEXT:  gcn.s_or_b64
// CHECK-NEXT:  mach.return %[[BOTH]],
// ASM-LABEL:   inactive_lanes_are_kept:
// ASM:         s_not_b64 exec, exec
// ASM-NEXT:    scratch_store
// ASM:         s_and_saveexec_b64
// ASM:         s_not_b64 exec, exec
// ASM-NEXT:    scratch_load
.globl inactive_lanes_are_kept
inactive_lanes_are_kept:
  v_mov_b32 v32, 5
  v_cmp_lt_u32_e32 vcc, v0, v32
  s_and_saveexec_b64 s[40:41], vcc
  v_add_u32 v32, 1, v1
  v_mul_lo_u32 v0, v32, v32
  s_or_b64 exec, exec, s[40:41]
  s_setpc_b64 s[30:31]

// The first wait serves only a register. The second does too, but has also completed the store.
// CHECK-LABEL: mach.func @last_wait_before_barrier_stays(
// CHECK:       gcn.ds_read_b32
// CHECK-NEXT:  gcn.ds_read_b32
// CHECK-NEXT:  gcn.s_waitcnt lgkmcnt(0) optional
// CHECK-NEXT:  gcn.v_add_u32
// CHECK-NEXT:  gcn.s_barrier
.globl last_wait_before_barrier_stays
last_wait_before_barrier_stays:
  ds_write_b32 v1, v2
  ds_read_b32 v0, v0
  s_waitcnt lgkmcnt(0)
  ds_read_b32 v0, v0
  s_waitcnt lgkmcnt(0)
  v_add_u32 v0, 1, v0
  s_barrier
  s_setpc_b64 s[30:31]

// CHECK-LABEL: mach.func @fences_stay(
// CHECK:       gcn.global_load_dword {{.*}} sc1 scope(wavefront) volatile
// CHECK-NEXT:  gcn.s_waitcnt vmcnt(0) optional
// CHECK:       gcn.ds_read_b32
// CHECK-NEXT:  gcn.s_waitcnt lgkmcnt(0) optional
// CHECK:       gcn.global_load_dword
// CHECK-NEXT:  gcn.v_add_u32
.globl fences_stay
fences_stay:
  global_load_dword v4, v[0:1], off sc1
  s_waitcnt vmcnt(0)
  ds_read_b32 v5, v4
  s_waitcnt lgkmcnt(0)
  global_load_dword v0, v[2:3], off
  s_waitcnt vmcnt(0)
  v_add_u32 v0, v5, v0
  s_setpc_b64 s[30:31]

// CHECK-LABEL: mach.func @other_half_is_kept(
// CHECK:       gcn.v_mad_u16 merge %arg1, %arg2, %arg3, %arg0
.globl other_half_is_kept
other_half_is_kept:
  v_mad_u16 v0, v1, v2, v3
  s_setpc_b64 s[30:31]

// CHECK-LABEL: mach.func @leaf_frame_is_measured(
// CHECK-SAME:  gcn.frame<size = 56>
.globl leaf_frame_is_measured
leaf_frame_is_measured:
  scratch_load_dword v0, off, s32 offset:40
  s_setpc_b64 s[30:31]
