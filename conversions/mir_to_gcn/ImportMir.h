#ifndef LATHE_CONVERSIONS_MIR_TO_GCN_IMPORTMIR_H
#define LATHE_CONVERSIONS_MIR_TO_GCN_IMPORTMIR_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/Support/MemoryBufferRef.h"

#include <functional>
#include <string>

namespace lathe::gcn {

struct MirOptions {
  /// As llc's flags. One that is empty is taken from the input.
  std::string triple, cpu, features;
  /// Gives `mach.target` to a module that has the input's globals and function attributes.
  std::function<mlir::LogicalResult(mlir::ModuleOp module, llvm::StringRef triple)> setTarget;
};

/// Reads LLVM's machine IR for AMDGPU into functions at stage `virtual`. Returns null after
/// reporting an error. LLVM's machine verifier ends the process by way of a fatal error.
mlir::OwningOpRef<mlir::ModuleOp> importMir(llvm::MemoryBufferRef input, mlir::MLIRContext &context,
                                            const MirOptions &options);

} // namespace lathe::gcn

#endif
