// Makes every branch reach its target, after padding for an erratum if that is asked for.
//
// Needs stage `linear`, with the frame lowered and the blocks in order. Leaves stage `final`.
//
// Inline assembly must have been measured. A branch that grows may put others out of range, so the
// pass repeats.

#include "dialects/a64/A64.h"
#include "dialects/arm/TargetInfo.h"
#include "dialects/mach/CodeSize.h"
#include "passes/arm/Passes.h"

namespace lathe::arm {
#define GEN_PASS_DEF_FINALIZE
#include "passes/arm/Passes.h.inc"
} // namespace lathe::arm

using namespace mlir;
using namespace lathe;
using namespace lathe::arm;
using mach::InstOp;

// The ranges are from AAELF64, "Relocations for control-flow instructions", and on ARMv7 from
// LLVM's assembler.
constexpr int64_t kKiB = 1024, kMiB = kKiB * kKiB;

static bool isWideMultiplyAdd(InstOp inst) {
  return inst.is(a64::Opcode::smaddl) || inst.is(a64::Opcode::umaddl) ||
         ((inst.is(a64::Opcode::madd) || inst.is(a64::Opcode::msub)) &&
          inst.getVariant<a64::Variant>() == a64::Variant::x);
}

/// Works around erratum 835769 of the Cortex-A53 as llc does: a 64-bit multiply-add must not come
/// right after an access to memory.
static void separateMultiplyAdds(mach::FuncOp func, const TargetInfo &target) {
  mach::InstBuilder builder(func, target);
  bool followsAccess = false;
  for (Operation &op : getOps(func.getBody())) {
    auto inst = dyn_cast<InstOp>(op);
    if (!inst) {
      followsAccess |= isa<mach::InlineAsmOp>(op);
      continue;
    }
    if (followsAccess && isWideMultiplyAdd(inst)) {
      builder.moveBefore(inst);
      builder.inst(a64::Opcode::hint, builder.imm(0));
    }
    // Not every row with an access has a flag for it: those of atomics and of the GOT do not.
    if (const mach::Form &form = target.getForm(inst); form.bytes != 0)
      followsAccess = StringRef(form.assembly).contains(", [") || inst.has(mach::Flag::MayLoad) ||
                      inst.has(mach::Flag::MayStore);
  }
}

/// Says whether it gave any branch its `far` variant.
static bool relaxBranches(mach::FuncOp func, const TargetInfo &target,
                          const mach::CodeLayout &layout) {
  mach::InstBuilder builder(func, target);
  bool changed = false;
  for (Block &block : func.getBody()) {
    auto branch = dyn_cast<InstOp>(block.getTerminator());
    if (!branch || !branch.has(mach::Flag::IsBranch))
      continue;
    int64_t reach = mach::getBranchReach(
        func, branch.getForm().hasTrait(a64::Trait::reaches_32_kib) ? 32 * kKiB : kMiB);
    int64_t distance = layout.getDistance(&block, 0);
    if (distance >= -reach && distance < reach)
      continue;
    if (mach::FormRef far = findTwin(branch.getFormRef(), "far")) {
      builder.replace(branch, far, llvm::to_vector_of<Value>(branch.getSources()));
      changed = true;
    }
  }
  return changed;
}

static LogicalResult finalize(mach::FuncOp func, const TargetInfo &target) {
  for (Operation &op : getOps(func.getBody()))
    if (auto inst = dyn_cast<InstOp>(op);
        isa<mach::SlotOp, mach::SpillOp, mach::ReloadOp>(op) ||
        (inst && !op.hasTrait<OpTrait::IsTerminator>() && target.isFramePseudo(inst)))
      return op.emitOpError("must be lowered first, by arm-lower-frame");
  if (failed(mach::requireMeasured(func, "arm-finalize")))
    return failure();
  if (target.isA64() && target.getAttr().getFeatures().contains("+fix-cortex-a53-835769"))
    separateMultiplyAdds(func, target);

  // On ARMv7 a conditional branch reaches as far as any other.
  for (bool changed = true; changed;) {
    mach::CodeLayout layout(func, [&](InstOp inst) { return target.getForm(inst).bytes; });
    if (int64_t reach = (target.isA64() ? 128 : 32) * kMiB; layout.getSize() + 8 >= reach)
      return emitError(func.getLoc())
             << "a function must be smaller than " << reach / kMiB << " MiB";
    changed = target.isA64() && relaxBranches(func, target, layout);
  }
  func.setStage(mach::Stage::Final);
  return success();
}

namespace {
struct FinalizePass : arm::impl::FinalizeBase<FinalizePass> {
  void runOnOperation() override {
    mach::FuncOp func = getOperation();
    const TargetInfo *target = TargetInfo::require(func);
    if (!target || failed(requireStage(func, getArgument(), mach::Stage::Linear)) ||
        failed(finalize(func, *target)))
      signalPassFailure();
  }
};
} // namespace
