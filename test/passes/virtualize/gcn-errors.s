// RUN: lathe-translate --import-asm -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s -o %t.mlir
// RUN: not lathe-opt --mach-virtualize %t.mlir 2>&1 | FileCheck %s

.macro function name
  .globl \name
\name:
.endm

function indexed
// CHECK: gcn-errors.s:[[#@LINE+1]]:3: error: cannot virtualize this: it reaches registers that it does not name
  s_movrels_b32 s4, s5
  s_setpc_b64 s[30:31]

function tail_call
// CHECK: [[#@LINE+1]]:3: error: cannot virtualize this: it depends on where the code lies
  s_setpc_b64 s[4:5]

function other_link
// CHECK: [[#@LINE+1]]:3: error: cannot virtualize this: a call must leave its return address in s[30:31]
  s_swappc_b64 s[6:7], s[4:5]
  s_setpc_b64 s[30:31]

function descriptor
// CHECK: [[#@LINE+1]]:3: error: cannot virtualize this: it overwrites the descriptor of scratch memory
  s_mov_b32 s2, 0
  s_setpc_b64 s[30:31]

function no_prologue
// CHECK: [[#@LINE+1]]:3: error: cannot virtualize this: no prologue has set the stack pointer by then
  s_swappc_b64 s[30:31], s[4:5]
  s_setpc_b64 s[30:31]

function unknown_frame
// CHECK: [[#@LINE+1]]:3: error: cannot virtualize this: it takes an address in a frame of unknown size; give the function a 'gcn.frame'
  v_lshrrev_b32_e64 v0, 6, s32
  s_setpc_b64 s[30:31]

function opaque_stack
// CHECK: [[#@LINE+1]]:3: error: cannot virtualize this: its text names one of the stack's registers, s30 to s33
  s_mov_b32 ttmp0, s32
  s_setpc_b64 s[30:31]

function endless
// CHECK: error: the code runs past the end of its function
  s_mov_b32 s4, 0
