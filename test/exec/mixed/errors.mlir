// RUN: %{compile-gcn} %s --split-input-file --verify-diagnostics

func.func @size(%x: f64) -> f32 {
  // expected-error @below {{a value of type 'f64' fills 2 units of "vgpr", not 1}}
  %r = mach.to_reg %x : f64 to !mach.reg<vgpr x 1>
  %y = mach.from_reg %r : !mach.reg<vgpr x 1> to f32
  return %y : f32
}

// -----

func.func @booleans(%x: vector<4xi1>) -> f32 {
  // expected-error @below {{registers of "vgpr" cannot hold a value of type 'vector<4xi1>'}}
  %r = mach.to_reg %x : vector<4xi1> to !mach.reg<vgpr x 1>
  %y = mach.from_reg %r : !mach.reg<vgpr x 1> to f32
  return %y : f32
}

// -----

func.func @divergent_to_scalar(%x: i32) -> i32 {
  // expected-error @below {{the value may differ between lanes, and "sgpr" holds one for the wave}}
  %r = mach.to_reg %x : i32 to !mach.reg<sgpr x 1>
  %y = mach.from_reg %r : !mach.reg<sgpr x 1> to i32
  return %y : i32
}

// -----

!s = !mach.reg<sgpr x 1>
func.func @scalar_leaves_divergent_loop(%n: i32) -> i32 {
  %one = mach.imm 1
  %start = gcn.s_mov_b32 %one : (!mach.imm) -> !s
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  // expected-error @below {{leaves a branch or loop on which lanes may disagree}}
  %end = scf.for %k = %c0 to %n step %c1 iter_args(%p = %start) -> !s : i32 {
    %next = gcn.s_lshl_b32 %p, %one : (!s, !mach.imm) -> !s
    scf.yield %next : !s
  }
  %y = mach.from_reg %end : !s to i32
  return %y : i32
}

// -----

func.func @other_bank(%x: i32) {
  // expected-error @below {{amdgcn-amd-amdhsa has no registers '!mach.reg<gpr x 1>'}}
  %r = mach.to_reg %x : i32 to !mach.reg<gpr x 1>
  return
}

// -----

func.func @writes_exec() {
  %all = mach.imm -1
  // expected-error @below {{writes state that the ordinary code around it depends on}}
  %exec = gcn.s_mov_b64 %all : (!mach.imm) -> !mach.reg<sgpr x 2 at 126>
  return
}

// -----

func.func @ends() {
  // expected-error @below {{can stand only in a mach.func}}
  gcn.s_endpgm
}

// -----

func.func @names_a_register() {
  // expected-error @below {{can name only reserved registers}}
  %r = mach.physreg : !mach.reg<vgpr x 1 at 3>
  return
}

// -----

// expected-error @below {{only a mach.func can take or return registers}}
func.func @signature(%r: !mach.reg<vgpr x 1>) {
  return
}

// -----

func.func @passes_a_flag() {
  %one = mach.imm 1
  %flag = gcn.s_cmp_lt_u32 %one, %one : (!mach.imm, !mach.imm) -> !mach.reg<scc x 1>
  cf.br ^next(%flag : !mach.reg<scc x 1>)
// expected-error @below {{only an instruction can give a value in "scc"}}
^next(%same: !mach.reg<scc x 1>):
  return
}

// -----

func.func @passes_a_constant(%c: i1) {
  %one = mach.imm 1
  // expected-error @below {{cannot pass a !mach.imm}}
  %x = arith.select %c, %one, %one : !mach.imm
  return
}

// -----

func.func @makes_a_memref(%x: i64) {
  %r = mach.to_reg %x : i64 to !mach.reg<vgpr x 2>
  // expected-error @below {{cannot make a memref}}
  %m = mach.from_reg %r : !mach.reg<vgpr x 2> to memref<4xf32>
  return
}

// -----

mach.func @no_values_here(%r: !mach.reg<vgpr x 1 at 0>) {
  // expected-error @below {{cannot stand in a mach.func}}
  %x = mach.from_reg %r : !mach.reg<vgpr x 1 at 0> to i32
  mach.return
}
