// DEFINE: %{chip} =
// DEFINE: %{check} = lathe-opt %s --lathe-set-target='triple=amdgcn-amd-amdhsa cpu=%{chip}' \
// DEFINE:   --gcn-lower-frame --gcn-pad-hazards --emit=asm -o %t.s \
// DEFINE:   && llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=%{chip} -filetype=obj %t.s -o %t.o \
// DEFINE:   && grep -v s_nop %t.s | FileCheck %s
// REDEFINE: %{chip} = gfx900
// RUN: %{check} --check-prefixes=CHECK,BUFFER
// REDEFINE: %{chip} = gfx942
// RUN: %{check} --check-prefixes=CHECK,FLAT

!s0_1 = !mach.reg<sgpr x 2 at 0>
!s2 = !mach.reg<sgpr x 1 at 2>
!v0 = !mach.reg<vgpr x 1 at 0>
!v2 = !mach.reg<vgpr x 1 at 2>
!v3 = !mach.reg<vgpr x 1 at 3>
!v1_4 = !mach.reg<vgpr x 4 at 1>

// SGPRs go to the lanes of a VGPR that the code does not name, and need no memory. Slots that
// nothing uses take no room.
// CHECK-LABEL: lanes:
// CHECK-NEXT:  v_writelane_b32 v1, s0, 0
// CHECK-NEXT:  v_writelane_b32 v1, s1, 1
// CHECK-NEXT:  v_readlane_b32 s2, v1, 1
// CHECK:       .amdhsa_private_segment_fixed_size 0
// BUFFER:      .amdhsa_user_sgpr_private_segment_buffer 0
// FLAT:        .amdhsa_enable_private_segment 0
mach.func linear @lanes(%item: !v0) attributes {gcn.kernel = #gcn.kernel<inputs = workitem_id_x>} {
  %pair = mach.physreg : !s0_1
  %slot = mach.physreg : !mach.reg<sgpr_slot x 1 at 64>
  mach.spill %pair : !s0_1 -> !mach.reg<sgpr_slot x 2 at 63>
  mach.reload %slot : !mach.reg<sgpr_slot x 1 at 64> -> !s2
  gcn.s_endpgm
}

// The descriptor arrives in s[0:3], so the other inputs are moved back to where the code has them.
// A wide access starts at an even register, and neighbours share one.
// CHECK-LABEL: scratch:
// BUFFER-NEXT: s_add_u32 s0, s0, s7
// BUFFER-NEXT: s_addc_u32 s1, s1, 0
// BUFFER:      buffer_store_dword v1, off, s[4:7], 0{{$}}
// BUFFER:      buffer_store_dword v4, off, s[4:7], 0 offset:12
// BUFFER-NEXT: buffer_load_dword v2, off, s[4:7], 0 offset:16
// BUFFER-NEXT: buffer_load_dword v3, off, s[4:7], 0 offset:20
// FLAT-NEXT:   scratch_store_dword off, v1, off{{$}}
// FLAT-NEXT:   scratch_store_dwordx3 off, v[2:4], off offset:4
// FLAT-NEXT:   scratch_load_dwordx2 v[2:3], off, off offset:16
// CHECK-NEXT:  s_mov_b32 s2, 32
// CHECK:       .amdhsa_private_segment_fixed_size 56
// BUFFER:      .amdhsa_user_sgpr_private_segment_buffer 1
// BUFFER:      .amdhsa_system_sgpr_private_segment_wavefront_offset 1
// FLAT:        .amdhsa_enable_private_segment 1
mach.func linear @scratch(%arguments: !s0_1, %group: !s2) attributes {
  gcn.kernel = #gcn.kernel<inputs = kernarg_ptr | workgroup_id_x>
} {
  %object = mach.slot 24 align 16
  %tuple = mach.physreg : !v1_4
  %low = mach.physreg : !mach.reg<vgpr_slot x 1 at 4>
  %high = mach.physreg : !mach.reg<vgpr_slot x 1 at 5>
  mach.spill %tuple : !v1_4 -> !mach.reg<vgpr_slot x 4 at 0>
  mach.reload %low : !mach.reg<vgpr_slot x 1 at 4> -> !v2
  mach.reload %high : !mach.reg<vgpr_slot x 1 at 5> -> !v3
  gcn.s_mov_b32 %object : (!mach.imm) -> !s2
  gcn.s_endpgm
}

// AGPRs come before memory, as far as the limits allow, and go to the slots that a loop uses.
// CHECK-LABEL: agprs:
// BUFFER-NOT:  v_accvgpr
// FLAT-NEXT:   scratch_store_dword off, v2, off{{$}}
// FLAT:        v_accvgpr_write_b32 a0, v1
// FLAT:        v_accvgpr_write_b32 a3, v4
// CHECK:       s_branch
mach.func linear @agprs() attributes {
  gcn.kernel = #gcn.kernel<max_workgroup_size = 64>,
  gcn.limits = #gcn.limits<min_agprs = 0, max_agprs = 4>
} {
  %value = mach.physreg : !v2
  %tuple = mach.physreg : !v1_4
  mach.spill %value : !v2 -> !mach.reg<vgpr_slot x 1 at 0>
  mach.br ^loop
^loop:
  mach.spill %tuple : !v1_4 -> !mach.reg<vgpr_slot x 4 at 1>
  mach.br ^loop
}

// With no more lanes to spare, SGPRs go on to memory, under an EXEC of their own.
// CHECK-LABEL: beyond_lanes:
// CHECK:       v_writelane_b32 v0, s47, 63
// CHECK-NEXT:  v_writelane_b32 v0, s48, 0
// CHECK:       v_writelane_b32 v0, s63, 15
// CHECK-NEXT:  s_mov_b64 [[SAVED:s\[[0-9:]+\]]], exec
// CHECK-NEXT:  s_mov_b64 exec, 0xffff
// CHECK-NEXT:  _store_dword {{.*}}v0,
// CHECK-NEXT:  s_mov_b64 exec, [[SAVED]]
// CHECK:       .amdhsa_next_free_vgpr 1
mach.func linear @beyond_lanes() attributes {
  gcn.kernel = #gcn.kernel<>, gcn.limits = #gcn.limits<vgprs = 8>
} {
  %values = mach.physreg : !mach.reg<sgpr x 65 at 0>
  mach.spill %values : !mach.reg<sgpr x 65 at 0> -> !mach.reg<sgpr_slot x 65 at 0>
  gcn.s_endpgm
}

// With no SGPRs to spare, the descriptor waits in lanes and borrows some.
// CHECK-LABEL: borrows:
// BUFFER:      v_writelane_b32 v0, s0, 0
// BUFFER:      v_writelane_b32 v0, s0, 4
// BUFFER:      v_readlane_b32 s0, v0, 0
// BUFFER:      buffer_store_dword v2, off, s[0:3], 0
// BUFFER-NEXT: v_readlane_b32 s0, v0, 4
// FLAT-NEXT:   scratch_store_dword off, v2, off
mach.func linear @borrows() attributes {
  gcn.kernel = #gcn.kernel<>, gcn.limits = #gcn.limits<sgprs = 8>
} {
  %value = mach.physreg : !v2
  %used = mach.physreg : !s2
  mach.spill %value : !v2 -> !mach.reg<vgpr_slot x 1 at 0>
  gcn.s_mov_b32 %used : (!s2) -> !s2
  gcn.s_endpgm
}

// CHECK:      .name: lanes
// CHECK:      .sgpr_spill_count: 2
// CHECK:      .name: scratch
// CHECK-NEXT: .private_segment_fixed_size: 56
// CHECK:      .vgpr_spill_count: 4
