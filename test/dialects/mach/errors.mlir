// RUN: toy-opt %s --split-input-file --verify-diagnostics

mach.func @f() {
  // expected-error @+1 {{a register has from 1 to}}
  %a = mach.undef : !mach.reg<v x 0>
  toy.halt
}

// -----

mach.func @f() {
  %a = mach.undef : !mach.reg<s>
  // expected-error @+1 {{operand 'src' must be v x 1, not s x 1}}
  toy.store v1 %a : (!mach.reg<s>) -> ()
  toy.halt
}

// -----

mach.func @f() {
  %a = mach.undef : !mach.reg<v>
  // expected-error @+1 {{operand 'src' must be v x 2, not v x 1}}
  toy.store v2 %a : (!mach.reg<v>) -> ()
  toy.halt
}

// -----

mach.func @f() {
  // expected-error @+1 {{result 'dst' must be v x 2, not v x 4}}
  %a = toy.load v2 : () -> !mach.reg<v x 4>
  toy.halt
}

// -----

mach.func @f() {
  %a = mach.imm 1
  // expected-error @+1 {{operand 'src' must be v x 1, not a constant}}
  toy.store v1 %a : (!mach.imm) -> ()
  toy.halt
}

// -----

mach.func @f() {
  %a = mach.imm 256
  // expected-error @+1 {{operand 'src' must be from 0 to 255, not 256}}
  %b = toy.splat %a : (!mach.imm) -> !mach.reg<v>
  toy.halt
}

// -----

mach.func @f() {
  // expected-error @+1 {{field 'offset' must be a multiple of 4 from -8 to 8, not 6}}
  %a = toy.load v1 offset(6) : () -> !mach.reg<v>
  toy.halt
}

// -----

mach.func @f() {
  // expected-error @+1 {{has no variant or field named 'scale'}}
  %a = toy.load v1 scale(2) : () -> !mach.reg<v>
  toy.halt
}

// -----

mach.func @f() {
  // expected-error @+1 {{needs one of the variants s1, s2, s4, v1}}
  %a = toy.load : () -> !mach.reg<v>
  toy.halt
}

// -----

mach.func @f() {
  // expected-error @+1 {{takes 1 operands, not 0}}
  toy.store v1 : () -> ()
  toy.halt
}

// -----

mach.func @f() {
  // expected-error @+1 {{has 1 results, not 0}}
  toy.load v1 : () -> ()
  toy.halt
}

// -----

mach.func @f() {
  %a = mach.undef : !mach.reg<v>
  // expected-error @+1 {{accesses no memory}}
  %b = toy.mov v1 %a volatile : (!mach.reg<v>) -> !mach.reg<v>
  toy.halt
}

// -----

mach.func @f() {
  // expected-error @+1 {{cannot have "scale" = 2}}
  %a = "toy.load"() <{variant = "v1", scale = 2}> : () -> !mach.reg<v>
  toy.halt
}

// -----

module attributes {mach.target = #mach.target<toy, triple = "toy">} {
mach.func @f() {
  %a = mach.undef : !mach.reg<s>
  // expected-error @+1 {{'toy.div' does not exist on toy: it needs divide}}
  %b = toy.div %a, %a : (!mach.reg<s>, !mach.reg<s>) -> !mach.reg<s>
  toy.halt
}
}

// -----

module attributes {mach.target = #mach.target<toy, triple = "toy">} {
mach.func @f() {
  // expected-error @+1 {{the target has no bank "w"; it has s, v, cc}}
  %a = mach.undef : !mach.reg<w>
  toy.halt
}
}

// -----

module attributes {mach.target = #mach.target<toy, triple = "toy">} {
mach.func @f() {
  // expected-error @+1 {{does not fit in the 64 units of its bank}}
  %a = mach.undef : !mach.reg<v x 2 at 63>
  toy.halt
}
}

// -----

module attributes {mach.target = #mach.target<toy, triple = "toy">} {
mach.func @f() {
  // expected-error @+1 {{result 'dst' must start at a multiple of 2 units, not at 3}}
  %a = toy.load v2 : () -> !mach.reg<v x 2 at 3>
  toy.halt
}
}

