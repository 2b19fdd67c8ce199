// What must happen before raised code may move.

#ifndef LATHE_PASSES_RAISED_RELEASE_H
#define LATHE_PASSES_RAISED_RELEASE_H

#include "dialects/mach/Mach.h"

namespace lathe {

/// Lets each instruction that reads a constant from the function carry that constant along.
/// Reports one that cannot move.
mlir::LogicalResult useMovableTexts(mach::FuncOp func);

/// Reports code that may run on into whatever follows the function. A call is trusted not to
/// return.
mlir::LogicalResult checkEndOfText(mach::FuncOp func);

} // namespace lathe

#endif
