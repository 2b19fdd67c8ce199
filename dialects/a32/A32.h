// The core instructions of ARMv7-A, in the A32 encoding.

#ifndef LATHE_DIALECTS_A32_A32_H
#define LATHE_DIALECTS_A32_A32_H

#include "dialects/arm/Arm.h"

#include "dialects/a32/Opcodes.h.inc"

namespace lathe::a32 {

/// Also implements `#mach.target<a32, ...>`.
class A32Dialect : public mlir::Dialect {
public:
  explicit A32Dialect(mlir::MLIRContext *context);
  static constexpr llvm::StringLiteral getDialectNamespace() { return "a32"; }
};

bool canBeConditional(mach::InstOp inst);
/// The `a32.it` that makes `op` conditional, or null.
mach::InstOp getGuard(mlir::Operation *op);

} // namespace lathe::a32

MLIR_DECLARE_EXPLICIT_TYPE_ID(lathe::a32::A32Dialect)

#endif
