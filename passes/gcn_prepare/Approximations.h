#ifndef LATHE_PASSES_GCN_PREPARE_APPROXIMATIONS_H
#define LATHE_PASSES_GCN_PREPARE_APPROXIMATIONS_H

#include "passes/prepare/Emitter.h"

namespace lathe::gcn {

/// Builds a scalar division or elementary function on the hardware's approximate reciprocal,
/// exponential, logarithm, sine and cosine. Returns null for any other operation.
mlir::Value expandByApproximation(prepare::Opcode opcode, mlir::Operation *op,
                                  prepare::Emitter &emitter);

} // namespace lathe::gcn

#endif // LATHE_PASSES_GCN_PREPARE_APPROXIMATIONS_H
