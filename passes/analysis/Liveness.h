// Where each atom is live.

#ifndef LATHE_PASSES_ANALYSIS_LIVENESS_H
#define LATHE_PASSES_ANALYSIS_LIVENESS_H

#include "passes/analysis/FlatCode.h"
#include "passes/analysis/Lists.h"

#include <array>

namespace lathe::mach {

/// Each step has two points: it reads at the first and writes at the second.
inline unsigned readPoint(unsigned step) { return 2 * step; }
inline unsigned writePoint(unsigned step) { return (2 * step) + 1; }
inline unsigned stepAt(unsigned point) { return point / 2; }

/// The points from `start` up to, but without, `end`.
struct Segment {
  unsigned start, end;
};

/// Adds to a sorted list, and joins what touches.
void addSegment(llvm::SmallVectorImpl<Segment> &list, Segment added);

/// A number of units for each bank.
using Pressure = std::array<unsigned, kMaxBanks>;

inline void raise(Pressure &peak, const Pressure &other) {
  for (unsigned bank = 0; bank < kMaxBanks; ++bank)
    peak[bank] = std::max(peak[bank], other[bank]);
}

/// A number of units for each point.
using Profile = std::vector<int>;
/// By bank. It is empty for one that has no atoms.
using Profiles = std::array<Profile, kMaxBanks>;

/// Says which atoms to count. Null means all.
using AtomFilter = llvm::function_ref<bool(Atom)>;

/// An atom follows its bank's edges. A result that nothing reads is live at the point that writes
/// it; such a part of a pack or of a parameter is never live.
class Liveness {
public:
  explicit Liveness(const FlatCode &code);

  /// Sorted, and without the node's parameters. Valid until the next call.
  llvm::ArrayRef<Atom> getLiveIn(unsigned node) const { return getSet(node, 0); }
  /// Sorted, and without the atoms that die as arguments. Valid until the next call.
  llvm::ArrayRef<Atom> getLiveOut(unsigned node) const { return getSet(node, 1); }
  /// Visits those of them that are not live into the node with the next number.
  template <typename Visit>
  void forEachEnding(unsigned node, Visit visit) const {
    for (const Part &part : parts[node])
      forEachAtom(part.group, part.changing[1], visit);
  }
  llvm::ArrayRef<Segment> getSegments(Atom atom) const { return getSegments(lives[atom]); }
  bool isLiveAt(Atom atom, unsigned point) const { return covers(lives[atom], point); }
  /// Looks at every atom, so it is meant for messages.
  llvm::SmallVector<Atom, 0> findLiveAt(unsigned point, unsigned bank,
                                        AtomFilter counts = {}) const;

  /// Makes `atom` live wherever `other` is. The lists of the nodes do not change.
  void extend(Atom atom, Atom other);
  /// As isLiveAt would say had the atom not been extended.
  bool isLiveAlone(Atom atom, unsigned point) const;

  /// The units that are live at each point.
  Profiles getProfiles(AtomFilter counts = {}) const;
  /// The same for one bank. It is never empty.
  Profile getProfile(unsigned bank, AtomFilter counts = {}) const;
  /// The most units that are live at one point of each node.
  std::vector<Pressure> getNodePressure() const;
  /// The sizes of the live-in sets, without listing them.
  std::vector<Pressure> countLiveIn() const;

private:
  struct Life {
    /// From the first point to the last.
    Segment hull = {0, 0};
    /// If it has gaps, its index in `pieces`.
    unsigned list = kWhole;
  };
  static constexpr unsigned kWhole = ~0U;

  class GroupWalk;
  /// A bit for each of 64 neighbours in `crossing`.
  using Mask = uint64_t;
  /// One group of those at the start and at the end of a node.
  struct Part {
    unsigned group;
    std::array<Mask, 2> live;
    /// Those that are not live at the end of the node before, and at the start of the next.
    std::array<Mask, 2> changing;
  };

  void findParts();
  void findSegments();
  template <typename Visit>
  void forEachAtom(unsigned group, Mask mask, Visit visit) const {
    for (; mask != 0; mask &= mask - 1)
      visit(crossing[group + llvm::countr_zero(mask)]);
  }
  llvm::ArrayRef<Atom> getSet(unsigned node, unsigned end) const;
  llvm::ArrayRef<Segment> getSegments(const Life &life) const {
    if (life.list != kWhole)
      return pieces[life.list];
    return {&life.hull, life.hull.end != 0 ? 1U : 0U};
  }
  bool covers(const Life &life, unsigned point) const {
    return point >= life.hull.start && point < life.hull.end &&
           (life.list == kWhole || isInPiece(life, point));
  }
  bool isInPiece(const Life &life, unsigned point) const;

  const FlatCode &code;
  /// The atoms that are read outside the node that defines them.
  llvm::SmallVector<Atom, 0> crossing;
  /// By node.
  Lists<Part> parts;
  mutable std::array<llvm::SmallVector<Atom, 0>, 2> sets;
  std::vector<Life> lives;
  llvm::SmallVector<llvm::SmallVector<Segment, 4>, 0> pieces;
  llvm::DenseMap<Atom, Life> unextended;
};

/// All three analyses of a function. A pass that leaves them true may preserve them for the next.
struct LiveCode {
  explicit LiveCode(FuncOp func)
      : graph(func), code(graph, *TargetInfo::lookup(func)), liveness(code) {}

  FlowGraph graph;
  FlatCode code;
  Liveness liveness;
};

} // namespace lathe::mach

#endif
