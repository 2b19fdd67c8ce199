// The tables that prepare-lower-switches leaves.

#include "conversions/llvm_to_arm/ScalarSelector.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::arm;

static bool isTable(LLVM::SwitchOp op) {
  DenseIntElementsAttr values = op.getCaseValuesAttr();
  return values && op.getValue().getType().isInteger(32) &&
         isa<LLVM::UnreachableOp>(op.getDefaultDestination()->front()) &&
         llvm::equal(values.getValues<APInt>(), llvm::seq<uint64_t>(values.size()));
}

LogicalResult ScalarSelector::selectTable(LLVM::SwitchOp op) {
  if (!isTable(op))
    return refuse(op) << "it is no table: run prepare-lower-switches";

  // Cases that pass the same values to the same block share an edge.
  SmallVector<Block *> targets;
  SmallVector<int32_t> entries;
  DenseMap<Block *, unsigned> lastCases;
  for (auto [number, block] : llvm::enumerate(op.getCaseDestinations())) {
    auto [last, isNew] = lastCases.try_emplace(block, number);
    if (!isNew && llvm::equal(op.getCaseOperands(last->second), op.getCaseOperands(number))) {
      entries.push_back(entries[last->second]);
      continue;
    }
    last->second = number;
    entries.push_back(static_cast<int32_t>(targets.size()));
    targets.push_back(getEdge(op, number + 1));
  }

  Value selector = getCore(op.getValue());
  StringAttr table;
  if (isA64()) {
    table = builder.getStringAttr(".L" + function.getSymName() + ".table" + Twine(numTables++));
    Value start = arm.buildSymbolAddress(builder, table, /*isLocal=*/true);
    mach::InstOp distance = emitAccess(Role::ldrsw, true, {start, 0, selector, 2, Extend::uxtw});
    distance.setAccess(mach::Access::Invariant);
    selector = buildIndexed(start, distance->getResult(0), 0);
  }
  mach::TableBranchOp::create(builder, op.getLoc(), selector, entries, table, targets);
  return success();
}
