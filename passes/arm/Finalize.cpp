// Makes every branch reach its target.
//
// Needs stage `linear`, with the frame lowered and the blocks in order. Leaves stage `final`.
//
// Distances are upper bounds, in which every terminator has its longest form, so one pass is
// enough.

#include "dialects/a64/A64.h"
#include "dialects/arm/TargetInfo.h"
#include "passes/arm/Passes.h"

namespace lathe::arm {
#define GEN_PASS_DEF_FINALIZE
#include "passes/arm/Passes.h.inc"
} // namespace lathe::arm

using namespace mlir;
using namespace lathe;
using namespace lathe::arm;
using mach::InstOp;

constexpr int64_t kKiB = 1024, kMiB = kKiB * kKiB;
/// A far branch, and a jump to its second successor.
constexpr int64_t kLongestTerminatorBytes = 12;

static LogicalResult finalize(mach::FuncOp func, const TargetInfo &target) {
  DenseMap<Block *, std::pair<int64_t, int64_t>> extents;
  int64_t size = 0;
  for (Block &block : func.getBody()) {
    int64_t start = size;
    for (Operation &op : block.without_terminator()) {
      auto inst = dyn_cast<InstOp>(op);
      if (isa<mach::SlotOp, mach::SpillOp, mach::ReloadOp>(op) || (inst && target.isFramePseudo(inst)))
        return op.emitOpError("must be lowered first, by arm-lower-frame");
      if (!mach::isName(&op))
        size += inst ? target.getForm(inst).bytes : 4;
    }
    size += kLongestTerminatorBytes;
    extents[&block] = {start, size};
  }
  if (int64_t reach = (target.isA64() ? 128 : 32) * kMiB; size + 8 >= reach)
    return emitError(func.getLoc()) << "a function must be smaller than " << reach / kMiB << " MiB";

  mach::InstBuilder builder(func, target);
  for (Block &block : func.getBody()) {
    auto branch = dyn_cast<InstOp>(block.getTerminator());
    if (!target.isA64() || !branch || !branch.has(mach::Flag::IsBranch))
      continue;
    int64_t reach = branch.getForm().hasTrait(a64::Trait::reaches_32_kib) ? 32 * kKiB : kMiB;
    int64_t distance = std::abs(extents[branch->getSuccessor(0)].first - extents[&block].second);
    if (distance + kLongestTerminatorBytes < reach)
      continue;
    if (mach::FormRef far = findTwin(branch.getFormRef(), "far"))
      builder.replace(branch, far, llvm::to_vector_of<Value>(branch.getSources()));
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
