// An independent check of register allocation.

#ifndef LATHE_PASSES_CHECK_CHECKER_H
#define LATHE_PASSES_CHECK_CHECKER_H

#include "dialects/mach/TargetInfo.h"

namespace lathe::mach {

/// Proves that on every path each operand's registers hold its value, and that each instruction's
/// registers are ones that it can encode. Reports the first fault.
mlir::LogicalResult checkAllocation(FuncOp func, const TargetInfo &target);

/// What each op read before allocation, and the pins. With checkAllocation it proves that the
/// allocated code computes what the virtual code did.
class Snapshot {
public:
  explicit Snapshot(FuncOp func);
  mlir::LogicalResult compare(FuncOp func) const;

private:
  struct Reads {
    mlir::Operation *op;
    std::vector<std::pair<mlir::Value, unsigned>> origins;
  };
  static std::vector<Reads> collect(FuncOp func);

  std::vector<Reads> reads;
  std::vector<std::pair<mlir::Value, mlir::Type>> pins;
};

} // namespace lathe::mach

#endif
