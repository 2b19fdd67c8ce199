#ifndef LATHE_PASSES_REGALLOC_TIMELINE_H
#define LATHE_PASSES_REGALLOC_TIMELINE_H

#include "passes/analysis/Liveness.h"
#include "llvm/ADT/BitVector.h"

#include <queue>

namespace lathe::mach {

/// The points at which one unit is taken. It takes no memory until one is.
class Timeline {
public:
  bool isUnused() const { return points.empty(); }
  void mark(Segment segment, bool isTaken, unsigned numPoints) {
    if (points.empty())
      points.resize(numPoints);
    if (isTaken)
      points.set(segment.start, segment.end);
    else
      points.reset(segment.start, segment.end);
  }
  bool meets(Segment segment) const {
    return !points.empty() &&
           (points[segment.start] || points.find_first_in(segment.start, segment.end) >= 0);
  }
  /// The free points just before `point`, up to `most`. The start of the code is no limit.
  unsigned countFreeBefore(unsigned point, unsigned most) const {
    int last = points.empty() ? -1 : points.find_last_in(point - std::min(point, most), point);
    return last < 0 ? most : point - 1 - last;
  }
  /// The same from `point` on.
  unsigned countFreeFrom(unsigned point, unsigned most) const {
    int next =
        points.empty() ? -1 : points.find_first_in(point, std::min(point + most, points.size()));
    return next < 0 ? most : next - point;
  }

private:
  llvm::BitVector points;
};

/// The same for the slots of one bank, of which there may be thousands, each taken a few times.
class SlotTimelines {
public:
  explicit SlotTimelines(unsigned count) : slots(count), mayBeFree(count, true) {}

  /// The first segment in the slot that meets this one, or null.
  const Segment *findMet(unsigned slot, Segment segment) const {
    const Segment *found = llvm::partition_point(
        slots[slot], [&](Segment other) { return other.end <= segment.start; });
    return found != slots[slot].end() && found->start < segment.end ? found : nullptr;
  }
  void mark(unsigned slot, Segment segment);
  /// The lowest slot that is free at `point` and accepted. Fastest if the points never go back.
  std::optional<int> findFirst(unsigned point, llvm::function_ref<bool(int)> accepts);

private:
  std::vector<llvm::SmallVector<Segment, 1>> slots;
  /// The others are taken at `now`, and are in `busy` with the point at which that ends.
  llvm::BitVector mayBeFree;
  std::priority_queue<std::pair<unsigned, unsigned>, std::vector<std::pair<unsigned, unsigned>>,
                      std::greater<>>
      busy;
  unsigned now = 0;
};

} // namespace lathe::mach

#endif
