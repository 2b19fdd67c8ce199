#ifndef LATHE_CONVERSIONS_IMPORT_KERNELNOTES_H
#define LATHE_CONVERSIONS_IMPORT_KERNELNOTES_H

#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/DenseMap.h"

namespace llvm {
class Module;
} // namespace llvm

namespace lathe {

/// What a module says of its kernels for their runtime: the names and OpenCL types of arguments,
/// the language's version and the formats of `printf`. MLIR's importer drops all of it.
class KernelNotes {
public:
  KernelNotes(const llvm::Module &source, mlir::MLIRContext &context);
  /// Adds them to the imported module, as `lathe.*` attributes.
  void attach(mlir::ModuleOp module) const;

private:
  llvm::DenseMap<mlir::StringAttr, llvm::SmallVector<mlir::NamedAttrList>> arguments;
  mlir::NamedAttrList ofModule;
};

} // namespace lathe

#endif
