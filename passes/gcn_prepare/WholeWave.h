#ifndef LATHE_PASSES_GCN_PREPARE_WHOLEWAVE_H
#define LATHE_PASSES_GCN_PREPARE_WHOLEWAVE_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace lathe::gcn {

/// Whether the op is `strict.wwm` or `set.inactive`.
bool isAboutWholeWave(mlir::Operation *op);

/// Removes those among `calls`. Reports a value that cannot be computed for inactive lanes.
mlir::LogicalResult expandWholeWave(llvm::ArrayRef<mlir::LLVM::CallIntrinsicOp> calls);

} // namespace lathe::gcn

#endif
