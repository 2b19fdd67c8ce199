#ifndef LATHE_CONVERSIONS_SELECT_VALUEBITS_H
#define LATHE_CONVERSIONS_SELECT_VALUEBITS_H

#include "mlir/IR/Value.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/KnownBits.h"

namespace lathe {

/// What is known of the bits of scalar integers in the LLVM dialect. It looks a few ops back from a
/// value, remembers its answers, and knows nothing of block arguments.
class ValueBits {
public:
  llvm::KnownBits get(mlir::Value value) { return compute(value, 0); }

  /// Whether the value is the zero extension, or the sign extension, of its lowest `width` bits.
  bool fitsUnsigned(mlir::Value value, unsigned width) {
    return get(value).countMaxActiveBits() <= width;
  }
  bool fitsSigned(mlir::Value value, unsigned width);

  /// Adds the target's knowledge that `value` is at most `highest`.
  void assumeAtMost(mlir::Value value, uint64_t highest);

private:
  llvm::KnownBits compute(mlir::Value value, unsigned depth);
  llvm::KnownBits transfer(mlir::Operation *op, unsigned width, unsigned depth);
  unsigned countSignificantBits(mlir::Value value, unsigned depth);

  llvm::DenseMap<mlir::Value, llvm::KnownBits> known;
};

} // namespace lathe

#endif
