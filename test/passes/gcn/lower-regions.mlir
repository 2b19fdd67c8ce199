// RUN: lathe-opt %s --lathe-set-target='triple=amdgcn-amd-amdhsa cpu=gfx942' \
// RUN:   --gcn-lower-regions --gcn-pad-hazards --emit=asm | grep -v '^.LBB' | FileCheck %s

!exec = !mach.reg<sgpr x 2 at 126>
!s0_1 = !mach.reg<sgpr x 2 at 0>
!s2_3 = !mach.reg<sgpr x 2 at 2>
!s4_5 = !mach.reg<sgpr x 2 at 4>
!s6 = !mach.reg<sgpr x 1 at 6>
!vcc = !mach.reg<sgpr x 2 at 106>
!v0 = !mach.reg<vgpr x 1 at 0>
!v1 = !mach.reg<vgpr x 1 at 1>

// Only the arm with several accesses to memory is worth a branch.
// CHECK-LABEL: {{^}}if_else:
// CHECK-NEXT:  s_and_saveexec_b64 s[0:1], vcc
// CHECK-NEXT:  s_cbranch_execz
// CHECK-COUNT-5: ds_write_b32
// CHECK-NEXT:  s_andn2_b64 exec, s[0:1], exec
// CHECK-NEXT:  v_not_b32
// CHECK-NEXT:  ds_write_b32
// CHECK-NEXT:  s_mov_b64 exec, s[0:1]
// CHECK-NEXT:  ds_write_b32
mach.func linear @if_else() attributes {gcn.kernel = #gcn.kernel<>} {
  %exec = mach.physreg : !exec
  %vcc = mach.physreg : !vcc
  %s0_1 = mach.physreg : !s0_1
  %v0 = mach.physreg : !v0
  %v1 = mach.physreg : !v1
  gcn.s_mov_b64 %exec : (!exec) -> !s0_1
  gcn.if %vcc : !vcc save %s0_1 : !s0_1 {
    gcn.ds_write_b32 %v0, %v1 : (!v0, !v1) -> ()
    gcn.ds_write_b32 %v0, %v1 offset(4) : (!v0, !v1) -> ()
    gcn.ds_write_b32 %v0, %v1 offset(8) : (!v0, !v1) -> ()
    gcn.ds_write_b32 %v0, %v1 offset(12) : (!v0, !v1) -> ()
    gcn.ds_write_b32 %v0, %v1 offset(16) : (!v0, !v1) -> ()
    mach.yield restore %s0_1 : !s0_1
  } else {
    gcn.v_not_b32 %v0 : (!v0) -> !v1
    gcn.ds_write_b32 %v0, %v1 : (!v0, !v1) -> ()
    mach.yield restore %s0_1 : !s0_1
  }
  gcn.ds_write_b32 %v0, %v1 : (!v0, !v1) -> ()
  gcn.s_endpgm
}

// CHECK-LABEL: {{^}}unseen_restores:
// CHECK-NEXT:  s_and_saveexec_b64 s[0:1], vcc
// CHECK-NEXT:  s_cbranch_execz
// CHECK-NEXT:  s_and_saveexec_b64 s[2:3], s[4:5]
// CHECK-NEXT:  s_cbranch_execz
// CHECK-NEXT:  v_readfirstlane_b32
// CHECK-NEXT:  s_endpgm
mach.func linear @unseen_restores() attributes {gcn.kernel = #gcn.kernel<>} {
  %exec = mach.physreg : !exec
  %vcc = mach.physreg : !vcc
  %s0_1 = mach.physreg : !s0_1
  %s4_5 = mach.physreg : !s4_5
  %s2_3 = mach.physreg : !s2_3
  %v0 = mach.physreg : !v0
  gcn.s_mov_b64 %exec : (!exec) -> !s0_1
  gcn.if %vcc : !vcc save %s0_1 : !s0_1 {
    gcn.s_mov_b64 %exec : (!exec) -> !s2_3
    gcn.if %s4_5 : !s4_5 save %s2_3 : !s2_3 {
      gcn.v_readfirstlane_b32 %v0 : (!v0) -> !s6
      mach.yield restore %s2_3 : !s2_3
    } else {
      mach.yield restore %s2_3 : !s2_3
    }
    mach.yield restore %s0_1 : !s0_1
  }
  gcn.s_endpgm
}

