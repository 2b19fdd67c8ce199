// RUN: lathe-opt %s --lathe-set-target='triple=amdgcn-amd-amdhsa cpu=gfx942' \
// RUN:   --gcn-pad-hazards | FileCheck %s --check-prefixes=CHECK,XNACK
// RUN: lathe-opt %s --lathe-set-target='triple=amdgcn-amd-amdhsa cpu=gfx942 features=-xnack' \
// RUN:   --gcn-pad-hazards | FileCheck %s --check-prefixes=CHECK,NO-XNACK

!exec = !mach.reg<sgpr x 2 at 126>
!a32 = !mach.reg<agpr x 1 at 32>
!link = !mach.reg<sgpr x 2 at 30>
!m0 = !mach.reg<m0 x 1 at 0>
!s0 = !mach.reg<sgpr x 1 at 0>
!s0_1 = !mach.reg<sgpr x 2 at 0>
!s2 = !mach.reg<sgpr x 1 at 2>
!vcc = !mach.reg<sgpr x 2 at 106>
!vcc_lo = !mach.reg<sgpr x 1 at 106>
!v0 = !mach.reg<vgpr x 1 at 0>
!v0_1 = !mach.reg<vgpr x 2 at 0>
!v0_3 = !mach.reg<vgpr x 4 at 0>
!v1 = !mach.reg<vgpr x 1 at 1>
!v2 = !mach.reg<vgpr x 1 at 2>
!v4_5 = !mach.reg<vgpr x 2 at 4>
!v6 = !mach.reg<vgpr x 1 at 6>

// Of five wait states, an instruction and a nop give three.
// CHECK-LABEL: mach.func final @counts_what_is_between
// CHECK:       s_nop count(1)
// CHECK-NEXT:  s_nop count(1)
// CHECK-NEXT:  global_store_dword
mach.func linear @counts_what_is_between() {
  %v0 = mach.physreg : !v0
  %v2 = mach.physreg : !v2
  %v1 = mach.physreg : !v1
  %s0_1 = mach.physreg : !s0_1
  gcn.v_readfirstlane_b32 %v0 : (!v0) -> !s0
  gcn.v_mov_b32 %v2 : (!v2) -> !v1
  gcn.s_nop count(1)
  gcn.global_store_dword saddr %v0, %v1, %s0_1 : (!v0, !v1, !s0_1) -> ()
  gcn.s_endpgm
}

// CHECK-LABEL: @other_registers_are_no_hazard
// CHECK-NOT:   s_nop
mach.func linear @other_registers_are_no_hazard() {
  %v0 = mach.physreg : !v0
  %v1 = mach.physreg : !v1
  %s0_1 = mach.physreg : !s0_1
  gcn.v_readfirstlane_b32 %v0 : (!v0) -> !s2
  gcn.global_store_dword saddr %v0, %v1, %s0_1 : (!v0, !v1, !s0_1) -> ()
  gcn.s_endpgm
}

// CHECK-LABEL: @forwarding
// CHECK:       v_cmp_eq_u32
// CHECK-NEXT:  s_nop count(1)
// CHECK-NEXT:  v_cndmask_b32
// CHECK-NEXT:  v_rcp_f32
// CHECK-NEXT:  v_sqrt_f32
// CHECK-NEXT:  s_nop{{$}}
// CHECK-NEXT:  v_mov_b32
// CHECK-NEXT:  s_nop count(1)
// CHECK-NEXT:  v_mov_b32 dpp
mach.func linear @forwarding() {
  %v0 = mach.physreg : !v0
  %v1 = mach.physreg : !v1
  %vcc = mach.physreg : !vcc
  %v2 = mach.physreg : !v2
  gcn.v_cmp_eq_u32 %v0, %v1 : (!v0, !v1) -> !vcc
  gcn.v_cndmask_b32 %v0, %v1, %vcc : (!v0, !v1, !vcc) -> !v0
  gcn.v_rcp_f32 %v0 : (!v0) -> !v0
  gcn.v_sqrt_f32 %v0 : (!v0) -> !v0
  gcn.v_mov_b32 %v0 : (!v0) -> !v1
  gcn.v_mov_b32 dpp %v1, %v2 : (!v1, !v2) -> !v2
  gcn.s_endpgm
}

