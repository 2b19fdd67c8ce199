// RUN: lathe-opt %s --lathe-set-target=triple=armv7a-linux-gnueabihf --arm-sink-addresses \
// RUN:   | FileCheck %s

!r = !mach.reg<gpr x 1>
!p = !mach.reg<gpr x 1 at 0>
!d = !mach.reg<vector x 2>

// CHECK-LABEL: @crowded
// CHECK-NOT:  a32.add
// CHECK:      ^bb1:
// CHECK-NEXT: %[[A:.*]] = a32.add %arg0
// CHECK-NEXT: neon.ld1r i32x2 %[[A]]
// CHECK-NEXT: %[[B:.*]] = a32.add %arg0
// CHECK-NEXT: neon.st1 b64 %{{.*}}, %[[B]]
mach.func @crowded(%p: !p) attributes {mach.max_registers = {gpr = 2}} {
  %four = mach.imm 4
  %eight = mach.imm 8
  %a = a32.add %p, %four : (!p, !mach.imm) -> !r
  %b = a32.add %p, %eight : (!p, !mach.imm) -> !r
  mach.br ^loop
^loop:
  %v = neon.ld1r i32x2 %a : (!r) -> !d
  neon.st1 b64 %v, %b : (!d, !r) -> ()
  neon.st1 b64 %v, %p : (!d, !p) -> ()
  mach.br ^loop
}

// CHECK-LABEL: @roomy
// CHECK-COUNT-2: a32.add
// CHECK:      ^bb1:
// CHECK-NOT:  a32.add
mach.func @roomy(%p: !p) attributes {mach.max_registers = {gpr = 3}} {
  %four = mach.imm 4
  %eight = mach.imm 8
  %a = a32.add %p, %four : (!p, !mach.imm) -> !r
  %b = a32.add %p, %eight : (!p, !mach.imm) -> !r
  mach.br ^loop
^loop:
  %v = neon.ld1r i32x2 %a : (!r) -> !d
  neon.st1 b64 %v, %b : (!d, !r) -> ()
  neon.st1 b64 %v, %p : (!d, !p) -> ()
  mach.br ^loop
}
