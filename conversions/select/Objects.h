#ifndef LATHE_CONVERSIONS_SELECT_OBJECTS_H
#define LATHE_CONVERSIONS_SELECT_OBJECTS_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace lathe {

/// Traces pointers back to a function's `noalias` arguments and to its workgroup's variables, for
/// InstOp::setObject.
class Objects {
public:
  explicit Objects(mlir::LLVM::LLVMFuncOp func);

  /// Marks the accesses in the code for `source`: the ops of `block` after `before`, or all if
  /// that is null.
  void mark(mlir::Operation *source, mlir::Block &block, mlir::Operation *before) const;

private:
  /// Empty if there are neither.
  llvm::DenseMap<mlir::Value, uint8_t> objects;
};

} // namespace lathe

#endif
