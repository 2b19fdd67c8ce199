#ifndef LATHE_CONVERSIONS_EMIT_ARMPRINTER_H
#define LATHE_CONVERSIONS_EMIT_ARMPRINTER_H

#include "conversions/emit/AsmPrinter.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/raw_ostream.h"

namespace lathe {

/// The PrinterFactory of ARMv7 and AArch64.
std::unique_ptr<AsmPrinter> createArmPrinter(mlir::ModuleOp module, llvm::raw_ostream &out);

} // namespace lathe

#endif
