#ifndef LATHE_CONVERSIONS_EMIT_GCNPRINTER_H
#define LATHE_CONVERSIONS_EMIT_GCNPRINTER_H

#include "conversions/emit/AsmPrinter.h"
#include "mlir/IR/BuiltinOps.h"

namespace lathe {

/// Prints a module of kernels at stage `final` as assembly, with their descriptors and metadata.
mlir::LogicalResult printGcnAssembly(mlir::ModuleOp module, llvm::raw_ostream &out, Extent extent);

} // namespace lathe

#endif
