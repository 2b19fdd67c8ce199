#ifndef LATHE_PASSES_PIPELINES_PASSES_H
#define LATHE_PASSES_PIPELINES_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace lathe {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "passes/pipelines/Passes.h.inc"

} // namespace lathe

#endif
