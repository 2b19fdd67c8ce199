// Turns divergent control flow into regions.
//
// Needs:  no terminator with successors other than `llvm.br`, `llvm.cond_br`.
// Leaves: only uniform branches; they are not moved unless they must be.
//
// Lifting a branch makes the values that merge after it divergent, and so
// perhaps further branches. One round finds all those that come later. Only
// divergence that flows back round a loop takes another.

#include "passes/structurize/Structurize.h"

#include "dialects/simt/Simt.h"
#include "passes/structurize/Lift.h"
#include "passes/structurize/Normalize.h"
#include "passes/structurize/Tidy.h"
#include "support/Walk.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::structurize;

static LogicalResult checkTerminators(LLVM::LLVMFuncOp function) {
  WalkResult result = function.getBody().walk([](Block *block) {
    Operation &last = block->back();
    if (isa<LLVM::BrOp, LLVM::CondBrOp, LLVM::ReturnOp, LLVM::UnreachableOp, simt::RepeatOp,
            simt::YieldOp>(last))
      return WalkResult::advance();
    last.emitOpError("cannot be structurised: only llvm.br and llvm.cond_br "
                     "may branch here");
    return WalkResult::interrupt();
  });
  return failure(result.wasInterrupted());
}

/// The regions that hold a branch to be lifted.
static SmallVector<Region *> findRegions(LLVM::LLVMFuncOp function, DivergenceSources sources,
                                         bool liftAll) {
  SetVector<Region *> regions;
  std::optional<Uniformity> uniformity;
  walkBlocks(function.getBody(), [&](Block *block) {
    auto branch = dyn_cast<LLVM::CondBrOp>(block->back());
    if (branch && !uniformity)
      uniformity.emplace(function, sources);
    if (branch && (liftAll || !uniformity->isUniform(branch.getCondition())))
      regions.insert(block->getParent());
  });
  return llvm::to_vector(regions);
}

static BlockTree prepare(Region &region, Constants &constants) {
  // The loop that a `simt.repeat` closes is lifted already: hide its back edge.
  simt::RepeatOp repeat;
  for (Block &block : region)
    if (auto op = dyn_cast<simt::RepeatOp>(block.back()))
      repeat = op;
  Block *head = repeat ? repeat.getHead() : nullptr;
  if (repeat)
    repeat->setSuccessor(repeat.getDone(), 0);
  normalize(region, constants);
  BlockTree tree(region);
  if (repeat)
    repeat->setSuccessor(head, 0);
  return tree;
}

LogicalResult lathe::structurizeFunction(LLVM::LLVMFuncOp function, DivergenceSources sources) {
  if (failed(checkTerminators(function)))
    return failure();
  function->walk([](Region *region) { eraseUnreachableBlocks(*region); });
  // Lifting a uniform branch is correct too, which bounds the time.
  constexpr unsigned maxExactRounds = 8;
  for (unsigned round = 0; round <= maxExactRounds; ++round) {
    bool liftAll = round == maxExactRounds;
    SmallVector<Region *> regions = findRegions(function, sources, liftAll);
    if (regions.empty())
      break;

    Constants constants(function);
    SmallVector<BlockTree, 1> trees;
    for (Region *region : regions)
      trees.push_back(prepare(*region, constants));
    Uniformity uniformity(function, sources);
    for (auto [region, tree] : llvm::zip(regions, trees))
      if (failed(lift(*region, tree, constants, uniformity, liftAll)))
        return failure();
    tidy(function);
  }
  return success();
}
