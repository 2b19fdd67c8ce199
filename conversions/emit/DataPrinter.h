// Prints the data of a module as assembly text, for any little-endian ELF target.

#ifndef LATHE_CONVERSIONS_EMIT_DATAPRINTER_H
#define LATHE_CONVERSIONS_EMIT_DATAPRINTER_H

#include "conversions/emit/Sections.h"
#include "llvm/Support/raw_ostream.h"

namespace lathe {

/// Whether `op` is one that printData deals with: a global, or an op of the LLVM dialect that only
/// declares something.
bool isData(mlir::Operation *op);

/// Prints every variable and alias. `isRelocated` says that a loader may write addresses in them.
mlir::LogicalResult printData(mlir::ModuleOp module, bool isRelocated, Sections &sections,
                              llvm::raw_ostream &out);

} // namespace lathe

#endif
