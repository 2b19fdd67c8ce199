// RUN: lathe-opt %s --lathe-set-target='triple=amdgcn-amd-amdhsa cpu=gfx942' --gcn-fill-hazards \
// RUN:   --gcn-insert-waits=share --gcn-pad-hazards | FileCheck %s

!exec = !mach.reg<sgpr x 2 at 126>
!s0 = !mach.reg<sgpr x 1 at 0>
!s1 = !mach.reg<sgpr x 1 at 1>
!s4_5 = !mach.reg<sgpr x 2 at 4>
!v0 = !mach.reg<vgpr x 1 at 0>
!v1 = !mach.reg<vgpr x 1 at 1>
!v2 = !mach.reg<vgpr x 1 at 2>
!v3 = !mach.reg<vgpr x 1 at 3>

// CHECK-LABEL: @takes_later_work
// CHECK:       v_exp_f32
// CHECK-NEXT:  v_not_b32
// CHECK-NEXT:  v_floor_f32
mach.func linear @takes_later_work() {
  %v0 = mach.physreg : !v0
  %v1 = mach.physreg : !v1
  gcn.v_exp_f32 %v0 : (!v0) -> !v1
  gcn.v_floor_f32 %v1 : (!v1) -> !v2
  gcn.v_not_b32 %v0 : (!v0) -> !v3
  gcn.s_endpgm
}

// CHECK-LABEL: @takes_earlier_work
// CHECK:       v_exp_f32
// CHECK-NEXT:  v_not_b32
// CHECK-NEXT:  v_floor_f32
mach.func linear @takes_earlier_work() {
  %v0 = mach.physreg : !v0
  %v1 = mach.physreg : !v1
  gcn.v_not_b32 %v0 : (!v0) -> !v3
  gcn.v_exp_f32 %v0 : (!v0) -> !v1
  gcn.v_floor_f32 %v1 : (!v1) -> !v2
  gcn.s_endpgm
}

// One candidate overwrites the source, and one the result.
// CHECK-LABEL: @keeps_dependences
// CHECK:       v_exp_f32
// CHECK-NEXT:  s_nop
// CHECK-NEXT:  v_floor_f32
mach.func linear @keeps_dependences() {
  %v0 = mach.physreg : !v0
  %v1 = mach.physreg : !v1
  gcn.v_exp_f32 %v0 : (!v0) -> !v1
  gcn.v_floor_f32 %v1 : (!v1) -> !v2
  gcn.v_not_b32 %v0 : (!v0) -> !v1
  gcn.v_not_b32 %v0 : (!v0) -> !v2
  gcn.s_endpgm
}

// CHECK-LABEL: @stops_at_exec
// CHECK:       v_exp_f32
// CHECK-NEXT:  s_nop
// CHECK-NEXT:  v_floor_f32
mach.func linear @stops_at_exec() {
  %v0 = mach.physreg : !v0
  %v1 = mach.physreg : !v1
  %mask = mach.physreg : !s4_5
  gcn.v_exp_f32 %v0 : (!v0) -> !v1
  gcn.v_floor_f32 %v1 : (!v1) -> !v2
  gcn.s_mov_b64 %mask : (!s4_5) -> !exec
  gcn.v_not_b32 %v0 : (!v0) -> !v3
  gcn.s_endpgm
}

// The second load overwrites the address of both.
// CHECK-LABEL: @ends_a_clause_and_shares_a_wait
// CHECK:       global_load_dword
// CHECK-NEXT:  s_mov_b32
// CHECK-NEXT:  global_load_dword
// CHECK-NEXT:  s_waitcnt vmcnt(0)
// CHECK-NEXT:  v_not_b32
// CHECK-NEXT:  v_not_b32
mach.func linear @ends_a_clause_and_shares_a_wait() {
  %v0 = mach.physreg : !v0
  %v1 = mach.physreg : !v1
  %s0 = mach.physreg : !s0
  %base = mach.physreg : !s4_5
  gcn.global_load_dword saddr %v0, %base : (!v0, !s4_5) -> !v1
  gcn.global_load_dword saddr %v0, %base offset(64) : (!v0, !s4_5) -> !v0
  gcn.s_mov_b32 %s0 : (!s0) -> !s1
  gcn.v_not_b32 %v1 : (!v1) -> !v2
  gcn.v_not_b32 %v0 : (!v0) -> !v3
  gcn.s_endpgm
}
