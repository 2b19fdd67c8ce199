#include "passes/mach/Reshape.h"

#include "mlir/IR/PatternMatch.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace lathe::mach;

void lathe::mach::eraseUnreachableBlocks(FuncOp func) {
  // Most often each block follows one of its predecessors, and then all can be reached.
  bool mayHaveAny = false;
  llvm::SmallPtrSet<Block *, 32> passed;
  walkBlocks(func.getBody(), [&](Block *block) {
    if (block->isEntryBlock() && block->hasNoSuccessors())
      return;
    mayHaveAny |= !block->isEntryBlock() && llvm::none_of(block->getUsers(), [&](Operation *from) {
      return passed.contains(from->getBlock());
    });
    passed.insert(block);
  });
  IRRewriter rewriter(func.getContext());
  if (mayHaveAny)
    (void)mlir::eraseUnreachableBlocks(rewriter, func.getBody());
}

static SuccessorOperands getPassed(BlockOperand &edge) {
  return cast<BranchOpInterface>(edge.getOwner()).getSuccessorOperands(edge.getOperandNumber());
}

static SmallVector<YieldOp, 2> getYields(Operation *regionOp) {
  SmallVector<YieldOp, 2> yields;
  for (Region &region : regionOp->getRegions())
    for (Block &block : region)
      if (auto yield = dyn_cast<YieldOp>(block.back()))
        yields.push_back(yield);
  return yields;
}

void lathe::mach::splitEdges(FuncOp func) {
  eraseUnreachableBlocks(func);
  SmallVector<BlockOperand *> edges;
  walkBlocks(func.getBody(), [&](Block *block) {
    if (isa<BranchOp>(block->back()))
      return;
    for (BlockOperand &edge : block->back().getBlockOperands())
      if (edge.get()->getNumArguments() != 0 || !edge.get()->hasOneUse())
        edges.push_back(&edge);
  });
  OpBuilder builder(func.getContext());
  for (BlockOperand *edge : edges) {
    Block *from = edge->getOwner()->getBlock();
    Block *middle = builder.createBlock(from->getParent(), std::next(from->getIterator()));
    SuccessorOperands passed = getPassed(*edge);
    BranchOp::create(builder, edge->getOwner()->getLoc(), passed.getForwardedOperands(),
                     edge->get());
    if (!passed.empty())
      passed.getMutableForwardedOperands().clear();
    edge->set(middle);
  }
}

static void keepOthers(MutableOperandRange operands, const llvm::BitVector &erased) {
  SmallVector<Value> kept;
  for (auto [index, operand] : llvm::enumerate(operands))
    if (!erased[index])
      kept.push_back(operand.get());
  operands.assign(kept);
}

void lathe::mach::eraseArguments(Block &block, const llvm::BitVector &arguments) {
  if (arguments.none())
    return;
  for (BlockOperand &edge : block.getUses())
    keepOthers(getPassed(edge).getMutableForwardedOperands(), arguments);
  for (unsigned index : arguments.set_bits())
    block.getArgument(index).dropAllUses();
  block.eraseArguments(arguments);
}

void lathe::mach::eraseResults(Operation *regionOp, const llvm::BitVector &results) {
  if (results.none())
    return;
  for (YieldOp yield : getYields(regionOp))
    keepOthers(yield.getValuesMutable(), results);
  for (unsigned index : results.set_bits())
    regionOp->getResult(index).dropAllUses();
  IRRewriter(regionOp->getContext()).eraseOpResults(regionOp, results);
}

Operation *lathe::mach::appendResults(Operation *regionOp, TypeRange types) {
  SmallVector<Type> all(regionOp->getResultTypes());
  llvm::append_range(all, types);
  Operation *wider =
      Operation::create(regionOp->getLoc(), regionOp->getName(), all, regionOp->getOperands(),
                        regionOp->getRawDictionaryAttrs(), regionOp->getPropertiesStorage(), {},
                        regionOp->getNumRegions());
  OpBuilder(regionOp).insert(wider);
  for (auto [to, from] : llvm::zip(wider->getRegions(), regionOp->getRegions()))
    to.takeBody(from);
  regionOp->replaceAllUsesWith(wider->getResults().drop_back(types.size()));
  regionOp->erase();
  return wider;
}

SmallVector<OpOperand *, 2> lathe::mach::getIncoming(Value parameter) {
  SmallVector<OpOperand *, 2> operands;
  if (auto result = dyn_cast<OpResult>(parameter)) {
    for (YieldOp yield : getYields(result.getOwner()))
      operands.push_back(&yield->getOpOperand(result.getResultNumber()));
    return operands;
  }
  auto argument = cast<BlockArgument>(parameter);
  for (BlockOperand &edge : argument.getOwner()->getUses())
    operands.push_back(&getPassed(edge).getMutableForwardedOperands()[argument.getArgNumber()]);
  return operands;
}
