#ifndef LATHE_TOOLS_LATHE_OPT_PRECONDITIONS_H
#define LATHE_TOOLS_LATHE_OPT_PRECONDITIONS_H

#include "mlir/Pass/PassManager.h"

namespace lathe {

/// Makes a pass of Lathe's fail if the module is for another target, or has all its code on the
/// other side of selection. The pass itself would find nothing to do, and succeed.
void checkPreconditions(mlir::PassManager &manager);

} // namespace lathe

#endif
