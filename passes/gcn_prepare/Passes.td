#ifndef LATHE_PASSES_GCN_PREPARE_PASSES_TD
#define LATHE_PASSES_GCN_PREPARE_PASSES_TD

include "mlir/Pass/PassBase.td"

def NormalizeRocdl : Pass<"gcn-normalize-rocdl", "mlir::ModuleOp"> {
  let summary = "Rewrite rocdl ops and kernel attributes as imported LLVM IR has them";
  let description = [{
    Most ops become an `llvm.call_intrinsic`. `rocdl.barrier` becomes `s.barrier` between two
    fences, and the sizes of the workgroup and the grid are read from the hidden arguments.
  }];
  let dependentDialects = ["mlir::LLVM::LLVMDialect"];
}

def GcnLegalizeTypes : Pass<"gcn-legalize-types", "mlir::ModuleOp"> {
  let summary = "Leave only the types and operations that GCN selection takes";
  let description = [{
    Vectors that fill whole registers remain for memory, block arguments and intrinsics, while
    arithmetic is scalar or packed. Integer division, exponentials and logarithms are built on the
    hardware's approximations.
  }];
  let dependentDialects = ["mlir::LLVM::LLVMDialect"];
}

#endif
