#ifndef LATHE_PASSES_SPILL_DOMINATORS_H
#define LATHE_PASSES_SPILL_DOMINATORS_H

#include "passes/analysis/FlowGraph.h"

namespace lathe::mach {

/// Dominance among the nodes of a flow graph, as scoping has it: a region op dominates its regions
/// and what follows it, and nothing within a region dominates anything outside.
class Dominators {
public:
  explicit Dominators(const FlowGraph &graph);

  /// If not, the answers below ignore the edges that go back.
  bool isReducible() const { return reducible; }
  unsigned getParent(unsigned node) const { return parents[node]; }
  unsigned getCommon(unsigned a, unsigned b) const;

private:
  std::vector<unsigned> parents;
  bool reducible = true;
};

} // namespace lathe::mach

#endif
