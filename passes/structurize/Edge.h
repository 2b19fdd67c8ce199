#ifndef LATHE_PASSES_STRUCTURIZE_EDGE_H
#define LATHE_PASSES_STRUCTURIZE_EDGE_H

#include "mlir/Interfaces/ControlFlowInterfaces.h"

namespace lathe::structurize {

/// One successor of a block's terminator, with the values passed to it.
struct Edge {
  mlir::Block *from;
  unsigned index;

  mlir::Block *getTarget() const { return from->back().getSuccessor(index); }

  mlir::MutableOperandRange getMutableValues() const {
    return mlir::cast<mlir::BranchOpInterface>(from->back())
        .getSuccessorOperands(index)
        .getMutableForwardedOperands();
  }

  mlir::OperandRange getValues() const { return getMutableValues(); }

  /// `values` may not refer to the terminator's own operand list.
  void redirect(mlir::Block *target, mlir::ValueRange values) const {
    from->back().setSuccessor(target, index);
    getMutableValues().assign(values);
  }
};

/// The edges into `block`, in no particular order.
inline llvm::SmallVector<Edge> getIncomingEdges(mlir::Block *block) {
  llvm::SmallVector<Edge> edges;
  for (mlir::BlockOperand &use : block->getUses())
    edges.push_back({use.getOwner()->getBlock(), use.getOperandNumber()});
  return edges;
}

} // namespace lathe::structurize

#endif
