#ifndef LATHE_PASSES_VIRTUALIZE_PASSES_H
#define LATHE_PASSES_VIRTUALIZE_PASSES_H

#include "dialects/mach/Mach.h"
#include "mlir/Pass/Pass.h"

namespace lathe::mach {
#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "passes/virtualize/Passes.h.inc"
} // namespace lathe::mach

#endif
