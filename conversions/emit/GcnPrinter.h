#ifndef LATHE_CONVERSIONS_EMIT_GCNPRINTER_H
#define LATHE_CONVERSIONS_EMIT_GCNPRINTER_H

#include "conversions/emit/AsmPrinter.h"
#include "mlir/IR/BuiltinOps.h"

namespace lathe {

/// The PrinterFactory of AMDGPU. Kernels get their descriptors and metadata.
std::unique_ptr<AsmPrinter> createGcnPrinter(mlir::ModuleOp module, llvm::raw_ostream &out);

} // namespace lathe

#endif
