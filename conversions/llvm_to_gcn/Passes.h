#ifndef LATHE_CONVERSIONS_LLVM_TO_GCN_PASSES_H
#define LATHE_CONVERSIONS_LLVM_TO_GCN_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace lathe::gcn {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "conversions/llvm_to_gcn/Passes.h.inc"

} // namespace lathe::gcn

#endif
