// A marker is a contract as a statement: inline assembly whose text is `/* lathe: WORDS */`.

#ifndef LATHE_PASSES_CONTRACTS_MARKERS_H
#define LATHE_PASSES_CONTRACTS_MARKERS_H

#include "dialects/mach/Mach.h"

namespace lathe::mach {

/// Nothing if the text is no marker's.
std::optional<llvm::StringRef> getMarkerWords(llvm::StringRef text);

/// Does the work of mach-gather-contracts. Afterwards the function has `mach.has_contracts` if it
/// has any.
mlir::LogicalResult gatherContracts(FuncOp func, const TargetInfo &target);

} // namespace lathe::mach

#endif
