// RUN: lathe-opt %s --lathe-set-target='triple=amdgcn-amd-amdhsa cpu=gfx942' \
// RUN:   --gcn-check-hazards --verify-diagnostics -o /dev/null

!m0 = !mach.reg<m0 x 1 at 0>
!scc = !mach.reg<scc x 1 at 0>
!s0 = !mach.reg<sgpr x 1 at 0>
!s2_3 = !mach.reg<sgpr x 2 at 2>
!link = !mach.reg<sgpr x 2 at 30>
!v0 = !mach.reg<vgpr x 1 at 0>
!v1 = !mach.reg<vgpr x 1 at 1>
!v2_3 = !mach.reg<vgpr x 2 at 2>
!v4 = !mach.reg<vgpr x 1 at 4>

mach.func final @each_fault_is_reported_once() {
  %v0 = mach.physreg : !v0
  %address = mach.physreg : !v2_3
  // expected-note @below {{the load is here}}
  gcn.global_load_dword %address : (!v2_3) -> !v0
  // expected-note @below {{the load is here}}
  gcn.global_load_dword %address : (!v2_3) -> !v1
  // expected-error @below {{missing wait: v0 is read before its load has completed; insert 's_waitcnt vmcnt(1)'}}
  gcn.v_mov_b32 e32 %v0 : (!v0) -> !v4
  gcn.v_mov_b32 e32 %v0 : (!v0) -> !v4
  // expected-error @below {{missing wait: v1 is overwritten before its load has completed; insert 's_waitcnt vmcnt(0)'}}
  gcn.v_mov_b32 e32 %v0 : (!v0) -> !v1
  gcn.s_endpgm
}

mach.func final @one_path_has_no_later_load() {
  %v0 = mach.physreg : !v0
  %scc = mach.physreg : !scc
  %address = mach.physreg : !v2_3
  // expected-note @below {{the load is here}}
  gcn.global_load_dword %address : (!v2_3) -> !v0
  gcn.s_cbranch_scc1 %scc ^join, ^more : (!scc) -> ()
^more:
  gcn.global_load_dword %address : (!v2_3) -> !v1
  mach.br ^join
^join:
  gcn.s_waitcnt vmcnt(1)
  // expected-error @below {{insert 's_waitcnt vmcnt(0)'}}
  gcn.v_mov_b32 e32 %v0 : (!v0) -> !v4
  gcn.s_endpgm
}

mach.func final @round_a_loop() {
  %v0 = mach.physreg : !v0
  %scc = mach.physreg : !scc
  mach.br ^loop
^loop:
  // expected-error @below {{insert 's_waitcnt lgkmcnt(0)'}}
  gcn.v_mov_b32 e32 %v0 : (!v0) -> !v4
  // expected-note @below {{the load is here}}
  gcn.ds_read_b32 %v0 : (!v0) -> !v0
  gcn.s_cbranch_scc1 %scc ^loop, ^exit : (!scc) -> ()
^exit:
  gcn.s_endpgm
}

// gcn-insert-waits would wait for 0 twice, and for the scalar load before the store.
mach.func final @only_the_scalar_load_is_out_of_order() {
  %s0 = mach.physreg : !s0
  %v0 = mach.physreg : !v0
  %v4 = mach.physreg : !v4
  %base = mach.physreg : !s2_3
  %address = mach.physreg : !v2_3
  // expected-note @below {{the load is here}}
  gcn.s_load_dword %base : (!s2_3) -> !s0
  gcn.global_store_dword %address, %v4 : (!v2_3, !v4) -> ()
  gcn.ds_read_b32 %v4 : (!v4) -> !v0
  gcn.ds_read_b32 %v4 : (!v4) -> !v1
  gcn.s_waitcnt lgkmcnt(1)
  gcn.v_mov_b32 e32 %v0 : (!v0) -> !v4
  // expected-error @below {{s0 is read before its load has completed; insert 's_waitcnt lgkmcnt(0)'}}
  gcn.v_mov_b32 e32 %s0 : (!s0) -> !v4
  gcn.s_endpgm
}

