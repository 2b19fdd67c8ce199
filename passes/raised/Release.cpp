#include "passes/raised/Release.h"
#include "passes/raised/Attributes.h"

using namespace mlir;
using namespace lathe;

LogicalResult lathe::useMovableTexts(mach::FuncOp func) {
  for (auto op : func.getOps<mach::InlineAsmOp>()) {
    if (op->hasAttr(kImmovableAttrName))
      return emitError(op.getLoc()) << "'" << op.getText() << "' depends on where the code lies";
    if (auto text = dyn_cast_if_present<StringAttr>(op->removeAttr(kMovableTextAttrName)))
      op.setTextAttr(text);
  }
  return success();
}

LogicalResult lathe::checkEndOfText(mach::FuncOp func) {
  // The end is a loop that prints nothing.
  for (auto end : func.getOps<mach::BranchOp>()) {
    if (!end->hasAttr(kSpellingAttrName) || end->getSuccessor(0) != end->getBlock())
      continue;
    for (Operation *branch : end->getBlock()->getUsers())
      if (branch != end && !isa_and_present<mach::CallOp>(branch->getPrevNode()))
        return emitError(branch->getLoc(), "the code runs past the end of its function");
  }
  return success();
}
