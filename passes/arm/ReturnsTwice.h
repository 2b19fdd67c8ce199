// Keeps spilled values for the second return of `setjmp`.

#ifndef LATHE_PASSES_ARM_RETURNSTWICE_H
#define LATHE_PASSES_ARM_RETURNSTWICE_H

#include "dialects/arm/TargetInfo.h"

namespace lathe::arm {

/// Between the two returns of a call, the slots that live across it may be used for other values.
/// So each of `calls`, at stage `linear`, gets slots of its own to which they are copied before it,
/// and from which they come back after it.
mlir::LogicalResult keepSlotsAcross(llvm::ArrayRef<mach::CallOp> calls, mach::InstBuilder &builder);

} // namespace lathe::arm

#endif
