#ifndef LATHE_PASSES_GCN_PREPARE_WATERFALL_H
#define LATHE_PASSES_GCN_PREPARE_WATERFALL_H

#include "mlir/IR/Operation.h"

namespace lathe::gcn {

/// Makes some operands of `op` uniform, by running it once for each value that they have in the
/// wave, with only the lanes that have this value. They are integers or pointers of 32 or 64 bits,
/// or vectors of such integers.
///
/// The function must have legal types and be structurised, as nothing earlier can tell which values
/// diverge. The results of `op` are divergent afterwards.
void wrapInWaterfall(mlir::Operation *op, llvm::ArrayRef<mlir::OpOperand *> operands);

} // namespace lathe::gcn

#endif // LATHE_PASSES_GCN_PREPARE_WATERFALL_H