mach.func final @flat_needs_both_counters() {
  %v0 = mach.physreg : !v0
  %address = mach.physreg : !v2_3
  // expected-note @below {{the load is here}}
  gcn.flat_load_dword %address : (!v2_3) -> !v0
  // expected-error @below {{insert 's_waitcnt vmcnt(0) lgkmcnt(0)'}}
  gcn.v_mov_b32 e32 %v0 : (!v0) -> !v4
  gcn.s_endpgm
}

mach.func final @stores_before_a_barrier() {
  %v0 = mach.physreg : !v0
  %address = mach.physreg : !v2_3
  // expected-note @below {{the store is here}}
  gcn.ds_write_b32 %v0, %v0 : (!v0, !v0) -> ()
  // expected-error @below {{missing wait: a store to LDS is outstanding, which other waves would not see; insert 's_waitcnt lgkmcnt(0)'}}
  gcn.s_barrier
  // expected-note @below {{the store is here}}
  gcn.flat_store_dword %address, %v0 : (!v2_3, !v0) -> ()
  // expected-warning @below {{a store to LDS may be outstanding, which other waves would not see; if so, insert 's_waitcnt lgkmcnt(0)'}}
  gcn.s_barrier
  gcn.s_endpgm
}

mach.func final @caller_and_callee() {
  %v0 = mach.physreg : !v0
  %address = mach.physreg : !v2_3
  %base = mach.physreg : !s2_3
  %link = mach.physreg : !link
  // expected-error @below {{missing wait: a function must first wait for its caller's loads; insert 's_waitcnt vmcnt(0) lgkmcnt(0)'}}
  gcn.global_load_dword %address : (!v2_3) -> !v0
  gcn.s_swappc_b64 %base : (!s2_3) -> !link
  gcn.v_mov_b32 e32 %v0 : (!v0) -> !v4
  // expected-note @below {{the load is here}}
  gcn.global_load_dword %address : (!v2_3) -> !v0
  // expected-error @below {{missing wait: the function returns before the load of v0 has completed}}
  gcn.s_return %link : (!link) -> ()
}

mach.func final @scalar_store() {
  %s0 = mach.physreg : !s0
  %base = mach.physreg : !s2_3
  // expected-note @below {{the store is here}}
  gcn.s_store_dword %s0, %base : (!s0, !s2_3) -> ()
  // expected-error @below {{the wave ends with a store in the scalar cache; insert 's_dcache_wb'}}
  gcn.s_endpgm
}

mach.func final @loads_to_lds() {
  %m0 = mach.physreg : !m0
  %v0 = mach.physreg : !v0
  %address = mach.physreg : !v2_3
  // expected-note @below {{the load is here}}
  gcn.global_load_lds_dword %address, %m0 object(2) : (!v2_3, !m0) -> ()
  gcn.ds_read_b32 %v0 object(3) : (!v0) -> !v1
  // expected-warning @below {{LDS may be used before its load has completed; if so, insert 's_waitcnt vmcnt(0)'}}
  gcn.ds_write_b32 %v0, %v0 : (!v0, !v0) -> ()
  // expected-error @below {{missing wait: LDS is used before its load has completed}}
  gcn.ds_read_b32 %v0 object(2) : (!v0) -> !v4
  gcn.s_endpgm
}

