// RUN: lathe-opt %s --split-input-file --verify-diagnostics

module attributes {mach.target = #mach.target<a32, triple = "armv7a-linux-gnueabihf", cpu = "cortex-a9">} {
  mach.func @wrong_bank() {
    %a = mach.undef : !mach.reg<gpr x 1>
    // expected-error @+1 {{operand 'a' must be vector x 2, not gpr x 1}}
    %r = neon.neg i8x8 %a : (!mach.reg<gpr x 1>) -> !mach.reg<vector x 2>
    mach.return
  }
}

// -----

module attributes {mach.target = #mach.target<a32, triple = "armv7a-linux-gnueabihf", cpu = "cortex-a9">} {
  mach.func @wrong_width() {
    %a = mach.undef : !mach.reg<vector x 2>
    // expected-error @+1 {{operand 'a' must be vector x 4, not vector x 2}}
    %r = neon.xtn i8x8 %a : (!mach.reg<vector x 2>) -> !mach.reg<vector x 2>
    mach.return
  }
}

// -----

module attributes {mach.target = #mach.target<a64, triple = "aarch64-linux-gnu">} {
  mach.func @width_of_the_other_isa() {
    %a = mach.undef : !mach.reg<vector x 4>
    // expected-error @+1 {{operand 'a' must be vector x 1, not vector x 4}}
    %r = neon.neg i8x16 %a : (!mach.reg<vector x 4>) -> !mach.reg<vector x 4>
    mach.return
  }
}

// -----

module attributes {mach.target = #mach.target<a64, triple = "aarch64-linux-gnu">} {
  mach.func @no_such_variant() {
    %a = mach.undef : !mach.reg<vector x 1>
    // expected-error @+1 {{needs one of the variants i8x8, i8x16, i16x4, i16x8, i32x2, i32x4}}
    %r = neon.mul i64x2 %a, %a
        : (!mach.reg<vector x 1>, !mach.reg<vector x 1>) -> !mach.reg<vector x 1>
    mach.return
  }
}

// -----

module attributes {mach.target = #mach.target<a64, triple = "aarch64-linux-gnu">} {
  mach.func @shift_too_far() {
    %a = mach.undef : !mach.reg<vector x 1>
    // expected-error @+1 {{field 'shift' must be from 1 to 8, not 9}}
    %r = neon.shrn i8x8 %a shift(9) : (!mach.reg<vector x 1>) -> !mach.reg<vector x 1>
    mach.return
  }
}

// -----

module attributes {mach.target = #mach.target<a64, triple = "aarch64-linux-gnu">} {
  mach.func @shift_left_out() {
    %a = mach.undef : !mach.reg<vector x 1>
    // expected-error @+1 {{field 'shift' must be from 1 to 16, not 0}}
    %r = neon.ushr i16x8 %a : (!mach.reg<vector x 1>) -> !mach.reg<vector x 1>
    mach.return
  }
}

// -----

module attributes {mach.target = #mach.target<a32, triple = "armv7a-linux-gnueabihf", cpu = "cortex-a9">} {
  mach.func @lane_beyond_the_unit() {
    %a = mach.undef : !mach.reg<vector x 1>
    // expected-error @+1 {{field 'lane' must be from 0 to 1, not 2}}
    %r = neon.dup_lane i16x4 %a lane(2) : (!mach.reg<vector x 1>) -> !mach.reg<vector x 2>
    mach.return
  }
}

// -----

module attributes {mach.target = #mach.target<a64, triple = "aarch64-linux-gnu">} {
  mach.func @unscaled_offset() {
    %a = mach.undef : !mach.reg<gpr x 1>
    // expected-error @+1 {{field 'offset' must be a multiple of 16 from 0 to 65520, not 8}}
    %r = neon.ldr b128 %a offset(8) : (!mach.reg<gpr x 1>) -> !mach.reg<vector x 1>
    mach.return
  }
}

// -----

module attributes {mach.target = #mach.target<a32, triple = "armv7a-linux-gnueabihf", cpu = "cortex-a9">} {
  mach.func @other_isa() {
    %a = mach.undef : !mach.reg<vector x 4>
    // expected-error @+1 {{'neon.fadd f32x4' does not exist on cortex-a9: it needs a64}}
    %r = neon.fadd f32x4 %a, %a
        : (!mach.reg<vector x 4>, !mach.reg<vector x 4>) -> !mach.reg<vector x 4>
    mach.return
  }
}

// -----

module attributes {mach.target = #mach.target<a32, triple = "armv7a-linux-gnueabihf", cpu = "cortex-a9">} {
  mach.func @older_cpu() {
    %a = mach.undef : !mach.reg<vector x 2>
    // expected-error @+1 {{'neon.vfma f32x2' does not exist on cortex-a9: it needs vfp4}}
    %r = neon.vfma f32x2 %a, %a, %a
        : (!mach.reg<vector x 2>, !mach.reg<vector x 2>, !mach.reg<vector x 2>) -> !mach.reg<vector x 2>
    mach.return
  }
}

// -----

module attributes {mach.target = #mach.target<a32, triple = "armv7a-linux-gnueabihf", cpu = "cortex-a9">} {
  mach.func @misaligned_q() {
    %a = mach.undef : !mach.reg<vector x 4>
    // expected-error @+1 {{result 'd' must start at a multiple of 4 units, not at 2}}
    %r = neon.neg i8x16 %a : (!mach.reg<vector x 4>) -> !mach.reg<vector x 4 at 2>
    mach.return
  }
}

// -----

module attributes {mach.target = #mach.target<a32, triple = "armv7a-linux-gnueabihf", cpu = "cortex-a9">} {
  mach.func @no_s_name() {
    %a = mach.undef : !mach.reg<vector x 1>
    // expected-error @+1 {{result 'd' must lie below unit 32, not at 32}}
    %r = neon.fneg f32 %a : (!mach.reg<vector x 1>) -> !mach.reg<vector x 1 at 32>
    mach.return
  }
}

// -----

module attributes {mach.target = #mach.target<a64, triple = "aarch64-linux-gnu">} {
  mach.func @stack_pointer_as_data() {
    %a = mach.physreg : !mach.reg<gpr x 1 at 31>
    // expected-error @+1 {{cannot take sp as 'a'}}
    %r = neon.dup i64x2 %a : (!mach.reg<gpr x 1 at 31>) -> !mach.reg<vector x 1>
    mach.return
  }
}
