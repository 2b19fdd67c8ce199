// Allocations that were made elsewhere are checked too.
// RUN: lathe-opt %s --mach-check-contracts --split-input-file --verify-diagnostics

!x0 = !mach.reg<gpr x 1 at 0>
!slot = !mach.reg<gpr_slot x 1 at 0>
module attributes {mach.target = #mach.target<a64, triple = "aarch64-linux-gnu">} {
mach.func allocated @spills_around_the_loop(%x: !x0) -> !x0 {
  %slot = mach.spill %x : !x0 -> !slot
  mach.br ^loop
^loop:
  a64.cbnz x %x ^loop, ^done {mach.no_spill, mach.no_copy} : (!x0) -> ()
^done:
  %y = mach.reload %slot : !slot -> !x0
  mach.return %y : !x0
}

mach.func allocated @reloads_in_the_loop(%x: !x0) {
  %slot = mach.spill %x : !x0 -> !slot
  mach.br ^loop
^loop:
  // expected-note @+1 {{the first goes from}}
  %y = mach.reload %slot : !slot -> !x0
  // expected-error @+1 {{cannot keep this loop free of spills: it spills or reloads 1 'gpr' register}}
  a64.cbnz x %y ^loop, ^done {mach.no_spill} : (!x0) -> ()
^done:
  mach.return
}
}

// -----

!v0 = !mach.reg<vgpr x 1 at 0>
!a0 = !mach.reg<agpr x 1 at 0>
module attributes {mach.target = #mach.target<gcn, triple = "amdgcn-amd-amdhsa", cpu = "gfx942">} {
// expected-error @+2 {{cannot keep this function free of copies: it copies 1 'vgpr' register}}
// expected-note @+1 {{live there: 1 'vgpr' register for this value}}
mach.func allocated @between_banks(%x: !v0) -> !a0 attributes {mach.no_copy} {
  // expected-note @+1 {{the first goes from v0 to a0, here}}
  %y = gcn.v_accvgpr_write_b32 %x : (!v0) -> !a0
  mach.return %y : !a0
}
}
