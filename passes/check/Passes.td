include "mlir/Pass/PassBase.td"

def CheckAllocation : Pass<"mach-check-allocation", "::lathe::mach::FuncOp"> {
  let summary = "Proves that every operand's registers hold its value";
  let description = [{
    Needs stage `allocated`, before or after copies are lowered, and changes nothing. It shares no
    liveness code with the allocator.
  }];
}
