#include "passes/check/Origins.h"

using namespace mlir;
using namespace lathe::mach;

Value lathe::mach::getCopiedOperand(OpResult result) {
  Operation *op = result.getOwner();
  unsigned index = result.getResultNumber();
  if (isa<ParallelCopyOp, SpillOp, ReloadOp>(op))
    return op->getOperand(index);
  auto inst = dyn_cast<InstOp>(op);
  if (inst && index == 0 && inst.isMove())
    return op->getOperand(0);
  if (inst && index < 2 && inst.has(Flag::IsSwap))
    return op->getOperand(1 - inst.getForm().results[index].tiedTo);
  return {};
}

/// One step back, or the same unit if it is an origin.
static Origin stepBack(Value value, unsigned unit) {
  auto result = dyn_cast<OpResult>(value);
  if (!result)
    return {value, unit};
  Operation *op = result.getOwner();
  if (isa<UndefOp>(op))
    return {};
  if (auto view = dyn_cast<ExtractOp>(op))
    return {view.getSource(), view.getOffset() + unit};
  if (isa<MovedOp>(op))
    return {op->getOperand(0), unit};
  if (isa<PackOp>(op))
    for (Value part : op->getOperands()) {
      if (unit < getRegType(part).getUnits())
        return {part, unit};
      unit -= getRegType(part).getUnits();
    }
  Value source = getCopiedOperand(result);
  return {source ? source : value, unit};
}

Origin Origins::get(Value value, unsigned unit) {
  Origin current = {value, unit};
  SmallVector<Origin> path;
  while (current.first) {
    if (auto found = known.find(current); found != known.end()) {
      current = found->second;
      break;
    }
    Origin previous = stepBack(current.first, current.second);
    if (previous == current)
      break;
    path.push_back(std::exchange(current, previous));
  }
  for (const Origin &step : path)
    known[step] = current;
  return current;
}
