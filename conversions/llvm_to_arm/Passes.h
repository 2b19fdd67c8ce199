#ifndef LATHE_CONVERSIONS_LLVM_TO_ARM_PASSES_H
#define LATHE_CONVERSIONS_LLVM_TO_ARM_PASSES_H

#include "conversions/select/FunctionSink.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace lathe::arm {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "conversions/llvm_to_arm/Passes.h.inc"

/// Does the work of `llvm-to-a32` or `llvm-to-a64`.
mlir::LogicalResult selectModule(mlir::ModuleOp module, FunctionSink sink = nullptr);

} // namespace lathe::arm

#endif
