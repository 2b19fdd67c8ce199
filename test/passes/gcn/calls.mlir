// RUN: lathe-opt %s --lathe-set-target='triple=amdgcn-amd-amdhsa cpu=gfx942' \
// RUN:   --gcn-lower-frame --gcn-insert-waits --gcn-pad-hazards --emit=asm | FileCheck %s

!v0 = !mach.reg<vgpr x 1 at 0>
!v0_3 = !mach.reg<vgpr x 4 at 0>
!v40 = !mach.reg<vgpr x 1 at 40>
!s34 = !mach.reg<sgpr x 1 at 34>

// CHECK-LABEL: leaf:
// CHECK-NEXT:  s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
// CHECK-NEXT:  v_not_b32
// CHECK-NEXT:  s_setpc_b64 s[30:31]
mach.func linear @leaf(%x: !v0) -> !v0 {
  %v0 = mach.physreg : !v0
  gcn.v_not_b32 %v0 : (!v0) -> !v0
  mach.return %v0 : !v0
}

// The caller cannot know that this result takes longer.
// CHECK-LABEL: returns_a_product:
// CHECK:       v_mfma
// CHECK-NEXT:  s_nop 8
// CHECK-NEXT:  s_setpc_b64
mach.func linear @returns_a_product() -> !v0_3 {
  %v0 = mach.physreg : !v0
  %sum = mach.physreg : !v0_3
  gcn.v_mfma_f32_16x16x4_f32 %v0, %v0, %sum : (!v0, !v0, !v0_3) -> !v0_3
  mach.return %sum : !v0_3
}

// The lanes that hold the caller's SGPRs must outlast the call, and be saved whole themselves.
// CHECK-LABEL: caller:
// CHECK:       s_or_saveexec_b64 vcc, -1
// CHECK-NEXT:  scratch_store_dword off, v41, s32{{$}}
// CHECK-NEXT:  s_mov_b64 exec, vcc
// CHECK-NEXT:  scratch_store_dword off, v40, s32 offset:4
// CHECK-NEXT:  v_writelane_b32 v41, s34, 0
// CHECK-NEXT:  v_writelane_b32 v41, s30, 1
// CHECK:       s_mov_b32 s33, s32
// CHECK-NEXT:  s_add_u32 s32, s32, 16
// CHECK:       s_swappc_b64 s[30:31], vcc
// CHECK-NEXT:  s_nop 0
// CHECK-NEXT:  v_mov_b32_dpp
// CHECK-NEXT:  s_mov_b32 s32, s33
// CHECK:       v_readlane_b32 s33, v41, 3
// CHECK:       s_waitcnt vmcnt(0)
// CHECK-NEXT:  s_setpc_b64 s[30:31]
mach.func linear @caller() {
  %v0 = mach.physreg : !v0
  %v40 = mach.physreg : !v40
  %one = mach.imm 1
  %leaf = mach.symbol @leaf
  gcn.s_mov_b32 %one : (!mach.imm) -> !s34
  mach.call %leaf(%v0) in (!v0) -> !v0 : (!mach.imm, !v0) -> !v0
  gcn.v_mov_b32 dpp %v0, %v40 : (!v0, !v40) -> !v40
  mach.return
}
