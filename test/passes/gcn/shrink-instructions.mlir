// RUN: lathe-opt %s --lathe-set-target='triple=amdgcn-amd-amdhsa cpu=gfx942' \
// RUN:   --gcn-shrink-instructions | FileCheck %s

!s0 = !mach.reg<sgpr x 1 at 0>
!s0_1 = !mach.reg<sgpr x 2 at 0>
!vcc = !mach.reg<sgpr x 2 at 106>
!v0 = !mach.reg<vgpr x 1 at 0>
!v1 = !mach.reg<vgpr x 1 at 1>

// CHECK-LABEL: @shrinks
// CHECK:       v_add_f32 e32 %sgpr0, %vgpr1
// CHECK-NEXT:  v_add_f32 e32 %sgpr0, %vgpr1
// CHECK-NEXT:  v_subrev_f32 e32 %sgpr0, %vgpr1
// CHECK-NEXT:  v_cmp_gt_u32 e32 %sgpr0, %vgpr1
// CHECK-NEXT:  v_fmac_f32 e32 %sgpr0, %vgpr1, %vgpr0
// CHECK-NEXT:  s_movk_i32 %c-1000
mach.func linear @shrinks() {
  %s0 = mach.physreg : !s0
  %v1 = mach.physreg : !v1
  %v0 = mach.physreg : !v0
  %c0xfffffc18 = mach.imm 4294966296
  gcn.v_add_f32 %s0, %v1 : (!s0, !v1) -> !v0
  gcn.v_add_f32 %v1, %s0 : (!v1, !s0) -> !v0
  gcn.v_sub_f32 %v1, %s0 : (!v1, !s0) -> !v0
  gcn.v_cmp_lt_u32 %v1, %s0 : (!v1, !s0) -> !vcc
  gcn.v_fma_f32 %v1, %s0, %v0 : (!v1, !s0, !v0) -> !v0
  gcn.s_mov_b32 %c0xfffffc18 : (!mach.imm) -> !s0
  gcn.s_endpgm
}

// CHECK-LABEL: @stays_long
// CHECK-NOT:   e32
// CHECK-NOT:   s_movk_i32
mach.func linear @stays_long() {
  %s0 = mach.physreg : !s0
  %v1 = mach.physreg : !v1
  %v0 = mach.physreg : !v0
  %s0_1 = mach.physreg : !s0_1
  %c0x8000 = mach.imm 32768
  gcn.v_add_f32 %s0, %v1 neg(1) : (!s0, !v1) -> !v0
  gcn.v_lshlrev_b32 %v1, %s0 : (!v1, !s0) -> !v0
  gcn.v_cmp_lt_u32 %v0, %v1 : (!v0, !v1) -> !s0_1
  gcn.v_cndmask_b32 %v0, %v1, %s0_1 : (!v0, !v1, !s0_1) -> !v0
  gcn.v_fma_f32 %v0, %v0, %v1 : (!v0, !v0, !v1) -> !v0
  gcn.s_mov_b32 %c0x8000 : (!mach.imm) -> !s0
  gcn.s_endpgm
}

// CHECK-LABEL: @shortens_constants
// CHECK:       s_addk_i32
// CHECK-NEXT:  s_mul_i32
// CHECK-NEXT:  s_cmpk_lt_u32
// CHECK-NEXT:  s_brev_b32 %c1
mach.func linear @shortens_constants() {
  %s0 = mach.physreg : !s0
  %small = mach.imm 1000
  %sign = mach.imm -2147483648
  gcn.s_add_i32 %s0, %small : (!s0, !mach.imm) -> !s0
  gcn.s_mul_i32 %s0, %small : (!s0, !mach.imm) -> !mach.reg<sgpr x 1 at 1>
  gcn.s_cmp_lt_u32 %s0, %small : (!s0, !mach.imm) -> !mach.reg<scc x 1 at 0>
  gcn.s_mov_b32 %sign : (!mach.imm) -> !s0
  gcn.s_endpgm
}

// The second constant has another reader in the next block.
// CHECK-LABEL: @folds_into_the_only_reader
// CHECK-NOT:   s_mov_b32
// CHECK:       v_cmp_lt_u32 e32 %c{{.*}}, %vgpr1
// CHECK-NEXT:  s_andn1_saveexec_b64
// CHECK-NEXT:  s_mov_b32
// CHECK-NEXT:  v_cmp_lt_u32 e32 %sgpr0, %vgpr1
mach.func linear @folds_into_the_only_reader() {
  %s0 = mach.physreg : !s0
  %v1 = mach.physreg : !v1
  %vcc = mach.physreg : !vcc
  %exec = mach.physreg : !mach.reg<sgpr x 2 at 126>
  %large = mach.imm 100000
  %ones = mach.imm -1
  gcn.s_mov_b32 %large : (!mach.imm) -> !s0
  gcn.v_cmp_lt_u32 %s0, %v1 : (!s0, !v1) -> !vcc
  gcn.s_xor_b64 %vcc, %ones : (!vcc, !mach.imm) -> !vcc
  gcn.s_and_saveexec_b64 %vcc, %exec
      : (!vcc, !mach.reg<sgpr x 2 at 126>) -> (!s0_1, !mach.reg<sgpr x 2 at 126>)
  gcn.s_mov_b32 %large : (!mach.imm) -> !s0
  gcn.v_cmp_lt_u32 %s0, %v1 : (!s0, !v1) -> !vcc
  mach.br ^next
^next:
  gcn.v_mov_b32 %s0 : (!s0) -> !v0
  gcn.s_endpgm
}
