#include "passes/analysis/ImplicitState.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::mach;

ImplicitState::ImplicitState(FuncOp func, const TargetInfo &target) : target(target) {
  walkOps(func.getBody(), [&](Operation *op) { written |= target.getStateWrites(op); });
}
