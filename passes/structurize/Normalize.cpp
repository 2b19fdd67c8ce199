#include "passes/structurize/Normalize.h"

#include "mlir/IR/Dominance.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "passes/structurize/Edge.h"
#include "llvm/ADT/PostOrderIterator.h"

using namespace mlir;
using namespace lathe::structurize;

namespace {

/// The reachable blocks of a region in reverse postorder.
struct BlockOrder {
  explicit BlockOrder(Region &region) {
    llvm::append_range(blocks, llvm::post_order(&region.front()));
    std::reverse(blocks.begin(), blocks.end());
    for (auto [number, block] : llvm::enumerate(blocks))
      numbers[block] = number;
  }

  /// Blocks made since the order was taken count as the first.
  unsigned getNumber(Block *block) const { return numbers.lookup(block); }

  SmallVector<Block *> blocks;
  DenseMap<Block *, unsigned> numbers;
};

} // namespace

static Location getLoc(Block *block) { return block->back().getLoc(); }

static void addArguments(Block *block, TypeRange types, Location loc) {
  for (Type type : types)
    block->addArgument(type, loc);
}

static Block *appendBlock(Region &region, TypeRange types, Location loc) {
  Block *block = &region.emplaceBlock();
  addArguments(block, types, loc);
  return block;
}

static void replaceWithBranch(Operation *terminator, Block *target, ValueRange values) {
  OpBuilder builder(terminator);
  LLVM::BrOp::create(builder, terminator->getLoc(), values, target);
  terminator->erase();
}

/// No lane takes an edge to a block that only says `unreachable`.
static void dropImpossibleEdges(Region &region) {
  for (Block &block : region) {
    auto branch = dyn_cast<LLVM::CondBrOp>(block.back());
    if (!branch)
      continue;
    for (unsigned index : {0, 1}) {
      if (!isa<LLVM::UnreachableOp>(branch->getSuccessor(index)->front()))
        continue;
      Edge other{&block, 1 - index};
      replaceWithBranch(branch, other.getTarget(), other.getValues());
      break;
    }
  }
}

void lathe::structurize::eraseUnreachableBlocks(Region &region) {
  if (region.empty() || region.hasOneBlock())
    return;
  BlockOrder order(region);
  for (Block &block : llvm::make_early_inc_range(region)) {
    if (order.numbers.contains(&block))
      continue;
    block.dropAllDefinedValueUses();
    block.erase();
  }
}

/// The cast that makes the struct that `op` returns out of values that registers can hold.
static UnrealizedConversionCastOp getJoin(Operation *op) {
  if (!isa<LLVM::ReturnOp>(op) || op->getNumOperands() == 0 ||
      !isa<LLVM::LLVMStructType>(op->getOperand(0).getType()))
    return nullptr;
  return op->getOperand(0).getDefiningOp<UnrealizedConversionCastOp>();
}

/// Sends every return to a new block. Lanes that reach `unreachable` go there
/// too, since the other lanes of their wave must be able to go on.
static Block *unifyReturns(LLVM::LLVMFuncOp function, Constants &constants) {
  Region &region = function.getBody();
  SmallVector<Operation *> returns;
  for (Block &block : region)
    if (isa<LLVM::ReturnOp>(block.back()))
      returns.push_back(&block.back());
  bool inParts = !returns.empty() && llvm::all_of(returns, getJoin);
  TypeRange types = function.getResultTypes();
  if (inParts || returns.empty())
    types = inParts ? TypeRange(getJoin(returns.front()).getInputs()) : TypeRange();

  Block *exit = appendBlock(region, types, function.getLoc());
  for (Block &block : llvm::drop_end(region))
    if (isa<LLVM::UnreachableOp>(block.back()))
      replaceWithBranch(&block.back(), exit, constants.getPoisons(exit->getArgumentTypes()));
  for (Operation *op : returns) {
    Operation *source = inParts ? getJoin(op) : op;
    replaceWithBranch(op, exit, source->getOperands());
    if (inParts && source->use_empty())
      source->erase();
  }

  ImplicitLocOpBuilder builder(function.getLoc(), function.getContext());
  builder.setInsertionPointToEnd(exit);
  ValueRange results = exit->getArguments();
  if (inParts)
    results = UnrealizedConversionCastOp::create(builder, function.getResultTypes(), results)
                  .getResults();
  if (returns.empty())
    LLVM::UnreachableOp::create(builder);
  else
    LLVM::ReturnOp::create(builder, results);
  return exit;
}

/// An arm that only branches on needs no region.
static void bypassEmptyArms(Region &region) {
  for (Block &block : llvm::make_early_inc_range(region)) {
    auto branch = dyn_cast<LLVM::BrOp>(block.front());
    if (!branch || !block.hasOneUse() || block.getNumArguments() != 0)
      continue;
    Edge edge = getIncomingEdges(&block).front();
    if (!isa<LLVM::CondBrOp>(edge.from->back()))
      continue;
    edge.redirect(branch.getDest(), branch.getDestOperands());
    block.erase();
  }
}

