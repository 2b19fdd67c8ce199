// RUN: lathe-opt %s --mach-spread-pins | FileCheck %s
// RUN: lathe-opt %s --lathe-compile=check-allocation=true --emit=asm | FileCheck %s --check-prefix=ASM

!x = !mach.reg<gpr x 1>
!x0 = !mach.reg<gpr x 1 at 0>
!x9 = !mach.reg<gpr x 1 at 9>

module attributes {mach.target = #mach.target<a64, triple = "aarch64-linux-gnu">} {
// CHECK-LABEL: @round_a_loop
// CHECK:       ^{{.*}}: !mach.reg<gpr x 1 at 9>):
// CHECK-NEXT:  a64.mul {{.*}} -> !mach.reg<gpr x 1 at 9>
// ASM-LABEL:   round_a_loop:
// ASM:         [[LOOP:.LBB0_[0-9]+]]:
// ASM-NEXT:    mul x9, x9, x9
// ASM-NEXT:    cbnz x9, [[LOOP]]
mach.func @round_a_loop(%start: !x0) {
  mach.br ^loop(%start : !x0)
^loop(%old: !x):
  %square = a64.mul x %old, %old : (!x, !x) -> !x
  %new = mach.parallel_copy %square {mach.pin = !x9} : (!x) -> !x
  a64.cbnz x %new ^loop(%new : !x), ^done {mach.no_copy} : (!x) -> ()
^done:
  mach.return
}

// CHECK-LABEL: @not_to_an_older_value
// CHECK:       ^{{.*}}: !mach.reg<gpr x 1>):
mach.func @not_to_an_older_value(%start: !x0) {
  mach.br ^loop(%start : !x0)
^loop(%old: !x):
  %square = a64.mul x %old, %old : (!x, !x) -> !x
  %new = mach.parallel_copy %square {mach.pin = !x9} : (!x) -> !x
  %both = a64.mul x %old, %new : (!x, !x) -> !x
  a64.cbnz x %both ^loop(%new : !x), ^done : (!x) -> ()
^done:
  mach.return
}

// CHECK-LABEL: @not_back_across_a_clobber
// CHECK-NEXT:  a64.mul {{.*}} -> !mach.reg<gpr x 1>
mach.func @not_back_across_a_clobber(%start: !x0) -> !x0 {
  %square = a64.mul x %start, %start : (!x0, !x0) -> !x
  %dead = mach.inline_asm volatile "" outs(!x fixed 9 early)
  %new = mach.parallel_copy %square {mach.pin = !x9} : (!x) -> !x
  mach.return %new : !x
}
}
