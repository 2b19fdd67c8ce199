// Orders blocks so that branches fall through.
//
// Needs and leaves stage `linear`, with no regions.
//
// A block is placed once all the blocks before it on forward edges are. Among those that are ready,
// the one in the deepest loop goes first, and then a successor of the block just placed.

#include "dialects/mach/InstBuilder.h"
#include "passes/analysis/FlowGraph.h"
#include "passes/mach/Passes.h"
#include "passes/mach/Reshape.h"

#include <set>

namespace lathe::mach {
#define GEN_PASS_DEF_LAYOUTBLOCKS
#include "passes/mach/Passes.h.inc"
} // namespace lathe::mach

using namespace mlir;
using namespace lathe::mach;

static void bypassEmptyBlocks(FuncOp func) {
  for (Block &block : llvm::drop_begin(func.getBody()))
    if (auto jump = dyn_cast<BranchOp>(block.front()); jump && jump.getDest() != &block)
      block.replaceAllUsesWith(jump.getDest());
  for (Block &block : func.getBody()) {
    auto branch = dyn_cast<InstOp>(block.back());
    if (!branch || !branch.has(Flag::IsBranch) || branch.has(Flag::HasSideEffects) ||
        branch->getSuccessor(0) != branch->getSuccessor(1))
      continue;
    OpBuilder builder(branch);
    BranchOp::create(builder, branch.getLoc(), ValueRange(), branch->getSuccessor(0));
    branch.erase();
  }
  eraseUnreachableBlocks(func);
}

static void joinChains(FuncOp func) {
  for (Block &block : func.getBody())
    while (auto jump = dyn_cast<BranchOp>(block.back())) {
      Block *next = jump.getDest();
      if (next == &block || !next->hasOneUse())
        break;
      jump.erase();
      block.getOperations().splice(block.end(), next->getOperations());
      next->erase();
    }
}

static void orderBlocks(FuncOp func) {
  FlowGraph graph(func);
  std::vector<unsigned> positions(graph.size());
  for (auto [position, block] : llvm::enumerate(func.getBody()))
    positions[graph.getNode(&block)] = position;
  std::vector<unsigned> waitingFor;
  for (auto [index, node] : llvm::enumerate(graph.getNodes()))
    waitingFor.push_back(llvm::count_if(node.predecessors[WaveEdges],
                                        [index = index](unsigned from) { return from < index; }));

  using Rank = std::tuple<unsigned, unsigned, unsigned>;
  auto getRank = [&](unsigned node) { return Rank(~graph[node].loopDepth, positions[node], node); };
  std::set<Rank> ready;
  for (std::optional<Rank> next = getRank(0); next;) {
    ready.erase(*next);
    unsigned node = std::get<2>(*next);
    graph[node].first->getBlock()->moveBefore(&func.getBody(), func.getBody().end());
    next.reset();
    for (unsigned successor : graph[node].successors[WaveEdges])
      if (successor > node && --waitingFor[successor] == 0) {
        ready.insert(getRank(successor));
        next = std::min(getRank(successor), next.value_or(getRank(successor)));
      }
    if (!ready.empty() && (!next || std::get<0>(*ready.begin()) < std::get<0>(*next)))
      next = *ready.begin();
  }
}

/// A loop that ends with a test and then a jump to its top takes two branches each time round. With
/// the last block before the top it takes one, and one more on the way in.
static void rotateLoops(FuncOp func) {
  llvm::DenseSet<Block *> passed;
  for (Block &latch : llvm::make_early_inc_range(func.getBody())) {
    auto jump = dyn_cast<BranchOp>(latch.back());
    Block *test = latch.getPrevNode();
    bool goesBack = jump && passed.contains(jump.getDest());
    passed.insert(&latch);
    if (!goesBack || !isa<InstOp>(test->back()) ||
        !llvm::is_contained(test->getSuccessors(), &latch) ||
        !llvm::is_contained(test->getSuccessors(), latch.getNextNode()))
      continue;
    // Only one block can fall into the top.
    if (passed.erase(jump.getDest()))
      latch.moveBefore(jump.getDest());
  }
}

/// A branch costs one instruction if its second successor follows. If neither does, the first
/// should be the one that closes a loop.
static void invertBranches(FuncOp func, const TargetInfo &target) {
  InstBuilder builder(func, target);
  llvm::DenseSet<Block *> passed;
  for (Block &block : func.getBody()) {
    passed.insert(&block);
    auto branch = dyn_cast<InstOp>(block.back());
    if (!branch || !branch.has(Flag::IsBranch))
      continue;
    Block *taken = branch->getSuccessor(0);
    Block *otherwise = branch->getSuccessor(1);
    if (taken != block.getNextNode() && (passed.contains(taken) || !passed.contains(otherwise)))
      continue;
    if (FormRef inverse = branch.getFormRef().getPartner())
      branch = builder.replace(branch, inverse, SmallVector<Value>(branch.getSources()));
    else if (!target.invertCondition(branch))
      continue;
    branch->setSuccessor(otherwise, 0);
    branch->setSuccessor(taken, 1);
  }
}

namespace {
struct LayoutBlocksPass : lathe::mach::impl::LayoutBlocksBase<LayoutBlocksPass> {
  void runOnOperation() override {
    FuncOp func = getOperation();
    const TargetInfo *target = TargetInfo::require(func);
    if (!target || failed(requireStage(func, getArgument(), Stage::Linear)))
      return signalPassFailure();
    for (Operation &op : lathe::getOps(func.getBody()))
      if (op.getNumRegions() != 0) {
        op.emitOpError("must be lowered to branches first");
        return signalPassFailure();
      }
    bypassEmptyBlocks(func);
    joinChains(func);
    orderBlocks(func);
    rotateLoops(func);
    invertBranches(func, *target);
  }
};
} // namespace
