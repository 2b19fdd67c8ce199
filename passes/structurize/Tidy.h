#ifndef LATHE_PASSES_STRUCTURIZE_TIDY_H
#define LATHE_PASSES_STRUCTURIZE_TIDY_H

#include "mlir/IR/Operation.h"

namespace lathe::structurize {

/// Removes the scaffolding that lifting leaves in `function`: needless block
/// arguments and branches, unused selectors and empty `simt.if` ops.
void tidy(mlir::Operation *function);

} // namespace lathe::structurize

#endif
