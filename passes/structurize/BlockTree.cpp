#include "passes/structurize/BlockTree.h"

#include "mlir/Analysis/CFGLoopInfo.h"
#include "passes/structurize/Edge.h"
#include "llvm/ADT/PostOrderIterator.h"

using namespace mlir;
using namespace lathe::structurize;

using DominatorTree = llvm::DominatorTreeBase<Block, false>;

/// The outermost loop that contains `from` and not `to`, if there is one.
static CFGLoop *findLoopLeft(const CFGLoopInfo &loops, Block *from, Block *to) {
  CFGLoop *left = nullptr;
  for (CFGLoop *loop = loops.getLoopFor(from); loop && !loop->contains(to);
       loop = loop->getParentLoop())
    left = loop;
  return left;
}

namespace {

/// Passes values out of loops as arguments of the blocks that follow them.
class LoopCloser {
public:
  LoopCloser(const DominatorTree &dominators, const CFGLoopInfo &loops)
      : dominators(dominators), loops(loops) {}

  /// Records that `block` is outside `loop` and its dominator is inside.
  void addFollower(CFGLoop *loop, Block *block) { followers[loop].push_back(block); }

  void close(Value value) {
    arguments.clear();
    for (OpOperand &use : llvm::make_early_inc_range(value.getUses())) {
      Block *user = value.getParentRegion()->findAncestorBlockInRegion(*use.getOwner()->getBlock());
      if (Value closed = getValueAt(value, user); closed != value)
        use.set(closed);
    }
    while (!unfed.empty())
      for (Edge edge : getIncomingEdges(unfed.pop_back_val()))
        edge.getMutableValues().append(getValueAt(value, edge.from));
  }

private:
  Value getValueAt(Value value, Block *user) {
    CFGLoop *loop = findLoopLeft(loops, value.getParentBlock(), user);
    if (!loop)
      return value;
    Block *follower = *llvm::find_if(
        followers[loop], [&](Block *block) { return dominators.dominates(block, user); });
    Value &argument = arguments[follower];
    if (!argument) {
      argument = follower->addArgument(value.getType(), value.getLoc());
      unfed.push_back(follower);
    }
    return argument;
  }

  const DominatorTree &dominators;
  const CFGLoopInfo &loops;
  DenseMap<CFGLoop *, SmallVector<Block *>> followers;
  /// The arguments that stand for the value being closed.
  llvm::SmallDenseMap<Block *, Value> arguments;
  /// Blocks whose predecessors do not yet pass that value.
  SmallVector<Block *> unfed;
};

} // namespace

BlockTree::BlockTree(Region &region) {
  if (region.hasOneBlock())
    return;
  DominanceInfo dominance;
  DominatorTree &dominators = dominance.getDomTree(&region);
  CFGLoopInfo loops(dominators);
  LoopCloser closer(dominators, loops);

  llvm::ReversePostOrderTraversal<Block *> order(&region.front());
  for (Block *block : llvm::drop_begin(order)) {
    Block *parent = dominators.getNode(block)->getIDom()->getBlock();
    if (CFGLoop *loop = findLoopLeft(loops, parent, block)) {
      closer.addFollower(loop, block);
      parent = parents.lookup(loop->getHeader());
    }
    parents[block] = parent;
    children[parent].push_back(block);
    if (loops.isLoopHeader(block))
      headers.insert(block);
  }

  for (Block *block : order) {
    if (!loops.getLoopFor(block))
      continue;
    for (Value argument : block->getArguments())
      closer.close(argument);
    for (Operation &op : *block)
      for (Value result : op.getResults())
        closer.close(result);
  }
}
