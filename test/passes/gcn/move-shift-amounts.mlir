// RUN: lathe-opt %s --lathe-set-target='triple=amdgcn-amd-amdhsa cpu=gfx90a' \
// RUN:   --gcn-move-shift-amounts --gcn-pad-hazards --emit=asm | FileCheck %s
// RUN: lathe-opt %s --lathe-set-target='triple=amdgcn-amd-amdhsa cpu=gfx942' \
// RUN:   --gcn-move-shift-amounts | not grep v_swap

!v0_1 = !mach.reg<vgpr x 2 at 0>
!v6_7 = !mach.reg<vgpr x 2 at 6>
!v7 = !mach.reg<vgpr x 1 at 7>
!v8_9 = !mach.reg<vgpr x 2 at 8>
#kernel = #gcn.kernel<max_workgroup_size = 64>

// CHECK-LABEL: last_register:
// CHECK-NEXT:  v_swap_b32 v7, v3
// CHECK-NEXT:  v_lshlrev_b64 v[0:1], v3, v[0:1]
// CHECK-NEXT:  v_swap_b32 v7, v3
// CHECK-NEXT:  v_swap_b32 v6, v2
// CHECK-NEXT:  v_swap_b32 v7, v3
// CHECK-NEXT:  v_ashrrev_i64 v[2:3], v3, v[0:1]
// CHECK-NEXT:  v_swap_b32 v6, v2
// CHECK-NEXT:  v_swap_b32 v7, v3
mach.func linear @last_register() attributes {gcn.kernel = #kernel} {
  %v0_1 = mach.physreg : !v0_1
  %v7 = mach.physreg : !v7
  gcn.v_lshlrev_b64 %v7, %v0_1 : (!v7, !v0_1) -> !v0_1
  gcn.v_ashrrev_i64 %v7, %v0_1 : (!v7, !v0_1) -> !v6_7
  gcn.s_endpgm
}

// CHECK-LABEL: owns_the_next:
// CHECK-NEXT:  v_lshlrev_b64 v[8:9], v7, v[0:1]
mach.func linear @owns_the_next() attributes {gcn.kernel = #kernel} {
  %v0_1 = mach.physreg : !v0_1
  %v7 = mach.physreg : !v7
  gcn.v_lshlrev_b64 %v7, %v0_1 : (!v7, !v0_1) -> !v8_9
  gcn.s_endpgm
}
