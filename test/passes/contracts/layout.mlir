// The values would fit, but a constant has to be in a register beside them.
// RUN: not lathe-opt %s --lathe-compile=opt-level=0 2>&1 | FileCheck %s

!x = !mach.reg<gpr x 1>

module attributes {mach.target = #mach.target<a64, triple = "aarch64-linux-gnu">} {
// CHECK: error: cannot keep this function free of spills: its values fill 2 'gpr' registers of 2, but with its constants and the layout of its operands it is 1 'gpr' register short
mach.func @f() attributes {mach.no_spill, mach.max_registers = {gpr = 2}} {
  %c7 = mach.imm 7
  %a, %b = mach.inline_asm volatile "" outs(!x, !x)
  %seven = a64.mov x_imm %c7 : (!mach.imm) -> !x
  mach.inline_asm volatile "" ins(%seven : !x)
  mach.inline_asm volatile "" ins(%a : !x, %b : !x)
  mach.return
}
}
