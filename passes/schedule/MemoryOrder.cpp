#include "passes/schedule/MemoryOrder.h"

using namespace mlir;
using namespace lathe::mach;

/// A store that finds more accesses than these before it becomes a fence.
static constexpr unsigned kMaxLoads = 48;
static constexpr unsigned kMaxStores = 24;

static bool mayBeOne(uint8_t object, uint8_t other) {
  return object == 0 || other == 0 || object == other;
}

static bool mayOverlap(const Footprint &a, const Footprint &b) {
  return !a.base || a.base != b.base || a.index != b.index ||
         (a.offset < b.offset + b.bytes && b.offset < a.offset + a.bytes);
}

void MemoryOrder::add(InstOp inst, unsigned task, function_ref<void(unsigned)> follow) {
  bool isStore = inst.has(Flag::MayStore);
  if (inst.getAccess() == Access::Invariant && !isStore)
    return;
  // An atomic access may order those of other spaces.
  bool isVolatile = inst.getAccess() == Access::Volatile;
  Footprint footprint = isVolatile ? Footprint() : target.getFootprint(inst);
  uint8_t object = inst.getObject();
  for (auto [index, space] : llvm::enumerate(spaces)) {
    if ((footprint.spaces >> index & 1) == 0)
      continue;
    bool isFence =
        isVolatile ||
        (isStore && (space.loads.size() > kMaxLoads || space.stores.size() > kMaxStores));
    auto followOverlapping = [&](ArrayRef<Entry> entries) {
      for (const Entry &entry : entries)
        if (isFence || (mayBeOne(entry.object, object) && mayOverlap(entry.footprint, footprint)))
          follow(entry.task);
    };
    if (space.fence)
      follow(*space.fence);
    followOverlapping(space.stores);
    if (isStore || isFence)
      followOverlapping(space.loads);
    if (isFence) {
      space.fence = task;
      space.loads.clear();
      space.stores.clear();
    } else {
      (isStore ? space.stores : space.loads).push_back({footprint, task, object});
    }
  }
}

void MemoryOrder::clear() {
  for (Space &space : spaces) {
    space.fence.reset();
    space.loads.clear();
    space.stores.clear();
  }
}
