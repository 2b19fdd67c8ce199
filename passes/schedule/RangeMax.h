#ifndef LATHE_PASSES_SCHEDULE_RANGEMAX_H
#define LATHE_PASSES_SCHEDULE_RANGEMAX_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/bit.h"

#include <vector>

namespace lathe::mach {

/// Numbers, of which any range can be raised or searched in logarithmic time. A range goes from
/// `from` up to, but without, `to`.
class RangeMax {
public:
  RangeMax() = default;
  explicit RangeMax(llvm::ArrayRef<int> values)
      : leaves(llvm::bit_ceil(values.size())), nodes(2 * size_t(leaves)) {
    for (auto [index, value] : llvm::enumerate(values))
      nodes[leaves + index].highest = value;
    for (unsigned node = leaves; --node > 0;)
      update(node);
  }

  bool empty() const { return nodes.empty(); }
  void add(unsigned from, unsigned to, int amount) {
    if (from >= to)
      return;
    auto raise = [&](unsigned node) {
      nodes[node].highest += amount;
      nodes[node].added += amount;
    };
    // The paths from the first and the last leaf go up until they meet.
    unsigned left = leaves + from, right = leaves + to - 1;
    raise(left);
    if (left != right)
      raise(right);
    while (left / 2 != right / 2) {
      if (left % 2 == 0)
        raise(left + 1);
      if (right % 2 != 0)
        raise(right - 1);
      update(left /= 2);
      update(right /= 2);
    }
    while ((left /= 2) != 0)
      update(left);
  }
  /// Very low if the range is empty.
  int max(unsigned from, unsigned to) const {
    if (from >= to)
      return kLowest;
    unsigned left = leaves + from, right = leaves + to - 1;
    int ofLeft = nodes[left].highest, ofRight = nodes[right].highest;
    while (left / 2 != right / 2) {
      ofLeft = std::max(ofLeft, left % 2 == 0 ? nodes[left ^ 1].highest : kLowest);
      ofRight = std::max(ofRight, right % 2 != 0 ? nodes[right ^ 1].highest : kLowest);
      ofLeft += nodes[left /= 2].added;
      ofRight += nodes[right /= 2].added;
    }
    int highest = std::max(ofLeft, ofRight);
    while ((left /= 2) != 0)
      highest += nodes[left].added;
    return highest;
  }

private:
  static constexpr int kLowest = -(1 << 30);
  /// `highest` includes what was `added` to the whole node, but not to those above it.
  struct Node {
    int highest = 0, added = 0;
  };

  void update(unsigned node) {
    size_t left = 2 * size_t(node);
    nodes[node].highest =
        nodes[node].added + std::max(nodes[left].highest, nodes[left + 1].highest);
  }

  unsigned leaves = 0;
  std::vector<Node> nodes;
};

} // namespace lathe::mach

#endif
