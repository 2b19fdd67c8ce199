#ifndef LATHE_CONVERSIONS_EMIT_CODEOBJECT_H
#define LATHE_CONVERSIONS_EMIT_CODEOBJECT_H

#include "mlir/IR/Location.h"

namespace lathe {

/// The symbols that an object from the assembler needs and lacks. Weak ones may be lacking.
llvm::SmallVector<llvm::StringRef> findUndefinedSymbols(llvm::ArrayRef<char> bytes);

/// Links an AMDGPU object into a code object that the HSA runtime can load, by running the `ld.lld`
/// on PATH. Errors, among them an undefined symbol, are reported at `location`.
mlir::LogicalResult linkCodeObject(llvm::ArrayRef<char> object, mlir::Location location,
                                   llvm::SmallVectorImpl<char> &codeObject);

} // namespace lathe

#endif
