#include "dialects/mach/CodeSize.h"

using namespace mlir;
using namespace lathe::mach;

int64_t lathe::mach::getBranchReach(FuncOp func, int64_t reach) {
  auto limit = func->getParentOp()->getAttrOfType<IntegerAttr>(kBranchReachAttrName);
  return limit ? static_cast<int64_t>(limit.getValue().getLimitedValue(reach)) : reach;
}

LogicalResult lathe::mach::requireMeasured(FuncOp func, StringRef pass) {
  for (InlineAsmOp op : func.getOps<InlineAsmOp>())
    if (!op->hasAttr(kBytesAttrName))
      return emitError(op.getLoc())
             << pass << " needs the size of this assembly: run lathe-measure-assembly";
  return success();
}

int64_t CodeLayout::getSize(Operation *op, InstSize getInstSize) {
  if (auto inst = dyn_cast<InstOp>(op))
    return getInstSize(inst);
  if (isa<InlineAsmOp>(op)) {
    auto bytes = op->getAttrOfType<IntegerAttr>(kBytesAttrName);
    return bytes ? static_cast<int64_t>(bytes.getValue().getLimitedValue(UINT32_MAX)) : 0;
  }
  if (auto branch = dyn_cast<TableBranchOp>(op))
    return kJumpBytes * static_cast<int64_t>(2 + branch.getEntries().size());
  return isName(op) || isa<BranchOp>(op) ? 0 : kJumpBytes;
}

CodeLayout::CodeLayout(FuncOp func, InstSize getInstSize) {
  for (Block &block : func.getBody()) {
    Place place = {size, 0, 0};
    for (Operation &op : block) {
      place.terminator = size;
      size += getSize(&op, getInstSize);
    }
    place.jump = size;
    if (block.getNumSuccessors() != 0 && block.getSuccessors().back() != block.getNextNode())
      size += kJumpBytes;
    places[&block] = place;
  }
}

int64_t CodeLayout::getDistance(Block *block, unsigned successor) const {
  Place from = places.lookup(block);
  bool isJump = successor + 1 == block->getNumSuccessors();
  return getStart(block->getSuccessor(successor)) - (isJump ? from.jump : from.terminator);
}
