#ifndef LATHE_PASSES_ANALYSIS_LISTS_H
#define LATHE_PASSES_ANALYSIS_LISTS_H

#include "llvm/ADT/ArrayRef.h"

#include <vector>

namespace lathe::mach {

/// A list of items for each of some keys, in two arrays.
template <typename Item>
class Lists {
public:
  Lists() = default;
  /// Keeps the order of the entries of each key.
  Lists(unsigned numKeys, llvm::ArrayRef<std::pair<unsigned, Item>> entries)
      : starts(numKeys + 2), items(entries.size()) {
    for (const auto &entry : entries)
      ++starts[entry.first + 2];
    for (unsigned key = 2; key < starts.size(); ++key)
      starts[key] += starts[key - 1];
    for (const auto &entry : entries)
      items[starts[entry.first + 1]++] = entry.second;
  }

  llvm::ArrayRef<Item> operator[](unsigned key) const {
    return {items.data() + starts[key], items.data() + starts[key + 1]};
  }
  llvm::MutableArrayRef<Item> operator[](unsigned key) {
    return {items.data() + starts[key], items.data() + starts[key + 1]};
  }

private:
  std::vector<unsigned> starts;
  std::vector<Item> items;
};

} // namespace lathe::mach

#endif
