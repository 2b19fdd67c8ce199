// What the selectors of one module's functions know of its symbols, and the data that they add.

#ifndef LATHE_CONVERSIONS_LLVM_TO_ARM_MODULESYMBOLS_H
#define LATHE_CONVERSIONS_LLVM_TO_ARM_MODULESYMBOLS_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/SymbolTable.h"

namespace lathe::arm {

class ModuleSymbols {
public:
  explicit ModuleSymbols(mlir::ModuleOp module);

  /// Valid until the source functions are replaced.
  mlir::Operation *lookup(llvm::StringRef name) const { return table.lookup(name); }
  /// The name of a private global that holds `bytes`.
  llvm::StringRef getConstant(mlir::Location loc, llvm::ArrayRef<uint8_t> bytes,
                              uint64_t alignment);
  /// Selection erases the declarations of functions. This brings back the weak ones, as globals.
  void redeclareWeakFunctions();

private:
  mlir::ModuleOp module;
  mlir::SymbolTable table;
  llvm::DenseMap<mlir::StringAttr, mlir::Operation *> constants;
  llvm::SmallVector<std::pair<mlir::StringAttr, mlir::Location>> weakFunctions;
};

} // namespace lathe::arm

#endif
