// Operations written in terms of simpler ones, for any target that lacks them.
//
// Each function returns the value of `op`'s result, or null if it has no expansion for `op`.

#ifndef LATHE_PASSES_PREPARE_EXPANSIONS_H
#define LATHE_PASSES_PREPARE_EXPANSIONS_H

#include "passes/prepare/Emitter.h"

namespace lathe::prepare {

/// Remainders, and division by a constant.
mlir::Value simplifyDivision(Opcode opcode, mlir::Operation *op, Emitter &emitter);
/// Arithmetic on vectors that were extended further than it needs.
mlir::Value narrowVectors(Opcode opcode, mlir::Operation *op, Emitter &emitter);
mlir::Value expandDivision(Opcode opcode, mlir::Operation *op, Emitter &emitter);
mlir::Value expandInteger(Opcode opcode, mlir::Operation *op, Emitter &emitter);
mlir::Value expandBits(Opcode opcode, mlir::Operation *op, Emitter &emitter);
mlir::Value expandConversion(Opcode opcode, mlir::Operation *op, Emitter &emitter);
mlir::Value expandFloat(Opcode opcode, mlir::Operation *op, Emitter &emitter);
mlir::Value expandFixedPoint(Opcode opcode, mlir::Operation *op, Emitter &emitter);
/// Reductions, and the intrinsics that rearrange or number lanes.
mlir::Value expandAcrossLanes(Opcode opcode, mlir::Operation *op, Emitter &emitter);

} // namespace lathe::prepare

#endif // LATHE_PASSES_PREPARE_EXPANSIONS_H
