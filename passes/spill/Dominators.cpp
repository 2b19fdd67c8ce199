#include "passes/spill/Dominators.h"

using namespace mlir;
using namespace lathe::mach;

Dominators::Dominators(const FlowGraph &graph) : parents(graph.size()) {
  llvm::DenseMap<Operation *, unsigned> regionOps;
  for (auto [index, node] : llvm::enumerate(graph.getNodes())) {
    if (node.last->getNumRegions() != 0)
      regionOps[node.last] = index;
    if (index == 0)
      continue;
    unsigned &parent = parents[index];
    if (node.joinOf || node.first->getBlock()->isEntryBlock()) {
      parent = regionOps.lookup(node.joinOf ? node.joinOf : node.first->getParentOp());
      continue;
    }
    parent = node.predecessors[WaveEdges].front();
    for (unsigned from : node.predecessors[WaveEdges])
      if (from < index)
        parent = getCommon(parent, from);
  }
  for (auto [index, node] : llvm::enumerate(graph.getNodes()))
    for (unsigned from : node.predecessors[WaveEdges])
      reducible &= from < index || getCommon(from, index) == index;
}

unsigned Dominators::getCommon(unsigned a, unsigned b) const {
  while (a != b) {
    unsigned &later = a > b ? a : b;
    later = parents[later];
  }
  return a;
}
