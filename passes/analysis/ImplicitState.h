// Which ops depend on the lane mask, or on a mode, that a function writes with its own
// instructions.

#ifndef LATHE_PASSES_ANALYSIS_IMPLICITSTATE_H
#define LATHE_PASSES_ANALYSIS_IMPLICITSTATE_H

#include "dialects/mach/TargetInfo.h"
#include "mlir/Pass/AnalysisManager.h"

namespace lathe::mach {

/// An op that reads state must not be merged, moved or repeated across one that writes it, even if
/// it is pure. Most functions write none, and then every answer is empty and costs nothing.
class ImplicitState {
public:
  ImplicitState(FuncOp func, const TargetInfo &target);

  /// As an analysis. A pass that adds no write may preserve it, and it lasts if there is none.
  explicit ImplicitState(FuncOp func) : ImplicitState(func, *TargetInfo::lookup(func)) {}
  bool isInvalidated(const mlir::AnalysisManager::PreservedAnalyses &preserved) const {
    return written != 0 || !preserved.isPreserved<ImplicitState>();
  }

  /// All that the function writes.
  StateSet getWritten() const { return written; }
  StateSet getWrites(mlir::Operation *op) const {
    return written == 0 ? 0 : target.getStateWrites(op);
  }
  /// Without the state that the function never writes.
  StateSet getReads(mlir::Operation *op) const {
    return written == 0 ? 0 : target.getStateReads(op) & written;
  }
  bool involves(mlir::Operation *op) const { return (getReads(op) | getWrites(op)) != 0; }

private:
  const TargetInfo &target;
  StateSet written = 0;
};

} // namespace lathe::mach

#endif
