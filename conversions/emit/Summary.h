// What a finished function uses. The comments in the assembly and the reports both show it.

#ifndef LATHE_CONVERSIONS_EMIT_SUMMARY_H
#define LATHE_CONVERSIONS_EMIT_SUMMARY_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"

#include <optional>

namespace lathe {

struct Summary {
  struct Count {
    llvm::StringRef bank;
    uint64_t count;
  };
  /// Something that the waves of a SIMD share.
  struct Resource {
    llvm::StringRef name;
    /// What `used` counts, as in "bytes of LDS".
    llvm::StringRef unit;
    unsigned used;
    /// The waves that it alone would allow.
    unsigned waves;
    /// How much less one more wave than the function has would take, and how much more the
    /// function can have without losing one.
    unsigned excess = 0, spare = 0;
  };
  struct Occupancy {
    unsigned waves, maxWaves;
    llvm::SmallVector<Resource, 3> resources;
  };

  /// Prints a few lines that start with `marker`.
  void print(llvm::raw_ostream &out, llvm::StringRef marker) const;

  llvm::SmallVector<Count, 3> registers;
  /// The units that the code's spills store.
  llvm::SmallVector<Count, 2> spilled;
  uint64_t stackBytes = 0;
  bool hasDynamicStack = false;
  /// Only a GPU's kernels have these.
  std::optional<unsigned> ldsBytes;
  std::optional<Occupancy> occupancy;
};

} // namespace lathe

#endif
