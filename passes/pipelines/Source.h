#ifndef LATHE_PASSES_PIPELINES_SOURCE_H
#define LATHE_PASSES_PIPELINES_SOURCE_H

#include "passes/pipelines/Output.h"

#include "llvm/Support/MemoryBufferRef.h"

namespace lathe {

/// Reads MLIR or LLVM IR, runs `lathe-compile` with `options` in their textual form, and replaces
/// `bytes` with the result. `context` has had registerDialects, and gets the diagnostics.
mlir::LogicalResult compileSource(llvm::MemoryBufferRef source, llvm::StringRef options,
                                  OutputKind kind, mlir::MLIRContext &context,
                                  llvm::SmallVectorImpl<char> &bytes);

} // namespace lathe

#endif
