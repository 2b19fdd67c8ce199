// The passes on the LLVM dialect that know of GCN. docs/prepare.md says what they leave.

#ifndef LATHE_PASSES_GCN_PREPARE_PASSES_H
#define LATHE_PASSES_GCN_PREPARE_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace lathe::gcn {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "passes/gcn_prepare/Passes.h.inc"

} // namespace lathe::gcn

#endif // LATHE_PASSES_GCN_PREPARE_PASSES_H
