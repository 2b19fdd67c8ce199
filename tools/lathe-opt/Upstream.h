// The parts of upstream MLIR that Lathe's inputs need. They are named one by one because
// registerAllDialects and registerAllPasses would link LLVM's code generator.

#ifndef LATHE_TOOLS_LATHE_OPT_UPSTREAM_H
#define LATHE_TOOLS_LATHE_OPT_UPSTREAM_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace lathe {

void registerUpstreamDialects(mlir::DialectRegistry &registry);
void registerUpstreamPasses();

} // namespace lathe

#endif
