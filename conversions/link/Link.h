#ifndef LATHE_CONVERSIONS_LINK_LINK_H
#define LATHE_CONVERSIONS_LINK_LINK_H

#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MemoryBufferRef.h"

#include <string>

namespace lathe {

struct Libraries {
  /// LLVM IR, as bitcode or text. Of two definitions, the earlier is taken.
  llvm::SmallVector<std::string> files;
  /// The same, in memory. They come after the files.
  llvm::SmallVector<llvm::MemoryBufferRef> buffers;
  /// A ROCm installation, whose device libraries follow the files if the module needs them.
  std::string toolkit;
  /// The values of integer variables that libraries read and that nothing defines.
  llvm::StringMap<uint64_t> settings;
};

/// Adds the definitions that `module` needs from the libraries, with internal linkage. The module
/// is in the LLVM dialect, and has been given its target.
mlir::LogicalResult linkLibraries(mlir::ModuleOp module, Libraries libraries);

} // namespace lathe

#endif
