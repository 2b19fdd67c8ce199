#ifndef LATHE_PASSES_ARM_VIRTUALIZE_CONVENTIONS_H
#define LATHE_PASSES_ARM_VIRTUALIZE_CONVENTIONS_H

#include "mlir/IR/DialectRegistry.h"

namespace lathe::arm {

/// Adds what mach-virtualize needs to know of the target.
void registerConventions(mlir::DialectRegistry &registry);

} // namespace lathe::arm

#endif
