#include "passes/structurize/Tidy.h"

#include "dialects/simt/Simt.h"
#include "passes/structurize/Dispatch.h"
#include "passes/structurize/Edge.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::structurize;

/// Erases the arguments that are unused or can have only one value.
static void eraseNeedlessArguments(Block &block) {
  if (block.getNumArguments() == 0 || block.hasNoPredecessors())
    return;
  SmallVector<Edge> edges = getIncomingEdges(&block);
  SmallVector<OperandRange> passed =
      llvm::map_to_vector(edges, [](Edge edge) { return edge.getValues(); });
  BitVector needless(block.getNumArguments());
  for (BlockArgument argument : block.getArguments()) {
    Incoming incoming;
    for (OperandRange values : passed)
      if (Value value = values[argument.getArgNumber()]; value != argument)
        incoming.push_back(value);
    if (Value only = getOnlyValue(incoming))
      argument.replaceAllUsesWith(only);
    needless[argument.getArgNumber()] = argument.use_empty();
  }
  if (needless.none())
    return;
  for (Edge edge : edges) {
    SmallVector<Value> kept;
    for (auto [index, value] : llvm::enumerate(edge.getValues()))
      if (!needless[index])
        kept.push_back(value);
    edge.redirect(&block, kept);
  }
  block.eraseArguments(needless);
}

static void absorbSuccessors(Block &block) {
  while (auto branch = dyn_cast<LLVM::BrOp>(block.back())) {
    Block *next = branch.getDest();
    if (next == &block || !next->hasOneUse() || next->getNumArguments() != 0)
      return;
    branch.erase();
    block.getOperations().splice(block.end(), next->getOperations());
    next->erase();
  }
}

static simt::YieldOp getLoneYield(Region &region) {
  return region.empty() ? nullptr : dyn_cast<simt::YieldOp>(region.front().front());
}

/// Replaces an `if` that does nothing but choose with selects.
static void simplify(simt::IfOp op) {
  simt::YieldOp elseYield = getLoneYield(op.getElseRegion());
  if (elseYield && op.getNumResults() == 0)
    op.getElseRegion().getBlocks().clear();
  simt::YieldOp thenYield = getLoneYield(op.getThenRegion());
  if (!thenYield || (!elseYield && !op.getElseRegion().empty()))
    return;
  OpBuilder builder(op);
  for (OpResult result : op.getResults()) {
    unsigned index = result.getResultNumber();
    result.replaceAllUsesWith(LLVM::SelectOp::create(builder, op.getLoc(), op.getCondition(),
                                                     thenYield.getOperand(index),
                                                     elseYield.getOperand(index)));
  }
  op.erase();
}

static void tidyRegion(Region &region) {
  for (Block &block : region)
    eraseNeedlessArguments(block);
  for (Block &block : region)
    absorbSuccessors(block);
  for (Block &block : llvm::reverse(region)) {
    for (Operation &op : llvm::make_early_inc_range(llvm::reverse(block))) {
      if (auto choice = dyn_cast<simt::IfOp>(op))
        simplify(choice);
      else if (op.use_empty() && isCheap(&op))
        op.erase();
    }
  }
}

void lathe::structurize::tidy(Operation *function) {
  SmallVector<Region *> innerFirst;
  function->walk([&](Region *region) { innerFirst.push_back(region); });
  for (Region *region : innerFirst)
    tidyRegion(*region);
}
