#ifndef LATHE_PASSES_GCN_VERBATIM_H
#define LATHE_PASSES_GCN_VERBATIM_H

#include "llvm/ADT/StringRef.h"

namespace lathe::gcn {

/// On an `s_waitcnt` from inline assembly: no other wait may be merged into it.
constexpr llvm::StringLiteral kVerbatimAttrName = "lathe.verbatim";

} // namespace lathe::gcn

#endif
