#ifndef LATHE_TOOLS_LATHE_LLC_INPUTDIALECTS_H
#define LATHE_TOOLS_LATHE_LLC_INPUTDIALECTS_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace lathe {

/// Adds the upstream dialects that lowered MLIR holds beside the LLVM dialect.
void registerInputDialects(mlir::DialectRegistry &registry);

} // namespace lathe

#endif
