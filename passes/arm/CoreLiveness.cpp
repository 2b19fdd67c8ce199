#include "passes/arm/CoreLiveness.h"
#include "dialects/a32/A32.h"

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

CoreLiveness::CoreLiveness(mach::FuncOp func, const TargetInfo &target)
    : LiveRegisters(
          func.getBody(), [&](Operation &op) { return collect(op.getOperandTypes(), target); },
          [&](Operation &op) { return getKilled(op, target); }),
      target(target) {}

CoreSet CoreLiveness::stepBack(Operation &op, CoreSet live) const {
  if (mach::isName(&op))
    return live;
  return (live & ~getKilled(op, target)) | collect(op.getOperandTypes(), target);
}
