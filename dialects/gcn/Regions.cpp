#include "dialects/gcn/Regions.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;

#define GET_OP_CLASSES
#include "dialects/gcn/Regions.cpp.inc"

void GcnDialect::registerRegionOps() {
  addOperations<
#define GET_OP_LIST
#include "dialects/gcn/Regions.cpp.inc"
      >();
}

static bool isInBank(Type type, unsigned bank) {
  return cast<mach::RegType>(type).getBank() == table.banks[bank];
}

static LogicalResult verifyMasks(Operation *op, ArrayRef<Value> masks) {
  for (Value mask : masks)
    if (mask &&
        (!isInBank(mask.getType(), Bank::sgpr) || mach::getRegType(mask).getUnits() != kMaskUnits))
      return op->emitOpError() << "needs a lane mask of " << kMaskUnits << " SGPRs, not "
                               << mask.getType();
  return success();
}

static LogicalResult verifyResults(Operation *op) {
  for (Type type : op->getResultTypes())
    if (StringRef bank = cast<mach::RegType>(type).getRegisterBank();
        bank != table.banks[Bank::vgpr] && bank != table.banks[Bank::agpr])
      return op->emitOpError("needs VGPRs or AGPRs for its results, not ") << type;
  return success();
}

/// The only way out of `region`. Null after an error.
static mach::YieldOp findExit(Region &region) {
  SmallVector<Operation *, 1> exits;
  for (Block &block : region)
    if (block.getNumSuccessors() == 0)
      exits.push_back(&block.back());
  if (exits.size() == 1 && isa<mach::YieldOp>(exits.front()))
    return cast<mach::YieldOp>(exits.front());
  region.getParentOp()->emitOpError("needs one mach.yield in each region, and no other way out");
  return {};
}

bool IfOp::isConditional() { return true; }
Value IfOp::getSavedMask() { return getSaved(); }

LogicalResult IfOp::verifyRegions() {
  if (failed(verifyMasks(*this, {getMask(), getSaved()})) || failed(verifyResults(*this)))
    return failure();
  bool hasElse = !getElseRegion().empty();
  if (!hasElse && getNumResults() != 0)
    return emitOpError("has results, so it needs an else region");
  for (Region &region : (*this)->getRegions().take_front(hasElse ? 2 : 1)) {
    mach::YieldOp yield = findExit(region);
    if (!yield || failed(verifyMasks(yield, yield.getRestore())))
      return failure();
    if (!yield.getRestore() != !getSaved())
      return yield.emitOpError("must restore a mask if, and only if, its gcn.if saves one");
  }
  return success();
}

bool LoopOp::isConditional() { return false; }
Value LoopOp::getSavedMask() { return {}; }

LogicalResult LoopOp::verifyRegions() {
  mach::YieldOp yield = findExit(getBody());
  if (!yield || failed(verifyResults(*this)))
    return failure();
  auto repeats = getBody().getOps<RepeatOp>();
  if (!llvm::hasSingleElement(repeats))
    return emitOpError("needs exactly one gcn.repeat");
  Block *done = (*repeats.begin()).getDone();
  if (yield->getBlock() != done || !done->hasOneUse())
    return emitOpError("must reach its mach.yield straight from gcn.repeat, and only from there");
  return success();
}

LogicalResult RepeatOp::verify() { return verifyMasks(*this, {getAgain(), getRestore()}); }

bool RepeatOp::areTypesCompatible(Type lhs, Type rhs) { return mach::haveSameShape(lhs, rhs); }

SuccessorOperands RepeatOp::getSuccessorOperands(unsigned index) {
  return SuccessorOperands(index == 0 ? getHeadOperandsMutable()
                                      : MutableOperandRange(*this, 0, 0));
}
