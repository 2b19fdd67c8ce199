// Prints the data of a module as assembly text, for any little-endian ELF target.

#ifndef LATHE_CONVERSIONS_EMIT_DATAPRINTER_H
#define LATHE_CONVERSIONS_EMIT_DATAPRINTER_H

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/raw_ostream.h"

namespace lathe {

/// Whether `op` is one that printData deals with: a global, or an op of the LLVM dialect that only
/// declares something.
bool isData(mlir::Operation *op);

/// Prints every `llvm.mlir.global`, each after a directive for its section.
mlir::LogicalResult printData(mlir::ModuleOp module, llvm::raw_ostream &out);

} // namespace lathe

#endif
