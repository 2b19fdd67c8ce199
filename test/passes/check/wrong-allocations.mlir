// Allocations that are wrong on purpose.
// RUN: toy-opt %s --mach-check-allocation --split-input-file --verify-diagnostics

module attributes {mach.target = #mach.target<toy, triple = "toy">} {
mach.func allocated @overwritten() {
  // expected-note @+1 {{that value is defined here}}
  %a = toy.load v1 : () -> !mach.reg<v at 0>
  // expected-note @+1 {{the register holds this one}}
  %b = toy.load v1 : () -> !mach.reg<v at 0>
  // expected-error @+1 {{wrong allocation: v0 does not hold the value that is read from it}}
  toy.store v1 %a : (!mach.reg<v at 0>) -> ()
  toy.halt
}
}

// -----

module attributes {mach.target = #mach.target<toy, triple = "toy">} {
mach.func allocated @half_overwritten() {
  // expected-note @+1 {{that value}}
  %t = toy.load v2 : () -> !mach.reg<v x 2 at 0>
  // expected-note @+1 {{holds this one}}
  %b = toy.load v1 : () -> !mach.reg<v at 1>
  %lo = mach.extract %t[0] : !mach.reg<v x 2 at 0> -> !mach.reg<v at 0>
  toy.store v1 %lo : (!mach.reg<v at 0>) -> ()
  // expected-error @+1 {{v1 does not hold}}
  toy.store v2 %t : (!mach.reg<v x 2 at 0>) -> ()
  toy.halt
}
}

// -----

module attributes {mach.target = #mach.target<toy, triple = "toy">} {
mach.func allocated @part_out_of_place() {
  %a = toy.load v1 : () -> !mach.reg<v at 0>
  // expected-note @+1 {{that value}}
  %b = toy.load v1 : () -> !mach.reg<v at 2>
  %t = mach.pack %a, %b : !mach.reg<v at 0>, !mach.reg<v at 2> -> !mach.reg<v x 2 at 0>
  // expected-error @+1 {{v1 does not hold}}
  toy.store v2 %t : (!mach.reg<v x 2 at 0>) -> ()
  toy.halt
}
}

// -----

module attributes {mach.target = #mach.target<toy, triple = "toy">} {
mach.func allocated @overwritten_on_the_back_edge() {
  // expected-note @+1 {{that value}}
  %a = toy.load v1 : () -> !mach.reg<v at 0>
  mach.br ^loop
^loop:
  // expected-error @+1 {{v0 does not hold}}
  toy.store v1 %a : (!mach.reg<v at 0>) -> ()
  %b = toy.load v1 : () -> !mach.reg<v at 0>
  mach.br ^loop
}
}

// -----

module attributes {mach.target = #mach.target<toy, triple = "toy">} {
mach.func allocated @edge_without_its_copy(%a: !mach.reg<v at 0>) {
  // expected-error @+1 {{a value is passed in v0 but received in v1}}
  mach.br ^next(%a : !mach.reg<v at 0>)
^next(%b: !mach.reg<v at 1>):
  toy.halt
}
}

// -----

module attributes {mach.target = #mach.target<toy, triple = "toy">} {
mach.func allocated @argument_overwritten() {
  // expected-note @+1 {{that value}}
  %a = toy.load v1 : () -> !mach.reg<v at 0>
  // expected-note @+1 {{holds this one}}
  %b = toy.load v1 : () -> !mach.reg<v at 0>
  // expected-error @+1 {{v0 does not hold}}
  mach.br ^next(%a : !mach.reg<v at 0>)
^next(%c: !mach.reg<v at 0>):
  toy.store v1 %c : (!mach.reg<v at 0>) -> ()
  toy.halt
}
}

// -----

module attributes {mach.target = #mach.target<toy, triple = "toy">} {
mach.func allocated @false_claim() {
  // expected-note @+1 {{that value}}
  %a = toy.load v1 : () -> !mach.reg<v at 0>
  %b = mach.moved %a : !mach.reg<v at 0> -> !mach.reg<v at 1>
  // expected-error @+1 {{v1 does not hold}}
  toy.store v1 %b : (!mach.reg<v at 1>) -> ()
  toy.halt
}
}

// -----

module attributes {mach.target = #mach.target<toy, triple = "toy">} {
mach.func allocated @swap_made_of_moves() {
  // expected-note @+1 {{holds this one}}
  %a = toy.load v1 : () -> !mach.reg<v at 0>
  // expected-note @+1 {{that value}}
  %b = toy.load v1 : () -> !mach.reg<v at 1>
  %c = toy.mov v1 %a : (!mach.reg<v at 0>) -> !mach.reg<v at 1>
  %d = toy.mov v1 %b : (!mach.reg<v at 1>) -> !mach.reg<v at 0>
  // expected-error @+1 {{v0 does not hold}}
  toy.store v1 %d : (!mach.reg<v at 0>) -> ()
  toy.halt
}
}

