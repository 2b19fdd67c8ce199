#ifndef LATHE_PASSES_MACH_CONSTANTS_H
#define LATHE_PASSES_MACH_CONSTANTS_H

#include "dialects/mach/InstOp.h"
#include "dialects/mach/Mach.h"

namespace lathe::mach {

/// Whether `op` makes a constant only to pass it to a block. Where it stands, it can write the
/// argument's own register. Shared with another use, or taken out of a loop, it would be copied.
inline bool isStartingConstant(mlir::Operation *op) {
  return op->hasOneUse() && mlir::isa<BranchOp>(*op->user_begin()) && mlir::isa<InstOp>(op) &&
         llvm::none_of(op->getOperandTypes(), llvm::IsaPred<RegType>);
}

} // namespace lathe::mach

#endif
