// RUN: lathe-opt %s --lathe-set-target='triple=amdgcn-amd-amdhsa cpu=gfx942' \
// RUN:   --gcn-insert-waits --verify-diagnostics
// RUN: lathe-opt %s --lathe-set-target='triple=amdgcn-amd-amdhsa cpu=gfx942' \
// RUN:   --gcn-pad-hazards --verify-diagnostics

!vcc = !mach.reg<sgpr x 2 at 106>
mach.func linear @f() {
  %vcc = mach.physreg : !vcc
  // expected-error @below {{must go through gcn-lower-regions before gcn-}}
  gcn.if %vcc : !vcc {
    mach.yield
  }
  gcn.s_endpgm
}
