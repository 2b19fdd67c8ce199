#include "passes/report/Definitions.h"

#include "passes/mach/Reshape.h"
#include "passes/report/Locations.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::report;

static bool isParameter(Value value) {
  return isa<BlockArgument>(value) || value.getDefiningOp()->getNumRegions() != 0;
}

Value Definitions::get(Value value, unsigned unit) {
  mach::Origin current = origins.get(value, unit);
  llvm::SmallSetVector<mach::Origin, 8> path;
  while (current.first && isParameter(current.first)) {
    if (auto found = known.find(current); found != known.end()) {
      current.first = found->second;
      break;
    }
    path.insert(current);
    mach::Origin latest;
    for (OpOperand *argument : mach::getIncoming(current.first))
      if (mach::Origin next = origins.get(argument->get(), current.second);
          next.first && !path.contains(next) &&
          (!latest.first || getTag(next.first.getLoc()) > getTag(latest.first.getLoc())))
        latest = next;
    if (!latest.first)
      break;
    current = latest;
  }
  for (const mach::Origin &parameter : path)
    known[parameter] = current.first;
  return current.first;
}

Location Definitions::locate(Value value) {
  constexpr unsigned kMostValues = 16;
  auto hasLine = [](Location location) { return findLine(location, location) != nullptr; };
  if (hasLine(value.getLoc()))
    return dropTag(value.getLoc());
  SmallVector<Value> near = {value};
  for (size_t index = 0; index < near.size() && index < kMostValues; ++index)
    for (Operation *user : near[index].getUsers()) {
      if (hasLine(user->getLoc()))
        return dropTag(user->getLoc());
      llvm::append_range(near, user->getResults());
    }
  return dropTag(value.getLoc());
}

bool report::makesConstant(Operation *op) {
  auto inst = dyn_cast<mach::InstOp>(op);
  return inst && inst.isPure() && op->getNumResults() == 1 &&
         llvm::none_of(op->getOperands(), [](Value operand) {
           return isa<mach::RegType>(operand.getType()) &&
                  !operand.getDefiningOp<mach::PhysRegOp>();
         });
}
