#ifndef LATHE_CONVERSIONS_EMIT_MEASURE_H
#define LATHE_CONVERSIONS_EMIT_MEASURE_H

#include "conversions/emit/AsmPrinter.h"

namespace lathe {

/// Does the work of `lathe-measure-assembly`. `print` is the target's printer.
mlir::LogicalResult measureInlineAsm(
    mlir::ModuleOp module,
    llvm::function_ref<mlir::LogicalResult(mlir::ModuleOp, llvm::raw_ostream &, Extent)> print);

} // namespace lathe

#endif
