// Target-independent passes on the LLVM dialect. docs/prepare.md says what they leave.

#ifndef LATHE_PASSES_PREPARE_PASSES_H
#define LATHE_PASSES_PREPARE_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace lathe::prepare {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "passes/prepare/Passes.h.inc"

} // namespace lathe::prepare

#endif // LATHE_PASSES_PREPARE_PASSES_H
