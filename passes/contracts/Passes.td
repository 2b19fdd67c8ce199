include "mlir/Pass/PassBase.td"

def MarkContracts : Pass<"prepare-mark-contracts", "::mlir::ModuleOp"> {
  let summary = "Turns the contracts on ordinary functions and loops into statements";
  let description = [{
    Lowering and inlining drop attributes. So each `mach.no_spill`, `mach.no_copy` and
    `mach.min_occupancy` outside a `mach.func` becomes the inline assembly that the C header gives.
  }];
  let dependentDialects = ["::mlir::LLVM::LLVMDialect"];
}

def PromoteForContracts : Pass<"prepare-promote-for-contracts", "::mlir::ModuleOp"> {
  let summary = "Runs prepare-promote-allocas if the module has a contract";
  let description = [{ A variable that stays in memory would meet every contract in name only. }];
}

class ContractPass<string name> : Pass<name, "::lathe::mach::FuncOp"> {
  let options = [
    Option<"search", "search", "bool", "true",
           "Look in all functions, and not only in those that have `mach.has_contracts`">,
  ];
}

def GatherContracts : ContractPass<"mach-gather-contracts"> {
  let summary = "Puts each contract where the allocator looks for it";
  let description = [{
    Runs first at stage `virtual`. A loop's contract, be it a statement or an attribute of any op in
    the loop, goes on a `mach.br` to the loop's header. One that is in no loop goes on the function.
    A pin from C becomes a `mach.parallel_copy` with `mach.pin`.
  }];
}

def SpreadPins : ContractPass<"mach-spread-pins"> {
  let summary = "Pins the copies that have `mach.pin`, and the values that continue them";
  let description = [{
    Runs just before allocation, so that the optimisations see virtual registers. The pin spreads
    to the block arguments and region results that receive the value, unless another pin is in the
    way. Where it is safe, it also spreads back to the instruction that makes the value.
  }];
}

def CheckContracts : ContractPass<"mach-check-contracts"> {
  let summary = "Fails unless the allocation meets the function's contracts";
  let description = [{
    Runs at stage `allocated`. It removes all contracts but `mach.min_occupancy`, which is checked
    again when the function is emitted.
  }];
}
