#ifndef LATHE_PASSES_CONTRACTS_PASSES_H
#define LATHE_PASSES_CONTRACTS_PASSES_H

#include "dialects/mach/Mach.h"
#include "mlir/Pass/Pass.h"

namespace lathe::mach {
#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "passes/contracts/Passes.h.inc"
} // namespace lathe::mach

#endif
