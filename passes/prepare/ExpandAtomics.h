// Builds the atomic updates that a target lacks from those that it has.

#ifndef LATHE_PASSES_PREPARE_EXPANDATOMICS_H
#define LATHE_PASSES_PREPARE_EXPANDATOMICS_H

#include "passes/prepare/TypeLayout.h"

namespace lathe::prepare {

class AtomicRules {
public:
  virtual ~AtomicRules() = default;

  /// The narrowest `cmpxchg` that selection takes. It takes every wider one, up to 64 bits.
  virtual unsigned getLeastExchangeBits() const = 0;
  /// Whether selection takes the update.
  virtual bool isNative(mlir::LLVM::AtomicRMWOp op) const = 0;
  /// Whether only one thread can reach the memory behind a pointer of this type.
  virtual bool isUnshared(mlir::LLVM::LLVMPointerType pointer) const { return false; }
};

/// Rewrites an `atomicrmw` or a `cmpxchg` to ops that `rules` keep, and may split its block. The
/// new arithmetic need not be legal. An op that is misaligned or has over 64 bits stays, for
/// selection to report.
void expandAtomic(mlir::Operation *op, const AtomicRules &rules, TypeLayout &layout);

} // namespace lathe::prepare

#endif // LATHE_PASSES_PREPARE_EXPANDATOMICS_H
