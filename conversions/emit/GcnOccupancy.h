#ifndef LATHE_CONVERSIONS_EMIT_GCNOCCUPANCY_H
#define LATHE_CONVERSIONS_EMIT_GCNOCCUPANCY_H

#include "conversions/emit/GcnUsage.h"

namespace lathe::gcn {

/// The most LDS that a workgroup can have if each SIMD is to run `waves` waves.
unsigned getLdsShare(const Chip &chip, KernelAttr kernel, unsigned waves);

/// Reports why a function gets fewer waves than it, or a callee, asks for. Only now are its spill
/// code and its callees known.
mlir::LogicalResult checkOccupancy(mach::FuncOp func, const Target &target, const Usage &usage);

} // namespace lathe::gcn

#endif
