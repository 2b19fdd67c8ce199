// RUN: lathe-opt %s --prepare-mark-contracts | FileCheck %s --implicit-check-not=mach.

// CHECK-LABEL: @loops
// CHECK:       llvm.mlir.constant(4 : i64)
// CHECK-NEXT:  llvm.inline_asm has_side_effects "/* lathe: min_occupancy function */", "i"
// CHECK:       affine.for
// CHECK-NEXT:  "/* lathe: no_spill loop */"
// CHECK:       scf.while
// CHECK-NEXT:  "/* lathe: no_copy loop */"
// CHECK:       "/* lathe: no_spill loop */"
// CHECK-NEXT:  cf.cond_br
func.func @loops(%again: i1) attributes {mach.min_occupancy = 4} {
  affine.for %i = 0 to 8 {
  } {mach.no_spill}
  scf.while : () -> () {
    scf.condition(%again)
  } do {
    scf.yield
  } attributes {mach.no_copy}
  cf.br ^loop
^loop:
  cf.cond_br %again, ^loop, ^done {mach.no_spill}
^done:
  return
}
