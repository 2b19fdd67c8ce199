#ifndef LATHE_TOOLS_LATHE_OPT_UPSTREAMPASSES_H
#define LATHE_TOOLS_LATHE_OPT_UPSTREAMPASSES_H

namespace lathe {

/// The passes of upstream MLIR that Lathe's inputs need. They are named one by one because
/// registerAllPasses would link LLVM's code generator.
void registerUpstreamPasses();

} // namespace lathe

#endif
