// RUN: lathe-opt %s --cse | FileCheck %s

!v = !mach.reg<vgpr x 1>
!v0 = !mach.reg<vgpr x 1 at 0>
!exec = !mach.reg<sgpr x 2 at 126>

module attributes {mach.target = #mach.target<gcn, triple = "amdgcn-amd-amdhsa", cpu = "gfx942">} {

// CHECK-LABEL:   @merges_under_one_mask
// CHECK-COUNT-1: gcn.v_add_u32
// CHECK-NEXT:    gcn.v_xor_b32
mach.func @merges_under_one_mask() -> !v0 {
  %c1 = mach.imm 1
  %a = gcn.v_add_u32 %c1, %c1 : (!mach.imm, !mach.imm) -> !v
  %b = gcn.v_add_u32 %c1, %c1 : (!mach.imm, !mach.imm) -> !v
  %c = gcn.v_xor_b32 %a, %b : (!v, !v) -> !v
  mach.return %c : !v
}

// CHECK-LABEL:   @keeps_across_a_write_of_exec
// CHECK-COUNT-2: gcn.v_add_u32
mach.func @keeps_across_a_write_of_exec() -> !v0 {
  %c1 = mach.imm 1
  %all = mach.imm -1
  %a = gcn.v_add_u32 %c1, %c1 : (!mach.imm, !mach.imm) -> !v
  %exec = gcn.s_mov_b64 %all : (!mach.imm) -> !exec
  %b = gcn.v_add_u32 %c1, %c1 : (!mach.imm, !mach.imm) -> !v
  %c = gcn.v_xor_b32 %a, %b : (!v, !v) -> !v
  mach.return %c : !v
}

// CHECK-LABEL:   @keeps_when_frozen
// CHECK-COUNT-2: gcn.v_add_u32
mach.func @keeps_when_frozen() -> !v0 attributes {mach.frozen} {
  %c1 = mach.imm 1
  %a = gcn.v_add_u32 %c1, %c1 : (!mach.imm, !mach.imm) -> !v
  %b = gcn.v_add_u32 %c1, %c1 : (!mach.imm, !mach.imm) -> !v
  %c = gcn.v_xor_b32 %a, %b : (!v, !v) -> !v
  mach.return %c : !v
}

}
