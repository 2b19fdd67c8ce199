// RUN: lathe-opt %s --lathe-set-target=triple=armv7a-linux-gnueabihf --arm-form-post-increments \
// RUN:   | FileCheck %s

!r = !mach.reg<gpr x 1>
!q = !mach.reg<vector x 4>

// CHECK-LABEL: @chain
// CHECK:      %[[A:.*]]:2 = neon.ld1 b128_post
// CHECK-NEXT: %[[B:.*]]:2 = neon.ld1 b128_post %[[A]]#1
// CHECK-NEXT: neon.st1 b128 %[[A]]#0, %[[B]]#1
mach.func @chain() {
  %16 = mach.imm 16
  %32 = mach.imm 32
  %p = mach.undef : !r
  %p32 = a32.add %p, %32 : (!r, !mach.imm) -> !r
  %a = neon.ld1 b128 %p : (!r) -> !q
  %p16 = a32.add %p, %16 : (!r, !mach.imm) -> !r
  %b = neon.ld1 b128 %p16 : (!r) -> !q
  neon.st1 b128 %a, %p32 : (!q, !r) -> ()
  mach.return
}

// CHECK-LABEL: @register_step
// CHECK: a32.ldrb post
mach.func @register_step() {
  %p = mach.undef : !r
  %step = mach.undef : !r
  %v = a32.ldrb %p : (!r) -> !r
  %next = a32.add %p, %step : (!r, !r) -> !r
  mach.return
}

// CHECK-LABEL: @declines
// CHECK-NOT: post
mach.func @declines() {
  %4 = mach.imm 4
  %p = mach.undef : !r
  %step = a32.ldr %p : (!r) -> !r
  %needs_the_load = a32.add %p, %step : (!r, !r) -> !r
  %v = a32.ldr %step : (!r) -> !r
  %next = a32.add %step, %4 : (!r, !mach.imm) -> !r
  %base_lives_on = a32.clz %step : (!r) -> !r
  mach.return
}
