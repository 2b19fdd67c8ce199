#ifndef LATHE_PASSES_STRUCTURIZE_UNIFORMITY_H
#define LATHE_PASSES_STRUCTURIZE_UNIFORMITY_H

#include "mlir/IR/Operation.h"
#include "llvm/ADT/DenseSet.h"

namespace lathe {

/// How the results of an op vary between the lanes that run it.
enum class Divergence { FromOperands, Always, Never };

/// What a target knows about the values that differ between lanes.
struct DivergenceSources {
  Divergence (*ofResults)(mlir::Operation *op);
  bool (*isDivergentArgument)(mlir::BlockArgument argument);
};

/// Finds the values that are the same in all lanes that can see them.
///
/// In a structured function, lanes part and meet only at `simt` ops, whose
/// results are divergent. That covers values that leave a loop in different
/// iterations too, so the analysis is one linear walk along uses. On a function
/// that still has divergent branches, the answers are optimistic.
class Uniformity {
public:
  Uniformity(mlir::Operation *function, DivergenceSources sources);

  bool isUniform(mlir::Value value) const { return !divergent.contains(value); }

  /// Takes in a new op, or a branch whose operands have changed.
  void update(mlir::Operation *op);

private:
  void markDivergent(mlir::Value value);
  void markUser(mlir::OpOperand &use);
  void propagate();

  DivergenceSources sources;
  llvm::DenseSet<mlir::Value> divergent;
  llvm::SmallVector<mlir::Value> worklist;
};

} // namespace lathe

#endif
