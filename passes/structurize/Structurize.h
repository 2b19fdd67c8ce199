#ifndef LATHE_PASSES_STRUCTURIZE_STRUCTURIZE_H
#define LATHE_PASSES_STRUCTURIZE_STRUCTURIZE_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "passes/structurize/Uniformity.h"

namespace lathe {

/// Rewrites `function` so that `Uniformity` finds every `llvm.cond_br` uniform.
/// Divergent control flow becomes `simt` ops; that dialect must be loaded.
mlir::LogicalResult structurizeFunction(mlir::LLVM::LLVMFuncOp function, DivergenceSources sources);

} // namespace lathe

#endif
