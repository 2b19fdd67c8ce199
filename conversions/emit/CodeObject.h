#ifndef LATHE_CONVERSIONS_EMIT_CODEOBJECT_H
#define LATHE_CONVERSIONS_EMIT_CODEOBJECT_H

#include "mlir/IR/Location.h"

namespace lathe {

/// Links an AMDGPU object into a code object that the HSA runtime can load, by running the `ld.lld`
/// on PATH. An undefined symbol is reported where `findUse` says, and other errors at `location`.
mlir::LogicalResult linkCodeObject(llvm::ArrayRef<char> object, mlir::Location location,
                                   llvm::function_ref<mlir::Location(llvm::StringRef)> findUse,
                                   llvm::SmallVectorImpl<char> &codeObject);

} // namespace lathe

#endif
