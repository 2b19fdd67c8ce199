// What the passes that follow the program counter through finished code have in common.

#ifndef LATHE_PASSES_GCN_FORWARDFLOW_H
#define LATHE_PASSES_GCN_FORWARDFLOW_H

#include "dialects/mach/Mach.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/PostOrderIterator.h"

namespace lathe::gcn {

/// Reports an error unless the function is allocated, linear and free of region ops.
inline mlir::LogicalResult requireFlatCode(mach::FuncOp func, llvm::StringRef pass) {
  if (mlir::failed(mach::requireStage(func, pass, mach::Stage::Linear, mach::Stage::Final)))
    return mlir::failure();
  mlir::Operation *found = nullptr;
  lathe::walkOps(func.getBody(),
                 [&](mlir::Operation *op) { found = op->getNumRegions() != 0 ? op : found; });
  if (found)
    return found->emitOpError() << "must go through gcn-lower-regions before " << pass;
  return mlir::success();
}

/// Finds the worst `State` at the start of each block, and then lets `step` edit the blocks.
///
/// `step(block, state, mayEdit)` returns the state at the block's end, as if it had made its edits.
/// `State::merge` returns whether it made the state worse. States only ever get worse, so the
/// search ends even though a worse start can lead to a better end.
template <typename State, typename Step>
void rewriteForward(mlir::Region &region, Step step) {
  llvm::ReversePostOrderTraversal<mlir::Block *> traversal(&region.front());
  llvm::SmallVector<mlir::Block *> order(traversal.begin(), traversal.end());
  llvm::DenseMap<mlir::Block *, unsigned> numbers;
  for (auto [number, block] : llvm::enumerate(order))
    numbers[block] = number;

  std::vector<State> starts(order.size());
  llvm::BitVector stale(order.size(), true);
  while (stale.any()) {
    for (int at = stale.find_first(); at >= 0; at = stale.find_next(at)) {
      stale.reset(at);
      if (order[at]->getNumSuccessors() == 0)
        continue;
      State end = step(*order[at], starts[at], /*mayEdit=*/false);
      for (mlir::Block *successor : order[at]->getSuccessors())
        if (unsigned next = numbers.lookup(successor); starts[next].merge(end))
          stale.set(next);
    }
  }
  for (auto [block, start] : llvm::zip(order, starts))
    step(*block, start, /*mayEdit=*/true);
}

/// The same for a pass that only looks. Blocks that no branch reaches are seen too, each alone.
template <typename State, typename Step>
void inspectForward(mlir::Region &region, Step step) {
  llvm::DenseSet<mlir::Block *> seen;
  rewriteForward<State>(region, [&](mlir::Block &block, const State &state, bool isSettled) {
    seen.insert(&block);
    return step(block, state, isSettled);
  });
  for (mlir::Block &block : region)
    if (!seen.contains(&block))
      step(block, State(), /*isSettled=*/true);
}

} // namespace lathe::gcn

#endif
