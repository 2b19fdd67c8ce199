// RUN: toy-opt %s --mach-assign-registers=check | FileCheck %s

!s = !mach.reg<s x 1>
!v = !mach.reg<v x 1>
!v2 = !mach.reg<v x 2>
!v4 = !mach.reg<v x 4>
!cc = !mach.reg<cc x 1>

module attributes {mach.target = #mach.target<toy, triple = "toy">} {

// CHECK-LABEL: @reuses_the_dead_half
// CHECK:       toy.load v2 {{.*}} at 0>
// CHECK-NOT:   mach.parallel_copy
// CHECK:       toy.load v1 {{.*}} at 1>
mach.func @reuses_the_dead_half() attributes {mach.max_registers = {v = 2}} {
  %t = toy.load v2 : () -> !v2
  %lo = mach.extract %t[0] : !v2 -> !v
  %b = toy.load v1 : () -> !v
  %c = toy.add v1 %lo, %b : (!v, !v) -> !v
  toy.halt
}

// The parts live on, and still are not copied.
// CHECK-LABEL: @builds_a_tuple_in_place
// CHECK-NOT:   mach.parallel_copy
// CHECK:       toy.halt
mach.func @builds_a_tuple_in_place() attributes {mach.max_registers = {v = 2}} {
  %a = toy.load v1 : () -> !v
  %b = toy.load v1 : () -> !v
  %t = mach.pack %b, %a : !v, !v -> !v2
  toy.store v2 %t : (!v2) -> ()
  toy.store v1 %a : (!v) -> ()
  toy.store v1 %b : (!v) -> ()
  toy.halt
}

// CHECK-LABEL: @copies_a_repeated_part_but_no_undefined_one
// CHECK:       mach.parallel_copy %{{[0-9]+}} : (!mach.reg<v x 1 at {{[0-9]+}}>) ->
// CHECK-NOT:   mach.parallel_copy
mach.func @copies_a_repeated_part_but_no_undefined_one() {
  %a = toy.load v1 : () -> !v
  %u = mach.undef : !v2
  %t = mach.pack %a, %u, %a : !v, !v2, !v -> !v4
  toy.store v4 %t : (!v4) -> ()
  toy.halt
}

// CHECK-LABEL: @accumulates_without_copies
// CHECK-NOT:   mach.parallel_copy
// CHECK:       toy.halt
mach.func @accumulates_without_copies() {
  %zero = toy.load v4 : () -> !v4
  mach.br ^loop(%zero : !v4)
^loop(%sum: !v4):
  %x = toy.load v4 : () -> !v4
  %next = toy.mac v4 %sum, %x : (!v4, !v4) -> !v4
  %cc = toy.test_memory : () -> !cc
  toy.branch %cc ^loop(%next : !v4), ^done : (!cc) -> ()
^done:
  toy.store v4 %next : (!v4) -> ()
  toy.halt
}

// CHECK-LABEL: @copies_a_tied_operand_that_lives_on
// CHECK:       %[[COPY:.*]] = mach.parallel_copy
// CHECK-NEXT:  toy.mac v1 %[[COPY]],
mach.func @copies_a_tied_operand_that_lives_on() {
  %a = toy.load v1 : () -> !v
  %b = toy.mac v1 %a, %a : (!v, !v) -> !v
  toy.store v1 %a : (!v) -> ()
  toy.halt
}

// v0 and v2 are free, but no pair is.
// CHECK-LABEL: @closes_a_gap
// CHECK:       mach.parallel_copy
// CHECK:       toy.load v2
mach.func @closes_a_gap(%a: !mach.reg<v at 1>, %b: !mach.reg<v at 3>)
    -> (!mach.reg<v at 1>, !mach.reg<v at 3>) attributes {mach.max_registers = {v = 4}} {
  %t = toy.load v2 : () -> !v2
  mach.return %a, %b : !mach.reg<v at 1>, !mach.reg<v at 3>
}

// CHECK-LABEL: @keeps_a_value_from_a_call
// CHECK:       mach.parallel_copy %arg0 : {{.*}} -> !mach.reg<v x 1 at 4>
// CHECK:       mach.call
mach.func @keeps_a_value_from_a_call(%a: !mach.reg<v at 0>) {
  %f = mach.symbol @f
  mach.call %f() in () -> () : (!mach.imm) -> ()
  toy.store v1 %a : (!mach.reg<v at 0>) -> ()
  toy.halt
}

// A value that only the second region needs leaves its register to the first.
// CHECK-LABEL: @shares_a_register_between_lanes
// CHECK-NOT:   at 1>
// CHECK:       toy.halt
mach.func @shares_a_register_between_lanes() {
  %mask = toy.load s1 : () -> !s
  %a = toy.load v1 : () -> !v
  toy.if %mask : (!s) -> () {
    %b = toy.load v1 : () -> !v
    mach.yield
  } else {
    toy.store v1 %a : (!v) -> ()
    mach.yield
  }
  toy.halt
}
}
