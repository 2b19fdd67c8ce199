#ifndef LATHE_CONVERSIONS_UPSTREAM_DIALECTS_H
#define LATHE_CONVERSIONS_UPSTREAM_DIALECTS_H

namespace mlir {
class DialectRegistry;
class MLIRContext;
} // namespace mlir

namespace lathe {

/// Adds the dialects of upstream MLIR that Lathe takes as input, with their lowerings. They are
/// named one by one because registerAllDialects would link LLVM's code generator.
void registerUpstreamDialects(mlir::DialectRegistry &registry);

/// Loads them. It may be called while one of them is being loaded.
void loadUpstreamDialects(mlir::MLIRContext &context);

} // namespace lathe

#endif
