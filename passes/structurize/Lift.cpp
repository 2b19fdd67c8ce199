// Places the blocks of a region in the order of their tree. A divergent branch
// becomes a dispatch, which stays open at the end of its block. A block that
// an open dispatch names is placed, with its subtree, in a `simt.if`; a loop
// whose header one names becomes a `simt.loop`. The exits of the new op make up
// the next dispatch. Uniform branches are left alone unless they leave such an
// op, and no block is duplicated.

#include "passes/structurize/Lift.h"

#include "dialects/simt/Simt.h"
#include "passes/structurize/Dispatch.h"
#include "passes/structurize/Edge.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::structurize;

/// MLIR recurses into regions, and so do the later passes.
constexpr size_t kMaxDepth = 4096;

namespace {

/// A block without a terminator, and where its lanes go from there.
struct OpenEnd {
  Block *block = nullptr;
  Dispatch dispatch;
};

/// A `simt.if` whose arms are being placed.
struct PendingIf {
  /// Where the op goes, and the lanes that do not take the first arm.
  OpenEnd rest;
  Value condition;
  Location loc;
  /// The positions of the arms' entry blocks.
  SmallVector<unsigned, 2> starts;
  SmallVector<OpenEnd, 2> ends;
};

class Lifter {
public:
  Lifter(Region &region, const BlockTree &tree, Constants &constants, Uniformity &uniformity,
         bool liftAll)
      : region(region), tree(tree), uniformity(uniformity), dispatches(constants, uniformity),
        liftAll(liftAll) {}

  LogicalResult run();

private:
  enum class Step { Place, CloseArm, CloseLoop };

  void place(Block *block);
  void visit(Block *block);
  void openArm(Block *block);
  void closeArm(Block *other);
  void closeIf();
  void closeLoop(Block *header);

  SmallVector<Block *> takeWaiting(Block *target);
  OpenEnd join(ArrayRef<Block *> openBlocks, ArrayRef<Edge> edges, unsigned dominator);
  OpenEnd joinExits(unsigned start, unsigned dominator);
  bool hoist(ArrayRef<Value> values, unsigned start, Block *destination);
  Value resolveOutside(ArrayRef<Value> incoming, bool isFlag, unsigned start, Block *destination);
  void leave(Block *block, Dispatch dispatch, Location loc);
  void branch(Block *from, Block *to, ValueRange values, Location loc);
  void append(Block *block);
  Block *appendNewBlock();
  void moveBlocks(unsigned start, Region &destination);

  /// Values of enclosing regions count as defined in the first block.
  unsigned getPosition(Value value) const { return positions.lookup(value.getParentBlock()); }

  Region &region;
  const BlockTree &tree;
  Uniformity &uniformity;
  DispatchBuilder dispatches;
  bool liftAll;

  SmallVector<std::pair<Step, Block *>> steps;
  SmallVector<PendingIf, 0> pendingIfs;
  size_t numOpenLoops = 0;
  /// The blocks that are placed and have not moved into a new op.
  SmallVector<Block *> placed;
  DenseMap<Block *, unsigned> positions;
  DenseMap<Block *, Dispatch> open;
  /// For each target, the blocks that have had an open dispatch to it.
  DenseMap<Block *, SmallVector<Block *, 2>> waiting;
};

} // namespace

LogicalResult Lifter::run() {
  size_t outerDepth = 0;
  for (Operation *op = region.getParentOp(); isa<simt::IfOp, simt::LoopOp>(op);
       op = op->getParentOp())
    ++outerDepth;
  visit(&region.front());
  while (!steps.empty()) {
    auto [step, block] = steps.pop_back_val();
    if (outerDepth + pendingIfs.size() + numOpenLoops > kMaxDepth)
      return emitError(pendingIfs.empty() ? region.getLoc() : pendingIfs.back().loc)
             << "divergent branches and loops nest more than " << kMaxDepth << " deep";
    if (step == Step::Place) {
      place(block);
    } else if (step == Step::CloseArm) {
      closeArm(block);
    } else {
      closeLoop(block);
      --numOpenLoops;
    }
  }
  moveBlocks(0, region);
  return success();
}

