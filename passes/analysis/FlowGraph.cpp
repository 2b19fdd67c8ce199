#include "passes/analysis/FlowGraph.h"

#include <numeric>

using namespace mlir;
using namespace lathe;
using namespace lathe::mach;

OperandRange lathe::mach::getOwnOperands(Operation *op) {
  OperandRange operands = op->getOperands();
  if (auto yield = dyn_cast<YieldOp>(op))
    return operands.drop_front(yield.getValues().size());
  for (Block *successor : op->getSuccessors())
    operands = operands.drop_back(successor->getNumArguments());
  return operands;
}

ValueRange FlowGraph::Node::getParameters() const {
  if (joinOf)
    return joinOf->getResults();
  return first->getBlock()->getArguments();
}

FlowGraph::FlowGraph(FuncOp func) {
  addRegion(func.getBody());
  findLoops();
}

unsigned FlowGraph::addNode(Operation *first) {
  Operation *last = first;
  for (Block::iterator next = first->getIterator(), end = first->getBlock()->end(); next != end;) {
    last = getOp(next++);
    ++numOps;
    if (last->getNumRegions() != 0)
      break;
  }
  Node &node = nodes.emplace_back();
  node.first = first;
  node.last = last;
  return size() - 1;
}

void FlowGraph::addEdge(EdgeSet set, unsigned from, unsigned to) {
  nodes[from].successors[set].push_back(to);
  nodes[to].predecessors[set].push_back(from);
}

SmallVector<Block *> FlowGraph::findPostOrder(Region &region) {
  size_t count = region.getBlocks().size();
  numBlocks += count;
  if (nodes.empty()) {
    nodes.reserve(count);
    blockNodes.reserve(count);
  }
  if (count == 1)
    return {&region.front()};
  SmallVector<Block *> order;
  SmallVector<std::pair<Block *, ArrayRef<BlockOperand>>> stack;
  auto visit = [&](Block *block) {
    if (blockNodes.try_emplace(block).second)
      stack.emplace_back(block, block->back().getBlockOperands());
  };
  for (visit(&region.front()); !stack.empty();) {
    if (stack.back().second.empty())
      order.push_back(stack.pop_back_val().first);
    else
      visit(stack.back().second.consume_front().get());
  }
  return order;
}

SmallVector<unsigned, 1> FlowGraph::addRegion(Region &region) {
  SmallVector<unsigned> ends;
  SmallVector<Block *> order = findPostOrder(region);
  for (Block *block : llvm::reverse(order)) {
    unsigned node = blockNodes[block] = addNode(&block->front());
    while (nodes[node].last->getNumRegions() != 0)
      node = addRegionOp(node);
    ends.push_back(node);
  }
  SmallVector<unsigned, 1> yields;
  for (unsigned end : ends) {
    if (isa<YieldOp>(nodes[end].last))
      yields.push_back(end);
    for (BlockOperand &edge : nodes[end].last->getBlockOperands()) {
      unsigned to = getNode(edge.get());
      addEdge(LaneEdges, end, to);
      addEdge(WaveEdges, end, to);
    }
  }
  return yields;
}

unsigned FlowGraph::addRegionOp(unsigned from) {
  Operation *op = nodes[from].last;
  bool isConditional = cast<MaskedRegionOpInterface>(op).isConditional();
  // The nodes from which each lane, and the wave, can come to the join.
  SmallVector<unsigned> laneEnds;
  SmallVector<unsigned> waveEnds = {from};
  unsigned numRegions = 0;
  for (Region &region : op->getRegions()) {
    if (region.empty())
      continue;
    ++numRegions;
    unsigned entry = size();
    SmallVector<unsigned, 1> yields = addRegion(region);
    addEdge(LaneEdges, from, entry);
    for (unsigned end : waveEnds)
      addEdge(WaveEdges, end, entry);
    if (!isConditional)
      waveEnds.clear();
    laneEnds.append(yields);
    waveEnds.append(yields);
  }
  if (isConditional && numRegions < 2)
    laneEnds.push_back(from);
  if (waveEnds.empty()) // A region that never ends: what follows still needs a place in the graph.
    laneEnds = waveEnds = {from};

  unsigned join = addNode(op->getNextNode());
  nodes[join].joinOf = op;
  for (unsigned end : laneEnds)
    addEdge(LaneEdges, end, join);
  for (unsigned end : waveEnds)
    addEdge(WaveEdges, end, join);
  return join;
}

void FlowGraph::findLoops() {
  // Inner loops are found first, and from then on stand for all their nodes. In an irreducible
  // cycle, the first node counts as the header.
  std::vector<unsigned> outermost(size());
  std::iota(outermost.begin(), outermost.end(), 0);
  auto find = [&](unsigned node) {
    while (outermost[node] != node)
      node = outermost[node] = outermost[outermost[node]];
    return node;
  };
  SmallVector<unsigned> pending;
  for (unsigned header = size(); header-- > 0;) {
    auto visitPredecessors = [&](unsigned node) {
      for (unsigned predecessor : nodes[node].predecessors[LaneEdges])
        if (predecessor >= header)
          pending.push_back(predecessor);
    };
    visitPredecessors(header);
    if (!pending.empty())
      nodes[header].loop = header;
    while (!pending.empty()) {
      unsigned node = find(pending.pop_back_val());
      if (node == header)
        continue;
      (isHeader(node) ? nodes[node].outerLoop : nodes[node].loop) = header;
      nodes[header].numInner += isHeader(node) ? nodes[node].numInner + 1 : 0;
      outermost[node] = header;
      visitPredecessors(node);
    }
  }
  // By header, and last for the function.
  std::vector<unsigned> nextRanks(size() + 1);
  for (auto [index, node] : llvm::enumerate(nodes)) {
    if (isHeader(index)) {
      node.loopDepth = node.outerLoop == kNone ? 1 : nodes[node.outerLoop].loopDepth + 1;
      unsigned &next = nextRanks[std::min(node.outerLoop, size())];
      node.rank = std::exchange(next, next + node.numInner + 1);
      nextRanks[index] = node.rank + 1;
    } else if (node.loop != kNone) {
      node.loopDepth = nodes[node.loop].loopDepth;
    }
  }
}

ValueRange FlowGraph::getArguments(unsigned from, unsigned index) const {
  Operation *last = nodes[from].last;
  if (auto yield = dyn_cast<YieldOp>(last))
    return yield.getValues();
  if (auto jump = dyn_cast<BranchOp>(last))
    return jump.getDestOperands();
  if (last->getNumSuccessors() == 0 || last->getSuccessor(index)->getNumArguments() == 0)
    return {};
  return cast<BranchOpInterface>(last).getSuccessorOperands(index).getForwardedOperands();
}
