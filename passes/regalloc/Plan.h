// Chooses a place for each web, for its whole life.

#ifndef LATHE_PASSES_REGALLOC_PLAN_H
#define LATHE_PASSES_REGALLOC_PLAN_H

#include "passes/analysis/Budget.h"
#include "passes/regalloc/Timeline.h"
#include "passes/regalloc/Webs.h"

namespace lathe::mach {

/// The plan is advice. The webs that it places fit together without a copy; for the others, and
/// for operands that want to be elsewhere, the Placer finds room as it goes.
///
/// A bank in which some web has no place is *crowded*. There the plan is revised on the way: a web
/// may begin anywhere, and from then on its place is *firm*.
class Plan {
public:
  Plan(FuncOp func, const FlatCode &code, const Webs &webs, const Budget &budget);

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
  /// Whether using the unit would cost the function waves that its pressure does not.
  bool isDear(unsigned bank, int unit) const {
    return unit >= banks[bank].ceiling && budget.contains(bank, unit) && !isUnbudgeted(bank, unit);
  }

  /// Whether the atom's web is in a crowded bank, and has yet to begin.
  bool isOpen(Atom atom) const {
    return banks[code[atom].bank].isCrowded && !firmWebs[webs.getWeb(atom)];
  }
  /// What an open web would meet later, if it began with `atom` in `unit`.
  struct Outlook {
    /// Of its columns, those that a firm web also needs, or that cannot be had at all.
    unsigned collisions = 0;
    /// Whether it would take the planned place of another open web.
    bool displaces = false;
  };
  Outlook getOutlook(Atom atom, int unit) const;
  /// Tells where an atom was put, so that the rest of its web can follow it.
  void follow(Atom atom, int unit);

private:
  /// By unit.
  using Timelines = std::vector<Timeline>;
  struct Bank {
    Timelines planned, firm;
    /// The units in which a web may be planned, the preferred first; and the same by unit.
    std::vector<uint16_t> order;
    std::vector<uint8_t> isUsable;
    /// No web is planned from this unit on.
    int ceiling = INT_MAX;
    bool isCrowded = false;
  };
  struct Entry {
    unsigned web;
    Segment extent;
    /// The lowest is placed first.
    std::pair<uint64_t, uint64_t> rank = {};
  };
  /// The points at which a web needs one of its columns.
  struct Span : Segment {
    unsigned column;
  };
  enum class Attempt : uint8_t { FirstFit, BestFit, BestFitBackward };

  void planBank(FuncOp func, unsigned bank, llvm::MutableArrayRef<Entry> entries);
  void planSlots(unsigned bank, llvm::MutableArrayRef<Entry> entries);
  /// The hardest to place go first.
  void sortEntries(Attempt kind, llvm::MutableArrayRef<Entry> entries) const;
  void setCeiling(unsigned bank, int ceiling);
  /// Returns the units of the webs that find no place, or gives up once they are `tooMany`.
  unsigned attempt(Attempt kind, unsigned bank, llvm::MutableArrayRef<Entry> entries,
                   unsigned tooMany = ~0U);
  void reserveCallClobbers(unsigned bank);
  unsigned getPeak(llvm::ArrayRef<Entry> entries) const;
  bool isUnbudgeted(unsigned bank, int unit) const;
  std::optional<int> findInheritedBase(const Entry &entry) const;
  std::optional<int> findSnuggestBase(const Entry &entry, bool backward) const;
  bool fits(unsigned web, int base) const;
  void mark(Timelines &timelines, unsigned web, int base, bool isTaken = true);
  void place(unsigned web, int base);
  Segment getSpan(const Web::Occupant &occupant) const;
  llvm::ArrayRef<Span> getSpans(unsigned web) const {
    return {spans.data() + firstSpans[web], spans.data() + firstSpans[web + 1]};
  }

  const FlatCode &code;
  const Webs &webs;
  const Budget &budget;
  std::vector<std::optional<int>> bases;
  std::vector<Span> spans;
  std::vector<unsigned> firstSpans;
  llvm::BitVector firmWebs;
  std::vector<Bank> banks;
};

} // namespace lathe::mach

#endif
