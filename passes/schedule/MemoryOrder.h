#ifndef LATHE_PASSES_SCHEDULE_MEMORYORDER_H
#define LATHE_PASSES_SCHEDULE_MEMORYORDER_H

#include "dialects/mach/TargetInfo.h"

namespace lathe::mach {

/// Finds the earlier accesses that each access must follow, in constant time for each.
class MemoryOrder {
public:
  explicit MemoryOrder(const TargetInfo &target) : target(target) {}

  /// Takes the accesses in their order, and calls `follow` with earlier tasks.
  void add(InstOp inst, unsigned task, llvm::function_ref<void(unsigned)> follow);
  /// Forgets all accesses.
  void clear();

private:
  struct Entry {
    Footprint footprint;
    unsigned task;
    uint8_t object;
  };
  struct Space {
    /// An access that follows all that are no longer listed, and that all later ones follow.
    std::optional<unsigned> fence;
    llvm::SmallVector<Entry, 0> loads, stores;
  };

  const TargetInfo &target;
  std::array<Space, std::numeric_limits<decltype(Footprint::spaces)>::digits> spaces;
};

} // namespace lathe::mach

#endif
