// Follows the stack pointer, the addresses made from it, and the caller's registers through code
// that has a prologue.

#ifndef LATHE_PASSES_ARM_VIRTUALIZE_FRAMEFACTS_H
#define LATHE_PASSES_ARM_VIRTUALIZE_FRAMEFACTS_H

#include "dialects/arm/TargetInfo.h"

namespace lathe::arm {

/// Addresses are offsets from the stack pointer on entry.
struct FrameFacts {
  /// An operand that holds a known address.
  struct Use {
    mlir::OpOperand *operand;
    int64_t address;
    /// From there to what the op loads or stores, if it does and that is constant.
    std::optional<int64_t> offset;
  };

  /// The additions and moves that make a known address.
  llvm::SmallVector<std::pair<mlir::Operation *, int64_t>> sums;
  /// In any other op.
  llvm::SmallVector<Use> uses;
  /// The stores and loads that do nothing but save and restore the caller's registers.
  llvm::SmallVector<mlir::Operation *> saves;
  /// The calls that return, with the stack pointer there if that is known.
  llvm::SmallVector<std::pair<mlir::Operation *, std::optional<int64_t>>> calls;
  /// The ops that read the stack pointer where it is not known, or that make it so: for an object
  /// of dynamic size, or to align the stack.
  llvm::SmallVector<mlir::Operation *> dynamic;
  /// The lowest known stack pointer.
  int64_t bottom = 0;
  /// Where the saved return address ends, or else some other saved register.
  std::optional<int64_t> saveEnd;
};

/// Needs pushes expanded. Refuses any other use of the caller's core registers than to save them,
/// and an exit at which they are not restored.
mlir::FailureOr<FrameFacts> findFrameFacts(mach::FuncOp func, const TargetInfo &target);

} // namespace lathe::arm

#endif
