// Turns RGB pixels grey, sixteen at a time, in neon ops with virtual registers:
//
//   void gray(uint8_t *out, const uint8_t *rgb, int pixels)   // a positive multiple of 16
//   out[i] = (77 * red + 150 * green + 29 * blue + 128) >> 8
//
// RUN: lathe-opt %s --emit=asm -o %t.s \
// RUN:   --lathe-compile='triple=armv7a-linux-gnueabihf features=+neon check-allocation=true'
// RUN: %{gcc-a32} %S/Inputs/main.c %t.s -o %t
// RUN: %{qemu-a32} %t | FileCheck %s --check-prefix=RESULT
// RUN: FileCheck %s --input-file=%t.s --implicit-check-not=vorr --implicit-check-not='vmov {{[dq]}}'
// RUN: %{lathe-llc-a32} %s --max-registers=gpr=8,vector=8 -o %t.s
// RUN: %{gcc-a32} %S/Inputs/main.c %t.s -o %t
// RUN: %{qemu-a32} %t | FileCheck %s --check-prefix=RESULT

// ARMv7's vector bank has units of 32 bits.
!d = !mach.reg<vector x 2>
!q = !mach.reg<vector x 4>
!three_q = !mach.reg<vector x 12>
!r = !mach.reg<gpr x 1>
!flags = !mach.reg<nzcv x 1>

// The signature says where the arguments arrive. The allocator places everything else.
!r0 = !mach.reg<gpr x 1 at 0>
!r1 = !mach.reg<gpr x 1 at 1>
!r2 = !mach.reg<gpr x 1 at 2>

mach.func @gray(%out: !r0, %rgb: !r1, %pixels: !r2) {
  %c16 = mach.imm 16
  %c48 = mach.imm 48
  %red_weight = neon.movi i8x8 byte(77) : () -> !d
  %green_weight = neon.movi i8x8 byte(150) : () -> !d
  %blue_weight = neon.movi i8x8 byte(29) : () -> !d
  mach.br ^loop(%out, %rgb, %pixels : !r0, !r1, !r2)

^loop(%to: !r, %from: !r, %left: !r):
  // One op, and one tuple of three Q registers: the reds, the greens and the blues.
  %planes, %next_from = neon.ld3 i8x16_post %from, %c48 : (!r, !mach.imm) -> (!three_q, !r)

  // An extract is a view of some units, not a copy. These are the first eight pixels...
  %red0 = mach.extract %planes[0] : !three_q -> !d
  %green0 = mach.extract %planes[4] : !three_q -> !d
  %blue0 = mach.extract %planes[8] : !three_q -> !d
  // ...whose products need 16 bits. umlal adds to its first operand.
  %r0 = neon.umull i16x8 %red0, %red_weight : (!d, !d) -> !q
  %rg0 = neon.umlal i16x8 %r0, %green0, %green_weight : (!q, !d, !d) -> !q
  %rgb0 = neon.umlal i16x8 %rg0, %blue0, %blue_weight : (!q, !d, !d) -> !q

  // The other eight.
  %red1 = mach.extract %planes[2] : !three_q -> !d
  %green1 = mach.extract %planes[6] : !three_q -> !d
  %blue1 = mach.extract %planes[10] : !three_q -> !d
  %r1 = neon.umull i16x8 %red1, %red_weight : (!d, !d) -> !q
  %rg1 = neon.umlal i16x8 %r1, %green1, %green_weight : (!q, !d, !d) -> !q
  %rgb1 = neon.umlal i16x8 %rg1, %blue1, %blue_weight : (!q, !d, !d) -> !q

  // Round, shift and narrow. The pack asks for the two results side by side, so it is free too.
  %low = neon.rshrn i8x8 %rgb0 shift(8) : (!q) -> !d
  %high = neon.rshrn i8x8 %rgb1 shift(8) : (!q) -> !d
  %gray = mach.pack %low, %high : !d, !d -> !q
  %next_to = neon.st1 b128_post %gray, %to, %c16 : (!q, !r, !mach.imm) -> !r

  %next_left, %sign = a32.subs %left, %c16 : (!r, !mach.imm) -> (!r, !flags)
  a32.b_cond %sign cond(gt) ^loop(%next_to, %next_from, %next_left : !r, !r, !r), ^done
      : (!flags) -> ()

^done:
  mach.return
}

// RESULT: 4096 pixels, 0 wrong

// CHECK:      vld3.8
// CHECK-NEXT: vld3.8
// CHECK:      vst1.8
