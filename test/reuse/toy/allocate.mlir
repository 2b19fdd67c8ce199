// A loop keeps five values and rotates them. With any budget, the allocated code stores what the
// virtual code does.

// RUN: toy-opt %s --mlir-print-op-generic | python3 %S/Inputs/interpret.py | FileCheck %s

// DEFINE: %{allocate} = toy-opt --mach-legalize-flags --mach-schedule --mach-spill=check \
// DEFINE:   --mach-assign-registers=check --mach-lower-copies --mach-check-allocation
// DEFINE: %{interpret} = toy-opt --mach-linearize --mlir-print-op-generic \
// DEFINE:   | python3 %S/Inputs/interpret.py

// RUN: %{allocate} %s -o %t.roomy
// RUN: FileCheck %s --input-file=%t.roomy --check-prefix=ROOMY --implicit-check-not=mach.spill
// RUN: cat %t.roomy | %{interpret} | FileCheck %s
// ROOMY: mach.func allocated
// ROOMY: toy.{{mov|swap}}

// RUN: sed 's/{v = 64}/{v = 3}/' %s | %{allocate} -o %t.tight
// RUN: FileCheck %s --input-file=%t.tight --check-prefix=TIGHT \
// RUN:   --implicit-check-not='<v x 1 at {{[3-9]|[0-9][0-9]}}'
// RUN: cat %t.tight | %{interpret} | FileCheck %s
// TIGHT: mach.spill
// TIGHT: mach.reload

// With two registers made one, the results change, and the checker refuses the code.
// RUN: sed 's/<v x 1 at 2>/<v x 1 at 0>/g' %t.tight > %t.wrong
// RUN: cat %t.wrong | %{interpret} > %t.results
// RUN: not FileCheck %s --input-file=%t.results
// RUN: not toy-opt %t.wrong --mach-check-allocation 2>&1 | FileCheck %s --check-prefix=WRONG
// WRONG: error: wrong allocation: v{{[01]}} does not hold the value that is read from it

// From `a, b, c, d, e = b, c, d, e, a + i + c` for i from 100 to 199, in 32 bits.
// CHECK:      [192] = 2479106221
// CHECK-NEXT: [196] = 3792135260
// CHECK-NEXT: [200] = 1065231428
// CHECK-NEXT: [204] = 2936735662
// CHECK-NEXT: [208] = 876315825

!s = !mach.reg<s>
!s0 = !mach.reg<s at 0>
!s1 = !mach.reg<s at 1>
!v = !mach.reg<v>
!cc = !mach.reg<cc>

module attributes {mach.target = #mach.target<toy, triple = "toy">, mach.max_registers = {v = 64}} {
mach.func @rotate(%from: !s0, %to: !s1) {
  %a0 = toy.get far %from offset(-8) : (!s0) -> !v
  %b0 = toy.get far %from offset(-4) : (!s0) -> !v
  %c0 = toy.get far %from : (!s0) -> !v
  %d0 = toy.get far %from offset(4) : (!s0) -> !v
  %e0 = toy.get far %from offset(8) : (!s0) -> !v
  mach.br ^loop(%from, %a0, %b0, %c0, %d0, %e0 : !s0, !v, !v, !v, !v, !v)

^loop(%i: !s, %a: !v, %b: !v, %c: !v, %d: !v, %e: !v):
  %x = toy.get far %i : (!s) -> !v
  %ax = toy.add v1 %a, %x : (!v, !v) -> !v
  %sum = toy.add v1 %ax, %c : (!v, !v) -> !v
  %next = toy.inc %i : (!s) -> !s
  %same = toy.cmp %next, %to : (!s, !s1) -> !cc
  toy.branch %same cond(ne) ^loop(%next, %b, %c, %d, %e, %sum : !s, !v, !v, !v, !v, !v), ^done
      : (!cc) -> ()

^done:
  toy.put far %to, %b offset(-8) : (!s1, !v) -> ()
  toy.put far %to, %c offset(-4) : (!s1, !v) -> ()
  toy.put far %to, %d : (!s1, !v) -> ()
  toy.put far %to, %e offset(4) : (!s1, !v) -> ()
  toy.put far %to, %sum offset(8) : (!s1, !v) -> ()
  toy.halt
}
}
