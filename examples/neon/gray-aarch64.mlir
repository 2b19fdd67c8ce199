// The filter of gray-armv7.mlir for AArch64. The ops are the same, but every vector is one unit, so
// the high halves are read and written by the instructions whose names end in 2.
//
// RUN: lathe-opt %s --emit=asm -o %t.s \
// RUN:   --lathe-compile='triple=aarch64-linux-gnu check-allocation=true'
// RUN: %{gcc-a64} %S/Inputs/main.c %t.s -o %t
// RUN: %{qemu-a64} %t | FileCheck %s --check-prefix=RESULT
// RUN: FileCheck %s --input-file=%t.s --implicit-check-not='mov v'
// RUN: %{lathe-llc-a64} %s --max-registers=gpr=8,vector=8 -o %t.s
// RUN: %{gcc-a64} %S/Inputs/main.c %t.s -o %t
// RUN: %{qemu-a64} %t | FileCheck %s --check-prefix=RESULT

!v = !mach.reg<vector x 1>
!three_v = !mach.reg<vector x 3>
!x = !mach.reg<gpr x 1>
!flags = !mach.reg<nzcv x 1>

!x0 = !mach.reg<gpr x 1 at 0>
!x1 = !mach.reg<gpr x 1 at 1>
!x2 = !mach.reg<gpr x 1 at 2>

mach.func @gray(%out: !x0, %rgb: !x1, %pixels: !x2) {
  %c16 = mach.imm 16
  %c48 = mach.imm 48
  %red_weight = neon.movi i8x16 byte(77) : () -> !v
  %green_weight = neon.movi i8x16 byte(150) : () -> !v
  %blue_weight = neon.movi i8x16 byte(29) : () -> !v
  mach.br ^loop(%out, %rgb, %pixels : !x0, !x1, !x2)

^loop(%to: !x, %from: !x, %left: !x):
  // A register list is one tuple, and its members are views.
  %planes, %next_from = neon.ld3 i8x16_post %from, %c48 : (!x, !mach.imm) -> (!three_v, !x)
  %red = mach.extract %planes[0] : !three_v -> !v
  %green = mach.extract %planes[1] : !three_v -> !v
  %blue = mach.extract %planes[2] : !three_v -> !v

  %r0 = neon.umull i16x8 %red, %red_weight : (!v, !v) -> !v
  %rg0 = neon.umlal i16x8 %r0, %green, %green_weight : (!v, !v, !v) -> !v
  %rgb0 = neon.umlal i16x8 %rg0, %blue, %blue_weight : (!v, !v, !v) -> !v

  %r1 = neon.umull2 i16x8 %red, %red_weight : (!v, !v) -> !v
  %rg1 = neon.umlal2 i16x8 %r1, %green, %green_weight : (!v, !v, !v) -> !v
  %rgb1 = neon.umlal2 i16x8 %rg1, %blue, %blue_weight : (!v, !v, !v) -> !v

  // rshrn2 keeps the low half of its first operand.
  %low = neon.rshrn i8x8 %rgb0 shift(8) : (!v) -> !v
  %gray = neon.rshrn2 i8x16 %low, %rgb1 shift(8) : (!v, !v) -> !v
  %next_to = neon.str b128_post %gray, %to, %c16 : (!v, !x, !mach.imm) -> !x

  %next_left, %sign = a64.subs w %left, %c16 : (!x, !mach.imm) -> (!x, !flags)
  a64.b_cond %sign cond(gt) ^loop(%next_to, %next_from, %next_left : !x, !x, !x), ^done
      : (!flags) -> ()

^done:
  mach.return
}

// RESULT: 4096 pixels, 0 wrong

// CHECK: ld3
// CHECK: rshrn2
