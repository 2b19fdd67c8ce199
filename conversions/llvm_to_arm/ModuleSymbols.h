// What the selectors of one module's functions know of its symbols, and the data that they add.

#ifndef LATHE_CONVERSIONS_LLVM_TO_ARM_MODULESYMBOLS_H
#define LATHE_CONVERSIONS_LLVM_TO_ARM_MODULESYMBOLS_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/SymbolTable.h"

namespace lathe::arm {

/// From the most general to the fastest.
enum class TlsModel : uint8_t { None, Dynamic, InitialExec, LocalExec };

/// How code reaches a symbol.
struct Reference {
  /// The symbol, or a private name for its definition.
  llvm::StringRef name;
  /// It lies in the same executable or shared library as the code.
  bool isLocal = false;
  TlsModel tls = TlsModel::None;
};

class ModuleSymbols {
public:
  ModuleSymbols(mlir::ModuleOp module, bool isPositionIndependent);

  /// Valid until the source functions are replaced.
  mlir::Operation *lookup(llvm::StringRef name) const { return table.lookup(name); }
  /// The module need not declare `name`.
  Reference getReference(llvm::StringRef name);
  /// The name of a private global that holds `bytes`.
  llvm::StringRef getConstant(mlir::Location loc, llvm::ArrayRef<uint8_t> bytes,
                              uint64_t alignment);

private:
  template <typename Op>
  Reference getReference(Op symbol, bool isDefinition, bool isThreadLocal);

  mlir::ModuleOp module;
  mlir::SymbolTable table;
  bool isForSharedLibrary;
  llvm::DenseMap<mlir::StringAttr, mlir::Operation *> constants;
  llvm::DenseMap<mlir::Operation *, llvm::StringRef> privateNames;
};

} // namespace lathe::arm

#endif
