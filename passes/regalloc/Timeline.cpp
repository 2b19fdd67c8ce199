#include "passes/regalloc/Timeline.h"

using namespace mlir;
using namespace lathe::mach;

void SlotTimelines::mark(unsigned slot, Segment segment) { addSegment(slots[slot], segment); }

std::optional<int> SlotTimelines::findFirst(unsigned point, function_ref<bool(int)> accepts) {
  bool goesBack = point < std::exchange(now, point);
  for (; !busy.empty() && (goesBack || busy.top().first <= now); busy.pop())
    mayBeFree.set(busy.top().second);
  for (unsigned slot : mayBeFree.set_bits()) {
    if (const Segment *met = findMet(slot, {now, now + 1})) {
      mayBeFree.reset(slot);
      busy.emplace(met->end, slot);
    } else if (accepts(static_cast<int>(slot))) {
      return slot;
    }
  }
  return std::nullopt;
}
