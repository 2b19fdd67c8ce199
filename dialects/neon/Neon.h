// The neon dialect: the instructions of the vector bank of ARMv7 and AArch64.

#ifndef LATHE_DIALECTS_NEON_NEON_H
#define LATHE_DIALECTS_NEON_NEON_H

#include "dialects/arm/Arm.h"

#include "dialects/neon/Opcodes.h.inc"

namespace lathe::neon {

class NeonDialect : public mlir::Dialect {
public:
  explicit NeonDialect(mlir::MLIRContext *context);
  static constexpr llvm::StringLiteral getDialectNamespace() { return "neon"; }
};

/// The moves and swaps of the vector bank on both ISAs, the widest first.
llvm::ArrayRef<mach::FormRef> getCopyInstructions();

/// The rules that the table cannot state.
mlir::LogicalResult verifyInstruction(mach::InstOp inst, const mach::TargetInfo &target,
                                      mach::Stage stage);

/// The number that `fmov_imm` makes of its field.
double expandFloatByte(unsigned byte);

} // namespace lathe::neon

MLIR_DECLARE_EXPLICIT_TYPE_ID(lathe::neon::NeonDialect)

#endif
