@ RUN: lathe-translate --import-asm -mtriple=armv7a-linux-gnueabihf %s -o %t.mlir
@ RUN: lathe-opt %t.mlir | FileCheck %s

@ RUN: lathe-llc %t.mlir -filetype=obj -o %t.o
@ RUN: llvm-mc -triple=armv7a-linux-gnueabihf -filetype=obj %s -o %t.original.o
@ RUN: llvm-objdump --triple=armv7a --mattr=+neon -d -r %t.o | tail -n +3 > %t.ours
@ RUN: llvm-objdump --triple=armv7a --mattr=+neon -d -r %t.original.o | tail -n +3 | diff - %t.ours

.syntax unified
.fpu neon
left .req r1

.globl scale
.type scale,%function
@ CHECK: mach.func final @scale()
scale:
  cmp left, #0
@ A conditional return is a branch to a return, and prints as it was written.
@ CHECK: a32.b_cond {{.*}}"bxeq lr"
  bxeq lr
@ CHECK: a32.push
  push {r4, lr}
@ CHECK: mach.inline_asm {{.*}}"vldr d2, .Lfactor"
  vldr d2, .Lfactor
1:
@ CHECK: neon.ld1 b64 {{.*}}"vld1.32 {d0}, [r0]"{{.*}} -> !mach.reg<vector x 2 at 0>
  vld1.32 {d0}, [r0]
  vmul.i32 d0, d0, d2
  vst1.32 {d0}, [r0]!
@ All that an instruction without a row touches is known: here four registers and the base.
@ CHECK: "vld4.8 {d16, d18, d20, d22}, [r2]!" {{.*}}outs({{.*}}gpr x 1 at 2>{{.*}}vector x 1 at 45>
  vld4.8 {d16, d18, d20, d22}, [r2]!
@ CHECK: "vld2.8 {d16, d18}, [r2], r3" {{.*}}outs({{.*}}gpr x 1 at 2>{{.*}}vector x 1 at 37>
  vld2.8 {d16, d18}, [r2], r3
  subs left, left, #2
@ CHECK: a32.it
@ CHECK-NEXT: a32.mul
  mullt left, r2, r3
  bgt 1b
@ CHECK: mach.call
  bl finish
@ CHECK: a32.pop_pc
  pop {r4, pc}
.p2align 3
.Lfactor:
  .long 3, 5

@ Constants may follow a call that does not return.
.type fail,%function
@ CHECK: mach.func final local @fail()
fail:
  ldr r0, .Lcode
  bl exit
.Lcode:
  .long 0x12345678
