// RUN: lathe-opt %s --lathe-set-target='triple=amdgcn-amd-amdhsa cpu=gfx942' \
// RUN:   --gcn-check-hazards --verify-diagnostics --split-input-file -o /dev/null

!scc = !mach.reg<scc x 1 at 0>
!s0 = !mach.reg<sgpr x 1 at 0>
!s0_1 = !mach.reg<sgpr x 2 at 0>
!s4_7 = !mach.reg<sgpr x 4 at 4>
!link = !mach.reg<sgpr x 2 at 30>
!vcc = !mach.reg<sgpr x 2 at 106>
!vcc_lo = !mach.reg<sgpr x 1 at 106>
!v0 = !mach.reg<vgpr x 1 at 0>
!v1 = !mach.reg<vgpr x 1 at 1>
!v0_1 = !mach.reg<vgpr x 2 at 0>
!v2_3 = !mach.reg<vgpr x 2 at 2>
!v0_3 = !mach.reg<vgpr x 4 at 0>
!v32 = !mach.reg<vgpr x 1 at 32>
!v32_63 = !mach.reg<vgpr x 32 at 32>

mach.func final @shortest_path() {
  %v0 = mach.physreg : !v0
  %scc = mach.physreg : !scc
  %base = mach.physreg : !s0_1
  // expected-note @below {{the hazard starts here}}
  gcn.v_readfirstlane_b32 %v0 : (!v0) -> !s0
  gcn.s_cbranch_scc1 %scc ^join, ^idle : (!scc) -> ()
^idle:
  gcn.s_nop count(7)
  mach.br ^join
^join:
  // expected-error @below {{missing wait states: this needs 5 after v_readfirstlane_b32, and has 1; insert 's_nop 3'}}
  gcn.global_load_dword saddr %v0, %base : (!v0, !s0_1) -> !v1
  gcn.global_load_dword saddr %v0, %base : (!v0, !s0_1) -> !v32
  gcn.s_endpgm
}

mach.func final @multiplies() {
  %v0 = mach.physreg : !v0
  %sum = mach.physreg : !v32_63
  %link = mach.physreg : !link
  gcn.s_waitcnt vmcnt(0) lgkmcnt(0)
  // expected-note @below {{the hazard starts here}}
  gcn.v_mfma_f32_32x32x1_2b_f32 %v0, %v0, %sum : (!v0, !v0, !v32_63) -> !v32_63
  gcn.s_return %link : (!link) -> ()
}

mach.func final @across_a_return() {
  %v32 = mach.physreg : !v32
  %pointer = mach.physreg : !s0_1
  %callee = mach.symbol @multiplies
  gcn.s_address_of %callee : (!mach.imm) -> (!s0_1, !scc)
  gcn.s_swappc_b64 %pointer : (!s0_1) -> !link
  // expected-error @below {{and has 1; insert 's_nop 15' and 's_nop 0'}}
  gcn.v_mov_b32 e32 %v32 : (!v32) -> !v0
  gcn.s_endpgm
}

mach.func final @another_callee() {
  %v32 = mach.physreg : !v32
  %pointer = mach.physreg : !s0_1
  %callee = mach.symbol @elsewhere
  gcn.s_address_of %callee : (!mach.imm) -> (!s0_1, !scc)
  gcn.s_swappc_b64 %pointer : (!s0_1) -> !link
  gcn.v_mov_b32 e32 %v32 : (!v32) -> !v0
  gcn.s_endpgm
}

// gcn-pad-hazards would pad both pairs.
mach.func final @margins_are_no_faults() {
  %s0 = mach.physreg : !s0
  %v0 = mach.physreg : !v0
  %data = mach.physreg : !v0_3
  %descriptor = mach.physreg : !s4_7
  gcn.buffer_store_dwordx4 %data, %descriptor, %s0 : (!v0_3, !s4_7, !s0) -> ()
  gcn.s_nop
  gcn.v_pk_add_f16 %v0, %v0 : (!v0, !v0) -> !v0
  gcn.v_mov_b32 e32 %v0 : (!v0) -> !v1
  gcn.s_endpgm
}

mach.func final @replay() {
  %v0 = mach.physreg : !v0
  %address = mach.physreg : !v2_3
  // expected-note @below {{the run includes this one}}
  gcn.global_load_dword %address : (!v2_3) -> !v1
  // expected-error @below {{missing wait state: after a page fault, this run of memory instructions cannot be replayed; insert 's_nop 0'}}
  gcn.global_store_dword %address, %v0 : (!v2_3, !v0) -> ()
  gcn.s_nop
  // Only gcn-pad-hazards ends a run that has no load yet.
  gcn.global_store_dword %address, %v0 : (!v2_3, !v0) -> ()
  gcn.global_load_dword %address : (!v2_3) -> !v0
  gcn.s_endpgm
}

mach.func final @stale_vccz() {
  %s0 = mach.physreg : !s0
  %vcc = mach.physreg : !vcc
  gcn.s_cbranch_vccz %vcc ^exit, ^write : (!vcc) -> ()
^write:
  // expected-note @below {{half of vcc is written here}}
  gcn.s_mov_b32 %s0 : (!s0) -> !vcc_lo
  mach.br ^test
^test:
  // expected-error @below {{this branch tests a stale vccz; insert 's_mov_b64 vcc, vcc'}}
  gcn.s_cbranch_vccz %vcc ^test, ^exit : (!vcc) -> ()
^exit:
  gcn.s_endpgm
}

mach.func final @opaque_text() {
  %v0 = mach.physreg : !v0
  // expected-note @below {{the hazard starts here}}
  mach.inline_asm "again: v_rcp_f32 $0, $1" ins(%v0 : !v0) outs(!v0)
  // expected-warning @below {{this may need wait states: 1 after inline assembly, and has 0; if so, insert 's_nop 0'}}
  gcn.v_mov_b32 e32 %v0 : (!v0) -> !v1
  gcn.s_endpgm
}

// -----

// expected-error @below {{gcn-check-hazards needs}}
mach.func linear @unfinished() {
  gcn.s_endpgm
}

// -----

// expected-error @below {{gcn-check-hazards needs machine code: compile this first}}
llvm.func @source() {
  llvm.return
}
