@ RUN: lathe-translate --import-asm -mtriple=armv7a-linux-gnueabihf -mattr=+neon %s -o %t.mlir
@ RUN: not lathe-opt --mach-virtualize %t.mlir 2>&1 | FileCheck %s

.macro function name
  .globl \name
\name:
.endm

function return_address
@ CHECK: a32-errors.s:[[#@LINE+1]]:3: error: cannot virtualize this: it reads the caller's lr
  mov r0, lr
  bx lr

function saved_return_address
  push {r4, lr}
@ CHECK: [[#@LINE+1]]:3: error: cannot virtualize this: it reads the caller's lr
  ldr r0, [sp, #4]
  pop {r4, pc}

function not_restored
  ldr r4, [r0]
@ CHECK: [[#@LINE+1]]:3: error: cannot virtualize this: the caller's r4 is not restored
  bx lr

function other_stack
  mov sp, r0
@ CHECK: [[#@LINE+1]]:3: error: cannot virtualize this: it leaves with another stack pointer than the function got
  bx lr

function below
@ CHECK: [[#@LINE+1]]:3: error: cannot virtualize this: it reaches below the stack pointer
  str r0, [sp, #-4]
  bx lr

function unknown_step
@ CHECK: [[#@LINE+1]]:3: error: cannot virtualize this: it moves the stack pointer in a way that cannot be followed
  ldr r0, [sp], r1
  bx lr

function undivided
@ CHECK: [[#@LINE+1]]:3: error: cannot virtualize this: the function saves no register, and so its frame cannot be divided
  sub sp, sp, r0
  bl abort

function listed
  push {r4, lr}
  sub sp, sp, r0
@ CHECK: [[#@LINE+1]]:3: error: cannot virtualize this: it has r11 in a list of registers
  ldm r0, {r1, r11}
  bl abort

function old_carry
  cmp r0, r1
  ands r0, r0, r2
@ CHECK: [[#@LINE+1]]:3: error: cannot virtualize this: it reads a flag that the last instruction to set flags has left as it was
  adc r0, r0, r0
  bx lr

function own_address
@ CHECK: [[#@LINE+1]]:3: error: 'mov r0, pc' depends on where the code lies
  mov r0, pc
  bx lr
