#ifndef LATHE_PASSES_GCN_DIVERGENCE_H
#define LATHE_PASSES_GCN_DIVERGENCE_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "passes/structurize/Uniformity.h"

namespace lathe::gcn {

/// Whether an intrinsic's name begins with the words of one of `families`, which spaces separate.
bool isInFamilies(llvm::StringRef name, llvm::StringRef families);

/// Where values of the LLVM dialect begin to differ between lanes on GCN.
DivergenceSources getDivergenceSources();

/// `function` must have been through `gcn-structurize`.
inline Uniformity computeUniformity(mlir::LLVM::LLVMFuncOp function) {
  return {function, getDivergenceSources()};
}

} // namespace lathe::gcn

#endif
