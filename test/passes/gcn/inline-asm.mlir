// RUN: lathe-opt %s --lathe-set-target='triple=amdgcn-amd-amdhsa cpu=gfx942' \
// RUN:   --gcn-insert-waits --gcn-pad-hazards | FileCheck %s

!m0 = !mach.reg<m0 x 1 at 0>
!s0 = !mach.reg<sgpr x 1 at 0>
!v0 = !mach.reg<vgpr x 1 at 0>
!v1 = !mach.reg<vgpr x 1 at 1>
!v2_3 = !mach.reg<vgpr x 2 at 2>

// CHECK-LABEL: @known_mnemonics_need_no_padding
// CHECK-NOT:   s_nop
// CHECK-NOT:   s_waitcnt
// CHECK:       s_endpgm
mach.func linear @known_mnemonics_need_no_padding() {
  %v0 = mach.physreg : !v0
  mach.inline_asm "again: v_add_u32 $0, $1, $1 ; twice" ins(%v0 : !v0) outs(!v0)
  mach.inline_asm "v_add_u32_e32 $0, $1, $1" ins(%v0 : !v0) outs(!v0)
  gcn.s_endpgm
}

// CHECK-LABEL: @unknown_text_may_load_or_multiply
// CHECK:       mach.inline_asm
// CHECK-NEXT:  s_waitcnt vmcnt(0) lgkmcnt(0)
// CHECK-NEXT:  s_nop count(15)
// CHECK-NEXT:  s_nop
// CHECK-NEXT:  v_mov_b32
mach.func linear @unknown_text_may_load_or_multiply() {
  %v0 = mach.physreg : !v0
  mach.inline_asm "my_macro $0" outs(!v0)
  gcn.v_mov_b32 e32 %v0 : (!v0) -> !v1
  gcn.s_endpgm
}

// CHECK-LABEL: @loads_are_counted
// CHECK:       "global_load_dword
// CHECK-NEXT:  s_waitcnt vmcnt(1)
// CHECK-NEXT:  "v_mov_b32
mach.func linear @loads_are_counted() {
  %v0 = mach.physreg : !v0
  %address = mach.physreg : !v2_3
  gcn.global_load_dword %address : (!v2_3) -> !v0
  gcn.s_nop
  mach.inline_asm "global_load_dword $0, $1, off" ins(%address : !v2_3) outs(!v1)
  mach.inline_asm "v_mov_b32 $0, $1" ins(%v0 : !v0) outs(!v0)
  gcn.s_endpgm
}

// CHECK-LABEL: @padded_before_the_text
// CHECK:       v_readfirstlane_b32
// CHECK-NEXT:  s_nop count(4)
// CHECK-NEXT:  "buffer_
// CHECK-NEXT:  s_mov_b32
// CHECK-NEXT:  s_nop
// CHECK-NEXT:  "s_sendmsg
mach.func linear @padded_before_the_text() {
  %v0 = mach.physreg : !v0
  %s0 = mach.physreg : !s0
  %m0 = mach.physreg : !m0
  gcn.v_readfirstlane_b32 %v0 : (!v0) -> !s0
  mach.inline_asm "buffer_store_format_x v0, off, s[4:7], $0" ins(%s0 : !s0)
  gcn.s_mov_b32 %s0 : (!s0) -> !m0
  mach.inline_asm "s_sendmsg 1" ins(%m0 : !m0)
  gcn.s_endpgm
}
