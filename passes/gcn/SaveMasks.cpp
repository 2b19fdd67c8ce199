// Makes the lane masks that region ops must restore into values.
//
// Needs:  stage `virtual`, after the last pass that merges or moves instructions.
// Leaves: a `save` on every gcn.if, and a `restore` on its yields and on every gcn.repeat.

#include "dialects/gcn/Regions.h"
#include "dialects/gcn/Target.h"
#include "passes/gcn/Passes.h"
#include "passes/gcn/Units.h"

using namespace mlir;

namespace lathe::gcn {
#define GEN_PASS_DEF_GCNSAVEMASKS
#include "passes/gcn/Passes.h.inc"

static bool writesExec(const Target &target, mach::InstOp inst) {
  for (auto [desc, type] : llvm::zip(inst.getForm().results, inst->getResultTypes()))
    if (desc.fixed == kExec ||
        (cast<mach::RegType>(type).isAssigned() && Units(target, type).overlaps(kExecUnits)))
      return true;
  return false;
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
    func.walk([&](Operation *op) {
      if (auto inst = dyn_cast<mach::InstOp>(op); inst && writesExec(*target, inst)) {
        op->emitOpError("writes EXEC among virtual registers; use gcn.if or gcn.loop");
        signalPassFailure();
      } else if (auto choice = dyn_cast<IfOp>(op)) {
        saveMask(builder, choice);
      } else if (auto repeat = dyn_cast<RepeatOp>(op); repeat && !repeat.getRestore()) {
        repeat.getRestoreMutable().assign(copyExec(builder, repeat->getParentOp()));
      }
    });
  }
};
} // namespace

} // namespace lathe::gcn
