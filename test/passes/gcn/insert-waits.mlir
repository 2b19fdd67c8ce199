// RUN: lathe-opt %s --lathe-set-target='triple=amdgcn-amd-amdhsa cpu=gfx942' \
// RUN:   --gcn-insert-waits | FileCheck %s
// RUN: lathe-opt %s --lathe-set-target='triple=amdgcn-amd-amdhsa cpu=gfx942' \
// RUN:   --gcn-insert-waits=always | FileCheck %s --check-prefix=ALWAYS

!exec = !mach.reg<sgpr x 2 at 126>
!m0 = !mach.reg<m0 x 1 at 0>
!s0_1 = !mach.reg<sgpr x 2 at 0>
!s2 = !mach.reg<sgpr x 1 at 2>
!v0 = !mach.reg<vgpr x 1 at 0>
!v0_1 = !mach.reg<vgpr x 2 at 0>
!v1 = !mach.reg<vgpr x 1 at 1>
!v2 = !mach.reg<vgpr x 1 at 2>
!v4_5 = !mach.reg<vgpr x 2 at 4>

// CHECK-LABEL: @counts_later_operations
// CHECK:       global_store_dword
// CHECK-NEXT:  s_waitcnt vmcnt(2){{$}}
// CHECK-NEXT:  v_mov_b32
// CHECK-NEXT:  v_mov_b32
// CHECK-NEXT:  s_waitcnt vmcnt(1){{$}}
// CHECK-NEXT:  v_mov_b32
// CHECK-NEXT:  s_endpgm
// ALWAYS-LABEL: @counts_later_operations
// ALWAYS:       global_load_dword
// ALWAYS-NEXT:  s_waitcnt vmcnt(0)
// ALWAYS-NEXT:  global_load_dword
// ALWAYS-NEXT:  s_waitcnt vmcnt(0)
mach.func linear @counts_later_operations() {
  %v4_5 = mach.physreg : !v4_5
  %v2 = mach.physreg : !v2
  %v0 = mach.physreg : !v0
  %v1 = mach.physreg : !v1
  gcn.global_load_dword %v4_5 : (!v4_5) -> !v0
  gcn.global_load_dword %v4_5 : (!v4_5) -> !v1
  gcn.global_store_dword %v4_5, %v2 : (!v4_5, !v2) -> ()
  gcn.v_mov_b32 %v0 : (!v0) -> !v2
  gcn.v_mov_b32 %v0 : (!v0) -> !v2
  gcn.v_mov_b32 %v1 : (!v1) -> !v2
  gcn.s_endpgm
}

// Only another vector load may overwrite a pending one.
// CHECK-LABEL: @overwrites
// CHECK:       global_load_dword
// CHECK-NEXT:  global_load_dword
// CHECK-NEXT:  s_waitcnt vmcnt(0){{$}}
// CHECK-NEXT:  v_mov_b32
mach.func linear @overwrites() {
  %v4_5 = mach.physreg : !v4_5
  %v2 = mach.physreg : !v2
  gcn.global_load_dwordx2 %v4_5 : (!v4_5) -> !v0_1
  gcn.global_load_dword %v4_5 : (!v4_5) -> !v1
  gcn.v_mov_b32 %v2 : (!v2) -> !v1
  gcn.s_endpgm
}

// CHECK-LABEL: @scalar_loads_return_in_any_order
// CHECK:       s_waitcnt lgkmcnt(1){{$}}
// CHECK:       s_load_dword
// CHECK-NEXT:  s_waitcnt lgkmcnt(0){{$}}
mach.func linear @scalar_loads_return_in_any_order() {
  %v2 = mach.physreg : !v2
  %v0 = mach.physreg : !v0
  %s0_1 = mach.physreg : !s0_1
  %v1 = mach.physreg : !v1
  gcn.ds_read_b32 %v2 : (!v2) -> !v0
  gcn.ds_read_b32 %v2 : (!v2) -> !v1
  gcn.v_mov_b32 %v0 : (!v0) -> !v2
  gcn.s_load_dword %s0_1 : (!s0_1) -> !s2
  gcn.v_mov_b32 %v1 : (!v1) -> !v2
  gcn.s_endpgm
}

// CHECK-LABEL: @flat_counts_twice
// CHECK:       s_waitcnt vmcnt(0) lgkmcnt(0)
mach.func linear @flat_counts_twice() {
  %v4_5 = mach.physreg : !v4_5
  %v0 = mach.physreg : !v0
  gcn.flat_load_dword %v4_5 : (!v4_5) -> !v0
  gcn.flat_load_dword %v4_5 : (!v4_5) -> !v1
  gcn.v_mov_b32 %v0 : (!v0) -> !v2
  gcn.s_endpgm
}

// CHECK-LABEL: @worst_path_counts
// CHECK:       s_waitcnt vmcnt(1){{$}}
// CHECK-NEXT:  v_mov_b32
mach.func linear @worst_path_counts() {
  %v4_5 = mach.physreg : !v4_5
  %v2 = mach.physreg : !v2
  %exec = mach.physreg : !exec
  %v0 = mach.physreg : !v0
  gcn.global_load_dword %v4_5 : (!v4_5) -> !v0
  gcn.global_store_dword %v4_5, %v2 : (!v4_5, !v2) -> ()
  gcn.s_cbranch_execz %exec ^join, ^more : (!exec) -> ()
^more:
  gcn.global_store_dword %v4_5, %v2 : (!v4_5, !v2) -> ()
  mach.br ^join
^join:
  gcn.v_mov_b32 %v0 : (!v0) -> !v2
  gcn.s_endpgm
}