void Lifter::append(Block *block) {
  positions[block] = placed.size();
  placed.push_back(block);
}

Block *Lifter::appendNewBlock() {
  append(&region.emplaceBlock());
  return placed.back();
}

void Lifter::moveBlocks(unsigned start, Region &destination) {
  for (Block *block : llvm::drop_begin(placed, start))
    block->moveBefore(&destination, destination.end());
  placed.truncate(start);
}

void Lifter::branch(Block *from, Block *to, ValueRange values, Location loc) {
  auto builder = OpBuilder::atBlockEnd(from);
  dispatches.create<LLVM::BrOp>(builder, loc, values, to);
}

/// Ends `block` with a branch if its lanes agree, and leaves it open if not.
void Lifter::leave(Block *block, Dispatch dispatch, Location loc) {
  if (!dispatch.selector) {
    const Exit &exit = dispatch.exits.front();
    return branch(block, exit.target, exit.values, loc);
  }
  for (const Exit &exit : dispatch.exits)
    waiting[exit.target].push_back(block);
  open[block] = std::move(dispatch);
}

/// The blocks with an open dispatch to `target`, in order.
SmallVector<Block *> Lifter::takeWaiting(Block *target) {
  auto found = waiting.find(target);
  if (found == waiting.end())
    return {};
  SmallVector<Block *> blocks = std::move(found->second);
  waiting.erase(found);
  llvm::erase_if(blocks, [&](Block *block) {
    auto dispatch = open.find(block);
    return dispatch == open.end() || !dispatch->second.hasTarget(target);
  });
  llvm::sort(blocks, [&](Block *a, Block *b) { return positions.lookup(a) < positions.lookup(b); });
  blocks.erase(llvm::unique(blocks), blocks.end());
  return blocks;
}

/// Leads open blocks and edges to one block. A wave takes only one of them, so
/// this needs no region. The block at position `dominator` dominates them all.
OpenEnd Lifter::join(ArrayRef<Block *> openBlocks, ArrayRef<Edge> edges, unsigned dominator) {
  SmallVector<Dispatch, 2> paths;
  for (Block *block : openBlocks) {
    paths.push_back(std::move(open[block]));
    open.erase(block);
  }
  for (Edge edge : edges)
    paths.push_back({{}, {{edge.getTarget(), llvm::to_vector<4>(edge.getValues())}}});
  if (paths.size() == 1 && edges.empty())
    return {openBlocks.front(), std::move(paths.front())};
  if (paths.size() == 1 && edges.front().from->getNumSuccessors() == 1) {
    edges.front().from->back().erase();
    return {edges.front().from, std::move(paths.front())};
  }

  Block *meeting = appendNewBlock();
  Location loc = region.getLoc();
  auto resolve = [&](ArrayRef<Value> incoming, bool) {
    Value only = getOnlyValue(incoming);
    bool dominates = only && (getPosition(only) <= dominator || llvm::all_equal(incoming));
    return dominates ? only : Value();
  };
  auto pass = [&](TypeRange types, ArrayRef<SmallVector<Value>> passed) {
    for (Type type : types)
      meeting->addArgument(type, loc);
    for (auto [block, values] : llvm::zip(openBlocks, passed))
      branch(block, meeting, values, loc);
    for (auto [edge, values] : llvm::zip(edges, passed.drop_front(openBlocks.size()))) {
      edge.redirect(meeting, values);
      uniformity.update(&edge.from->back());
    }
    return ValueRange(meeting->getArguments());
  };
  return {meeting, dispatches.merge(paths, resolve, pass)};
}

/// Joins all that leaves, or goes back to the first of, the blocks from
/// position `start` on.
OpenEnd Lifter::joinExits(unsigned start, unsigned dominator) {
  auto isExit = [&](Block *target) { return positions.lookup_or(target, start) <= start; };
  SmallVector<Block *> openBlocks;
  SmallVector<Edge> edges;
  for (Block *block : llvm::drop_begin(placed, start)) {
    if (!open.contains(block)) {
      auto choice = dyn_cast<LLVM::CondBrOp>(block->back());
      if (choice && llvm::all_of(block->getSuccessors(), isExit))
        open[block] = dispatches.dissolve(choice);
    }
    if (open.contains(block)) {
      openBlocks.push_back(block);
      continue;
    }
    for (auto [index, successor] : llvm::enumerate(block->getSuccessors()))
      if (isExit(successor))
        edges.push_back({block, unsigned(index)});
  }
  return join(openBlocks, edges, dominator);
}

