// The ops of a module, other than functions, that name functions. The LLVM dialect lets them name
// only an `llvm.func`, so selection has to restate them.

#ifndef LATHE_CONVERSIONS_SELECT_SYMBOLS_H
#define LATHE_CONVERSIONS_SELECT_SYMBOLS_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"

namespace lathe {

/// Adds a private alias of `target` to the end of the module.
mlir::LLVM::AliasOp createAlias(mlir::ModuleOp module, mlir::Location loc, llvm::StringRef name,
                                mlir::Type type, llvm::StringRef target);

/// Turns constructors and destructors into variables in `.init_array` and `.fini_array`, and
/// indirect functions into aliases. Initialisers then name each function by a `mach.symbol`.
void lowerSymbols(mlir::ModuleOp module);

} // namespace lathe

#endif
