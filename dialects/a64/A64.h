// The core instructions of AArch64.

#ifndef LATHE_DIALECTS_A64_A64_H
#define LATHE_DIALECTS_A64_A64_H

#include "dialects/arm/Arm.h"

#include "dialects/a64/Opcodes.h.inc"

namespace lathe::a64 {

/// Also implements `#mach.target<a64, ...>`.
class A64Dialect : public mlir::Dialect {
public:
  explicit A64Dialect(mlir::MLIRContext *context);
  static constexpr llvm::StringLiteral getDialectNamespace() { return "a64"; }
};

} // namespace lathe::a64

MLIR_DECLARE_EXPLICIT_TYPE_ID(lathe::a64::A64Dialect)

#endif
