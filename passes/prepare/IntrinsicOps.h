#ifndef LATHE_PASSES_PREPARE_INTRINSICOPS_H
#define LATHE_PASSES_PREPARE_INTRINSICOPS_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace lathe::prepare {

/// Replaces an op that stands for the intrinsic `name` with an `llvm.call_intrinsic`. Its integer
/// attributes become the last arguments; where it has several, `immediateOrder` must list them.
/// Ranges, alignments and fast-math flags are kept. Fails, after an error, on other attributes.
mlir::LogicalResult replaceWithIntrinsic(mlir::Operation *op, const llvm::Twine &name,
                                         llvm::ArrayRef<llvm::StringRef> immediateOrder);

} // namespace lathe::prepare

#endif // LATHE_PASSES_PREPARE_INTRINSICOPS_H
