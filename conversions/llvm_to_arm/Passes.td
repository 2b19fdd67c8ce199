#ifndef LATHE_CONVERSIONS_LLVM_TO_ARM_PASSES_TD
#define LATHE_CONVERSIONS_LLVM_TO_ARM_PASSES_TD

include "mlir/Pass/PassBase.td"

def LlvmToA32 : Pass<"llvm-to-a32", "::mlir::ModuleOp"> {
  let summary = "Selects a32 and neon instructions";
  let description = [{
    Replaces each prepared `llvm.func` by a `mach.func` at stage `virtual` that follows AAPCS.
    The module's target must be `a32`.
  }];
  let dependentDialects = ["::lathe::a32::A32Dialect"];
}

def LlvmToA64 : Pass<"llvm-to-a64", "::mlir::ModuleOp"> {
  let summary = "Selects a64 and neon instructions";
  let description = [{
    Replaces each prepared `llvm.func` by a `mach.func` at stage `virtual` that follows AAPCS64.
    The module's target must be `a64`.
  }];
  let dependentDialects = ["::lathe::a64::A64Dialect"];
}

#endif
