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
