#ifndef LATHE_CONVERSIONS_IMPORT_REWRITES_H
#define LATHE_CONVERSIONS_IMPORT_REWRITES_H

#include "conversions/import/Refusals.h"

namespace llvm {
class Triple;
} // namespace llvm

namespace lathe {

/// Says in other words what MLIR's importer, or the LLVM dialect, has no place for. Returns what
/// has no such words.
std::optional<Refusal> rewriteForImport(llvm::Module &module, const llvm::Triple &triple);

} // namespace lathe

#endif
