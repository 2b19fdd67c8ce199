#ifndef LATHE_CONVERSIONS_RAISE_GCNKERNELS_H
#define LATHE_CONVERSIONS_RAISE_GCNKERNELS_H

#include "conversions/raise/Listing.h"
#include "mlir/IR/BuiltinOps.h"

namespace lathe::raise {

/// Makes kernels of the functions that have a descriptor in `object`, which is the module's text
/// assembled. The functions must have no arguments yet.
mlir::LogicalResult describeKernels(mlir::ModuleOp module, llvm::StringRef object);

/// Gives the other functions the sizes of their own frames, where llc has noted them in `lines`.
void describeFrames(mlir::ModuleOp module, llvm::ArrayRef<Line> lines);

} // namespace lathe::raise

#endif
