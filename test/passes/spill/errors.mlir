// RUN: toy-opt %s --mach-spill --split-input-file --verify-diagnostics

module attributes {mach.target = #mach.target<toy, triple = "toy">, mach.max_registers = {v = 3}} {
mach.func @one_result() {
  // expected-error @+1 {{'toy.load' does not fit in the budget of 3 'v' registers: it reads 0 and writes 4}}
  %t = toy.load v4 : () -> !mach.reg<v x 4>
  toy.store v4 %t : (!mach.reg<v x 4>) -> ()
  toy.halt
}
}

// -----

module attributes {mach.target = #mach.target<toy, triple = "toy">, mach.max_registers = {v = 5}} {
mach.func @early_clobber() {
  %a = toy.load v2 : () -> !mach.reg<v x 2>
  %b = toy.load v2 : () -> !mach.reg<v x 2>
  %c = toy.add v2 %a, %b : (!mach.reg<v x 2>, !mach.reg<v x 2>) -> !mach.reg<v x 2>
  // expected-error @+1 {{'toy.early' does not fit in the budget of 5 'v' registers: it reads 4 and writes 2}}
  %d = toy.early v2 %a, %c : (!mach.reg<v x 2>, !mach.reg<v x 2>) -> !mach.reg<v x 2>
  toy.store v2 %d : (!mach.reg<v x 2>) -> ()
  toy.halt
}
}
