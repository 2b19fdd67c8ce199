// RUN: lathe-translate --import-asm -mtriple=aarch64-linux-gnu %s -o %t.mlir
// RUN: lathe-opt %t.mlir | FileCheck %s

// RUN: lathe-llc %t.mlir -filetype=obj -o %t.o
// RUN: llvm-mc -triple=aarch64-linux-gnu -filetype=obj %s -o %t.original.o
// RUN: llvm-objdump -d -r %t.o | tail -n +3 > %t.ours
// RUN: llvm-objdump -d -r %t.original.o | tail -n +3 | diff - %t.ours

.globl sum
.hidden sum
// CHECK: mach.func final hidden @sum()
sum:
  movi v0.4s, #0
// CHECK: a64.cbz {{.*}} ^[[DONE:bb[0-9]+]], ^[[LOOP:bb[0-9]+]]
  cbz x1, .Ldone
.Lloop:
  LD1 {V1.4S}, [X0], #16
// CHECK: neon.add
  add v0.4s, v0.4s, v1.4s
  subs x1, x1, #(1 << 2)
  b.gt .Lloop
// CHECK: ^[[DONE]]:
.Ldone:
  adrp x2, total
  str q0, [x2, :lo12:total]
// An instruction without a row names its registers.
// CHECK: mach.inline_asm {{.*}}"dc cvau, x2" ins(%{{.*}}gpr x 1 at 2> fixed 2)
  dc cvau, x2
// CHECK: mach.return
  ret

.bss
.p2align 4
total:
  .zero 16
