@ RUN: lathe-translate --import-asm -mtriple=armv7a-linux-gnueabihf -mattr=+neon %s \
@ RUN:   | lathe-opt --mach-virtualize -o %t.mlir
@ RUN: FileCheck %s < %t.mlir
@ RUN: lathe-llc --check-allocation %t.mlir -o - | FileCheck %s --check-prefix=ASM

@ The registers that it saved are no longer needed.
@ ASM-LABEL: saves_go:
@ ASM-NOT:   {{push|pop|sp}}
@ ASM:       add r0, r0, r1
@ ASM-NEXT:  bx lr
.globl saves_go
saves_go:
  push {r4, lr}
  vpush {d10, d11}
  mov r4, r1
  add r0, r0, r4
  vpop {d10, d11}
  pop {r4, pc}

@ CHECK-LABEL: mach.func @frame_is_cut(
@ CHECK-SAME:  arm.outgoing_bytes = 16
@ CHECK:       %[[ARGUMENTS:.*]] = a32.argument_address
@ CHECK:       %[[FIFTH:.*]] = a32.ldr
@ CHECK-NEXT:  a32.str %[[FIFTH]], %gpr13 offset(4)
@ CHECK:       mach.call
.globl frame_is_cut
frame_is_cut:
  push {r4, lr}
  sub sp, sp, #8
  ldr r4, [sp, #16]
  str r4, [sp, #4]
  bl elsewhere
  add sp, sp, #8
  pop {r4, pc}

@ CHECK-LABEL: mach.func @list_is_written(
@ CHECK:       mach.inline_asm memory "vldmdb r0!, {d0}" {{.*}} outs({{.*}}vector x 1> fixed 0
.globl list_is_written
list_is_written:
  vldmdb r0!, {d0}
  bx lr

@ ASM-LABEL: conditional_again:
@ ASM:       subgt r0, r0, r1
.globl conditional_again
conditional_again:
  cmp r0, r1
  subgt r0, r0, r1
  bx lr

@ CHECK-LABEL: mach.func @conditional_epilogue(
@ CHECK-COUNT-2: mach.return
.globl conditional_epilogue
conditional_epilogue:
  sub sp, sp, #8
  cmp r0, #0
  addlt sp, sp, #8
  movlt r0, #0
  bxlt lr
  add r0, r0, #1
  add sp, sp, #8
  bx lr

@ CHECK-LABEL: mach.func @conditional_call(
@ CHECK-NOT:   lathe.spelling
@ ASM-LABEL:   conditional_call:
@ ASM:         bl elsewhere
.globl conditional_call
conditional_call:
  push {r4, lr}
  cmp r0, #0
  bleq elsewhere
  pop {r4, pc}

@ ASM-LABEL: carry_is_read:
@ ASM:       lsrs
@ ASM:       rrx
.globl carry_is_read
carry_is_read:
  lsrs r1, r1, #1
  rrx r0, r0
  mov r1, #0
  bx lr

@ ASM-LABEL: constant_counts_from_itself:
@ ASM:       .long elsewhere(GOT_PREL)-(.LPC0+8-.)
.globl constant_counts_from_itself
constant_counts_from_itself:
  ldr r0, .LCPI0
.LPC0:
  ldr r0, [pc, r0]
  bx lr
.LCPI0:
.Lhere:
  .long elsewhere(GOT_PREL)-(.LPC0+8-.Lhere)
