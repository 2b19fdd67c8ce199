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
    if (from < to)
      add(from, to, amount, 1, 0, leaves);
  }
  /// Very low if the range is empty.
  int max(unsigned from, unsigned to) const {
    return from < to ? max(from, to, 1, 0, leaves) : kLowest;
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
  void add(unsigned from, unsigned to, int amount, unsigned node, unsigned begin, unsigned end) {
    if (from <= begin && end <= to) {
      nodes[node].highest += amount;
      nodes[node].added += amount;
      return;
    }
    unsigned middle = (begin + end) / 2;
    if (from < middle)
      add(from, to, amount, 2 * node, begin, middle);
    if (middle < to)
      add(from, to, amount, (2 * node) + 1, middle, end);
    update(node);
  }
  int max(unsigned from, unsigned to, unsigned node, unsigned begin, unsigned end) const {
    if (from <= begin && end <= to)
      return nodes[node].highest;
    unsigned middle = (begin + end) / 2;
    return nodes[node].added +
           std::max(from < middle ? max(from, to, 2 * node, begin, middle) : kLowest,
                    middle < to ? max(from, to, (2 * node) + 1, middle, end) : kLowest);
  }

  unsigned leaves = 0;
  std::vector<Node> nodes;
};

} // namespace lathe::mach

#endif
