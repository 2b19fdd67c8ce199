// RUN: lathe-opt %s --split-input-file --verify-diagnostics

module attributes {mach.target = #mach.target<a32, triple = "armv7a-linux-gnueabihf">} {
  mach.func @f() {
    %a = mach.undef : !mach.reg<vector x 1>
    // expected-error @below {{operand 'src' must be gpr x 1, not vector x 1}}
    %b = a32.clz %a : (!mach.reg<vector x 1>) -> !mach.reg<gpr x 1>
    mach.return
  }
}

// -----

module attributes {mach.target = #mach.target<a32, triple = "armv7a-linux-gnueabihf">} {
  mach.func @f() {
    %a = mach.undef : !mach.reg<gpr x 2>
    // expected-error @below {{operand 'src' must be gpr x 1, not gpr x 2}}
    %b = a32.clz %a : (!mach.reg<gpr x 2>) -> !mach.reg<gpr x 1>
    mach.return
  }
}

// -----

module attributes {mach.target = #mach.target<a32, triple = "armv7a-linux-gnueabihf">} {
  mach.func @f() {
    %a = mach.undef : !mach.reg<gpr x 1>
    %c = mach.imm 257
    // expected-error @below {{cannot encode 257}}
    %b = a32.add %a, %c : (!mach.reg<gpr x 1>, !mach.imm) -> !mach.reg<gpr x 1>
    mach.return
  }
}

// -----

module attributes {mach.target = #mach.target<a32, triple = "armv7a-linux-gnueabihf">} {
  mach.func @f() {
    %a = mach.undef : !mach.reg<gpr x 1>
    // expected-error @below {{field 'offset' must be from -255 to 255, not 256}}
    %b = a32.ldrh %a offset(256) : (!mach.reg<gpr x 1>) -> !mach.reg<gpr x 1>
    mach.return
  }
}

// -----

module attributes {mach.target = #mach.target<a32, triple = "armv7a-linux-gnueabihf">} {
  mach.func @f() {
    %a = mach.undef : !mach.reg<gpr x 1>
    // expected-error @below {{reads up to bit 35 of 32}}
    %b = a32.ubfx %a lsb(28) width(8) : (!mach.reg<gpr x 1>) -> !mach.reg<gpr x 1>
    mach.return
  }
}

// -----

module attributes {mach.target = #mach.target<a32, triple = "armv7a-linux-gnueabihf", cpu = "cortex-a9">} {
  mach.func @f() {
    %a = mach.undef : !mach.reg<gpr x 1>
    // expected-error @below {{does not exist on cortex-a9: it needs hwdiv-arm}}
    %b = a32.sdiv %a, %a : (!mach.reg<gpr x 1>, !mach.reg<gpr x 1>) -> !mach.reg<gpr x 1>
    mach.return
  }
}

// -----

module attributes {mach.target = #mach.target<a32, triple = "armv7a-linux-gnueabihf">} {
  mach.func @f() {
    %a = mach.undef : !mach.reg<gpr x 1>
    // expected-error @below {{is not an instruction of armv7a}}
    %b = a64.clz x %a : (!mach.reg<gpr x 1>) -> !mach.reg<gpr x 1>
    mach.return
  }
}

// -----

// expected-error @below {{unknown or unsupported CPU 'cortex-m4'}}
module attributes {mach.target = #mach.target<a32, triple = "armv7a-linux-gnueabihf", cpu = "cortex-m4">} {}

// -----

// expected-error @below {{is not little-endian ARMv7-A or later}}
module attributes {mach.target = #mach.target<a32, triple = "armv6-linux-gnueabihf">} {}

// -----

// expected-error @below {{the feature '+execute-only' is not supported}}
module attributes {mach.target = #mach.target<a32, triple = "armv7a-linux-gnueabihf", features = "+execute-only">} {}

// -----

module attributes {mach.target = #mach.target<a32, triple = "armv7a-linux-gnueabihf">} {
  mach.func @number_for_symbol() {
    %zero = mach.imm 0
    // expected-error @below {{operand 'symbol' cannot encode 0: it takes 'symbolic' constants}}
    %p = a32.got_address %zero : (!mach.imm) -> !mach.reg<gpr x 1>
    mach.return
  }
}

// -----

module attributes {mach.target = #mach.target<a32, triple = "armv7a-linux-gnueabihf">} {
  mach.func @pops_stack_pointer() {
    // expected-error @below {{cannot have sp in its list}}
    a32.pop registers(8208)
    mach.return
  }
}

// -----

module attributes {mach.target = #mach.target<a32, triple = "armv7a-linux-gnueabihf">} {
  mach.func final @frame_not_lowered() {
    // expected-error @below {{is no machine instruction: arm-lower-frame must replace it}}
    %p = a32.argument_address : () -> !mach.reg<gpr x 1 at 0>
    mach.return
  }
}
