#include "dialects/simt/Simt.h"
#include "dialects/bytecode/Version.h"

using namespace mlir;
using namespace lathe::simt;

#include "dialects/simt/SimtDialect.cpp.inc"

#define GET_OP_CLASSES
#include "dialects/simt/SimtOps.cpp.inc"

void SimtDialect::initialize() {
  lathe::addBytecodeVersion(*this);
  addOperations<
#define GET_OP_LIST
#include "dialects/simt/SimtOps.cpp.inc"
      >();
}

/// Checks that `region` is left in one place, with its parent's results.
static LogicalResult verifyExit(Region &region) {
  Operation *parent = region.getParentOp();
  unsigned yields = 0;
  for (Block &block : region) {
    Operation *terminator = block.getTerminator();
    if (terminator->getNumSuccessors() != 0)
      continue;
    if (!isa<YieldOp>(terminator))
      return terminator->emitOpError("cannot leave a region of ") << parent->getName();
    if (terminator->getOperandTypes() != parent->getResultTypes())
      return terminator->emitOpError("must yield the result types of ") << parent->getName();
    ++yields;
  }
  if (yields != 1)
    return parent->emitOpError("needs exactly one simt.yield in each region");
  return success();
}

LogicalResult IfOp::verifyRegions() {
  if (failed(verifyExit(getThenRegion())))
    return failure();
  if (!getElseRegion().empty())
    return verifyExit(getElseRegion());
  if (getNumResults() != 0)
    return emitOpError("has results, so it needs an else region");
  return success();
}

LogicalResult LoopOp::verifyRegions() {
  if (failed(verifyExit(getBody())))
    return failure();
  auto repeats = getBody().getOps<RepeatOp>();
  if (!llvm::hasSingleElement(repeats))
    return emitOpError("needs exactly one simt.repeat");
  Block *done = (*repeats.begin()).getDone();
  if (!isa<YieldOp>(done->front()) || !done->hasOneUse())
    return emitOpError("must reach its simt.yield straight from simt.repeat, "
                       "and only from there");
  return success();
}

SuccessorOperands RepeatOp::getSuccessorOperands(unsigned index) {
  return SuccessorOperands(index == 0 ? getHeadOperandsMutable()
                                      : MutableOperandRange(*this, 0, 0));
}
