// RUN: lathe-opt %s --mach-gather-contracts --split-input-file --verify-diagnostics

// expected-error @+1 {{'mach.min_occupancy' must be a positive number of waves, on a function}}
mach.func @f() attributes {mach.min_occupancy = 0} {
  mach.return
}

// -----

// expected-error @+1 {{'mach.no_spill' takes no value, and must be on a function or within one}}
mach.func @f() attributes {mach.no_spill = false} {
  mach.return
}

// -----

// expected-error @+1 {{'mach.no_copy' takes no value, and must be on a function or within one}}
module attributes {mach.no_copy} {}

// -----

// expected-error @+1 {{'mach.no_spill' cannot be checked after stage 'allocated'}}
mach.func linear @f() attributes {mach.no_spill} {
  mach.return
}

// -----

module attributes {mach.target = #mach.target<a64, triple = "aarch64-linux-gnu">} {
mach.func @f(%x: !mach.reg<gpr x 1 at 0>) {
  // expected-error @+1 {{'mach.pin' must be an assigned type for the one result of a mach.parallel_copy}}
  %y = mach.parallel_copy %x {mach.pin = !mach.reg<gpr x 1>} : (!mach.reg<gpr x 1 at 0>) -> !mach.reg<gpr x 1>
  mach.return
}
}

// -----

module attributes {mach.target = #mach.target<a64, triple = "aarch64-linux-gnu">} {
mach.func @f(%x: !mach.reg<gpr x 1 at 0>) {
  // expected-error @+1 {{'mach.pin' must name registers that can be allocated}}
  %y = mach.parallel_copy %x {mach.pin = !mach.reg<gpr x 1 at 99>} : (!mach.reg<gpr x 1 at 0>) -> !mach.reg<gpr x 1>
  mach.return
}
}

// -----

module attributes {mach.target = #mach.target<a64, triple = "aarch64-linux-gnu">} {
mach.func @f(%x: !mach.reg<gpr x 1 at 0>) {
  // expected-error @+1 {{unknown contract 'no_spil loop'}}
  mach.inline_asm volatile "/* lathe: no_spil loop */"
  mach.return
}
}

// -----

module attributes {mach.target = #mach.target<a64, triple = "aarch64-linux-gnu">} {
mach.func @f(%x: !mach.reg<gpr x 1 at 0>) {
  // expected-error @+1 {{a pin needs one operand, which is both read and written}}
  mach.inline_asm volatile "/* lathe: pin */"
  mach.return
}
}

// -----

module attributes {mach.target = #mach.target<a64, triple = "aarch64-linux-gnu">} {
mach.func @f(%x: !mach.reg<gpr x 1 at 0>) {
  // expected-error @+1 {{a pin must name its registers}}
  %y = mach.inline_asm volatile "/* lathe: pin */" ins(%x : !mach.reg<gpr x 1 at 0> tied 0) outs(!mach.reg<gpr x 1>)
  mach.return
}
}

// -----

module attributes {mach.target = #mach.target<a64, triple = "aarch64-linux-gnu">} {
mach.func @f(%x: !mach.reg<gpr x 1 at 0>) {
  // expected-error @+1 {{cannot pin a value to sp, which is reserved}}
  %y = mach.inline_asm volatile "/* lathe: pin */" ins(%x : !mach.reg<gpr x 1 at 0>) outs(!mach.reg<gpr x 1 at 31>)
  mach.return
}
}
