// The scheduler knows from the table alone that `get` takes 20 cycles, and overlaps the three.

// RUN: toy-opt %s --mlir-print-op-generic | python3 %S/Inputs/interpret.py \
// RUN:   | FileCheck %s --check-prefixes=CHECK,WRITTEN
// RUN: toy-opt %s --mach-schedule --mlir-print-op-generic | python3 %S/Inputs/interpret.py \
// RUN:   | FileCheck %s --check-prefixes=CHECK,SCHEDULED

// 2 * (2 * (2 * 100 + 104) + 108)
// CHECK:          [200] = 1432
// WRITTEN-NEXT:   cycles: 66
// SCHEDULED-NEXT: cycles: 26

!v = !mach.reg<v>

module attributes {mach.target = #mach.target<toy, triple = "toy">} {
mach.func @horner(%from: !mach.reg<s at 0>, %to: !mach.reg<s at 1>) {
  %a = toy.get far %from : (!mach.reg<s at 0>) -> !v
  %a2 = toy.add v1 %a, %a : (!v, !v) -> !v
  %b = toy.get far %from offset(4) : (!mach.reg<s at 0>) -> !v
  %ab = toy.add v1 %a2, %b : (!v, !v) -> !v
  %ab2 = toy.add v1 %ab, %ab : (!v, !v) -> !v
  %c = toy.get far %from offset(8) : (!mach.reg<s at 0>) -> !v
  %abc = toy.add v1 %ab2, %c : (!v, !v) -> !v
  %abc2 = toy.add v1 %abc, %abc : (!v, !v) -> !v
  toy.put far %to, %abc2 : (!mach.reg<s at 1>, !v) -> ()
  toy.halt
}
}
