#include "passes/structurize/Uniformity.h"

#include "dialects/simt/Simt.h"
#include "support/Walk.h"

using namespace mlir;
using namespace lathe;

static bool isSource(Operation *op, const DivergenceSources &sources) {
  return op->getNumResults() != 0 &&
         (isa<simt::IfOp, simt::LoopOp>(op) || sources.ofResults(op) == Divergence::Always);
}

Uniformity::Uniformity(Operation *function, DivergenceSources sources) : sources(sources) {
  Region &body = function->getRegion(0);
  for (BlockArgument argument : body.getArguments())
    if (sources.isDivergentArgument(argument))
      markDivergent(argument);
  // One walk in order settles most ops, and is faster than following uses. The others may have
  // operands that it came to later.
  SmallVector<Operation *> unsettled;
  walkOps(body, [&](Operation *op) {
    bool follows = op->getNumResults() != 0 && op->getNumSuccessors() == 0 &&
                   llvm::any_of(op->getOperands(), [&](Value value) { return !isUniform(value); });
    if (isSource(op, sources) || (follows && sources.ofResults(op) != Divergence::Never))
      divergent.insert_range(op->getResults());
    else if (op->getNumOperands() != 0 && (op->getNumResults() != 0 || op->getNumSuccessors() != 0))
      unsettled.push_back(op);
  });
  worklist.clear();
  for (Operation *op : unsettled)
    update(op);
}

void Uniformity::update(Operation *op) {
  if (isSource(op, sources))
    for (Value result : op->getResults())
      markDivergent(result);
  for (OpOperand &use : op->getOpOperands())
    if (!isUniform(use.get()))
      markUser(use);
  propagate();
}

void Uniformity::markDivergent(Value value) {
  if (divergent.insert(value).second)
    worklist.push_back(value);
}

void Uniformity::markUser(OpOperand &use) {
  Operation *user = use.getOwner();
  if (user->getNumSuccessors() != 0) {
    if (auto branch = dyn_cast<BranchOpInterface>(user))
      if (auto argument = branch.getSuccessorBlockArgument(use.getOperandNumber()))
        markDivergent(*argument);
    return;
  }
  if (user->getNumResults() == 0 || !isUniform(user->getResult(0)) ||
      sources.ofResults(user) == Divergence::Never)
    return;
  for (Value result : user->getResults())
    markDivergent(result);
}

void Uniformity::propagate() {
  while (!worklist.empty())
    for (OpOperand &use : worklist.pop_back_val().getUses())
      markUser(use);
}
