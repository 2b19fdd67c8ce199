// What the source program says of a kernel, for the metadata of its code object.

#ifndef LATHE_CONVERSIONS_LLVM_TO_GCN_SOURCEINFO_H
#define LATHE_CONVERSIONS_LLVM_TO_GCN_SOURCEINFO_H

#include "dialects/gcn/Gcn.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace lathe::gcn {

/// Nothing unless the argument is one of OpenCL's images, samplers, pipes or queues.
std::optional<ArgKind> getOpaqueKind(mlir::LLVM::LLVMFuncOp kernel, unsigned number);
/// Null if nothing is known of the argument.
ArgSourceAttr getArgSource(mlir::LLVM::LLVMFuncOp kernel, unsigned number, ArgKind kind);
/// The type of `vec_type_hint` in OpenCL's words, or nothing.
std::string getVectorTypeHint(mlir::LLVM::LLVMFuncOp kernel);

} // namespace lathe::gcn

#endif
