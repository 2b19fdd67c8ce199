// The predicated (`vp.*`) and matrix intrinsics, in terms of ordinary vector operations.

#ifndef LATHE_PASSES_PREPARE_VECTORINTRINSICS_H
#define LATHE_PASSES_PREPARE_VECTORINTRINSICS_H

#include "passes/prepare/Intrinsics.h"

namespace lathe::prepare {

/// Whether `expandVectorIntrinsic` takes the intrinsic.
bool isCompoundVectorIntrinsic(llvm::Intrinsic::ID id);

/// Replaces and erases `call`, or reports why it cannot.
mlir::LogicalResult expandVectorIntrinsic(mlir::LLVM::CallIntrinsicOp call);

} // namespace lathe::prepare

#endif // LATHE_PASSES_PREPARE_VECTORINTRINSICS_H
