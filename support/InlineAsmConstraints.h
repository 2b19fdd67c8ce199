// Parses the constraints of inline assembly, which MLIR does not verify.

#ifndef LATHE_SUPPORT_INLINEASMCONSTRAINTS_H
#define LATHE_SUPPORT_INLINEASMCONSTRAINTS_H

#include "llvm/IR/InlineAsm.h"

namespace lathe {

/// Returns none if the text is malformed.
llvm::InlineAsm::ConstraintInfoVector parseConstraints(llvm::StringRef text);

} // namespace lathe

#endif // LATHE_SUPPORT_INLINEASMCONSTRAINTS_H
