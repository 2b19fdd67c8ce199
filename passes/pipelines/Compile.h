#ifndef LATHE_PASSES_PIPELINES_COMPILE_H
#define LATHE_PASSES_PIPELINES_COMPILE_H

#include "conversions/link/Link.h"
#include "passes/pipelines/Passes.h"

namespace lathe {

/// `lathe-compile`, with libraries beyond those of its option.
std::unique_ptr<mlir::Pass> createCompilePass(CompilePassOptions options, Libraries libraries);

/// The `triple` of a `lathe-compile`.
llvm::StringRef getTripleOption(const mlir::Pass &compile);

/// Makes `#gcn.target` a target of `gpu-module-to-binary`.
void registerGpuTarget(mlir::DialectRegistry &registry);

} // namespace lathe

#endif
