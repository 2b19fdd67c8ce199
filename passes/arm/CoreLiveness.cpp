#include "passes/arm/CoreLiveness.h"
#include "dialects/a32/A32.h"

#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::arm;

template <typename Types>
static CoreSet collect(const Types &types, const TargetInfo &target) {
  CoreSet set = 0;
  for (Type type : types)
    if (auto reg = dyn_cast<mach::RegType>(type); reg && target.getBank(reg) == Bank::gpr)
      set |= llvm::maskTrailingOnes<CoreSet>(reg.getUnits()) << reg.getFirst();
  return set;
}

CoreSet arm::getCoreSet(TypeRange types, const TargetInfo &target) {
  return collect(types, target);
}

/// The registers whose earlier contents are lost.
static CoreSet getKilled(Operation &op, const TargetInfo &target) {
  return a32::getGuard(&op) ? 0 : collect(op.getResultTypes(), target);
}

CoreLiveness::CoreLiveness(mach::FuncOp func, const TargetInfo &target) : target(target) {
  DenseMap<Block *, CoreSet> written;
  llvm::SetVector<Block *> pending;
  for (Block &block : func.getBody()) {
    CoreSet read = 0, killed = 0;
    for (Operation &op : block)
      if (!mach::isName(&op)) {
        read |= collect(op.getOperandTypes(), target) & ~killed;
        killed |= getKilled(op, target);
      }
    liveIn[&block] = read;
    written[&block] = killed;
    pending.insert(&block);
  }
  while (!pending.empty()) {
    Block *block = pending.pop_back_val();
    CoreSet live = liveIn[block] | (getLiveOut(block) & ~written[block]);
    if (std::exchange(liveIn[block], live) != live)
      pending.insert_range(block->getPredecessors());
  }
}

CoreSet CoreLiveness::getLiveOut(Block *block) const {
  CoreSet live = 0;
  for (Block *successor : block->getSuccessors())
    live |= getLiveIn(successor);
  return live;
}

CoreSet CoreLiveness::stepBack(Operation &op, CoreSet live) const {
  if (mach::isName(&op))
    return live;
  return (live & ~getKilled(op, target)) | collect(op.getOperandTypes(), target);
}