/// Gives each endless loop an edge to `exit` that is never taken.
static void connectEndlessLoops(Block *exit, Constants &constants) {
  Region &region = *exit->getParent();
  DenseSet<Block *> reachesExit;
  auto markAncestors = [&](Block *start) {
    SmallVector<Block *> worklist{start};
    while (!worklist.empty()) {
      Block *block = worklist.pop_back_val();
      if (reachesExit.insert(block).second)
        llvm::append_range(worklist, block->getPredecessors());
    }
  };
  markAncestors(exit);
  BlockOrder order(region);
  for (Block *block : llvm::reverse(order.blocks)) {
    if (reachesExit.contains(block))
      continue;
    Edge back{block, 0};
    Block *latch = &region.emplaceBlock();
    auto builder = OpBuilder::atBlockEnd(latch);
    LLVM::CondBrOp::create(builder, getLoc(block), constants.getBool(true), back.getTarget(),
                           back.getValues(), exit, constants.getPoisons(exit->getArgumentTypes()));
    back.redirect(latch, {});
    markAncestors(latch);
  }
}

/// The blocks on cycles through `start` that pass no block before it.
static SetVector<Block *> findCycle(Block *start, const BlockOrder &order) {
  SetVector<Block *> ancestors;
  ancestors.insert(start);
  for (unsigned i = 0; i < ancestors.size(); ++i)
    for (Block *predecessor : ancestors[i]->getPredecessors())
      if (order.getNumber(predecessor) > order.getNumber(start))
        ancestors.insert(predecessor);
  SetVector<Block *> cycle;
  cycle.insert(start);
  for (unsigned i = 0; i < cycle.size(); ++i)
    for (Block *successor : cycle[i]->getSuccessors())
      if (ancestors.contains(successor))
        cycle.insert(successor);
  return cycle;
}

/// Routes every edge to one of `entries` through a new header, which is told
/// the number of the entry that was meant.
static void mergeEntries(ArrayRef<Block *> entries, Constants &constants) {
  Region &region = *entries.front()->getParent();
  Location loc = getLoc(entries.front());
  OpBuilder builder(loc.getContext());
  Block *header = appendBlock(region, builder.getI32Type(), loc);
  SmallVector<unsigned> offsets;
  for (Block *entry : entries) {
    offsets.push_back(header->getNumArguments());
    addArguments(header, entry->getArgumentTypes(), loc);
  }
  for (auto [number, entry] : llvm::enumerate(entries)) {
    for (Edge edge : getIncomingEdges(entry)) {
      SmallVector<Value> values = constants.getPoisons(header->getArgumentTypes());
      values.front() = constants.getInteger(32, number);
      llvm::copy(edge.getValues(), values.begin() + offsets[number]);
      edge.redirect(header, values);
    }
  }

  auto getValues = [&](unsigned number) {
    return header->getArguments().slice(offsets[number], entries[number]->getNumArguments());
  };
  builder.setInsertionPointToEnd(header);
  for (unsigned number = 0; number + 1 < entries.size(); ++number) {
    Value isMeant = LLVM::ICmpOp::create(builder, loc, LLVM::ICmpPredicate::eq,
                                         header->getArgument(0), constants.getInteger(32, number));
    Block *next = &region.emplaceBlock();
    LLVM::CondBrOp::create(builder, loc, isMeant, entries[number], getValues(number), next,
                           ValueRange());
    builder.setInsertionPointToEnd(next);
  }
  LLVM::BrOp::create(builder, loc, getValues(entries.size() - 1), entries.back());
}

/// Gives one entry to each outermost cycle that has several. Returns whether
/// there was any.
static bool reduceOutermostCycles(Region &region, Constants &constants) {
  BlockOrder order(region);
  DominanceInfo dominance;
  DenseSet<Block *> covered;
  SmallVector<SmallVector<Block *>> entrySets;
  for (Block *block : order.blocks) {
    auto closesIrreducibleCycle = [&](Block *predecessor) {
      return order.getNumber(predecessor) > order.getNumber(block) &&
             !dominance.dominates(block, predecessor);
    };
    if (covered.contains(block) || llvm::none_of(block->getPredecessors(), closesIrreducibleCycle))
      continue;
    SetVector<Block *> cycle = findCycle(block, order);
    covered.insert_range(cycle);
    SmallVector<Block *> &entries = entrySets.emplace_back();
    for (Block *member : cycle)
      if (llvm::any_of(member->getPredecessors(),
                       [&](Block *from) { return !cycle.contains(from); }))
        entries.push_back(member);
  }
  for (ArrayRef<Block *> entries : entrySets)
    mergeEntries(entries, constants);
  return !entrySets.empty();
}

static void addPreheaders(Region &region) {
  BlockOrder order(region);
  for (Block *header : order.blocks) {
    SmallVector<Edge> edges = getIncomingEdges(header);
    size_t total = edges.size();
    llvm::erase_if(
        edges, [&](Edge edge) { return order.getNumber(edge.from) >= order.getNumber(header); });
    if (edges.size() == total || (edges.size() == 1 && edges.front().from->getNumSuccessors() == 1))
      continue;
    Location loc = header->front().getLoc();
    Block *preheader = appendBlock(region, header->getArgumentTypes(), loc);
    for (Edge edge : edges)
      edge.from->back().setSuccessor(preheader, edge.index);
    auto builder = OpBuilder::atBlockEnd(preheader);
    LLVM::BrOp::create(builder, loc, preheader->getArguments(), header);
  }
}

void lathe::structurize::normalize(Region &region, Constants &constants) {
  dropImpossibleEdges(region);
  eraseUnreachableBlocks(region);
  if (auto function = dyn_cast<LLVM::LLVMFuncOp>(region.getParentOp()))
    connectEndlessLoops(unifyReturns(function, constants), constants);
  bypassEmptyArms(region);
  while (reduceOutermostCycles(region, constants))
    continue;
  addPreheaders(region);
}
