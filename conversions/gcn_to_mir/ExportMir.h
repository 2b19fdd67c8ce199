#ifndef LATHE_CONVERSIONS_GCN_TO_MIR_EXPORTMIR_H
#define LATHE_CONVERSIONS_GCN_TO_MIR_EXPORTMIR_H

#include "mlir/IR/BuiltinOps.h"

namespace lathe::gcn {

/// Writes a module at stage `final` as LLVM's machine IR, in the form that it has after llc's last
/// pass.
mlir::LogicalResult exportMir(mlir::ModuleOp module, llvm::raw_ostream &out);

} // namespace lathe::gcn

#endif