// CHECK-LABEL: @wide_store_reads_late
// CHECK:       global_store_dwordx4
// CHECK-NEXT:  s_nop count(1)
// CHECK-NEXT:  v_mov_b32
// CHECK-NEXT:  global_store_dwordx2
// CHECK-NEXT:  v_mov_b32
mach.func linear @wide_store_reads_late() {
  %v4_5 = mach.physreg : !v4_5
  %v0_3 = mach.physreg : !v0_3
  %c0 = mach.imm 0
  %v0_1 = mach.physreg : !v0_1
  gcn.global_store_dwordx4 %v4_5, %v0_3 : (!v4_5, !v0_3) -> ()
  gcn.v_mov_b32 %c0 : (!mach.imm) -> !v1
  gcn.global_store_dwordx2 %v4_5, %v0_1 : (!v4_5, !v0_1) -> ()
  gcn.v_mov_b32 %c0 : (!mach.imm) -> !v1
  gcn.s_endpgm
}

// The branch is one of the two wait states.
// CHECK-LABEL: @across_a_back_edge
// CHECK:       ^bb1:
// CHECK-NEXT:  s_nop{{$}}
// CHECK-NEXT:  v_cndmask_b32
mach.func linear @across_a_back_edge() {
  %v0 = mach.physreg : !v0
  %v1 = mach.physreg : !v1
  %vcc = mach.physreg : !vcc
  %exec = mach.physreg : !exec
  mach.br ^loop
^loop:
  gcn.v_cndmask_b32 %v0, %v1, %vcc : (!v0, !v1, !vcc) -> !v0
  gcn.v_cmp_eq_u32 %v0, %v1 : (!v0, !v1) -> !vcc
  gcn.s_cbranch_execnz %exec ^loop, ^end : (!exec) -> ()
^end:
  gcn.s_endpgm
}

// CHECK-LABEL: @matrix
// CHECK:       v_mfma_f32_16x16x16_f16
// CHECK-NEXT:  v_mfma_f32_16x16x16_f16
// CHECK-NEXT:  s_nop count(4)
// CHECK-NEXT:  v_mfma_f32_16x16x16_bf16
// CHECK-NEXT:  s_nop count(6)
// CHECK-NEXT:  v_mov_b32
mach.func linear @matrix() {
  %v4_5 = mach.physreg : !v4_5
  %v0_3 = mach.physreg : !v0_3
  %v1 = mach.physreg : !v1
  gcn.v_mfma_f32_16x16x16_f16 %v4_5, %v4_5, %v0_3 : (!v4_5, !v4_5, !v0_3) -> !v0_3
  gcn.v_mfma_f32_16x16x16_f16 %v4_5, %v4_5, %v0_3 : (!v4_5, !v4_5, !v0_3) -> !v0_3
  gcn.v_mfma_f32_16x16x16_bf16 %v4_5, %v4_5, %v0_3 : (!v4_5, !v4_5, !v0_3) -> !v0_3
  gcn.v_mov_b32 %v1 : (!v1) -> !v6
  gcn.s_endpgm
}

// CHECK-LABEL: @replay
// CHECK:       global_load_dword
// CHECK-NEXT:  global_load_dword
// XNACK-NEXT:  s_nop{{$}}
// CHECK-NEXT:  global_load_dwordx2
// XNACK-NEXT:  s_nop{{$}}
// CHECK-NEXT:  global_store_dword
// NO-XNACK-NOT: s_nop
mach.func linear @replay() {
  %v4_5 = mach.physreg : !v4_5
  %v2 = mach.physreg : !v2
  %s0_1 = mach.physreg : !s0_1
  gcn.global_load_dword %v4_5 : (!v4_5) -> !v0
  gcn.global_load_dword %v4_5 : (!v4_5) -> !v1
  gcn.global_load_dwordx2 %v4_5 : (!v4_5) -> !v4_5
  gcn.global_store_dword saddr %v2, %v2, %s0_1 : (!v2, !v2, !s0_1) -> ()
  gcn.s_endpgm
}

