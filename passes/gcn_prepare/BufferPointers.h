#ifndef LATHE_PASSES_GCN_PREPARE_BUFFERPOINTERS_H
#define LATHE_PASSES_GCN_PREPARE_BUFFERPOINTERS_H

#include "mlir/IR/BuiltinOps.h"
#include "passes/prepare/TypeLayout.h"

namespace lathe::gcn {

/// Leaves no value in address space 7 or 8. Accesses through the first become buffer intrinsics,
/// and all of those take their descriptor as a `vector<4xi32>`.
mlir::LogicalResult lowerBufferPointers(mlir::ModuleOp module, prepare::TypeLayout &layout);

} // namespace lathe::gcn

#endif // LATHE_PASSES_GCN_PREPARE_BUFFERPOINTERS_H