// CHECK-LABEL: {{^}}only_else:
// CHECK-NEXT:  s_mov_b64 s[0:1], exec
// CHECK-NEXT:  s_andn2_b64 exec, exec, vcc
// CHECK-NEXT:  v_not_b32
mach.func linear @only_else() attributes {gcn.kernel = #gcn.kernel<>} {
  %exec = mach.physreg : !exec
  %vcc = mach.physreg : !vcc
  %s0_1 = mach.physreg : !s0_1
  %v0 = mach.physreg : !v0
  gcn.s_mov_b64 %exec : (!exec) -> !s0_1
  gcn.if %vcc : !vcc save %s0_1 : !s0_1 {
    mach.yield restore %s0_1 : !s0_1
  } else {
    gcn.v_not_b32 %v0 : (!v0) -> !v1
    mach.yield restore %s0_1 : !s0_1
  }
  gcn.s_endpgm
}

// The second move must wait, because the first arm reads the register that it writes.
// CHECK-LABEL: {{^}}else_moves_run_first:
// CHECK-NEXT:  v_mov_b32_e32 v1, 0
// CHECK-NEXT:  s_and_saveexec_b64
// CHECK-NEXT:  v_not_b32_e64 v1, v0
// CHECK-NEXT:  s_mov_b64 exec
// CHECK-NEXT:  s_and_saveexec_b64
// CHECK-NEXT:  v_not_b32_e64 v1, v1
// CHECK-NEXT:  s_andn2_b64
// CHECK-NEXT:  v_mov_b32_e32 v1, 0
mach.func linear @else_moves_run_first() attributes {gcn.kernel = #gcn.kernel<>} {
  %exec = mach.physreg : !exec
  %vcc = mach.physreg : !vcc
  %s0_1 = mach.physreg : !s0_1
  %v0 = mach.physreg : !v0
  %c0 = mach.imm 0
  %v1 = mach.physreg : !v1
  gcn.s_mov_b64 %exec : (!exec) -> !s0_1
  gcn.if %vcc : !vcc save %s0_1 : !s0_1 {
    gcn.v_not_b32 %v0 : (!v0) -> !v1
    mach.yield restore %s0_1 : !s0_1
  } else {
    gcn.v_mov_b32 e32 %c0 : (!mach.imm) -> !v1
    mach.yield restore %s0_1 : !s0_1
  }
  gcn.s_mov_b64 %exec : (!exec) -> !s0_1
  gcn.if %vcc : !vcc save %s0_1 : !s0_1 {
    gcn.v_not_b32 %v1 : (!v1) -> !v1
    mach.yield restore %s0_1 : !s0_1
  } else {
    gcn.v_mov_b32 e32 %c0 : (!mach.imm) -> !v1
    mach.yield restore %s0_1 : !s0_1
  }
  gcn.s_endpgm
}

// CHECK-LABEL: {{^}}loop:
// CHECK-NEXT:  s_mov_b64 s[0:1], exec
// CHECK-NEXT:  v_cmp_lt_u32
// CHECK-NEXT:  s_and_b64 exec, exec, vcc
// CHECK-NEXT:  s_cbranch_execnz
// CHECK-NEXT:  s_mov_b64 exec, s[0:1]
// CHECK-NEXT:  v_not_b32
mach.func linear @loop() attributes {gcn.kernel = #gcn.kernel<>} {
  %exec = mach.physreg : !exec
  %v0 = mach.physreg : !v0
  %v1 = mach.physreg : !v1
  %vcc = mach.physreg : !vcc
  %s0_1 = mach.physreg : !s0_1
  gcn.s_mov_b64 %exec : (!exec) -> !s0_1
  gcn.loop {
    mach.br ^head
  ^head:
    gcn.v_cmp_lt_u32 %v0, %v1 : (!v0, !v1) -> !vcc
    gcn.repeat %vcc : !vcc restore %s0_1 : !s0_1, ^head, ^done
  ^done:
    gcn.v_not_b32 %v0 : (!v0) -> !v1
    mach.yield
  }
  gcn.s_endpgm
}
