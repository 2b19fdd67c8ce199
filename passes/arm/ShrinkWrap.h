// Finds the part of a function that needs its frame, at stage `linear`.

#ifndef LATHE_PASSES_ARM_SHRINKWRAP_H
#define LATHE_PASSES_ARM_SHRINKWRAP_H

#include "dialects/mach/Mach.h"

namespace lathe::arm {

/// The blocks that run with the frame. They are entered once, through the first, and never left.
/// Those that only leave the function are copied for the paths that have no frame.
llvm::SetVector<mlir::Block *> shrinkWrap(mach::FuncOp func,
                                          llvm::function_ref<bool(mlir::Operation &)> needsFrame);

} // namespace lathe::arm

#endif
