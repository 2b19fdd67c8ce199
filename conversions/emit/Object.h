#ifndef LATHE_CONVERSIONS_EMIT_OBJECT_H
#define LATHE_CONVERSIONS_EMIT_OBJECT_H

#include "mlir/IR/Location.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/TargetParser/Triple.h"

namespace lathe {

/// Turns assembly into a relocatable ELF object, in place, with LLVM's assembler. Errors are
/// reported at `location`. `isOwnText` says that a printer wrote it all, with no inline assembly,
/// which is faster.
mlir::LogicalResult assembleObject(llvm::SmallVectorImpl<char> &bytes, const llvm::Triple &triple,
                                   llvm::StringRef cpu, llvm::StringRef features,
                                   mlir::Location location, bool isOwnText = false);

/// All that a CPU and a list of features imply to LLVM's assembler.
llvm::StringSet<> getEnabledFeatures(const llvm::Triple &triple, llvm::StringRef cpu,
                                     llvm::StringRef features);

/// The first in a list such as `+a,-b` that LLVM does not know, or an empty string.
llvm::StringRef findUnknownFeature(const llvm::Triple &triple, llvm::StringRef features);

} // namespace lathe

#endif
