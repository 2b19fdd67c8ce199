// RUN: lathe-opt %s --mach-gather-contracts | lathe-opt | FileCheck %s

!v = !mach.reg<vgpr x 1>
!v0 = !mach.reg<vgpr x 1 at 0>
!mask = !mach.reg<sgpr x 2>

module attributes {mach.target = #mach.target<gcn, triple = "amdgcn-amd-amdhsa", cpu = "gfx942">} {
// CHECK-LABEL: @region
// CHECK-SAME:  attributes {mach.has_contracts, mach.min_occupancy = 6 : i64}
// CHECK-NOT:   inline_asm
// CHECK:       mach.parallel_copy {{.*}} {mach.pin = !mach.reg<vgpr x 1 at 7>}
// CHECK:       gcn.repeat
// CHECK:       mach.br {{.*}} {mach.no_copy = {{.*}}, mach.no_spill = {{.*}}}
mach.func @region(%x: !v0) -> !v0 attributes {mach.min_occupancy = 2} {
  %c6 = mach.imm 6
  mach.inline_asm volatile "/* lathe: min_occupancy function */" ins(%c6 : !mach.imm)
  %last = gcn.loop -> (!v) {
    mach.br ^head(%x : !v0)
  ^head(%i: !v):
    mach.inline_asm volatile "/* lathe: no_copy loop */"
    %sum = gcn.v_add_u32 %i, %x : (!v, !v0) -> !v
    %next = mach.inline_asm volatile "/* lathe: pin */" ins(%sum : !v tied 0) outs(!v fixed 7)
    %again = gcn.v_cmp_lt_u32 %next, %x : (!v, !v0) -> !mask
    gcn.repeat %again : !mask, ^head(%next : !v), ^done
  ^done:
    mach.yield %next : !v
  } {mach.no_spill}
  mach.return %last : !v
}

// CHECK-LABEL: @no_loop() attributes {mach.has_contracts, mach.no_spill = {{#?loc}}
mach.func @no_loop() {
  mach.return {mach.no_spill}
}

// CHECK-LABEL: @no_contract() {
// CHECK:       mach.inline_asm
mach.func @no_contract() {
  mach.inline_asm volatile "/* a comment */"
  mach.return
}
}
