// RUN: lathe-opt %s --split-input-file --verify-diagnostics | lathe-opt --split-input-file | FileCheck %s

!s = !mach.reg<sgpr x 1>
// CHECK:      mach.inline_asm volatile memory "a $0\0Ab ${2:n} $$"
// CHECK-SAME: ins(%{{.*}} : !mach.reg<sgpr x 1> tied 0, %c5 : !mach.imm, %{{.*}} fixed 7)
// CHECK-SAME: outs(!mach.reg<sgpr x 1> align 2 below 16 early)
mach.func @round_trip() {
  %a = mach.undef : !s
  %five = mach.imm 5
  mach.inline_asm volatile memory "a $0\nb ${2:n} $$"
      ins(%a : !s tied 0, %five : !mach.imm, %a : !s fixed 7) outs(!s early align 2 below 16)
  mach.return
}

// -----
mach.func @no_such_operand() {
  // expected-error @+1 {{refers to $1, but has 1 operands}}
  mach.inline_asm "$1" outs(!mach.reg<sgpr x 1>)
  mach.return
}

// -----
mach.func @tied_to_another_width() {
  %a = mach.undef : !mach.reg<sgpr x 2>
  // expected-error @+1 {{$1 must be tied to a result of its own bank and width}}
  mach.inline_asm "" ins(%a : !mach.reg<sgpr x 2> tied 0) outs(!mach.reg<sgpr x 1>)
  mach.return
}

// -----
module attributes {mach.target = #mach.target<gcn, triple = "amdgcn-amd-amdhsa", cpu = "gfx942">} {
  mach.func @misaligned() {
    // expected-error @+1 {{$0 cannot be in s[5:6]: it needs an alignment of 2}}
    mach.inline_asm "" outs(!mach.reg<sgpr x 2> fixed 5)
    gcn.s_endpgm
  }
}

// -----
module attributes {mach.target = #mach.target<gcn, triple = "amdgcn-amd-amdhsa", cpu = "gfx942">} {
  mach.func allocated @left_its_place() {
    // expected-error @+1 {{$0 cannot be in s4: it is fixed at unit 5}}
    mach.inline_asm "" outs(!mach.reg<sgpr x 1 at 4> fixed 5)
    gcn.s_endpgm
  }
}

// -----
!s4 = !mach.reg<sgpr x 1 at 4>
module attributes {mach.target = #mach.target<gcn, triple = "amdgcn-amd-amdhsa", cpu = "gfx942">} {
  mach.func allocated @early_over_an_operand(%a: !s4) {
    // expected-error @+1 {{$1 must not overlap $0}}
    mach.inline_asm "" ins(%a : !s4) outs(!s4 early)
    gcn.s_endpgm
  }
}
