// Where each atom is live.

#ifndef LATHE_PASSES_ANALYSIS_LIVENESS_H
#define LATHE_PASSES_ANALYSIS_LIVENESS_H

#include "passes/analysis/FlatCode.h"

#include <array>

namespace lathe::mach {

/// Each step has two points: it reads at the first and writes at the second.
inline unsigned readPoint(unsigned step) { return 2 * step; }
inline unsigned writePoint(unsigned step) { return (2 * step) + 1; }

/// The points from `start` up to, but without, `end`.
struct Segment {
  unsigned start, end;
};

/// A number of units for each bank.
using Pressure = std::array<unsigned, kMaxBanks>;

/// An atom follows its bank's edges. A result that nothing reads is live at the point that writes
/// it; such a part of a pack or of a parameter is never live.
class Liveness {
public:
  explicit Liveness(const FlatCode &code);

  /// Sorted, and without the node's parameters.
  llvm::ArrayRef<Atom> getLiveIn(unsigned node) const { return liveIn[node]; }
  /// Sorted, and without the atoms that die as arguments.
  llvm::ArrayRef<Atom> getLiveOut(unsigned node) const { return liveOut[node]; }
  llvm::ArrayRef<Segment> getSegments(Atom atom) const { return segments[atom]; }
  bool isLiveAt(Atom atom, unsigned point) const;

  /// Makes `atom` live wherever `other` is. The lists of the nodes do not change.
  void extend(Atom atom, Atom other);
  /// As isLiveAt would say had the atom not been extended.
  bool isLiveAlone(Atom atom, unsigned point) const;

  /// The most units that are live at one point of each node.
  std::vector<Pressure> getNodePressure() const;

private:
  void findLiveSets();
  void findSegments();

  const FlatCode &code;
  std::vector<std::vector<Atom>> liveIn, liveOut;
  std::vector<llvm::SmallVector<Segment, 1>> segments;
  llvm::DenseMap<Atom, llvm::SmallVector<Segment, 1>> unextended;
};

} // namespace lathe::mach

#endif
