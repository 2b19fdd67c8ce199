#ifndef LATHE_PASSES_STRUCTURIZE_NORMALIZE_H
#define LATHE_PASSES_STRUCTURIZE_NORMALIZE_H

#include "passes/structurize/Constants.h"

namespace lathe::structurize {

void eraseUnreachableBlocks(mlir::Region &region);

/// Rewrites the CFG of `region` so that every block lies on a path from the
/// entry to one exit block, and every cycle is a loop with a preheader.
void normalize(mlir::Region &region, Constants &constants);

} // namespace lathe::structurize

#endif
