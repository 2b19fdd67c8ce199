#ifndef LATHE_PASSES_PIPELINES_STREAMING_H
#define LATHE_PASSES_PIPELINES_STREAMING_H

#include "passes/pipelines/Pipeline.h"

namespace lathe {

/// Gives the assembly that running `pipeline` and then printing would, but takes each function from
/// selection to text on its own, and frees its code. So code is in the cache while passes work on
/// it, and the machine code of a whole module is never in memory.
///
/// The pipeline must start from source. Afterwards the module is good only for convertAssembly.
/// `configure` sees each pass manager before it first runs.
mlir::LogicalResult streamAssembly(mlir::ModuleOp module, Pipeline &pipeline,
                                   llvm::function_ref<void(mlir::PassManager &)> configure,
                                   bool withSummaries, llvm::SmallVectorImpl<char> &assembly);

} // namespace lathe

#endif
