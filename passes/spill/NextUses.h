// How far it is to each atom's next use.

#ifndef LATHE_PASSES_SPILL_NEXTUSES_H
#define LATHE_PASSES_SPILL_NEXTUSES_H

#include "passes/analysis/Liveness.h"

namespace lathe::mach {

/// Distances are in steps, along the shortest path, for the atoms of one bank. Leaving a loop is
/// further than any path within it. A pack or an edge is no use: it passes the question on.
class NextUses {
public:
  NextUses(const FlatCode &code, const Liveness &liveness, unsigned bank);

  /// Starts a walk over a node, just after its parameters.
  void enter(unsigned node);
  /// Goes on to just after `step`.
  void pass(unsigned step);

  /// For a live atom.
  uint64_t getDistance(Atom atom) const { return positions[atom] - current; }
  /// Whether a loop is left before the next use.
  bool isFar(Atom atom) const { return getDistance(atom) >= far; }

private:
  using Position = uint64_t;
  struct Update {
    unsigned step;
    Atom atom;
    Position position;
  };

  auto getEntries(unsigned node) const {
    return llvm::seq(firstEntries[node], firstEntries[node + 1]);
  }
  void scanExit(unsigned node);
  /// Returns whether a distance at the start of the node has changed.
  bool save(unsigned node);

  const FlatCode &code;
  const Liveness &liveness;
  unsigned bank;
  Position far;
  /// The live-in atoms of each node in turn, and their distances.
  llvm::SmallVector<Atom, 0> entryAtoms;
  std::vector<Position> entryDistances;
  std::vector<size_t> firstEntries;
  llvm::DenseMap<Atom, Position> parameters;

  /// The step of each atom's next use, counting on past the end of the node.
  std::vector<Position> positions;
  /// What the rest of the node does to those, the last step first.
  std::vector<Update> updates;
  unsigned current = 0;
};

} // namespace lathe::mach

#endif
