#ifndef LATHE_PASSES_ARM_PASSES_H
#define LATHE_PASSES_ARM_PASSES_H

#include "dialects/mach/Mach.h"

#include "mlir/Pass/Pass.h"

namespace lathe::arm {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "passes/arm/Passes.h.inc"

/// Tells the scheduler how long instructions take.
void registerTiming(mlir::DialectRegistry &registry);

} // namespace lathe::arm

#endif