// CHECK-LABEL: @load_from_the_last_iteration
// CHECK:       ^bb1:
// CHECK-NEXT:  s_waitcnt vmcnt(1){{$}}
// CHECK-NEXT:  v_mov_b32
mach.func linear @load_from_the_last_iteration() {
  %v0 = mach.physreg : !v0
  %v4_5 = mach.physreg : !v4_5
  %v2 = mach.physreg : !v2
  %exec = mach.physreg : !exec
  mach.br ^loop
^loop:
  gcn.v_mov_b32 %v0 : (!v0) -> !v2
  gcn.global_load_dword %v4_5 : (!v4_5) -> !v0
  gcn.global_store_dword %v4_5, %v2 : (!v4_5, !v2) -> ()
  gcn.s_cbranch_execnz %exec ^loop, ^end : (!exec) -> ()
^end:
  gcn.s_endpgm
}

// CHECK-LABEL: @optional_waits
// CHECK-NOT:   s_waitcnt
// CHECK:       ds_write_b32
// CHECK-NEXT:  s_waitcnt lgkmcnt(0){{$}}
// CHECK-NEXT:  s_barrier
// CHECK-NEXT:  s_waitcnt vmcnt(0){{$}}
// CHECK-NEXT:  s_endpgm
mach.func linear @optional_waits() {
  %v0 = mach.physreg : !v0
  %v1 = mach.physreg : !v1
  gcn.s_waitcnt lgkmcnt(0) optional
  gcn.ds_write_b32 %v0, %v1 : (!v0, !v1) -> ()
  gcn.s_waitcnt vmcnt(0) lgkmcnt(0) optional
  gcn.s_barrier
  gcn.s_waitcnt vmcnt(0)
  gcn.s_endpgm
}

// A load to LDS is waited for by the accesses that may touch its object, but not by the next load.
// CHECK-LABEL: @loads_to_lds
// CHECK:       global_load_lds_dword
// CHECK-NEXT:  global_load_lds_dword
// CHECK-NEXT:  ds_swizzle_b32
// CHECK-NEXT:  ds_write_b32 {{.*}} object(4)
// CHECK-NEXT:  s_waitcnt vmcnt(1){{$}}
// CHECK-NEXT:  ds_write_b32 {{.*}} object(2)
// CHECK-NEXT:  s_waitcnt vmcnt(0){{$}}
// CHECK-NEXT:  ds_read_b32
mach.func linear @loads_to_lds() {
  %v4_5 = mach.physreg : !v4_5
  %v0 = mach.physreg : !v0
  %m0 = mach.physreg : !m0
  gcn.global_load_lds_dword %v4_5, %m0 object(2) : (!v4_5, !m0) -> ()
  gcn.global_load_lds_dword %v4_5, %m0 object(3) : (!v4_5, !m0) -> ()
  gcn.ds_swizzle_b32 %v0 : (!v0) -> !v2
  gcn.ds_write_b32 %v0, %v0 object(4) : (!v0, !v0) -> ()
  gcn.ds_write_b32 %v0, %v0 object(2) : (!v0, !v0) -> ()
  gcn.ds_read_b32 %v0 : (!v0) -> !v1
  gcn.s_endpgm
}

// CHECK-LABEL: @keeps_half
// CHECK:       global_load_short_d16 %
// CHECK-NEXT:  s_waitcnt vmcnt(0){{$}}
// CHECK-NEXT:  global_load_short_d16_hi
mach.func linear @keeps_half() {
  %v4_5 = mach.physreg : !v4_5
  %v0 = mach.physreg : !v0
  gcn.global_load_short_d16 %v4_5, %v0 : (!v4_5, !v0) -> !v0
  gcn.global_load_short_d16_hi %v4_5, %v0 : (!v4_5, !v0) -> !v0
  gcn.s_endpgm
}

// CHECK-LABEL: @side_effects_finish
// CHECK:       ds_gws_sema_v
// CHECK-NEXT:  s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
// CHECK-NEXT:  s_store_dword
// CHECK-NEXT:  s_dcache_wb
// CHECK-NEXT:  s_endpgm
mach.func linear @side_effects_finish() {
  %s0_1 = mach.physreg : !s0_1
  %s2 = mach.physreg : !s2
  %m0 = mach.physreg : !m0
  gcn.ds_gws_sema_v %m0 : (!m0) -> ()
  gcn.s_store_dword %s2, %s0_1 : (!s2, !s0_1) -> ()
  gcn.s_endpgm
}

// CHECK-LABEL: @a_store_waits_for_a_scalar_load_of_memory_that_may_change
// CHECK:       s_load_dword
// CHECK-NEXT:  s_waitcnt lgkmcnt(0)
// CHECK-NEXT:  global_store_dword
mach.func linear @a_store_waits_for_a_scalar_load_of_memory_that_may_change() {
  %s0_1 = mach.physreg : !s0_1
  %v0_1 = mach.physreg : !v0_1
  %v2 = mach.physreg : !v2
  gcn.s_load_dword %s0_1 : (!s0_1) -> !s2
  gcn.global_store_dword %v0_1, %v2 : (!v0_1, !v2) -> ()
  gcn.s_endpgm
}
