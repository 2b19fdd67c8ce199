// What ARMv7 and AArch64 do for the scalar operations that they have no instruction for.

#ifndef LATHE_PASSES_ARM_PREPARE_EXPANSIONS_H
#define LATHE_PASSES_ARM_PREPARE_EXPANSIONS_H

#include "dialects/arm/Arm.h"
#include "passes/prepare/Emitter.h"

namespace lathe::arm {

/// A call of libgcc or libm, or a sequence that suits Arm. Null leaves `op` to the shared
/// expansions.
mlir::Value expandScalar(prepare::Opcode opcode, mlir::Operation *op, prepare::Emitter &emitter,
                         const mach::TargetInfo &target);

/// `get.rounding`, `set.fpenv` and their kind, as accesses to the control and status registers.
mlir::FailureOr<mlir::Value> expandEnvironmentAccess(mlir::LLVM::CallIntrinsicOp call,
                                                     prepare::Emitter &emitter,
                                                     const mach::TargetInfo &target);

} // namespace lathe::arm

#endif // LATHE_PASSES_ARM_PREPARE_EXPANSIONS_H
