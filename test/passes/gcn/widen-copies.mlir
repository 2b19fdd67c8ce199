// RUN: lathe-opt %s --lathe-set-target='triple=amdgcn-amd-amdhsa cpu=gfx942' --gcn-widen-copies \
// RUN:   | FileCheck %s

!v0 = !mach.reg<vgpr x 1 at 0>
!v1 = !mach.reg<vgpr x 1 at 1>
!mask = !mach.reg<sgpr x 2 at 0>
!exec = !mach.reg<sgpr x 2 at 126>
!scc = !mach.reg<scc x 1 at 0>

// Only the second copy is made under a partial mask and lives until lanes are switched on.
// CHECK-LABEL: @widens
// CHECK-NOT:   gcn.writes_exec
// CHECK:       gcn.v_mov_b32
// CHECK-NEXT:  gcn.s_and_b64
// CHECK-NEXT:  gcn.v_mov_b32
// CHECK-NEXT:  gcn.s_not_b64
// CHECK-NEXT:  gcn.v_mov_b32
// CHECK-NEXT:  gcn.s_not_b64
// CHECK-NEXT:  gcn.s_or_b64
// CHECK-NEXT:  gcn.v_mov_b32
// CHECK-NEXT:  gcn.s_endpgm
mach.func linear @widens() attributes {gcn.writes_exec} {
  %v0 = mach.physreg : !v0
  %v1 = mach.physreg : !v1
  %mask = mach.physreg : !mask
  %exec = mach.physreg : !exec
  gcn.v_mov_b32 %v0 : (!v0) -> !v1
  gcn.s_and_b64 %exec, %mask : (!exec, !mask) -> !exec
  gcn.v_mov_b32 %v1 : (!v1) -> !v0
  gcn.s_or_b64 %exec, %mask : (!exec, !mask) -> !exec
  gcn.v_mov_b32 %v0 : (!v0) -> !v1
  gcn.s_endpgm implicit_uses(%v1 : !v1)
}

// CHECK-LABEL: @keeps_scc
// CHECK:       gcn.v_mov_b32
// CHECK-NEXT:  gcn.s_invert_exec
// CHECK-NEXT:  gcn.v_mov_b32
// CHECK-NEXT:  gcn.s_invert_exec
mach.func linear @keeps_scc() attributes {gcn.writes_exec} {
  %v0 = mach.physreg : !v0
  %v1 = mach.physreg : !v1
  %mask = mach.physreg : !mask
  %exec = mach.physreg : !exec
  %scc = mach.physreg : !scc
  gcn.s_and_b64 %exec, %mask : (!exec, !mask) -> (!exec, !scc)
  gcn.v_mov_b32 %v0 : (!v0) -> !v1
  gcn.s_cselect_b64 %mask, %exec, %scc : (!mask, !exec, !scc) -> !exec
  gcn.s_endpgm implicit_uses(%v1 : !v1)
}

// Code that was written with its registers means what it says.
// CHECK-LABEL: @unmarked
// CHECK-NOT:   gcn.s_not_b64
mach.func linear @unmarked() {
  %v0 = mach.physreg : !v0
  %v1 = mach.physreg : !v1
  %mask = mach.physreg : !mask
  %exec = mach.physreg : !exec
  gcn.s_and_b64 %exec, %mask : (!exec, !mask) -> !exec
  gcn.v_mov_b32 %v0 : (!v0) -> !v1
  gcn.s_or_b64 %exec, %mask : (!exec, !mask) -> !exec
  gcn.s_endpgm implicit_uses(%v1 : !v1)
}
