#ifndef LATHE_PASSES_PIPELINES_OUTPUT_H
#define LATHE_PASSES_PIPELINES_OUTPUT_H

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/Error.h"

#include <cstdint>

namespace lathe {

enum class OutputKind : uint8_t { Mlir, Assembly, Object, CodeObject };

/// Replaces `bytes` with the module in that form. All but Mlir need final machine code.
mlir::LogicalResult emitOutput(mlir::ModuleOp module, OutputKind kind,
                               llvm::SmallVectorImpl<char> &bytes);

/// Writes a whole file, or standard output for `-`. On failure an existing file is left as it was.
llvm::Error writeFile(llvm::StringRef path, llvm::ArrayRef<char> bytes);

} // namespace lathe

#endif
