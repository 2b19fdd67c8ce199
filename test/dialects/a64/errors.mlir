// RUN: lathe-opt %s --split-input-file --verify-diagnostics

module attributes {mach.target = #mach.target<a64, triple = "aarch64-linux-gnu">} {
  mach.func @f() {
    %a = mach.undef : !mach.reg<vector x 1>
    // expected-error @below {{operand 'src' must be gpr x 1, not vector x 1}}
    %b = a64.clz x %a : (!mach.reg<vector x 1>) -> !mach.reg<gpr x 1>
    mach.return
  }
}

// -----

module attributes {mach.target = #mach.target<a64, triple = "aarch64-linux-gnu">} {
  mach.func @f() {
    %a = mach.undef : !mach.reg<gpr x 2>
    // expected-error @below {{operand 'src' must be gpr x 1, not gpr x 2}}
    %b = a64.clz x %a : (!mach.reg<gpr x 2>) -> !mach.reg<gpr x 1>
    mach.return
  }
}

// -----

module attributes {mach.target = #mach.target<a64, triple = "aarch64-linux-gnu">} {
  mach.func @f() {
    %a = mach.undef : !mach.reg<gpr x 1>
    %c = mach.imm 4097
    // expected-error @below {{cannot encode 4097}}
    %b = a64.add x %a, %c : (!mach.reg<gpr x 1>, !mach.imm) -> !mach.reg<gpr x 1>
    mach.return
  }
}

// -----

module attributes {mach.target = #mach.target<a64, triple = "aarch64-linux-gnu">} {
  mach.func @f() {
    %a = mach.undef : !mach.reg<gpr x 1>
    %c = mach.imm 5
    // expected-error @below {{cannot encode 5}}
    %b = a64.and w %a, %c : (!mach.reg<gpr x 1>, !mach.imm) -> !mach.reg<gpr x 1>
    mach.return
  }
}

// -----

module attributes {mach.target = #mach.target<a64, triple = "aarch64-linux-gnu">} {
  mach.func @f() {
    %a = mach.undef : !mach.reg<gpr x 1>
    // expected-error @below {{field 'offset' must be a multiple of 8 from 0 to 32760, not 4}}
    %b = a64.ldr x %a offset(4) : (!mach.reg<gpr x 1>) -> !mach.reg<gpr x 1>
    mach.return
  }
}

// -----

module attributes {mach.target = #mach.target<a64, triple = "aarch64-linux-gnu">} {
  mach.func @f() {
    %sp = mach.physreg : !mach.reg<gpr x 1 at 31>
    // expected-error @below {{cannot encode sp there}}
    %b = a64.clz x %sp : (!mach.reg<gpr x 1 at 31>) -> !mach.reg<gpr x 1>
    mach.return
  }
}

// -----

// expected-error @below {{unknown or unsupported CPU 'cortex-a9'}}
module attributes {mach.target = #mach.target<a64, triple = "aarch64-linux-gnu", cpu = "cortex-a9">} {}

// -----

// expected-error @below {{is not little-endian AArch64}}
module attributes {mach.target = #mach.target<a64, triple = "aarch64_be-linux-gnu">} {}
