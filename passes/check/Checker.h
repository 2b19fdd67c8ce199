// An independent check of register allocation.

#ifndef LATHE_PASSES_CHECK_CHECKER_H
#define LATHE_PASSES_CHECK_CHECKER_H

#include "dialects/mach/TargetInfo.h"

namespace lathe::mach {

/// Proves that on every path each operand's registers hold its value, and that each instruction's
/// registers are ones that it can encode. Reports the first fault.
mlir::LogicalResult checkAllocation(FuncOp func, const TargetInfo &target);

/// A function as it was before spilling or assignment. With checkAllocation it proves that the
/// allocated code computes what the virtual code did. Edges must be split.
class Snapshot {
public:
  explicit Snapshot(FuncOp func);
  /// Proves that each instruction reads the values that it did.
  mlir::LogicalResult compare(FuncOp func) const;
  /// The pinned values must all still exist.
  mlir::LogicalResult comparePins() const;

private:
  mlir::OwningOpRef<FuncOp> copy;
  std::vector<std::pair<mlir::Value, mlir::Type>> pins;
};

} // namespace lathe::mach

#endif