// CHECK-LABEL: @stale_vccz
// CHECK:       s_mov_b32
// CHECK-NEXT:  s_mov_b64 %sgpr106-107
// CHECK-NEXT:  s_cbranch_vccz
// CHECK:       v_cmp_eq_u32
// CHECK-NEXT:  s_cbranch_vccz
mach.func linear @stale_vccz() {
  %c0 = mach.imm 0
  %vcc = mach.physreg : !vcc
  %v0 = mach.physreg : !v0
  %v1 = mach.physreg : !v1
  gcn.s_mov_b32 %c0 : (!mach.imm) -> !vcc_lo
  gcn.s_cbranch_vccz %vcc ^whole, ^end : (!vcc) -> ()
^whole:
  gcn.v_cmp_eq_u32 %v0, %v1 : (!v0, !v1) -> !vcc
  gcn.s_cbranch_vccz %vcc ^whole, ^end : (!vcc) -> ()
^end:
  gcn.s_endpgm
}

// CHECK-LABEL: @m0_and_hardware_registers
// CHECK:       s_mov_b32
// CHECK-NEXT:  s_nop{{$}}
// CHECK-NEXT:  global_load_lds_dword
// CHECK-NEXT:  s_mov_b32
// CHECK-NEXT:  v_readlane_b32
// CHECK-NEXT:  s_setreg_b32
// CHECK-NEXT:  s_getreg_b32 id(2)
// CHECK-NEXT:  s_nop{{$}}
// CHECK-NEXT:  s_getreg_b32 id(1)
// CHECK-NEXT:  s_getreg_b32 id(1)
mach.func linear @m0_and_hardware_registers() {
  %s0 = mach.physreg : !s0
  %m0 = mach.physreg : !m0
  %v0 = mach.physreg : !v0
  %v4_5 = mach.physreg : !v4_5
  gcn.s_mov_b32 %s0 : (!s0) -> !m0
  gcn.global_load_lds_dword %v4_5, %m0 : (!v4_5, !m0) -> ()
  gcn.s_mov_b32 %s0 : (!s0) -> !m0
  gcn.v_readlane_b32 %v0, %m0 : (!v0, !m0) -> !s2
  gcn.s_setreg_b32 %s0 id(1) : (!s0) -> ()
  gcn.s_getreg_b32 id(2) : () -> !s2
  gcn.s_getreg_b32 id(1) : () -> !s2
  gcn.s_getreg_b32 id(1) : () -> !s2
  gcn.s_endpgm
}

// CHECK-LABEL: @partial_writes
// CHECK:       v_mov_b32 sdwa {{.*}} src0_sel(byte_1)
// CHECK-NEXT:  v_mov_b32 sdwa {{.*}} dst_sel(word_1)
// CHECK-NEXT:  s_nop{{$}}
// CHECK-NEXT:  v_add_i16 merge
// CHECK-NEXT:  s_nop{{$}}
// CHECK-NEXT:  v_mov_b32
mach.func linear @partial_writes() {
  %v0 = mach.physreg : !v0
  gcn.v_mov_b32 sdwa %v0 src0_sel(byte_1) : (!v0) -> !v0
  gcn.v_mov_b32 sdwa %v0 dst_sel(word_1) : (!v0) -> !v0
  gcn.v_add_i16 merge %v0, %v0, %v0 op_sel(4) : (!v0, !v0, !v0) -> !v0
  gcn.v_mov_b32 %v0 : (!v0) -> !v1
  gcn.s_endpgm
}

// Only the register whose lane is read must have settled.
// CHECK-LABEL: @lanes
// CHECK:       v_writelane_b32
// CHECK-NEXT:  v_writelane_b32
// CHECK-NEXT:  s_nop{{$}}
// CHECK-NEXT:  v_readlane_b32
mach.func linear @lanes() {
  %s0 = mach.physreg : !s0
  %v0 = mach.physreg : !v0
  %c1 = mach.imm 1
  gcn.v_writelane_b32 %s0, %c1, %v0 : (!s0, !mach.imm, !v0) -> !v0
  gcn.v_writelane_b32 %s0, %c1, %v0 : (!s0, !mach.imm, !v0) -> !v0
  gcn.v_readlane_b32 %v0, %c1 : (!v0, !mach.imm) -> !s2
  gcn.s_endpgm
}

// The caller may start with an MFMA, and allows only for writes of VGPRs.
// CHECK-LABEL: @returns_after_writing_an_agpr
// CHECK:       v_accvgpr_write_b32
// CHECK-NEXT:  s_nop{{$}}
// CHECK-NEXT:  s_return
mach.func linear @returns_after_writing_an_agpr() {
  %v0 = mach.physreg : !v0
  %link = mach.physreg : !link
  gcn.v_accvgpr_write_b32 %v0 : (!v0) -> !a32
  gcn.s_return %link : (!link) -> ()
}
