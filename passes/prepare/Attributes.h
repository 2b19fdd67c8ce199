// Attributes of ops in the LLVM dialect, for what it has no place for.

#ifndef LATHE_PASSES_PREPARE_ATTRIBUTES_H
#define LATHE_PASSES_PREPARE_ATTRIBUTES_H

#include "llvm/ADT/StringRef.h"

namespace lathe::prepare {

/// The op was a constrained floating-point intrinsic, so it must run just where it stands.
constexpr llvm::StringLiteral kStrictAttrName = "lathe.strict";
/// The `!range` of a load or a call.
constexpr llvm::StringLiteral kRangeAttrName = "lathe.range";

} // namespace lathe::prepare

#endif
