// RUN: lathe-opt %s --lathe-set-target='triple=amdgcn-amd-amdhsa cpu=gfx942' \
// RUN:   --gcn-fuse-instructions | FileCheck %s

!i = !mach.imm
!s = !mach.reg<sgpr x 1>
!v = !mach.reg<vgpr x 1>

// CHECK-LABEL: @fuses
// CHECK:       %[[C:.*]] = mach.imm 16
// CHECK:       %[[A:.*]] = mach.undef
// CHECK-NEXT:  %[[B:.*]] = mach.undef
// CHECK-NEXT:  gcn.v_lshl_add_u32 %[[A]], %[[C]], %[[B]]
// CHECK-NEXT:  gcn.v_add_lshl_u32 %[[A]], %[[B]], %[[C]]
// CHECK-NEXT:  gcn.ds_write_b16_d16_hi %[[A]], %[[B]] offset(6)
mach.func @fuses() {
  %c = mach.imm 16
  %a = mach.undef : !v
  %b = mach.undef : !v
  %shifted = gcn.v_lshlrev_b32 %c, %a : (!i, !v) -> !v
  gcn.v_add_u32 %b, %shifted : (!v, !v) -> !v
  %sum = gcn.v_add_u32 %a, %b : (!v, !v) -> !v
  gcn.v_lshlrev_b32 %c, %sum : (!i, !v) -> !v
  %high = gcn.v_lshrrev_b32 %c, %b : (!i, !v) -> !v
  gcn.ds_write_b16 %a, %high offset(6) : (!v, !v) -> ()
  gcn.s_endpgm
}

// CHECK-LABEL: @does_not_fuse
// CHECK-NOT:   gcn.v_add3_u32
// CHECK-NOT:   gcn.v_add_lshl_u32
mach.func @does_not_fuse() {
  %a = mach.undef : !v
  %x = mach.undef : !s
  %y = mach.undef : !s
  %saturated = gcn.v_add_u32 %a, %a clamp : (!v, !v) -> !v
  gcn.v_add_u32 %saturated, %a : (!v, !v) -> !v
  %uses_the_bus = gcn.v_add_u32 %x, %a : (!s, !v) -> !v
  gcn.v_add_u32 %y, %uses_the_bus : (!s, !v) -> !v
  %amount = gcn.v_add_u32 %a, %a : (!v, !v) -> !v
  gcn.v_lshlrev_b32 %amount, %a : (!v, !v) -> !v
  gcn.s_endpgm
}
