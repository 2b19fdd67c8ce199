#ifndef LATHE_CONVERSIONS_EMIT_ARMPRINTER_H
#define LATHE_CONVERSIONS_EMIT_ARMPRINTER_H

#include "conversions/emit/AsmPrinter.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/raw_ostream.h"

namespace lathe {

/// Prints a module for ARMv7 or AArch64, whose functions are at stage `final`.
mlir::LogicalResult printArmAssembly(mlir::ModuleOp module, llvm::raw_ostream &out, Extent extent);

} // namespace lathe

#endif