// -----

module attributes {mach.target = #mach.target<toy, triple = "toy">} {
mach.func allocated @lost_in_a_call() {
  // expected-note @+1 {{that value}}
  %a = toy.load v1 : () -> !mach.reg<v at 3>
  %f = mach.symbol @f
  mach.call %f() in () -> () : (!mach.imm) -> ()
  // expected-error @+1 {{v3 does not hold}}
  toy.store v1 %a : (!mach.reg<v at 3>) -> ()
  toy.halt
}
}

// -----

module attributes {mach.target = #mach.target<toy, triple = "toy">} {
mach.func allocated @flag_overwritten(%a: !mach.reg<s at 0>) {
  // expected-note @+1 {{that value}}
  %cc = toy.test_memory : () -> !mach.reg<cc at 0>
  %b = toy.inc %a : (!mach.reg<s at 0>) -> !mach.reg<s at 0>
  // expected-error @+1 {{cc0 does not hold}}
  %c = toy.read_flag %cc : (!mach.reg<cc at 0>) -> !mach.reg<s at 0>
  toy.halt
}
}

// -----

module attributes {mach.target = #mach.target<toy, triple = "toy">} {
mach.func allocated @scalar_shared_between_regions(%mask: !mach.reg<s at 1>) {
  // The wave runs both regions, so only the per-lane register can be shared.
  // expected-note @+1 {{that value}}
  %s = toy.load s1 : () -> !mach.reg<s at 0>
  %v = toy.load v1 : () -> !mach.reg<v at 0>
  toy.if %mask : (!mach.reg<s at 1>) -> () {
    %a = toy.load s1 : () -> !mach.reg<s at 0>
    %b = toy.load v1 : () -> !mach.reg<v at 0>
    mach.yield
  } else {
    toy.store v1 %v : (!mach.reg<v at 0>) -> ()
    // expected-error @+1 {{s0 does not hold}}
    toy.store s1 %s : (!mach.reg<s at 0>) -> ()
    mach.yield
  }
  toy.halt
}
}

// -----

module attributes {mach.target = #mach.target<toy, triple = "toy">} {
mach.func allocated @copied_in_a_region_that_may_be_skipped(%mask: !mach.reg<s at 1>) {
  // expected-note @+1 {{that value}}
  %s = toy.load s1 : () -> !mach.reg<s at 0>
  toy.if %mask : (!mach.reg<s at 1>) -> () {
    %a = mach.parallel_copy %s : (!mach.reg<s at 0>) -> !mach.reg<s at 2>
    mach.yield
  }
  %b = mach.moved %s : !mach.reg<s at 0> -> !mach.reg<s at 2>
  // expected-error @+1 {{s2 does not hold}}
  toy.store s1 %b : (!mach.reg<s at 2>) -> ()
  toy.halt
}
}

// -----

module attributes {mach.target = #mach.target<toy, triple = "toy">} {
mach.func allocated @wrong_result_register(%a: !mach.reg<v at 1>) -> !mach.reg<v at 0> {
  // expected-error @+1 {{a result must be in v0, not in v1}}
  mach.return %a : !mach.reg<v at 1>
}
}

// -----

module attributes {mach.target = #mach.target<toy, triple = "toy">} {
mach.func allocated @broken_tie(%a: !mach.reg<v at 0>) {
  // expected-error @+1 {{result 'dst' must be in the registers of operand 'a'}}
  %b = toy.mac v1 %a, %a : (!mach.reg<v at 0>, !mach.reg<v at 0>) -> !mach.reg<v at 1>
  toy.halt
}
}

// -----

module attributes {mach.target = #mach.target<toy, triple = "toy">} {
mach.func allocated @early_clobber_overlaps(%a: !mach.reg<v at 0>) {
  // expected-error @+1 {{result 'dst' must not overlap operand 'a'}}
  %b = toy.early v1 %a, %a : (!mach.reg<v at 0>, !mach.reg<v at 0>) -> !mach.reg<v at 0>
  toy.halt
}
}

// -----

module attributes {mach.target = #mach.target<toy, triple = "toy">} {
mach.func allocated @operand_too_high(%a: !mach.reg<v at 4>) {
  // expected-error @+1 {{operand 'b' must lie below unit 4, not at 4}}
  %b = toy.low %a, %a : (!mach.reg<v at 4>, !mach.reg<v at 4>) -> !mach.reg<v at 0>
  toy.halt
}
}
