// RUN: toy-opt %s --mach-assign-registers --split-input-file --verify-diagnostics

module attributes {mach.target = #mach.target<toy, triple = "toy">} {
mach.func @too_much_pressure() attributes {mach.max_registers = {v = 3}} {
  %a = toy.load v2 : () -> !mach.reg<v x 2>
  // expected-error @+1 {{not enough 'v' registers: 2 units are live across this point, its operands and results have 2, and the budget is 3}}
  %b = toy.load v2 : () -> !mach.reg<v x 2>
  toy.store v2 %a : (!mach.reg<v x 2>) -> ()
  toy.halt
}
}

// -----

module attributes {mach.target = #mach.target<toy, triple = "toy">} {
mach.func @pins_collide() {
  // expected-note @+1 {{the pinned value is defined here}}
  %a = toy.load v1 : () -> !mach.reg<v at 10>
  // expected-error @+1 {{cannot put a value in v8-11: it needs v10, to which a live value is pinned}}
  %b = toy.load v4 : () -> !mach.reg<v x 4 at 8>
  toy.store v1 %a : (!mach.reg<v at 10>) -> ()
  toy.halt
}
}

// -----

module attributes {mach.target = #mach.target<toy, triple = "toy">} {
mach.func @call_overwrites_a_pin() {
  // expected-note @+1 {{the pinned value is defined here}}
  %a = toy.load v1 : () -> !mach.reg<v at 1>
  %f = mach.symbol @f
  // expected-error @+1 {{this call overwrites v1, to which a live value is pinned}}
  mach.call %f() in () -> () : (!mach.imm) -> ()
  toy.store v1 %a : (!mach.reg<v at 1>) -> ()
  toy.halt
}
}

// -----

module attributes {mach.target = #mach.target<toy, triple = "toy">} {
mach.func @flags_overlap() {
  %a = toy.test_memory : () -> !mach.reg<cc>
  %b = toy.test_memory : () -> !mach.reg<cc>
  // expected-error @+1 {{reads a flag that may have been overwritten}}
  %c = toy.read_flag %a : (!mach.reg<cc>) -> !mach.reg<s>
  toy.halt
}
}

// -----

module attributes {mach.target = #mach.target<toy, triple = "toy">} {
mach.func @writes_sleeping_lanes() {
  %mask = toy.load s1 : () -> !mach.reg<s>
  toy.if %mask : (!mach.reg<s>) -> () {
    // expected-error @+1 {{writes inactive lanes}}
    %a = toy.broadcast %mask : (!mach.reg<s>) -> !mach.reg<v>
    mach.yield
  }
  toy.halt
}
}
