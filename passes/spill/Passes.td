include "mlir/Pass/PassBase.td"

def Spill : Pass<"mach-spill", "::lathe::mach::FuncOp"> {
  let summary = "Rematerialises and spills until the function fits its budget";
  let description = [{
    Runs at stage `virtual`, with the flags legalised, just before `mach-assign-registers`. It
    inserts `mach.spill` and `mach.reload`, and records the number of slots in the function's
    `mach.max_registers`. It fails if one instruction needs more than the budget.
  }];
  let options = [
    Option<"check", "check", "bool", "false",
           "Check the result against the code as it was before">,
  ];
}
