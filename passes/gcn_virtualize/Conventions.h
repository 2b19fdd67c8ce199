#ifndef LATHE_PASSES_GCN_VIRTUALIZE_CONVENTIONS_H
#define LATHE_PASSES_GCN_VIRTUALIZE_CONVENTIONS_H

#include "mlir/IR/DialectRegistry.h"

namespace lathe::gcn {

/// Adds what mach-virtualize needs to know of the target.
void registerConventions(mlir::DialectRegistry &registry);

} // namespace lathe::gcn

#endif
