#ifndef LATHE_CONVERSIONS_RAISE_FUNCTION_H
#define LATHE_CONVERSIONS_RAISE_FUNCTION_H

#include "conversions/raise/Outline.h"
#include "conversions/raise/Syntax.h"

namespace lathe::raise {

/// Fills `func`, which has an empty block and is in a module, with the code of `source`.
/// `isNamedOutside` tells whether anything but `source` mentions a symbol.
mlir::LogicalResult raiseFunction(const Outline::Function &source, mach::FuncOp func,
                                  const Listing &listing, const Syntax &syntax,
                                  llvm::function_ref<bool(llvm::StringRef)> isNamedOutside);

} // namespace lathe::raise

#endif
