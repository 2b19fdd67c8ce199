// Gives the addresses of a loop pointers of their own, and lets the loop count down.

#ifndef LATHE_PASSES_PREPARE_REDUCESTRENGTH_H
#define LATHE_PASSES_PREPARE_REDUCESTRENGTH_H

#include "passes/prepare/TypeLayout.h"

namespace lathe::prepare {

/// What the instruction for one access can do at no cost.
struct AccessForms {
  mlir::OpOperand *address;
  int64_t bytes;
  /// The greatest constant that it adds to its base.
  int64_t reach = 0;
  /// A bit for each amount by which it shifts a register that it adds to its base.
  uint32_t indexShifts = 0;
  /// The greatest constant by which it advances its base. `INT64_MAX` allows a register too.
  int64_t longestStep = 0;
};

struct LoopRules {
  /// Empty for an op that is no access.
  llvm::function_ref<std::optional<AccessForms>(mlir::Operation *)> getForms;
  /// How many pointers one loop may get.
  unsigned maxPointers;
  /// Accesses to any other are left alone.
  unsigned addressSpace = 0;
};

/// Needs legal types, and leaves them so.
void reduceStrength(mlir::LLVM::LLVMFuncOp function, const LoopRules &rules, TypeLayout &layout);

} // namespace lathe::prepare

#endif // LATHE_PASSES_PREPARE_REDUCESTRENGTH_H