/// Makes `values` available before the blocks from position `start` on, if that
/// takes moving only a few cheap ops to the end of `destination`.
bool Lifter::hoist(ArrayRef<Value> values, unsigned start, Block *destination) {
  constexpr unsigned maxHoistedOps = 6;
  SetVector<Operation *> ops;
  SmallVector<Value> worklist(values);
  while (!worklist.empty()) {
    Value value = worklist.pop_back_val();
    if (getPosition(value) < start)
      continue;
    Operation *op = value.getDefiningOp();
    if (!op || !isCheap(op))
      return false;
    if (ops.insert(op))
      llvm::append_range(worklist, op->getOperands());
    if (ops.size() > maxHoistedOps)
      return false;
  }
  SmallVector<Operation *> sorted = llvm::to_vector(ops);
  llvm::sort(sorted, [&](Operation *a, Operation *b) {
    if (a->getBlock() == b->getBlock())
      return a->isBeforeInBlock(b);
    return positions.lookup(a->getBlock()) < positions.lookup(b->getBlock());
  });
  for (Operation *op : sorted)
    op->moveBefore(destination, destination->end());
  return true;
}

/// A value that need not be a result of the op made of the blocks from position
/// `start` on. Results are divergent, so hoisting keeps counters uniform.
Value Lifter::resolveOutside(ArrayRef<Value> incoming, bool isFlag, unsigned start,
                             Block *destination) {
  Value only = getOnlyValue(incoming);
  if (!only || getPosition(only) < start)
    return only;
  bool isWorthHoisting = isFlag || uniformity.isUniform(only);
  return isWorthHoisting && hoist(only, start, destination) ? only : Value();
}

void Lifter::visit(Block *block) {
  append(block);
  dispatches.release(block);
  if (block->hasOneUse()) {
    Edge edge = getIncomingEdges(block).front();
    for (auto [argument, value] : llvm::zip(block->getArguments(), edge.getValues()))
      argument.replaceAllUsesWith(value);
  }

  auto choice = dyn_cast<LLVM::CondBrOp>(block->back());
  if (choice && (liftAll || !uniformity.isUniform(choice.getCondition()))) {
    Location loc = choice.getLoc();
    leave(block, dispatches.dissolve(choice), loc);
  }
  if (tree.isLoopHeader(block)) {
    steps.push_back({Step::CloseLoop, block});
    ++numOpenLoops;
  }
  for (Block *child : llvm::reverse(tree.getChildren(block)))
    steps.push_back({Step::Place, child});
}

void Lifter::place(Block *block) {
  if (positions.contains(block))
    return;
  SmallVector<Block *> openBlocks = takeWaiting(block);
  if (openBlocks.empty())
    return visit(block);

  SmallVector<Edge> edges = getIncomingEdges(block);
  llvm::sort(edges, [&](Edge a, Edge b) {
    return std::pair(positions.lookup(a.from), a.index) <
           std::pair(positions.lookup(b.from), b.index);
  });
  Block *parent = tree.getParent(block);
  OpenEnd end = join(openBlocks, edges, positions.lookup(parent));
  Location loc = end.dispatch.selector.getLoc();

  // The only other target is the else arm, if nothing more can lead to it.
  Block *other = nullptr;
  if (end.dispatch.exits.size() == 2) {
    other = end.dispatch.exits[end.dispatch.exits[0].target == block].target;
    if (tree.getParent(other) != parent || !other->use_empty() || positions.contains(other) ||
        llvm::any_of(waiting.lookup(other), [&](Block *from) {
          auto found = open.find(from);
          return found != open.end() && found->second.hasTarget(other);
        }))
      other = nullptr;
  }
  // A branch's first exit is the one that needs no negation.
  if (other && other == end.dispatch.exits.front().target)
    std::swap(block, other);
  auto builder = OpBuilder::atBlockEnd(end.block);
  Value condition = dispatches.test(builder, loc, end.dispatch, block);
  pendingIfs.push_back({std::move(end), condition, loc, {}, {}});
  steps.push_back({Step::CloseArm, other});
  openArm(block);
}

