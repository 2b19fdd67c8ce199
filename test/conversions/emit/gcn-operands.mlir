// RUN: lathe-opt %s --lathe-set-target='triple=amdgcn-amd-amdhsa cpu=gfx942' --emit=asm > %t
// RUN: FileCheck %s < %t
// RUN: %{mc-gcn} %t -filetype=obj -o /dev/null

!s0 = !mach.reg<sgpr x 1 at 0>
!v0 = !mach.reg<vgpr x 1 at 0>
!v1 = !mach.reg<vgpr x 1 at 1>
!v2_3 = !mach.reg<vgpr x 2 at 2>

mach.func final @operands() attributes {gcn.kernel = #gcn.kernel<>} {
  %v1 = mach.physreg : !v1
  %c0x3f800000 = mach.imm 1065353216
  %s0 = mach.physreg : !s0
  %c0xffffffff = mach.imm 4294967295
  %cm100 = mach.imm -100
  %c0x3800 = mach.imm 14336
  %c0x4000000000000000 = mach.imm 4611686018427387904
  %v2_3 = mach.physreg : !v2_3
  %v0 = mach.physreg : !v0
  // CHECK: v_fma_f32 v0, -|v1|, neg(1.0), |s0| clamp div:2
  gcn.v_fma_f32 %v1, %c0x3f800000, %s0 neg(3) abs(5) clamp omod(div2) : (!v1, !mach.imm, !s0) -> !v0
  // CHECK-NEXT: v_add_u32_e32 v0, -1, v1
  gcn.v_add_u32 e32 %c0xffffffff, %v1 : (!mach.imm, !v1) -> !v0
  // CHECK-NEXT: v_add_u32_e32 v0, 0xffffff9c, v1
  gcn.v_add_u32 e32 %cm100, %v1 : (!mach.imm, !v1) -> !v0
  // CHECK-NEXT: v_add_f16_e32 v0, 0.5, v1
  gcn.v_add_f16 e32 %c0x3800, %v1 : (!mach.imm, !v1) -> !v0
  // CHECK-NEXT: v_add_u16_e32 v0, 0x3800, v1
  gcn.v_add_u16 e32 %c0x3800, %v1 : (!mach.imm, !v1) -> !v0
  // CHECK-NEXT: v_add_f64 v[2:3], 2.0, v[2:3]
  gcn.v_add_f64 %c0x4000000000000000, %v2_3 : (!mach.imm, !v2_3) -> !v2_3
  // CHECK-NEXT: s_movk_i32 s0, -100
  gcn.s_movk_i32 %cm100 : (!mach.imm) -> !s0
  // CHECK-NEXT: v_pk_add_f16 v0, v0, v1 op_sel:[0,1] op_sel_hi:[1,0]
  gcn.v_pk_add_f16 %v0, %v1 op_sel(2) op_sel_hi(1) : (!v0, !v1) -> !v0
  // CHECK-NEXT: v_mov_b32_dpp v0, v1 row_shr:1 row_mask:15
  gcn.v_mov_b32 dpp %v1, %v0 control(273) : (!v1, !v0) -> !v0
  // CHECK-NEXT: global_load_dword v0, v[2:3], off offset:-8 sc0 nt sc1
  gcn.global_load_dword %v2_3 offset(-8) sc0 sc1 nt : (!v2_3) -> !v0
  // CHECK-NEXT: s_waitcnt vmcnt(2) lgkmcnt(0)
  gcn.s_waitcnt vmcnt(2) lgkmcnt(0)
  gcn.s_endpgm
}
