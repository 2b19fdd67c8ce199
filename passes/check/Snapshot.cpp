#include "passes/check/Checker.h"
#include "passes/check/Origins.h"

using namespace mlir;
using namespace lathe::mach;

std::vector<Snapshot::Reads> Snapshot::collect(FuncOp func) {
  Origins origins;
  std::vector<Reads> all;
  func.getBody().walk([&](Operation *op) {
    if (isName(op) || isa<ParallelCopyOp>(op))
      return;
    Reads &own = all.emplace_back();
    own.op = op;
    for (Value operand : op->getOperands()) {
      auto type = dyn_cast<RegType>(operand.getType());
      if (!type)
        own.origins.emplace_back(operand, 0);
      for (unsigned unit = 0; type && unit < type.getUnits(); ++unit)
        own.origins.push_back(origins.get(operand, unit));
    }
  });
  return all;
}

Snapshot::Snapshot(FuncOp func) : reads(collect(func)) {
  auto notePins = [&](ValueRange values) {
    for (Value value : values)
      if (auto type = dyn_cast<RegType>(value.getType()); type && type.isAssigned())
        pins.emplace_back(value, type);
  };
  func.walk([&](Block *block) {
    notePins(block->getArguments());
    for (Operation &op : *block)
      if (!isa<UndefOp, ExtractOp>(op))
        notePins(op.getResults());
  });
}

LogicalResult Snapshot::compare(FuncOp func) const {
  std::vector<Reads> now = collect(func);
  if (now.size() != reads.size())
    return emitError(func.getLoc(), "wrong allocation: instructions were added or removed");
  for (auto [before, after] : llvm::zip(reads, now))
    if (before.op != after.op || before.origins != after.origins)
      return emitError(after.op->getLoc(), "wrong allocation: an operand is now another value");
  for (auto [value, type] : pins)
    if (value.getType() != type)
      return emitError(value.getLoc(), "wrong allocation: a value has left its pin");
  return success();
}
