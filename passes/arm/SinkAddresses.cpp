// Repeats the additions of constants to one base where their sums are used:
//
//   %a = add %p, 4
//   %b = add %p, 8              ^loop:
//   ^loop:               =>       %a = add %p, 4
//     ld1r %a                     ld1r %a
//     ld1r %b                     %b = add %p, 8 ...
//
// Needs and leaves stage `virtual`. List accesses have no offsets, so each needs such a sum, and
// optimisers hoist them all. Where core registers run short, one base is cheaper to keep than its
// sums, and an addition is cheaper than a reload.

#include "dialects/arm/TargetInfo.h"
#include "passes/analysis/Budget.h"
#include "passes/analysis/Liveness.h"
#include "passes/arm/Passes.h"
#include "passes/mach/Reshape.h"

#include "llvm/ADT/MapVector.h"

namespace lathe::arm {
#define GEN_PASS_DEF_SINKADDRESSES
#include "passes/arm/Passes.h.inc"
} // namespace lathe::arm

using namespace mlir;
using namespace lathe;
using namespace lathe::arm;
using mach::FlowGraph;
using mach::InstOp;

using SumsByBase = llvm::MapVector<Value, SmallVector<InstOp, 2>>;

/// The sums that are used in other blocks, of the bases that have several.
static SumsByBase findSums(mach::FuncOp func, const TargetInfo &target) {
  mach::FormRef add = target.core.get(Role::add, target.isA64());
  mach::FormRef sub = target.core.get(Role::sub, target.isA64());
  SumsByBase sums;
  for (InstOp inst : func.getOps<InstOp>()) {
    auto isForm = [&](mach::FormRef form) {
      return inst.getFormRef().row == form.row && inst.getFormRef().form == form.form;
    };
    if ((isForm(add) || isForm(sub)) && mach::matchImm(inst->getOperand(1)) &&
        !inst->getOperand(0).getDefiningOp<mach::PhysRegOp>() &&
        !mach::getRegType(inst->getResult(0)).isAssigned() &&
        inst->isUsedOutsideOfBlock(inst->getBlock()))
      sums[inst->getOperand(0)].push_back(inst);
  }
  sums.remove_if([](const auto &entry) { return entry.second.size() < 2; });
  return sums;
}

/// Gives each block but those that `keeps` its own copy, before the first use there.
static void sink(InstOp sum, function_ref<bool(Block *)> keeps) {
  llvm::SmallMapVector<Block *, Operation *, 4> copies;
  for (OpOperand &use : llvm::make_early_inc_range(sum->getResult(0).getUses())) {
    Operation *user = use.getOwner();
    if (user->getBlock() == sum->getBlock() || keeps(user->getBlock()))
      continue;
    Operation *&copy = copies[user->getBlock()];
    if (!copy)
      copy = OpBuilder(user).clone(*sum);
    else if (user->isBeforeInBlock(copy))
      copy->moveBefore(user);
    use.set(copy->getResult(0));
  }
  if (sum->use_empty())
    sum->erase();
}

static void sinkAddresses(mach::FuncOp func, const TargetInfo &target) {
  SumsByBase sums = findSums(func, target);
  if (sums.empty())
    return;
  mach::splitEdges(func);
  FlowGraph graph(func);
  mach::FlatCode code(graph, target);
  mach::Liveness liveness(code);
  unsigned budget = mach::Budget(func, target).size(Bank::gpr);

  llvm::BitVector isCrowded(code.getNumAtoms());
  llvm::BitVector isCrowdedLoop(graph.size());
  std::vector<mach::Pressure> pressures = liveness.getNodePressure();
  for (auto [node, pressure] : llvm::enumerate(pressures)) {
    if (pressure[Bank::gpr] <= budget)
      continue;
    for (ArrayRef<mach::Atom> live : {liveness.getLiveIn(node), liveness.getLiveOut(node)})
      for (mach::Atom atom : live)
        isCrowded.set(atom);
    for (unsigned loop = graph[node].loop; loop != FlowGraph::kNone; loop = graph[loop].outerLoop)
      isCrowdedLoop.set(loop);
  }

  // A loop with room for a sum has it reloaded at most once, on the way in.
  auto isInRoomyLoop = [&](Block *block) {
    unsigned loop = graph[graph.getNode(block)].loop;
    return loop != FlowGraph::kNone && !isCrowdedLoop[loop];
  };
  for (auto &[base, all] : sums)
    llvm::erase_if(all, [&](InstOp sum) {
      mach::Atom atom = code.getAtom(sum->getResult(0));
      return atom == mach::kNoAtom || !isCrowded[atom];
    });
  for (auto &[base, crowded] : sums)
    if (crowded.size() >= 2)
      for (InstOp sum : crowded)
        sink(sum, isInRoomyLoop);
}

namespace {
struct SinkAddressesPass : arm::impl::SinkAddressesBase<SinkAddressesPass> {
  void runOnOperation() override {
    mach::FuncOp func = getOperation();
    const TargetInfo *target = TargetInfo::require(func);
    if (!target || failed(requireStage(func, getArgument(), mach::Stage::Virtual)))
      return signalPassFailure();
    sinkAddresses(func, *target);
  }
};
} // namespace
