// Moves virtual values between banks, and takes tuples apart. A value here is a register or a
// `mach.imm` of up to 64 bits.

#ifndef LATHE_DIALECTS_GCN_MOVES_H
#define LATHE_DIALECTS_GCN_MOVES_H

#include "dialects/gcn/Gcn.h"

namespace lathe::gcn {

/// Whether the SALU can read `value`.
bool isScalar(const mach::TargetInfo &target, mlir::Value value);

/// One unit of `value`. If it was moved there from a constant or an SGPR, that source.
mlir::Value getUnit(mach::InstBuilder &builder, mlir::Value value, unsigned index);

/// A tuple of single units: a constant if it can be, else in SGPRs if it can be, else in VGPRs,
/// unless all are in AGPRs.
mlir::Value join(mach::InstBuilder &builder, mlir::ValueRange units);

/// `value` in `units` registers of a bank that is no flag. A value that goes to an SGPR must be
/// the same in all active lanes.
mlir::Value moveTo(mach::InstBuilder &builder, mlir::Value value, unsigned bank, unsigned units);

} // namespace lathe::gcn

#endif
