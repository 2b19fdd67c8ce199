// RUN: lathe-opt %s --lathe-set-target='triple=amdgcn-amd-amdhsa cpu=gfx942' \
// RUN:   --mach-hoist-common-code --gcn-shrink-instructions | FileCheck %s

!scc = !mach.reg<scc x 1 at 0>
!v0 = !mach.reg<vgpr x 1 at 0>
!v1 = !mach.reg<vgpr x 1 at 1>
!v2 = !mach.reg<vgpr x 1 at 2>
!v3 = !mach.reg<vgpr x 1 at 3>

// v2 is read first in one arm, and v3 gets different values.
// CHECK-LABEL: @in_any_order
// CHECK:       gcn.v_mov_b64 e32 %c0 : {{.*}} x 2 at 0>
// CHECK-NEXT:  gcn.s_cbranch_scc1
// CHECK-COUNT-4: gcn.v_mov_b32
// CHECK-NOT:   gcn.v_mov
mach.func linear @in_any_order() {
  %scc = mach.physreg : !scc
  %v2 = mach.physreg : !v2
  %c0 = mach.imm 0
  %c1 = mach.imm 1
  %c2 = mach.imm 2
  gcn.s_cbranch_scc1 %scc ^first, ^second : (!scc) -> ()
^first:
  gcn.v_mov_b32 %c0 : (!mach.imm) -> !v0
  gcn.ds_write_b32 %v2, %v2 : (!v2, !v2) -> ()
  gcn.v_mov_b32 %c0 : (!mach.imm) -> !v1
  gcn.v_mov_b32 %c0 : (!mach.imm) -> !v2
  gcn.v_mov_b32 %c1 : (!mach.imm) -> !v3
  gcn.s_endpgm
^second:
  gcn.v_mov_b32 %c0 : (!mach.imm) -> !v2
  gcn.v_mov_b32 %c0 : (!mach.imm) -> !v1
  gcn.v_mov_b32 %c0 : (!mach.imm) -> !v0
  gcn.v_mov_b32 %c2 : (!mach.imm) -> !v3
  gcn.s_endpgm
}

// These two rows have one form between them.
// CHECK-LABEL: @other_instructions_stay
// CHECK:       gcn.s_cbranch_scc1
// CHECK:       gcn.v_min_u32
// CHECK:       gcn.v_max_u32
mach.func linear @other_instructions_stay() {
  %scc = mach.physreg : !scc
  %v2 = mach.physreg : !v2
  gcn.s_cbranch_scc1 %scc ^first, ^second : (!scc) -> ()
^first:
  gcn.v_min_u32 %v2, %v2 : (!v2, !v2) -> !v0
  gcn.s_endpgm
^second:
  gcn.v_max_u32 %v2, %v2 : (!v2, !v2) -> !v0
  gcn.s_endpgm
}
