#ifndef LATHE_PASSES_ARM_PASSES_TD
#define LATHE_PASSES_ARM_PASSES_TD

include "mlir/Pass/PassBase.td"

def PairAccesses : Pass<"arm-pair-accesses", "::lathe::mach::FuncOp"> {
  let summary = "Joins loads or stores of neighbouring addresses into ldp and stp";
  let description = [{ Runs at stage `virtual`. It does nothing on ARMv7. }];
}

def SinkAddresses : Pass<"arm-sink-addresses", "::lathe::mach::FuncOp"> {
  let summary = "Repeats additions to a base at their uses, where core registers run short";
  let description = [{
    Runs at stage `virtual`. It takes the sums of one base and constants, if several are live where
    the pressure is above the budget.
  }];
}

def FormPostIncrements : Pass<"arm-form-post-increments", "::lathe::mach::FuncOp"> {
  let summary = "Lets loads and stores advance their own base registers";
  let description = [{
    Runs at stage `virtual`. An access takes over an addition to its base if the base is not needed
    afterwards, or if that starts a chain of such accesses.
  }];
}

def Predicate : Pass<"arm-predicate", "::lathe::mach::FuncOp"> {
  let summary = "Replaces short branches and conditional moves by conditional instructions";
  let description = [{
    Runs at stage `linear`, before `arm-lower-frame`. It does nothing on AArch64.
  }];
}

def LowerFrame : Pass<"arm-lower-frame", "::lathe::mach::FuncOp"> {
  let summary = "Lays out the stack frame, and saves and restores callee-saved registers";
  let description = [{
    Runs once, at stage `linear`. It adds the prologue and the epilogues, and replaces `mach.spill`,
    `mach.reload`, `mach.slot`, tail calls and the rows that have no text, such as `slot_address`.
  }];
  let options = [
    Option<"shrink", "shrink", "bool", /*default=*/"false",
           "Build no frame on the paths that leave before they need one">,
  ];
}

def Finalize : Pass<"arm-finalize", "::lathe::mach::FuncOp"> {
  let summary = "Makes every branch reach its target";
  let description = [{
    Takes a function from stage `linear` to `final`. A conditional branch that is out of range
    gets its `far` variant. A function too large for an unconditional branch is an error.
  }];
}

#endif
