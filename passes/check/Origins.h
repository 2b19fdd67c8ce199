#ifndef LATHE_PASSES_CHECK_ORIGINS_H
#define LATHE_PASSES_CHECK_ORIGINS_H

#include "dialects/mach/InstOp.h"

namespace lathe::mach {

/// A unit of a value that an instruction computed or a block received, as opposed to one that was
/// copied or renamed. The value is null for undefined contents.
using Origin = std::pair<mlir::Value, unsigned>;

/// The operand that a result of a copy, a move or a swap repeats, or null.
mlir::Value getCopiedOperand(mlir::OpResult result);

/// Traces units back through names and copies.
class Origins {
public:
  Origin get(mlir::Value value, unsigned unit);

private:
  llvm::DenseMap<Origin, Origin> known;
};

} // namespace lathe::mach

#endif
