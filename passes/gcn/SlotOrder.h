#ifndef LATHE_PASSES_GCN_SLOTORDER_H
#define LATHE_PASSES_GCN_SLOTORDER_H

#include "llvm/ADT/SmallVector.h"

namespace lathe::gcn {

/// Numbers one bank's slots anew, without gaps, so that the busiest get the fast places.
class SlotOrder {
public:
  void noteAccess(unsigned slot, unsigned loopDepth);
  /// The number of slots that are accessed.
  unsigned size() const { return used; }
  /// Puts the `fast` busiest slots first. Otherwise the order stays, and neighbours stay together.
  void rank(unsigned fast);
  unsigned operator[](unsigned slot) const { return numbers[slot]; }

private:
  llvm::SmallVector<uint64_t> weights;
  llvm::SmallVector<unsigned> numbers;
  unsigned used = 0;
};

} // namespace lathe::gcn

#endif
