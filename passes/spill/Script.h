// The spiller's decisions for one bank, before any of them is written into the IR.

#ifndef LATHE_PASSES_SPILL_SCRIPT_H
#define LATHE_PASSES_SPILL_SCRIPT_H

#include "passes/analysis/Liveness.h"

namespace lathe::mach {

/// One stay of an atom in a register. The first, which its definition begins, has the atom's
/// number.
using Cell = unsigned;
constexpr Cell kNoCell = ~0U;

/// Consecutive cells, for consecutive atoms, that begin at one place.
struct Group {
  /// Reloaded cells may come from any number of ops. The others form one tuple.
  enum Kind : uint8_t { Reload, Gather, Parameter };

  Kind kind;
  Atom atom;
  Cell first;
  unsigned size;
  /// All points stand before their step's op. The read point has what the op itself needs, and the
  /// write point what its edge needs.
  unsigned point;
  int pin = -1;
  /// For a gather, the source of each cell. For a parameter, the first cell from each predecessor.
  llvm::SmallVector<Cell, 2> inputs = {};
  /// The first of the cells that stand in for a parameter that turned out to choose nothing.
  mutable Cell replacement = kNoCell;

  /// It is a pack or a pinned parameter of the input.
  bool isOriginal() const { return first == atom; }
};

struct Script {
  static constexpr unsigned kNoGroup = ~0U;
  /// The atoms that are in registers, sorted.
  using State = std::vector<std::pair<Atom, Cell>>;
  struct Read {
    mlir::OpOperand *operand;
    Atom atom;
    Cell cell;
  };
  /// From here on, the atom must be in its slot.
  struct Departure {
    Atom atom;
    unsigned point;
    Cell cell;
  };
  /// An argument for a parameter that is in a slot. It is spilled from `cell`, if there is one.
  struct SlotEdge {
    Atom parameter;
    unsigned from;
    Atom argument;
    Cell cell;
  };

  Script(const FlatCode &code, unsigned bank, llvm::ArrayRef<Atom> constants);

  /// Adds a group with new cells, or with its atoms' first ones. The result lasts until the next.
  Group &addGroup(Group::Kind kind, Atom atom, unsigned size, unsigned point,
                  bool isOriginal = false);
  /// Extends the last group where it can.
  Cell addReload(Atom atom, unsigned point, int pin = -1);
  /// The first cell of a tuple that has these cells, where kNoCell matches anything. Else kNoCell.
  Cell findTuple(Atom atom, llvm::ArrayRef<Cell> cells) const;
  /// The same, but adds a gather if there is none.
  Cell gather(Atom atom, llvm::ArrayRef<Cell> cells, unsigned point, int pin = -1);
  /// Follows replacements, and shortens their chains.
  Cell resolve(Cell cell) const;
  /// Whether a reloaded cell is part of a whole constant, which can be computed again.
  bool isRepeated(const Group &group, unsigned offset) const;
  static Cell find(const State &state, Atom atom);

  llvm::ArrayRef<unsigned> getPredecessors(unsigned node) const {
    return code.graph[node].predecessors[getEdgeSet(code.target.getBanks()[bank])];
  }
  unsigned getNode(unsigned point) const { return code.getSteps()[stepAt(point)].node; }

  const FlatCode &code;
  unsigned bank;
  /// For each atom, the result of a repeatable instruction that it equals, or kNoAtom.
  llvm::ArrayRef<Atom> constants;

  std::vector<Group> groups;
  std::vector<unsigned> groupOf;
  /// For each atom, the one whose slot it uses.
  std::vector<Atom> homes;
  std::vector<State> entries, exits;
  std::vector<Read> reads;
  std::vector<Departure> departures;
  std::vector<SlotEdge> slotEdges;
};

} // namespace lathe::mach

#endif
