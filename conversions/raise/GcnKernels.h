#ifndef LATHE_CONVERSIONS_RAISE_GCNKERNELS_H
#define LATHE_CONVERSIONS_RAISE_GCNKERNELS_H

#include "mlir/IR/BuiltinOps.h"

namespace lathe::raise {

/// Makes kernels of the functions that have a descriptor in `object`, which is the module's text
/// assembled. The functions must have no arguments yet.
mlir::LogicalResult describeKernels(mlir::ModuleOp module, llvm::StringRef object);

} // namespace lathe::raise

#endif
