// A function as arrays, numbered once, for the passes that reason about registers.

#ifndef LATHE_PASSES_ANALYSIS_FLATCODE_H
#define LATHE_PASSES_ANALYSIS_FLATCODE_H

#include "passes/analysis/FlowGraph.h"

namespace lathe::mach {

/// One unit of one value. A value's atoms have consecutive numbers, and a `mach.extract` has those
/// of its source. Constants and flags have none.
using Atom = unsigned;
constexpr Atom kNoAtom = ~0U;

/// Needs stage `virtual` and split edges: see splitEdges.
class FlatCode {
public:
  struct AtomInfo {
    mlir::Value value;
    /// The step that defines it.
    unsigned step;
    /// For the result of a `mach.pack`, the atom that it repeats.
    Atom source = kNoAtom;
    uint16_t offset;
    /// The unit to which its type pins it, or -1.
    int16_t pin = -1;
    uint8_t bank;
    bool isUndefined = false;
    /// It is pinned outside the allocator's units.
    bool isReserved = false;
    /// Some instruction reads it, perhaps through packs and parameters.
    bool isNeeded = false;
    /// See FlatCode::needsUnit.
    bool needsUnit = false;
  };

  /// A register operand or result, and where the op wants it.
  struct Ref {
    Atom atom;
    /// For an argument on an edge, the first atom of its parameter.
    Atom parameter = kNoAtom;
    uint16_t units;
    /// Among the op's operands or results, or the node's parameters.
    unsigned index;
    int16_t limit = 0, fixed = -1, hint = -1;
    /// The index among the step's uses of the one to which a definition is tied, or the reverse.
    int16_t tiedTo = -1;
    uint8_t bank;
    uint8_t align = 1;
    bool earlyClobber = false;

    llvm::iota_range<Atom> atoms() const { return llvm::seq<Atom>(atom, atom + units); }
  };

  /// An op, or the start of a node, where its parameters are defined. A `mach.pack` has no uses:
  /// see AtomInfo::source.
  struct Step {
    mlir::Operation *op; ///< Null at the start of a node.
    unsigned node;
    unsigned firstUse, firstDef, end;
    /// For an op, a bit for each bank of its uses and definitions.
    uint16_t banks = 0;
    bool isPack = false, isCall = false;
  };

  FlatCode(const FlowGraph &graph, const TargetInfo &target);

  const FlowGraph &graph;
  const TargetInfo &target;

  llvm::ArrayRef<Step> getSteps() const { return steps; }
  llvm::iota_range<unsigned> getSteps(unsigned node) const {
    return llvm::seq(nodeStarts[node], nodeStarts[node + 1]);
  }
  unsigned getFirstStep(unsigned node) const { return nodeStarts[node]; }
  unsigned getLastStep(unsigned node) const { return nodeStarts[node + 1] - 1; }
  llvm::ArrayRef<Ref> getUses(unsigned step) const {
    return {refs.data() + steps[step].firstUse, refs.data() + steps[step].firstDef};
  }
  llvm::ArrayRef<Ref> getDefs(unsigned step) const {
    return {refs.data() + steps[step].firstDef, refs.data() + steps[step].end};
  }

  /// The steps that are calls, in order.
  llvm::ArrayRef<unsigned> getCalls() const { return calls; }
  /// Where a step stands in the source.
  mlir::Location getLoc(unsigned step) const {
    return (steps[step].op ? steps[step].op : graph[steps[step].node].first)->getLoc();
  }
  bool touchesBank(unsigned step, unsigned bank) const {
    return (steps[step].banks >> bank & 1) != 0;
  }

  unsigned getNumAtoms() const { return atoms.size(); }
  const AtomInfo &operator[](Atom atom) const { return atoms[atom]; }
  /// The first atom of a value, or kNoAtom.
  Atom getAtom(mlir::Value value) const { return firstAtoms.lookup_or(value, kNoAtom); }
  /// Whether the atom has contents that something reads, in a unit that the allocator chooses.
  bool needsUnit(Atom atom) const { return atoms[atom].needsUnit; }

  /// Calls `read` for each atom that needs a unit and whose contents the step takes.
  template <typename Function>
  void forEachRead(unsigned step, Function read) const {
    for (const Ref &use : getUses(step))
      for (unsigned unit = 0; unit < use.units; ++unit)
        if (needsUnit(use.atom + unit) &&
            (use.parameter == kNoAtom || atoms[use.parameter + unit].isNeeded))
          read(use.atom + unit);
    if (steps[step].isPack)
      for (const Ref &tuple : getDefs(step))
        for (Atom atom : tuple.atoms())
          if (atoms[atom].isNeeded && needsUnit(atoms[atom].source))
            read(atoms[atom].source);
  }

private:
  void addParameters(unsigned node);
  void addOp(mlir::Operation *op, unsigned node);
  void addUses(mlir::Operation *op);
  void addDef(mlir::Value value, unsigned index);
  void constrain(Step &step);
  void linkEdges();
  void findNeededAtoms();

  llvm::SmallVector<Step, 0> steps;
  llvm::SmallVector<Ref, 0> refs;
  llvm::SmallVector<AtomInfo, 0> atoms;
  std::vector<unsigned> nodeStarts, calls;
  llvm::DenseMap<mlir::Value, Atom> firstAtoms;
};

} // namespace lathe::mach

#endif
