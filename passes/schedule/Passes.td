include "mlir/Pass/PassBase.td"

def Schedule : Pass<"mach-schedule", "::lathe::mach::FuncOp"> {
  let summary = "Orders instructions for few spills, then for occupancy, then for latency";
  let description = [{
    Needs and leaves stage `virtual`. Instructions stay in their blocks, but constants and invariant
    loads are repeated at their uses where that gains a wave or saves a spill. Flags whose
    lifetimes were apart stay so.
  }];
  let options = [
    Option<"hideLatency", "hide-latency", "bool", "true",
           "Spend the registers that cost nothing on starting slow instructions early">,
    Option<"rematerialize", "rematerialize", "bool", "true",
           "Repeat constants and invariant loads at their uses where that pays">,
  ];
}
