// RUN: lathe-translate --import-asm -mtriple=aarch64-linux-gnu -mattr=+neon %s \
// RUN:   | lathe-opt --mach-virtualize -o %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: lathe-llc --check-allocation %t.mlir -o - | FileCheck %s --check-prefix=ASM

// Lathe keeps no value in x18 or x30.
// CHECK-LABEL: mach.func @reserved_in_text(
// CHECK:       mach.inline_asm "extr ${0}, ${2}, x1, #3"
// ASM-LABEL:   reserved_in_text:
// ASM-NOT:     {{x18|x30|sp}}
// ASM:         ret
.globl reserved_in_text
reserved_in_text:
  str x30, [sp, #-16]!
  add x18, x0, #1
  extr x30, x18, x1, #3
  mov x0, x30
  ldr x30, [sp], #16
  ret

// A pointer may walk from the frame into the arguments, so the frame keeps its addresses.
// CHECK-LABEL: mach.func @frame_meets_arguments(
// CHECK-SAME:  arm.pushed_bytes = 16
// ASM-LABEL:   frame_meets_arguments:
// ASM:         sub sp, sp, #16
.globl frame_meets_arguments
frame_meets_arguments:
  stp x6, x7, [sp, #-16]!
  ldr x0, [sp, x0, lsl #3]
  add sp, sp, #16
  ret

// CHECK-LABEL: mach.func @signed(
// CHECK-SAME:  arm.signs_return
// ASM-LABEL:   signed:
// ASM:         paciasp
// ASM:         bl setjmp
// ASM:         autiasp
// ASM-NEXT:    b elsewhere
// CHECK:       mach.call {{.*}}arm.returns_twice
// CHECK:       mach.call {{.*}}arm.tail
.globl signed
signed:
  paciasp
  stp x29, x30, [sp, #-16]!
  mov x29, sp
  bl setjmp
  ldp x29, x30, [sp], #16
  autiasp
  b elsewhere

// CHECK-LABEL: mach.func @discarded_load(
// CHECK:       a64.ldr x %arg0 volatile : ({{.*}}) -> !mach.reg<gpr x 1>
.globl discarded_load
discarded_load:
  ldr xzr, [x0]
  ret
