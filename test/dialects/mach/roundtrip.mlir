// RUN: toy-opt %s | toy-opt | FileCheck %s
// RUN: toy-opt %s --mlir-print-op-generic | toy-opt | FileCheck %s
// RUN: toy-opt %s --emit-bytecode | toy-opt | FileCheck %s

!s = !mach.reg<s x 1>
!v = !mach.reg<v x 1>
!v2 = !mach.reg<v x 2>
!v4 = !mach.reg<v x 4>
!cc = !mach.reg<cc x 1>

// CHECK: mach.target = #mach.target<toy, triple = "toy", cpu = "big">
module attributes {mach.target = #mach.target<toy, triple = "toy", cpu = "big">} {

// CHECK-LABEL: mach.func weak hidden @tuples(%arg0: !mach.reg<v x 1 at 3>) -> !mach.reg<v x 2 at 0>
// CHECK:       %[[U:.*]] = mach.undef : !mach.reg<v x 1>
// CHECK:       %[[T:.*]] = mach.pack %arg0, %[[U]] : !mach.reg<v x 1 at 3>, !mach.reg<v x 1> -> !mach.reg<v x 2>
// CHECK:       mach.extract %[[T]][1] : !mach.reg<v x 2> -> !mach.reg<v x 1>
// CHECK:       mach.parallel_copy %[[T]] : (!mach.reg<v x 2>) -> !mach.reg<v x 2 at 8>
mach.func weak hidden @tuples(%x: !mach.reg<v at 3>) -> !mach.reg<v x 2 at 0> {
  %u = mach.undef : !v
  %t = mach.pack %x, %u : !mach.reg<v at 3>, !v -> !v2
  %h = mach.extract %t[1] : !v2 -> !v
  %p = mach.parallel_copy %t : (!v2) -> !mach.reg<v x 2 at 8>
  mach.return %t : !v2
}

// CHECK-LABEL: @instructions
// CHECK:       %c7 = mach.imm 7
// CHECK:       toy.splat %c7 : (!mach.imm) -> !mach.reg<v x 1>
// CHECK:       toy.load v2 offset(-4) volatile : () -> !mach.reg<v x 2>
// CHECK:       toy.load s1 : () ->
// CHECK:       mach.symbol @f offset 4 as "low"
// CHECK:       mach.slot 16 align 8
// CHECK:       mach.call {{.*}} in (!mach.reg<v x 1 at 0>) -> () : (!mach.imm, !mach.reg<v x 1>) -> ()
// CHECK:       toy.branch %{{.*}} cond(ne) ^bb1(%{{.*}} : !mach.reg<s x 1>), ^bb2 : (!mach.reg<cc x 1>) -> ()
// CHECK:       toy.halt{{$}}
mach.func @instructions() {
  %seven = mach.imm 7
  %a = toy.splat %seven : (!mach.imm) -> !v
  %b = toy.load v2 volatile offset(-4) : () -> !v2
  %c = toy.load s1 offset(0) : () -> !s
  %f = mach.symbol @f offset 4 as "low"
  %slot = mach.slot 16 align 8
  mach.call %f(%a) in (!mach.reg<v at 0>) -> () : (!mach.imm, !v) -> ()
  %cc = toy.cmp %c, %c : (!s, !s) -> !cc
  toy.branch %cc cond(ne) ^more(%c : !s), ^done : (!cc) -> ()
^more(%d: !s):
  %q = toy.div %d, %d : (!s, !s) -> !s
  mach.br ^done
^done:
  toy.halt
}

// CHECK-LABEL: mach.func linear @registers
// CHECK:       %v4-5 = mach.physreg : !mach.reg<v x 2 at 4>
mach.func linear @registers() {
  %0 = mach.physreg : !mach.reg<v x 2 at 4>
  toy.store v2 %0 : (!mach.reg<v x 2 at 4>) -> ()
  toy.halt
}
}
