// Builds the atomic updates that a target lacks from those that it has.

#ifndef LATHE_PASSES_PREPARE_EXPANDATOMICS_H
#define LATHE_PASSES_PREPARE_EXPANDATOMICS_H

#include "passes/prepare/TypeLayout.h"

namespace lathe::prepare {

class AtomicRules {
public:
  virtual ~AtomicRules() = default;

  /// The narrowest `cmpxchg` that selection takes.
  virtual unsigned getLeastExchangeBits() const = 0;
  /// Whether a `cmpxchg` can do this access, or that of the word around it.
  virtual bool canExchange(unsigned bits, uint64_t alignment) const {
    return bits <= 64 && alignment >= bits / 8;
  }
  /// Whether selection takes the update.
  virtual bool isNative(mlir::LLVM::AtomicRMWOp op) const = 0;
  /// Whether only one thread can reach the memory behind a pointer of this type.
  virtual bool isUnshared(mlir::LLVM::LLVMPointerType pointer) const { return false; }
};

/// Rewrites an `atomicrmw` or a `cmpxchg` to ops that `rules` keep, and may split its block. The
/// new arithmetic need not be legal. An op that no exchange can do stays, for selection to report.
void expandAtomic(mlir::Operation *op, const AtomicRules &rules, TypeLayout &layout);

/// Erases a `cmpxchg`, whose result becomes the pair of these values.
void replaceExchange(mlir::OpBuilder &builder, mlir::Operation *op, mlir::Value old,
                     mlir::Value isEqual);

} // namespace lathe::prepare

#endif // LATHE_PASSES_PREPARE_EXPANDATOMICS_H
