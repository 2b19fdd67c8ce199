// RUN: lathe-opt %s --lathe-set-target='triple=amdgcn-amd-amdhsa cpu=gfx942' \
// RUN:   --gcn-apply-memory-model | FileCheck %s

!v0 = !mach.reg<vgpr x 1 at 0>
!v2_3 = !mach.reg<vgpr x 2 at 2>

// CHECK-LABEL: @fences
// CHECK-NEXT:  s_waitcnt lgkmcnt(0) optional
// CHECK-NEXT:  s_barrier
// CHECK-NEXT:  buffer_wbl2 sc1
// CHECK-NEXT:  s_waitcnt vmcnt(0) lgkmcnt(0) optional
// CHECK-NEXT:  s_barrier
// CHECK-NEXT:  s_waitcnt vmcnt(0) lgkmcnt(0) optional
// CHECK-NEXT:  buffer_inv sc1
// CHECK-NEXT:  buffer_wbl2 sc0 sc1
// CHECK-NEXT:  s_waitcnt vmcnt(0) lgkmcnt(0) optional
// CHECK-NEXT:  buffer_inv sc0 sc1
// CHECK-NEXT:  s_endpgm
mach.func linear @fences() {
  gcn.fence scope(wavefront) acquire release
  gcn.fence scope(workgroup) release
  gcn.s_barrier
  gcn.fence scope(agent) release
  gcn.s_barrier
  gcn.fence scope(agent) acquire
  gcn.fence scope(system) acquire release
  gcn.s_endpgm
}

// CHECK-LABEL: @fences_of_one_memory
// CHECK-NEXT:  s_waitcnt vmcnt(0) optional
// CHECK-NEXT:  buffer_inv sc1
// CHECK-NEXT:  s_waitcnt lgkmcnt(0) optional
// CHECK-NEXT:  s_endpgm
mach.func linear @fences_of_one_memory() {
  gcn.fence scope(agent) memory(global) acquire
  gcn.fence scope(agent) memory(lds) acquire release
  gcn.s_endpgm
}

// CHECK-LABEL: @atomics
// CHECK:       global_load_dword %vgpr2-3 scope(wavefront)
// CHECK-NEXT:  global_load_dword %vgpr2-3 sc0 scope(workgroup)
// CHECK-NEXT:  global_store_dword %vgpr2-3, %vgpr0 sc1 scope(agent)
// CHECK-NEXT:  global_load_dword %vgpr2-3 sc0 sc1 scope(system)
// CHECK-NEXT:  global_atomic_add %vgpr2-3, %vgpr0 scope(agent)
// CHECK-NEXT:  global_atomic_add %vgpr2-3, %vgpr0 sc1 scope(system)
// CHECK-NEXT:  s_endpgm
mach.func linear @atomics() {
  %v2_3 = mach.physreg : !v2_3
  %v0 = mach.physreg : !v0
  gcn.global_load_dword %v2_3 scope(wavefront) volatile : (!v2_3) -> !v0
  gcn.global_load_dword %v2_3 scope(workgroup) volatile : (!v2_3) -> !v0
  gcn.global_store_dword %v2_3, %v0 scope(agent) volatile : (!v2_3, !v0) -> ()
  gcn.global_load_dword %v2_3 scope(system) volatile : (!v2_3) -> !v0
  gcn.global_atomic_add %v2_3, %v0 scope(agent) volatile : (!v2_3, !v0) -> ()
  gcn.global_atomic_add %v2_3, %v0 scope(system) volatile : (!v2_3, !v0) -> ()
  gcn.s_endpgm
}

// CHECK-LABEL: @volatile
// CHECK:       global_store_dword %vgpr2-3, %vgpr0 sc0 sc1 volatile
// CHECK-NEXT:  s_waitcnt vmcnt(0)
// CHECK-NEXT:  global_store_dword %vgpr2-3, %vgpr0 :
// CHECK-NEXT:  s_endpgm
mach.func linear @volatile() {
  %v2_3 = mach.physreg : !v2_3
  %v0 = mach.physreg : !v0
  gcn.global_store_dword %v2_3, %v0 volatile : (!v2_3, !v0) -> ()
  gcn.global_store_dword %v2_3, %v0 : (!v2_3, !v0) -> ()
  gcn.s_endpgm
}
