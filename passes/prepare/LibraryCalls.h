#ifndef LATHE_PASSES_PREPARE_LIBRARYCALLS_H
#define LATHE_PASSES_PREPARE_LIBRARYCALLS_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"

namespace lathe::prepare {

/// Calls functions of the run-time library, and declares each on first use.
class LibraryCalls {
public:
  explicit LibraryCalls(mlir::ModuleOp module) : module(module) {}

  /// Returns null, after an error, if the module gives `name` to something that is no function.
  mlir::LLVM::CallOp create(mlir::OpBuilder &builder, mlir::Location loc, llvm::StringRef name,
                            mlir::Type result, mlir::ValueRange arguments);

private:
  mlir::ModuleOp module;
  std::optional<mlir::SymbolTable> symbols;
};

} // namespace lathe::prepare

#endif // LATHE_PASSES_PREPARE_LIBRARYCALLS_H
