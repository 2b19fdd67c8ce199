// A function's control flow as one flat graph, with masked regions unfolded.

#ifndef LATHE_PASSES_ANALYSIS_FLOWGRAPH_H
#define LATHE_PASSES_ANALYSIS_FLOWGRAPH_H

#include "dialects/mach/TargetInfo.h"

namespace lathe::mach {

/// Lane edges are the paths that one lane can take, and wave edges those of the program counter.
/// They differ only at a conditional region op.
enum EdgeSet : uint8_t { LaneEdges, WaveEdges };

inline EdgeSet getEdgeSet(const BankInfo &bank) {
  return bank.kind == BankInfo::Kind::PerLane ? LaneEdges : WaveEdges;
}

/// An op's operands, without those that it passes to a successor or to its region op's results.
mlir::OperandRange getOwnOperands(mlir::Operation *op);

class FlowGraph {
public:
  static constexpr unsigned kNone = ~0U;

  /// A run of ops that ends at a terminator or at an op with regions.
  struct Node {
    mlir::Operation *first, *last;
    /// The region op that the node follows, or null at the start of a block.
    mlir::Operation *joinOf = nullptr;
    /// By EdgeSet. The first wave predecessor comes earlier in the order. Where a region may be
    /// skipped, it is the node that skips.
    llvm::SmallVector<unsigned, 2> predecessors[2], successors[2];
    /// The header of the innermost loop that holds the node; a header is in its own loop.
    unsigned loop = kNone;
    /// For a header, that of the loop around its own.
    unsigned outerLoop = kNone;
    unsigned loopDepth = 0;
    /// For a header. Those of the loops inside its own have the next `numInner` ranks.
    unsigned rank = 0, numInner = 0;

    /// The block's arguments or the region op's results.
    mlir::ValueRange getParameters() const;
    /// Once edges are split, only such a node passes arguments, and has room for an edge's copies.
    bool endsInJump() const { return mlir::isa<BranchOp, YieldOp>(last); }
    llvm::iterator_range<mlir::Block::iterator> getOps() const {
      return {first->getIterator(), std::next(last->getIterator())};
    }
  };

  explicit FlowGraph(FuncOp func);

  /// The reachable nodes in reverse post-order, each region right after its op.
  llvm::ArrayRef<Node> getNodes() const { return nodes; }
  const Node &operator[](unsigned index) const { return nodes[index]; }
  unsigned size() const { return nodes.size(); }
  bool hasUnreachableBlocks() const { return numBlocks != blockNodes.size(); }
  unsigned getNumOps() const { return numOps; }
  /// The first node of a reachable block.
  unsigned getNode(mlir::Block *block) const { return blockNodes.lookup(block); }
  bool isHeader(unsigned node) const { return nodes[node].loop == node; }
  bool isInLoop(unsigned node, unsigned header) const {
    unsigned loop = nodes[node].loop;
    return loop != kNone && nodes[loop].rank - nodes[header].rank <= nodes[header].numInner;
  }

  /// What `from` passes to the parameters of its lane successor number `index`.
  mlir::ValueRange getArguments(unsigned from, unsigned index) const;

private:
  llvm::SmallVector<mlir::Block *> findPostOrder(mlir::Region &region);
  /// Returns the nodes that end in `mach.yield`.
  llvm::SmallVector<unsigned, 1> addRegion(mlir::Region &region);
  /// Adds the regions of the op that ends `from`, and returns the node after them.
  unsigned addRegionOp(unsigned from);
  unsigned addNode(mlir::Operation *first);
  void addEdge(EdgeSet set, unsigned from, unsigned to);
  void findLoops();

  std::vector<Node> nodes;
  llvm::DenseMap<mlir::Block *, unsigned> blockNodes;
  unsigned numOps = 0, numBlocks = 0;
};

} // namespace lathe::mach

#endif
