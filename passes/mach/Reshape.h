// Changes to the shape of a function that several passes need.

#ifndef LATHE_PASSES_MACH_RESHAPE_H
#define LATHE_PASSES_MACH_RESHAPE_H

#include "dialects/mach/Mach.h"
#include "llvm/ADT/BitVector.h"

namespace lathe::mach {

void eraseUnreachableBlocks(FuncOp func);

/// Makes room for copies on every edge that may need them: afterwards a block with arguments or
/// with several predecessors is reached by `mach.br` alone. Unreachable blocks are erased.
void splitEdges(FuncOp func);

/// Removes unused parameters, and the operands that were passed to them. The second replaces the
/// region op by a new one.
void eraseArguments(mlir::Block &block, const llvm::BitVector &arguments);
void eraseResults(mlir::Operation *regionOp, const llvm::BitVector &results);

/// Replaces a region op by one with further results, to which its yields must pass values.
mlir::Operation *appendResults(mlir::Operation *regionOp, mlir::TypeRange types);

/// The operands that are passed to a block's argument or a region op's result.
llvm::SmallVector<mlir::OpOperand *, 2> getIncoming(mlir::Value parameter);

} // namespace lathe::mach

#endif
