#ifndef LATHE_PASSES_PREPARE_PASSES_TD
#define LATHE_PASSES_PREPARE_PASSES_TD

include "mlir/Pass/PassBase.td"

class PreparePass<string name> : Pass<name, "mlir::ModuleOp"> {
  let dependentDialects = ["mlir::LLVM::LLVMDialect"];
}

def NormalizeIntrinsics : PreparePass<"prepare-normalize-intrinsics"> {
  let summary = "Spell every intrinsic as llvm.call_intrinsic, and drop hints";
  let description = [{
    `llvm.intr.*` ops and calls to functions named `llvm.*` become `llvm.call_intrinsic`, with
    LLVM's arguments in LLVM's order. Intrinsics that only inform an optimiser (`assume`, `expect`,
    `lifetime.start`, debug values) are removed. A call whose types or immediate arguments do not
    fit its intrinsic is an error, so later passes may trust them. Inline assembly loses a `void`
    result, and gets `has_side_effects` if it touches memory.
  }];
}

def InlineCalls : PreparePass<"prepare-inline-calls"> {
  let summary = "Inline every direct call to a defined function";
  let description = [{
    For targets that make no calls. Recursion is an error. Functions that nothing refers to
    afterwards are removed if their linkage allows it, or if the module has entry points and they
    are not among them.
  }];
  let options = [
    Option<"entryConvention", "entry-convention", "std::string", /*default=*/"",
           "The calling convention of entry points, as the LLVM dialect spells it">,
  ];
}

def PromoteAllocas : PreparePass<"prepare-promote-allocas"> {
  let summary = "Turn stack slots into values";
  let description = [{
    Runs MLIR's scalar replacement and promotion on the functions that have allocas.
  }];
}

def ExpandMemoryIntrinsics : PreparePass<"prepare-expand-memory-intrinsics"> {
  let summary = "Expand memcpy, memmove, memset and masked accesses";
  let description = [{
    A short constant length gives loads and stores; any other gives a loop, or a call to the C
    library. Masked loads, stores, gathers and scatters become a branch for each lane.
  }];
  let options = [
    Option<"libraryCalls", "library-calls", "bool", /*default=*/"false",
           "Call the C library instead of making a loop">,
  ];
}

def LowerSwitches : PreparePass<"prepare-lower-switches"> {
  let summary = "Turn llvm.switch into a tree of comparisons";
  let description = [{
    Neighbouring cases with one destination are tested as a range. The tree is balanced.
  }];
}

#endif
