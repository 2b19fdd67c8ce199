// Contracts as attributes of upstream's ops outlast inlining and lowering.

// RUN: %{run-arm} %s --upstream --no-llc --driver %S/Inputs/main.c --small-budget gpr=8,vector=16 \
// RUN:   | FileCheck %s --check-prefix=RESULT
// RESULT: 320 517 98

// RUN: not lathe-opt %s --lathe-compile='triple=aarch64-linux-gnu max-registers=vector=3' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=LOOP
// RUN: not lathe-opt %s --lathe-compile='triple=aarch64-linux-gnu max-registers=vector=3 opt-level=0' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=LOOP
// RUN: not lathe-opt %s --lathe-compile='triple=aarch64-linux-gnu max-registers=gpr=2' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=INLINED

// The loop is short enough to be unrolled, had it no contract.
func.func @sums(%data: memref<4x4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %a = vector.load %data[%c0, %c0] : memref<4x4xi32>, vector<4xi32>
  %b = vector.load %data[%c1, %c0] : memref<4x4xi32>, vector<4xi32>
  %c = vector.load %data[%c2, %c0] : memref<4x4xi32>, vector<4xi32>
  %d = vector.load %data[%c3, %c0] : memref<4x4xi32>, vector<4xi32>
  // LOOP: upstream.mlir:[[@LINE+1]]:{{.*}} error: cannot keep this loop free of spills: it needs 4 'vector' registers, 1 more than the 3 that it may use
  %total = scf.for %i = %c0 to %c2 step %c1 iter_args(%x = %a) -> vector<4xi32> {
    %y = arith.addi %x, %b : vector<4xi32>
    %z = arith.xori %y, %c : vector<4xi32>
    %w = arith.addi %z, %d : vector<4xi32>
    scf.yield %w : vector<4xi32>
  } {mach.no_spill, mach.no_copy}
  vector.store %total, %data[%c0, %c0] : memref<4x4xi32>, vector<4xi32>
  return
}

func.func private @mix(%a: i32, %b: i32, %c: i32) -> i32 attributes {mach.no_spill} {
  %ab = arith.muli %a, %b : i32
  %bc = arith.xori %b, %c : i32
  %ac = arith.ori %a, %c : i32
  %x = arith.subi %ab, %bc : i32
  %y = arith.muli %x, %ac : i32
  return %y : i32
}

// INLINED: upstream.mlir:[[@LINE+1]]:{{.*}} error: cannot keep this function free of spills
func.func @caller(%a: i32, %b: i32, %c: i32) -> i32 {
  %y = func.call @mix(%a, %b, %c) : (i32, i32, i32) -> i32
  return %y : i32
}
