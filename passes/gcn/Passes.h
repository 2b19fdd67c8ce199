#ifndef LATHE_PASSES_GCN_PASSES_H
#define LATHE_PASSES_GCN_PASSES_H

#include "dialects/mach/Mach.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace lathe::gcn {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "passes/gcn/Passes.h.inc"

/// Tells the scheduler how long instructions take.
void registerTiming(mlir::DialectRegistry &registry);

} // namespace lathe::gcn

#endif
