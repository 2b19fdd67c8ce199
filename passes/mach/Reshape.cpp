#include "passes/mach/Reshape.h"

#include "mlir/IR/PatternMatch.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::mach;

/// Returns the blocks that are left, in the order of walkBlocks.
static SmallVector<Block *, 32> keepReachableBlocks(FuncOp func) {
  SmallVector<Block *, 32> blocks;
  auto collect = [&](Block *block) { blocks.push_back(block); };
  walkBlocks(func.getBody(), collect);
  // Most often a search from the entries finds them all, which is faster to know than to sweep.
  auto pending = llvm::filter_to_vector<32>(blocks, [](Block *b) { return b->isEntryBlock(); });
  if (pending.size() == blocks.size())
    return blocks;
  llvm::SmallDenseSet<Block *, 32> joins;
  for (size_t index = 0; index < pending.size(); ++index)
    for (BlockOperand &edge : pending[index]->back().getBlockOperands())
      if (edge.get()->hasOneUse() || joins.insert(edge.get()).second)
        pending.push_back(edge.get());
  if (pending.size() == blocks.size())
    return blocks;
  IRRewriter rewriter(func.getContext());
  (void)mlir::eraseUnreachableBlocks(rewriter, func.getBody());
  blocks.clear();
  walkBlocks(func.getBody(), collect);
  return blocks;
}

void lathe::mach::eraseUnreachableBlocks(FuncOp func) { keepReachableBlocks(func); }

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
  SmallVector<BlockOperand *> edges;
  for (Block *block : keepReachableBlocks(func)) {
    if (isa<BranchOp>(block->back()))
      continue;
    for (BlockOperand &edge : block->back().getBlockOperands())
      if (edge.get()->getNumArguments() != 0 || !edge.get()->hasOneUse())
        edges.push_back(&edge);
  }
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
  unsigned index = argument.getArgNumber();
  for (BlockOperand &edge : argument.getOwner()->getUses())
    operands.push_back(isa<BranchOp>(edge.getOwner())
                           ? &edge.getOwner()->getOpOperand(index)
                           : &getPassed(edge).getMutableForwardedOperands()[index]);
  return operands;
}
