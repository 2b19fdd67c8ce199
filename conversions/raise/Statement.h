#ifndef LATHE_CONVERSIONS_RAISE_STATEMENT_H
#define LATHE_CONVERSIONS_RAISE_STATEMENT_H

#include "dialects/mach/InstBuilder.h"

namespace lathe {

/// Builds ops at stage `linear` that give the same machine code as `text`, if that is nothing but
/// instructions that have rows and do not branch. Otherwise it builds nothing, and fails without a
/// message. The builder's function must be in a module.
mlir::LogicalResult raiseStatement(llvm::StringRef text, mach::InstBuilder &builder);

} // namespace lathe

#endif
