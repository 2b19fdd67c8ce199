#ifndef LATHE_CONVERSIONS_LLVM_TO_GCN_PASSES_H
#define LATHE_CONVERSIONS_LLVM_TO_GCN_PASSES_H

#include "conversions/select/FunctionSink.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace lathe::gcn {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "conversions/llvm_to_gcn/Passes.h.inc"

/// Does the work of `llvm-to-gcn`.
mlir::LogicalResult selectModule(mlir::ModuleOp module, FunctionSink sink = nullptr);

} // namespace lathe::gcn

#endif
