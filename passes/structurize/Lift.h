#ifndef LATHE_PASSES_STRUCTURIZE_LIFT_H
#define LATHE_PASSES_STRUCTURIZE_LIFT_H

#include "passes/structurize/BlockTree.h"
#include "passes/structurize/Constants.h"
#include "passes/structurize/Uniformity.h"

namespace lathe::structurize {

/// Replaces the divergent branches of `region`, or all conditional ones if
/// `liftAll` is set, with `simt` ops. Leaves the blocks in topological order.
/// Reports an error, and leaves the region broken, if the ops would nest too deeply.
mlir::LogicalResult lift(mlir::Region &region, const BlockTree &tree, Constants &constants,
                         Uniformity &uniformity, bool liftAll);

} // namespace lathe::structurize

#endif
