// Decides which atoms of one bank are in registers at each step.

#ifndef LATHE_PASSES_SPILL_EVICTOR_H
#define LATHE_PASSES_SPILL_EVICTOR_H

#include "passes/regalloc/Packer.h"
#include "passes/spill/Dominators.h"
#include "passes/spill/NextUses.h"
#include "passes/spill/NoSpill.h"
#include "passes/spill/Script.h"

#include <deque>

namespace lathe::mach {

/// What every attempt at a bank starts from.
struct SpillProblem {
  const FlatCode &code;
  const Liveness &liveness;
  const Budget &budget;
  const Dominators &dominators;
  NextUses &nextUses;
  unsigned bank;
  /// See Script::constants.
  llvm::ArrayRef<Atom> constants;
  /// How many units may hold what is reloaded ahead of its use.
  unsigned earlyUnits;
  const NoSpill &noSpill;
};

/// One walk over the code. Evictor.cpp has its steps, and Joins.cpp the edges between its nodes.
class Evictor {
public:
  /// Pairs of a loop's header and an atom that is to enter the loop in its slot.
  using Bans = llvm::DenseSet<std::pair<unsigned, Atom>>;

  /// With `onlyConstants`, the walk gives up as soon as anything else leaves its register.
  /// Adds to `bans` the atoms that it had to reload on a back edge.
  Evictor(const SpillProblem &problem, bool onlyConstants, Bans &bans);

  /// Reports an error if one instruction needs more than the budget.
  mlir::LogicalResult run();
  /// If not, the function fits as it is.
  bool needsChanges() const { return changed; }
  bool hasGivenUp() const {
    return onlyConstants && !(script.departures.empty() && script.slotEdges.empty());
  }
  Script takeScript() { return std::move(script); }

private:
  using Ref = FlatCode::Ref;

  void put(Atom atom, Cell cell);
  void remove(Atom atom);
  /// The cell that an operand can read, or kNoCell for an atom that is undefined or in its slot.
  Cell getCell(Atom atom) const { return code[atom].isReserved ? atom : cells[atom]; }
  bool isInSlot(Atom atom) const { return code.needsUnit(atom) && cells[atom] == kNoCell; }
  bool outlives(Atom atom) const {
    return leftAt[atom] != step && liveness.isLiveAt(atom, writePoint(step));
  }
  /// The units of the budget that no pin takes.
  unsigned getCapacity() const;
  void depart(Atom atom, unsigned point, Cell cell);

  uint64_t getScore(Atom atom) const;
  Atom findVictim(llvm::function_ref<bool(Atom)> isEligible) const;
  /// Those in registers of the atoms that are evicted together with this one.
  llvm::SmallVector<Atom, 4> getCompanions(Atom atom) const;
  void evict(Atom atom);
  /// Evicts what the step does not read, until `count` atoms are left or no more can go.
  void evictDownTo(unsigned count);
  /// Makes room for distinct atoms that the step reads, and reloads those that are in slots.
  void reload(llvm::ArrayRef<Atom> atoms);

  /// What a later step of the node will find in slots.
  llvm::SmallVector<Atom, 4> findMissing(unsigned later) const;
  void reloadEarly();

  std::optional<unsigned> pack(unsigned enough = ~0U);
  mlir::LogicalResult makeRoomForResults();
  mlir::LogicalResult reportTooWide();
  void reloadInPlace(const Ref &use, int fixed);
  void readOperands(llvm::ArrayRef<const Ref *> uses);
  void finishStep();
  mlir::LogicalResult visitOperation();
  void visitPack(const Ref &tuple);

  void enter(unsigned node);
  void markWholeParameters(unsigned opNode);
  llvm::SmallVector<Atom> chooseResidents(unsigned node, bool followsRegion);
  void addParameters(unsigned node, llvm::ArrayRef<Atom> atoms);
  void connect(unsigned node, unsigned position);

  const FlatCode &code;
  const Liveness &liveness;
  const Budget &budget;
  const Dominators &dominators;
  NextUses &nextUses;
  const NoSpill &noSpill;
  unsigned bank, earlyUnits;
  bool onlyConstants;
  Bans &bans;
  Packer packer;
  Script script;
  bool changed = false;

  /// The atoms in registers, and by atom its cell and its index in one of the two lists.
  std::vector<Atom> residents, pinned;
  std::vector<Cell> cells;
  std::vector<unsigned> indices;
  /// By atom, for chooseResidents.
  std::vector<unsigned> arrivalIndices;
  /// By atom: the last step that read it, the last that evicted it after reading it, and the last
  /// node in which it changed cells.
  std::vector<unsigned> readAt, leftAt, changedIn;
  llvm::BitVector hasDeparted;
  /// By node, the number of groups that precede it.
  std::vector<unsigned> firstGroups;
  /// The groups that are parameters of more than one atom.
  std::vector<unsigned> wideParameters;

  /// For each atom that was reloaded early and not yet read, the step that reads it.
  std::deque<unsigned> earlyReads;
  /// The first step for which nothing has been reloaded early.
  unsigned horizon = 0;

  unsigned node = 0, step = 0;
  llvm::SmallVector<Window, 8> windows;
  llvm::SmallVector<Atom, 16> operands;
};

} // namespace lathe::mach

#endif
