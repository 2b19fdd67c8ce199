#ifndef LATHE_PASSES_PREPARE_PATTERNS_H
#define LATHE_PASSES_PREPARE_PATTERNS_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/ADT/APInt.h"

#include <optional>

namespace lathe::prepare {

/// The value of an integer constant, or of every lane of a constant vector.
std::optional<llvm::APInt> matchInteger(mlir::Value value);

/// Whether `value` is `undef` or `poison`.
bool isUndefined(mlir::Value value);

/// The `x` of `xor x, -1`, or null.
mlir::Value matchNot(mlir::Value value);

/// Whether `value` has one use, in its own block. Folding it there then saves its work, and moves
/// none into a loop.
inline bool isUsedOnceNearby(mlir::Value value) {
  return value.hasOneUse() && value.getParentBlock() == value.user_begin()->getBlock();
}

/// Whether `op` has all of `flags`.
bool hasFastmathFlags(mlir::Operation *op, mlir::LLVM::FastmathFlags flags);

inline bool acquires(mlir::LLVM::AtomicOrdering ordering) {
  return ordering == mlir::LLVM::AtomicOrdering::acquire ||
         ordering >= mlir::LLVM::AtomicOrdering::acq_rel;
}
inline bool releases(mlir::LLVM::AtomicOrdering ordering) {
  return ordering >= mlir::LLVM::AtomicOrdering::release;
}

/// The weakest ordering that covers both success and failure.
mlir::LLVM::AtomicOrdering getMergedOrdering(mlir::LLVM::AtomicCmpXchgOp op);

struct MultiplyHigh {
  mlir::Value lhs;
  mlir::Value rhs;
  bool isSigned;
};

/// Matches `trunc(lshr(mul(ext lhs, ext rhs), width))`, where `lhs` and `rhs`
/// have the type of `value`.
std::optional<MultiplyHigh> matchMultiplyHigh(mlir::Value value);

} // namespace lathe::prepare

#endif // LATHE_PASSES_PREPARE_PATTERNS_H
