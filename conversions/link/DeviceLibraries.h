// What ROCm's device libraries expect of the compiler that links them.

#ifndef LATHE_CONVERSIONS_LINK_DEVICELIBRARIES_H
#define LATHE_CONVERSIONS_LINK_DEVICELIBRARIES_H

#include "conversions/link/Link.h"

namespace lathe::gcn {

/// Fills in the `__oclc_*` settings that `libraries` lacks: the module's chip and code object
/// version, and strict arithmetic.
void addDefaultSettings(mlir::ModuleOp module, Libraries &libraries);

/// Adds `ocml.bc` and `ockl.bc` from the toolkit, if the module calls them and they exist.
void addDeviceLibraries(mlir::ModuleOp module, Libraries &libraries);

/// Replaces calls of `__ocml_*` functions that are not defined by LLVM's intrinsics, where Lathe's
/// code for those is as accurate as OpenCL asks.
void replaceOcmlCalls(mlir::ModuleOp module);

} // namespace lathe::gcn

#endif
