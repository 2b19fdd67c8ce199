// Chooses a place for each web, for its whole life.

#ifndef LATHE_PASSES_REGALLOC_PLAN_H
#define LATHE_PASSES_REGALLOC_PLAN_H

#include "passes/analysis/Budget.h"
#include "passes/regalloc/Webs.h"

namespace lathe::mach {

/// The plan is advice. The webs that it places fit together without a copy; for the others, and
/// for operands that want to be elsewhere, the Placer finds room as it goes.
class Plan {
public:
  Plan(const FlatCode &code, const Webs &webs, const Budget &budget);

  /// The unit planned for an atom, or -1.
  int getUnit(Atom atom) const {
    std::optional<int> base = bases[webs.getWeb(atom)];
    return base ? std::max(*base + webs.getOffset(atom), -1) : -1;
  }
  /// Whether `unit` suits the alignment and limits of the atom's other uses.
  bool suits(Atom atom, int unit) const {
    return webs.getWebs()[webs.getWeb(atom)].allows(unit - webs.getOffset(atom));
  }
  /// Whether a copy is likely later if the atom is not where it is planned.
  bool isJoined(Atom atom) const { return webs.getWebs()[webs.getWeb(atom)].isJoined; }
  /// Tells where an atom was put, so that the rest of a web without a place can follow it.
  void follow(Atom atom, int unit);

private:
  void reserveCallClobbers();
  bool fits(const Web &web, int base) const;
  void place(unsigned index, int base);
  /// The points at which the web's occupant needs its unit.
  Segment getSpan(const Web::Occupant &occupant) const;
  llvm::BitVector &getTimeline(unsigned bank, unsigned unit);

  const FlatCode &code;
  const Webs &webs;
  const Budget &budget;
  std::vector<std::optional<int>> bases;
  /// By bank and unit, the points at which it is taken. Empty for a unit that never is.
  std::vector<std::vector<llvm::BitVector>> timelines;
};

} // namespace lathe::mach

#endif