// Without objects, the first read has nothing else to read, and the last load no other purpose.
mach.func final @loads_to_unknown_lds() {
  %m0 = mach.physreg : !m0
  %v0 = mach.physreg : !v0
  %v1 = mach.physreg : !v1
  %address = mach.physreg : !v2_3
  // expected-note @below {{the load is here}}
  gcn.global_load_lds_dword %address, %m0 : (!v2_3, !m0) -> ()
  // expected-error @below {{missing wait: LDS is used}}
  gcn.ds_read_b32 %v0 : (!v0) -> !v1
  // expected-note @below {{the load is here}}
  gcn.global_load_lds_dword %address, %m0 : (!v2_3, !m0) -> ()
  // expected-warning @below {{LDS may be used}}
  gcn.ds_read_b32 %v0 : (!v0) -> !v4
  gcn.s_waitcnt vmcnt(0) lgkmcnt(0)
  gcn.s_barrier
  // expected-note @below {{the load is here}}
  gcn.global_load_lds_dword %address, %m0 : (!v2_3, !m0) -> ()
  // expected-error @below {{missing wait: LDS is used}}
  gcn.ds_read_b32 %v1 : (!v1) -> !v4
  gcn.s_endpgm
}

mach.func final @opaque_text() {
  %address = mach.physreg : !v2_3
  %v0 = mach.physreg : !v0
  // expected-note @below {{the load is here}}
  mach.inline_asm "global_load_dword $0, $1, off\0A.p2align 2" ins(%address : !v2_3) outs(!v0)
  // expected-warning @below {{v0 may be read before its load has completed; if so, insert 's_waitcnt vmcnt(0)'}}
  gcn.v_mov_b32 e32 %v0 : (!v0) -> !v4
  gcn.s_endpgm
}

// Either of the last two waits could go, but not both.
mach.func final @advice_holds_together() {
  %v0 = mach.physreg : !v0
  %v1 = mach.physreg : !v1
  %address = mach.physreg : !v2_3
  gcn.global_load_dword %address : (!v2_3) -> !v0
  gcn.global_load_dword %address : (!v2_3) -> !v1
  // expected-remark @below {{this wait is stronger than needed: 's_waitcnt vmcnt(1)' is enough}}
  gcn.s_waitcnt vmcnt(0) lgkmcnt(0)
  gcn.v_mov_b32 e32 %v0 : (!v0) -> !v4
  // expected-remark @below {{this wait is stronger than needed: it serves at most as a wait state, so 's_nop 0' is enough}}
  gcn.s_waitcnt vmcnt(0)
  gcn.s_waitcnt vmcnt(0)
  gcn.v_mov_b32 e32 %v1 : (!v1) -> !v4
  gcn.s_endpgm
}

mach.func final @a_later_block_relies_on_the_wait() {
  %v0 = mach.physreg : !v0
  %v1 = mach.physreg : !v1
  %scc = mach.physreg : !scc
  %address = mach.physreg : !v2_3
  gcn.global_load_dword %address : (!v2_3) -> !v0
  gcn.global_load_dword %address : (!v2_3) -> !v1
  gcn.s_waitcnt vmcnt(0)
  gcn.v_mov_b32 e32 %v0 : (!v0) -> !v4
  gcn.s_cbranch_scc1 %scc ^exit, ^use : (!scc) -> ()
^use:
  gcn.v_mov_b32 e32 %v1 : (!v1) -> !v4
  mach.br ^exit
^exit:
  gcn.s_endpgm
}

mach.func final @waits_that_may_order_memory() {
  %v0 = mach.physreg : !v0
  %v4 = mach.physreg : !v4
  %address = mach.physreg : !v2_3
  gcn.global_load_dword %address : (!v2_3) -> !v1
  gcn.s_waitcnt vmcnt(0)
  gcn.v_mov_b32 e32 %v0 : (!v0) -> !v4
  gcn.s_barrier
  gcn.global_store_dword %address, %v0 : (!v2_3, !v0) -> ()
  gcn.s_waitcnt vmcnt(0)
  gcn.global_store_dword %address, %v4 : (!v2_3, !v4) -> ()
  gcn.buffer_wbl2 sc1
  gcn.s_waitcnt vmcnt(0) lgkmcnt(0)
  gcn.s_endpgm
}
