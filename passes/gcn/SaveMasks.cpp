// Makes the lane masks that region ops must restore into values.
//
// Needs:  stage `virtual`, after the last pass that merges or moves instructions.
// Leaves: a `save` on every gcn.if, and a `restore` on its yields and on every gcn.repeat.
//         A function that writes EXEC itself has the attribute `gcn.writes_exec` instead.

#include "dialects/gcn/Regions.h"
#include "dialects/gcn/Target.h"
#include "passes/gcn/Passes.h"

using namespace mlir;

namespace lathe::gcn {
#define GEN_PASS_DEF_GCNSAVEMASKS
#include "passes/gcn/Passes.h.inc"

/// A result that must be EXEC says so in its type, or it would pass for a value.
static LogicalResult verifyExecResults(mach::InstOp inst) {
  for (auto [desc, type] : llvm::zip(inst.getForm().results, inst->getResultTypes()))
    if (desc.fixed == kExec && !cast<mach::RegType>(type).isAssigned())
      return inst->emitOpError("writes EXEC, so that result must be pinned at ") << kExec;
  return success();
}

static Value copyExec(mach::InstBuilder &builder, Operation *before) {
  builder.moveBefore(before);
  return builder.value(Opcode::s_mov_b64, builder.physReg(Bank::sgpr, kMaskUnits, kExec));
}

static void saveMask(mach::InstBuilder &builder, IfOp op) {
  if (op.getSaved())
    return;
  Value saved = copyExec(builder, op);
  op.getSavedMutable().assign(saved);
  for (Region &region : op->getRegions())
    for (Block &block : region)
      if (auto yield = dyn_cast<mach::YieldOp>(block.back()))
        yield.getRestoreMutable().assign(saved);
}

namespace {
struct SaveMasks : impl::GcnSaveMasksBase<SaveMasks> {
  void runOnOperation() override {
    mach::FuncOp func = getOperation();
    const Target *target = Target::require(func);
    if (!target || failed(mach::requireStage(func, getArgument(), mach::Stage::Virtual)))
      return signalPassFailure();
    mach::InstBuilder builder(func, *target);
    bool hasRegions = false;
    SmallVector<Operation *> writes;
    walkOps(func.getBody(), [&](Operation *op) {
      hasRegions |= op->getNumRegions() != 0;
      if ((target->getStateWrites(op) & kExecState) != 0)
        writes.push_back(op);
      if (auto inst = dyn_cast<mach::InstOp>(op); inst && failed(verifyExecResults(inst)))
        signalPassFailure();
      else if (auto choice = dyn_cast<IfOp>(op))
        saveMask(builder, choice);
      else if (auto repeat = dyn_cast<RepeatOp>(op); repeat && !repeat.getRestore())
        repeat.getRestoreMutable().assign(copyExec(builder, repeat->getParentOp()));
    });
    if (!hasRegions && !writes.empty())
      func->setAttr(kWritesExecAttrName, builder.getUnitAttr());
    // The arms of a region op share registers, which a copy of all lanes would overwrite.
    if (auto *write = llvm::find_if(writes, llvm::IsaPred<mach::InstOp>);
        hasRegions && write != writes.end()) {
      (*write)->emitOpError("writes EXEC in a function that has gcn.if or gcn.loop");
      signalPassFailure();
    }
  }
};
} // namespace

} // namespace lathe::gcn
