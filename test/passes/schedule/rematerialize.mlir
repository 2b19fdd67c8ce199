// RUN: toy-opt %s --mach-schedule | FileCheck %s

// Up to 4 units of `v` allow 4 waves, and up to 8 allow 2. Each function keeps some values across a
// block that needs 3 units or more.

!s = !mach.reg<s x 1>
!v = !mach.reg<v x 1>
!v2 = !mach.reg<v x 2>
!v3 = !mach.reg<v x 3>
!cc = !mach.reg<cc x 1>
!p = !mach.reg<s x 1 at 0>

module attributes {mach.target = #mach.target<toy, triple = "toy">} {

// CHECK-LABEL: @one_constant_sinks_to_gain_waves
// CHECK:       toy.splat
// CHECK-NEXT:  mach.br
// CHECK:       ^bb2:
// CHECK:       toy.splat
// CHECK-NOT:   toy.splat
// CHECK:       toy.halt
mach.func @one_constant_sinks_to_gain_waves(%p: !p) {
  %one = mach.imm 1
  %a = toy.splat %one : (!mach.imm) -> !v
  %b = toy.splat %one : (!mach.imm) -> !v
  mach.br ^busy
^busy:
  %wide = toy.load v3 : () -> !v3
  toy.store v3 %wide : (!v3) -> ()
  mach.br ^done
^done:
  toy.store v1 %a : (!v) -> ()
  toy.store v1 %b : (!v) -> ()
  toy.halt
}

// CHECK-LABEL: @constant_that_costs_no_wave_stays
// CHECK:       toy.splat
// CHECK:       ^bb1:
// CHECK-NOT:   toy.splat
// CHECK:       toy.halt
mach.func @constant_that_costs_no_wave_stays(%p: !p) {
  %one = mach.imm 1
  %a = toy.splat %one : (!mach.imm) -> !v
  mach.br ^busy
^busy:
  %wide = toy.load v3 : () -> !v3
  toy.store v3 %wide : (!v3) -> ()
  mach.br ^done
^done:
  toy.store v1 %a : (!v) -> ()
  toy.halt
}

// CHECK-LABEL: @constant_with_a_second_effect_stays
// CHECK:       toy.splat_cc
// CHECK:       toy.splat_cc
// CHECK:       ^bb1:
// CHECK-NOT:   toy.splat
// CHECK:       toy.halt
mach.func @constant_with_a_second_effect_stays(%p: !p) {
  %one = mach.imm 1
  %a = toy.splat_cc %one : (!mach.imm) -> !v
  %b = toy.splat_cc %one : (!mach.imm) -> !v
  mach.br ^busy
^busy:
  %wide = toy.load v3 : () -> !v3
  toy.store v3 %wide : (!v3) -> ()
  mach.br ^done
^done:
  toy.store v1 %a : (!v) -> ()
  toy.store v1 %b : (!v) -> ()
  toy.halt
}

// Five units would remain.
// CHECK-LABEL: @constant_stays_when_sinking_is_not_enough
// CHECK:       toy.splat %
// CHECK:       ^bb1:
// CHECK-NOT:   toy.splat
// CHECK:       toy.halt
mach.func @constant_stays_when_sinking_is_not_enough(%p: !p) {
  %one = mach.imm 1
  %a = toy.splat_cc %one : (!mach.imm) -> !v
  %b = toy.splat_cc %one : (!mach.imm) -> !v
  %c = toy.splat %one : (!mach.imm) -> !v
  mach.br ^busy
^busy:
  %wide = toy.load v3 : () -> !v3
  toy.store v3 %wide : (!v3) -> ()
  mach.br ^done
^done:
  toy.store v1 %a : (!v) -> ()
  toy.store v1 %b : (!v) -> ()
  toy.store v1 %c : (!v) -> ()
  toy.halt
}

// CHECK-LABEL: @tuple_of_constants_sinks_whole
// CHECK-NOT:   toy.splat
// CHECK:       ^bb2:
// CHECK-NEXT:  toy.splat
// CHECK-NEXT:  mach.pack
// CHECK-NEXT:  toy.store v2
mach.func @tuple_of_constants_sinks_whole(%p: !p) {
  %one = mach.imm 1
  %a = toy.splat %one : (!mach.imm) -> !v
  %pair = mach.pack %a, %a : !v, !v -> !v2
  mach.br ^busy
^busy:
  %wide = toy.load v3 : () -> !v3
  toy.store v3 %wide : (!v3) -> ()
  mach.br ^done
^done:
  toy.store v2 %pair : (!v2) -> ()
  toy.halt
}

// CHECK-LABEL: @constant_sinks_to_before_the_loop_that_has_room
// CHECK-NOT:   toy.splat
// CHECK:       ^bb2:
// CHECK-NEXT:  toy.splat
// CHECK-NEXT:  mach.pack
// CHECK-NEXT:  mach.br
mach.func @constant_sinks_to_before_the_loop_that_has_room(%p: !p) {
  %one = mach.imm 1
  %a = toy.splat %one : (!mach.imm) -> !v
  %pair = mach.pack %a, %a : !v, !v -> !v2
  mach.br ^busy
^busy:
  %wide = toy.load v3 : () -> !v3
  toy.store v3 %wide : (!v3) -> ()
  mach.br ^done
^done:
  mach.br ^loop
^loop:
  toy.store v2 %pair : (!v2) -> ()
  %cc = toy.test_memory : () -> !cc
  toy.branch %cc ^loop, ^exit : (!cc) -> ()
^exit:
  toy.halt
}

// CHECK-LABEL: @invariant_loads_are_not_spilled
// CHECK-NOT:   toy.get
// CHECK:       ^bb2:
// CHECK-COUNT-3: toy.get
mach.func @invariant_loads_are_not_spilled(%p: !p) attributes {mach.max_registers = {v = 3}} {
  %one = mach.imm 1
  %a = toy.get far %p offset(0) invariant : (!p) -> !v
  %b = toy.get far %p offset(4) invariant : (!p) -> !v
  %c = toy.get far %p offset(8) invariant : (!p) -> !v
  mach.br ^busy
^busy:
  %wide = toy.load v3 : () -> !v3
  toy.store v3 %wide : (!v3) -> ()
  mach.br ^done
^done:
  toy.store v1 %a : (!v) -> ()
  toy.store v1 %b : (!v) -> ()
  toy.store v1 %c : (!v) -> ()
  toy.halt
}

// After a loop, a scalar address is only that of the lanes that left last.
// CHECK-LABEL: @loads_are_not_repeated_after_the_loop_of_their_address
// CHECK-COUNT-3: toy.get
// CHECK-NOT:   toy.get
// CHECK:       toy.halt
mach.func @loads_are_not_repeated_after_the_loop_of_their_address()
    attributes {mach.max_registers = {v = 3}} {
  mach.br ^loop
^loop:
  %p = toy.load s1 : () -> !s
  %a = toy.get far %p offset(0) invariant : (!s) -> !v
  %b = toy.get far %p offset(4) invariant : (!s) -> !v
  %c = toy.get far %p offset(8) invariant : (!s) -> !v
  %cc = toy.test_memory : () -> !cc
  toy.branch %cc ^again, ^busy : (!cc) -> ()
^again:
  mach.br ^loop
^busy:
  %wide = toy.load v3 : () -> !v3
  toy.store v3 %wide : (!v3) -> ()
  mach.br ^done
^done:
  toy.store v1 %a : (!v) -> ()
  toy.store v1 %b : (!v) -> ()
  toy.store v1 %c : (!v) -> ()
  toy.halt
}

// CHECK-LABEL: @plain_loads_are_not_repeated
// CHECK-COUNT-3: toy.get
// CHECK:       ^bb1:
// CHECK-NOT:   toy.get
// CHECK:       toy.halt
mach.func @plain_loads_are_not_repeated(%p: !p) attributes {mach.max_registers = {v = 3}} {
  %one = mach.imm 1
  %a = toy.get far %p offset(0) : (!p) -> !v
  %b = toy.get far %p offset(4) : (!p) -> !v
  %c = toy.get far %p offset(8) : (!p) -> !v
  mach.br ^busy
^busy:
  %wide = toy.load v3 : () -> !v3
  toy.store v3 %wide : (!v3) -> ()
  mach.br ^done
^done:
  toy.store v1 %a : (!v) -> ()
  toy.store v1 %b : (!v) -> ()
  toy.store v1 %c : (!v) -> ()
  toy.halt
}

// CHECK-LABEL: @loads_are_not_repeated_for_waves
// CHECK-COUNT-3: toy.get
// CHECK:       ^bb1:
// CHECK-NOT:   toy.get
// CHECK:       toy.halt
mach.func @loads_are_not_repeated_for_waves(%p: !p) {
  %one = mach.imm 1
  %a = toy.get far %p offset(0) invariant : (!p) -> !v
  %b = toy.get far %p offset(4) invariant : (!p) -> !v
  %c = toy.get far %p offset(8) invariant : (!p) -> !v
  mach.br ^busy
^busy:
  %wide = toy.load v3 : () -> !v3
  toy.store v3 %wide : (!v3) -> ()
  mach.br ^done
^done:
  toy.store v1 %a : (!v) -> ()
  toy.store v1 %b : (!v) -> ()
  toy.store v1 %c : (!v) -> ()
  toy.halt
}

}
