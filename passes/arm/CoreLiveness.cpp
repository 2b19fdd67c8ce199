#include "passes/arm/CoreLiveness.h"
#include "dialects/a32/A32.h"

#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::arm;

CoreSet arm::getCoreSet(TypeRange types, const TargetInfo &target) {
  CoreSet set = 0;
  for (Type type : types)
    if (auto reg = dyn_cast<mach::RegType>(type); reg && target.getBank(reg) == Bank::gpr)
      set |= llvm::maskTrailingOnes<CoreSet>(reg.getUnits()) << reg.getFirst();
  return set;
}

CoreLiveness::CoreLiveness(mach::FuncOp func, const TargetInfo &target) : target(target) {
  DenseMap<Block *, CoreSet> written;
  llvm::SetVector<Block *> pending;
  for (Block &block : func.getBody()) {
    CoreSet live = 0;
    CoreSet kept = ~CoreSet(0);
    for (Operation &op : llvm::reverse(block)) {
      live = stepBack(op, live);
      kept = stepBack(op, kept);
    }
    liveIn[&block] = live;
    written[&block] = ~kept;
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
  if (!a32::getGuard(&op))
    live &= ~getCoreSet(op.getResultTypes(), target);
  return live | getCoreSet(op.getOperandTypes(), target);
}
