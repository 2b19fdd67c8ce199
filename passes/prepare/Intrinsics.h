#ifndef LATHE_PASSES_PREPARE_INTRINSICS_H
#define LATHE_PASSES_PREPARE_INTRINSICS_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/IR/Intrinsics.h"

namespace lathe::prepare {

/// The intrinsic that `op` calls, or `not_intrinsic` if `op` is null, is not an
/// `llvm.call_intrinsic` or names none. The op's operands are the arguments.
llvm::Intrinsic::ID getIntrinsicId(mlir::Operation *op);

/// Calls an intrinsic. `resultType` is null if it returns nothing.
mlir::LLVM::CallIntrinsicOp createIntrinsic(mlir::OpBuilder &builder, mlir::Location loc,
                                            llvm::Intrinsic::ID id, mlir::Type resultType,
                                            mlir::ValueRange arguments);

} // namespace lathe::prepare

#endif // LATHE_PASSES_PREPARE_INTRINSICS_H
