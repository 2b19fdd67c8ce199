// Which core registers are in use, at stage `linear`.

#ifndef LATHE_PASSES_ARM_CORELIVENESS_H
#define LATHE_PASSES_ARM_CORELIVENESS_H

#include "dialects/arm/TargetInfo.h"
#include "passes/analysis/LiveRegisters.h"

namespace lathe::arm {

/// A bit for each unit of the `gpr` bank.
using CoreSet = uint64_t;

inline CoreSet getCoreSet(unsigned unit) { return CoreSet(1) << unit; }
/// The core registers among `types`.
CoreSet getCoreSet(mlir::TypeRange types, const TargetInfo &target);

/// A register is live where a later op has it as an operand. The caller's values in callee-saved
/// registers do not count, so this is for code that runs before the frame is built.
class CoreLiveness : public mach::LiveRegisters<CoreSet> {
public:
  CoreLiveness(mach::FuncOp func, const TargetInfo &target);

  /// What is live before `op`, given what is live after it.
  CoreSet stepBack(mlir::Operation &op, CoreSet live) const;

private:
  const TargetInfo &target;
};

} // namespace lathe::arm

#endif
