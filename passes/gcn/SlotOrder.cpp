#include "passes/gcn/SlotOrder.h"

#include "llvm/ADT/STLExtras.h"

using namespace lathe::gcn;

void SlotOrder::noteAccess(unsigned slot, unsigned loopDepth) {
  if (slot >= weights.size())
    weights.resize(slot + 1);
  used += weights[slot] == 0 ? 1 : 0;
  // A loop is taken to run eight times.
  weights[slot] += uint64_t(1) << (3 * std::min(loopDepth, 10U));
}

void SlotOrder::rank(unsigned fast) {
  llvm::SmallVector<unsigned> order;
  for (auto [slot, weight] : llvm::enumerate(weights))
    if (weight != 0)
      order.push_back(slot);
  if (fast != 0 && fast < used) {
    llvm::sort(order, [&](unsigned a, unsigned b) {
      return std::pair(weights[b], a) < std::pair(weights[a], b);
    });
    llvm::sort(order.begin(), order.begin() + fast);
    llvm::sort(order.begin() + fast, order.end());
  }
  numbers.resize(weights.size());
  for (auto [number, slot] : llvm::enumerate(order))
    numbers[slot] = number;
}
