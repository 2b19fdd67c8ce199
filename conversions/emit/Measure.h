#ifndef LATHE_CONVERSIONS_EMIT_MEASURE_H
#define LATHE_CONVERSIONS_EMIT_MEASURE_H

#include "conversions/emit/AsmPrinter.h"

namespace lathe {

/// Does the work of `lathe-measure-assembly`.
mlir::LogicalResult measureInlineAsm(mlir::ModuleOp module, PrinterFactory createPrinter);

} // namespace lathe

#endif
