// The version that Lathe's dialects write into MLIR bytecode, and check when they read it.
// docs/stability.md says when to raise it.

#ifndef LATHE_DIALECTS_BYTECODE_VERSION_H
#define LATHE_DIALECTS_BYTECODE_VERSION_H

#include "mlir/IR/Dialect.h"

namespace lathe {

/// Each of Lathe's dialects calls this when it is loaded.
void addBytecodeVersion(mlir::Dialect &dialect);

} // namespace lathe

#endif