void Lifter::openArm(Block *block) {
  PendingIf &pending = pendingIfs.back();
  pending.starts.push_back(placed.size());
  branch(appendNewBlock(), block, pending.rest.dispatch.take(block), pending.loc);
  visit(block);
}

/// Ends an arm, and goes on with the arm of `other` if there is one.
void Lifter::closeArm(Block *other) {
  PendingIf &pending = pendingIfs.back();
  unsigned start = pending.starts.back();
  pending.ends.push_back(joinExits(start, start + 1));
  if (!other)
    return closeIf();
  steps.push_back({Step::CloseArm, nullptr});
  openArm(other);
}

void Lifter::closeIf() {
  PendingIf pending = pendingIfs.pop_back_val();
  Block *block = pending.rest.block;
  Location loc = pending.loc;
  unsigned start = pending.starts.front();
  bool hasElse = pending.ends.size() == 2;
  std::array<Dispatch, 2> paths = {
      std::move(pending.ends[0].dispatch),
      std::move(hasElse ? pending.ends[1].dispatch : pending.rest.dispatch)};

  auto builder = OpBuilder::atBlockEnd(block);
  auto resolve = [&](ArrayRef<Value> incoming, bool isFlag) {
    if (getOnlyValue(incoming))
      return resolveOutside(incoming, isFlag, start, block);
    if (!isFlag || !hoist(incoming, start, block))
      return Value();
    return dispatches.select(builder, loc, pending.condition, incoming[0], incoming[1]);
  };
  auto pass = [&](TypeRange types, ArrayRef<SmallVector<Value>> passed) {
    if (!hasElse && !types.empty()) {
      pending.starts.push_back(placed.size());
      pending.ends.push_back({appendNewBlock(), {}});
    }
    auto op = dispatches.create<simt::IfOp>(builder, loc, types, pending.condition);
    for (unsigned arm = pending.ends.size(); arm-- > 0;) {
      auto atEnd = OpBuilder::atBlockEnd(pending.ends[arm].block);
      simt::YieldOp::create(atEnd, loc, passed[arm]);
      moveBlocks(pending.starts[arm], op->getRegion(arm));
    }
    return ValueRange(op.getResults());
  };
  leave(block, dispatches.merge(paths, resolve, pass), loc);
}

void Lifter::closeLoop(Block *header) {
  if (takeWaiting(header).empty())
    return dispatches.release(header);

  unsigned start = positions.lookup(header);
  OpenEnd latch = joinExits(start, start);
  Location loc = latch.dispatch.selector.getLoc();
  auto builder = OpBuilder::atBlockEnd(latch.block);
  Value again = dispatches.test(builder, loc, latch.dispatch, header);
  Block *done = appendNewBlock();
  dispatches.create<simt::RepeatOp>(builder, loc, again, latch.dispatch.take(header), header, done);
  dispatches.release(header);

  Block *preheader = tree.getParent(header);
  Block *entry = &region.emplaceBlock();
  preheader->back().moveBefore(entry, entry->end());
  auto resolve = [&](ArrayRef<Value> incoming, bool isFlag) {
    return resolveOutside(incoming, isFlag, start, preheader);
  };
  auto pass = [&](TypeRange types, ArrayRef<SmallVector<Value>> passed) {
    builder.setInsertionPointToEnd(done);
    simt::YieldOp::create(builder, loc, passed.front());
    builder.setInsertionPointToEnd(preheader);
    auto op = dispatches.create<simt::LoopOp>(builder, loc, types);
    entry->moveBefore(&op.getBody(), op.getBody().end());
    moveBlocks(start, op.getBody());
    return ValueRange(op.getResults());
  };
  leave(preheader, dispatches.merge(latch.dispatch, resolve, pass), loc);
}

LogicalResult lathe::structurize::lift(Region &region, const BlockTree &tree, Constants &constants,
                                       Uniformity &uniformity, bool liftAll) {
  return Lifter(region, tree, constants, uniformity, liftAll).run();
}
