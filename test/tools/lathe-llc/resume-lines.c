// Stopping and resuming keeps the line table.
// RUN: %{clang-a64} -g -O2 -S -emit-llvm %s -o %t.ll
// RUN: %{lathe-llc-a64} %t.ll -o %t.s && FileCheck %s < %t.s
// RUN: %{lathe-llc-a64} %t.ll -stop-after=mach-spill -o %t.mlir
// RUN: lathe-llc %t.mlir -start-after=mach-spill -o - | diff - %t.s

// CHECK: .loc 1 [[#@LINE+1]]
int triple(int x) { return 3 * x; }
