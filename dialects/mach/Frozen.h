#ifndef LATHE_DIALECTS_MACH_FROZEN_H
#define LATHE_DIALECTS_MACH_FROZEN_H

#include "llvm/ADT/StringRef.h"

namespace lathe::mach {

/// On a function at stage `virtual`: it repeats values on purpose, so that flags do not overlap and
/// pressure fits the budget. Its results count as writes, so stock passes do not merge them.
constexpr llvm::StringLiteral kFrozenAttrName = "mach.frozen";

} // namespace lathe::mach

#endif
