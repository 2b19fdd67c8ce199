// RUN: lathe-translate --import-asm -mtriple=aarch64-linux-gnu %s -o %t.mlir
// RUN: not lathe-opt --mach-virtualize %t.mlir 2>&1 | FileCheck %s

.globl strips
strips:
// CHECK: a64-errors.s:[[#@LINE+1]]:3: error: cannot virtualize this: it reaches registers that it does not name
  xpaclri
  ret
