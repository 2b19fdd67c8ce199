// Reads what LLVM's attributes say of a function on GCN.

#ifndef LATHE_PASSES_GCN_PREPARE_ATTRIBUTES_H
#define LATHE_PASSES_GCN_PREPARE_ATTRIBUTES_H

#include "dialects/gcn/Calls.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "passes/prepare/Frames.h"

namespace lathe::gcn {

/// The bytes at the start of a function's frame that its caller has filled.
constexpr llvm::StringLiteral kStackArgumentsAttrName = "lathe.stack_arguments";

inline bool isKernel(mlir::LLVM::LLVMFuncOp function) {
  return function.getCConv() == mlir::LLVM::CConv::AMDGPU_KERNEL;
}

using prepare::findAttribute;

/// The inputs that `amdgpu-no-*` attributes say a call need not pass. `callee` may be null.
Input getDeclinedInputs(mlir::LLVM::LLVMFuncOp callee);
/// The SGPRs that take its `inreg` arguments.
llvm::SmallVector<unsigned> getArgumentSgprs(const mach::TargetInfo &target,
                                             mlir::LLVM::LLVMFuncOp callee);

/// The function that a call names, directly or by its address. Null for any other call.
mlir::LLVM::LLVMFuncOp findCallee(mlir::LLVM::CallOp call, const mlir::SymbolTable &symbols);

} // namespace lathe::gcn

#endif
