// What LLVM's parser does not hand out: the target's own fields, and where instructions stand.

#ifndef LATHE_CONVERSIONS_MIR_TO_GCN_OUTLINE_H
#define LATHE_CONVERSIONS_MIR_TO_GCN_OUTLINE_H

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MemoryBufferRef.h"

#include <string>
#include <vector>

namespace lathe::gcn {

/// The text of one machine function.
struct Outline {
  struct Position {
    unsigned line = 0, column = 0;
  };

  Position name;
  /// In order, with those inside bundles.
  std::vector<Position> instructions;
  /// The scalars of `machineFunctionInfo`, by paths such as `mode.ieee`.
  llvm::StringMap<std::string> info;
};

/// By function name. The input must be valid machine IR.
llvm::StringMap<Outline> readOutlines(llvm::MemoryBufferRef input);

} // namespace lathe::gcn

#endif
