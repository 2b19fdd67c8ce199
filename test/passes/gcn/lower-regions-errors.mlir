// RUN: lathe-opt %s --lathe-set-target='triple=amdgcn-amd-amdhsa cpu=gfx942' \
// RUN:   --gcn-lower-regions --split-input-file --verify-diagnostics

!vcc = !mach.reg<sgpr x 2 at 106>
mach.func linear @unsaved_if() {
  %vcc = mach.physreg : !vcc
  // expected-error @below {{needs the mask that gcn-save-masks adds}}
  gcn.if %vcc : !vcc {
    mach.yield
  }
  gcn.s_endpgm
}

// -----

!vcc = !mach.reg<sgpr x 2 at 106>
mach.func linear @unsaved_loop() {
  %vcc = mach.physreg : !vcc
  gcn.loop {
    mach.br ^head
  ^head:
    // expected-error @below {{needs the mask that gcn-save-masks adds}}
    gcn.repeat %vcc : !vcc, ^head, ^done
  ^done:
    mach.yield
  }
  gcn.s_endpgm
}

// -----

!s0_1 = !mach.reg<sgpr x 2 at 0>
!s2_3 = !mach.reg<sgpr x 2 at 2>
!vcc = !mach.reg<sgpr x 2 at 106>
mach.func linear @moved_mask() {
  %vcc = mach.physreg : !vcc
  %s0_1 = mach.physreg : !s0_1
  %s2_3 = mach.physreg : !s2_3
  gcn.if %vcc : !vcc save %s0_1 : !s0_1 {
    // expected-error @below {{must restore the registers that its gcn.if saves}}
    mach.yield restore %s2_3 : !s2_3
  }
  gcn.s_endpgm
}