// -----

module attributes {mach.target = #mach.target<toy, triple = "toy">} {
mach.func @f() {
  // expected-error @+1 {{can name only reserved registers before stage 'linear'}}
  %a = mach.physreg : !mach.reg<v at 3>
  toy.halt
}
}

// -----

mach.func allocated @f() {
  // expected-error @+1 {{is virtual, but the function is at stage 'allocated'}}
  %a = mach.undef : !mach.reg<v>
  toy.halt
}

// -----

mach.func linear @f() {
  %a = toy.load v1 : () -> !mach.reg<v at 0>
  // expected-error @+1 {{needs mach.physreg for its register operands}}
  toy.store v1 %a : (!mach.reg<v at 0>) -> ()
  toy.halt
}

// -----

mach.func @f() {
  %a = mach.undef : !mach.reg<v>
  // expected-error @+1 {{has parts of 2 units for a tuple of 3}}
  %t = mach.pack %a, %a : !mach.reg<v>, !mach.reg<v> -> !mach.reg<v x 3>
  toy.halt
}

// -----

mach.func @f() {
  %a = mach.undef : !mach.reg<s>
  // expected-error @+1 {{cannot put a part in bank "s" into a tuple in bank "v"}}
  %t = mach.pack %a : !mach.reg<s> -> !mach.reg<v>
  toy.halt
}

// -----

mach.func @f() {
  %a = mach.undef : !mach.reg<v x 2>
  // expected-error @+1 {{reads units 1 to 2 of a tuple of 2}}
  %t = mach.extract %a[1] : !mach.reg<v x 2> -> !mach.reg<v x 2>
  toy.halt
}

// -----

mach.func @f() {
  %a = mach.undef : !mach.reg<v x 2 at 0>
  // expected-error @+1 {{is a view, so it cannot be assigned elsewhere}}
  %t = mach.extract %a[1] : !mach.reg<v x 2 at 0> -> !mach.reg<v at 0>
  toy.halt
}

// -----

mach.func @f() {
  %a = mach.undef : !mach.reg<s>
  // expected-error @+1 {{differs in bank or width}}
  %t = mach.parallel_copy %a : (!mach.reg<s>) -> !mach.reg<v>
  toy.halt
}

// -----

mach.func @f() -> !mach.reg<v at 0> {
  // expected-error @+1 {{has 0 operands, but needs 1}}
  mach.return
}

// -----

mach.func @f() {
  // expected-error @+1 {{must end a region that runs under a lane mask}}
  mach.yield
}

// -----

mach.func @f() {
  // expected-error @+1 {{is not machine code}}
  %a = builtin.unrealized_conversion_cast to !mach.reg<v>
  toy.halt
}

// -----

// expected-error @+1 {{needs assigned registers in its signature}}
mach.func @f(%a: !mach.reg<v>) {
  toy.halt
}

// -----

// expected-error @+1 {{overlap another register of its signature}}
mach.func @f(%a: !mach.reg<v x 2 at 0>, %b: !mach.reg<v at 1>) {
  toy.halt
}

// -----

// expected-error @+1 {{'builtin' is not a dialect that implements a target}}
module attributes {mach.target = #mach.target<builtin, triple = "toy">} {}

// -----

// expected-error @+1 {{the target has no bank "gpr" to limit}}
module attributes {mach.target = #mach.target<toy, triple = "toy">, mach.max_registers = {gpr = 4}} {}

// -----

mach.func @spill_to_another_bank(%x: !mach.reg<v x 2 at 0>) {
  // expected-error @below {{needs 2 units of 'v_slot'}}
  %s = mach.spill %x : !mach.reg<v x 2 at 0> -> !mach.reg<s_slot x 2>
  mach.return
}

// -----

mach.func @entry_without_successor(%index: !mach.reg<gpr x 1 at 0>) {
  // expected-error @below {{has no successor 1}}
  mach.br_table %index [0, 1] ^only : !mach.reg<gpr x 1 at 0>
^only:
  mach.return
}

// -----

// expected-error @below {{'mach.func' op needs a name}}
mach.func @""() {
  mach.return
}
