// The instructions and intrinsics whose result depends on their operands alone.

#ifndef LATHE_TEST_FUZZ_DIFFERENTIAL_REFERENCE_ARITHMETIC_H
#define LATHE_TEST_FUZZ_DIFFERENTIAL_REFERENCE_ARITHMETIC_H

#include "llvm/IR/Constants.h"
#include "llvm/IR/Instruction.h"

namespace lathe::reference {

struct Arithmetic {
  /// The result, mostly from LLVM's constant folder.
  llvm::Constant *evaluate(llvm::Instruction &inst, llvm::ArrayRef<llvm::Constant *> operands) const;
  /// Stops, or else returns that the caller is to remove `flag`, which does not hold.
  bool refute(llvm::StringRef flag) const;

  /// Whether a flag such as `nsw` is removed where it does not hold, rather than an error.
  bool dropsFalseFlags;
  /// Whether arithmetic on vectors of `float` may flush denormals.
  bool mayFlushVectors;
};

/// Stops if `constant` is poison.
const llvm::APInt &getInteger(llvm::Constant *constant);

/// The lanes of a vector, or the scalar itself.
llvm::SmallVector<llvm::Constant *, 16> getLanes(llvm::Constant *constant);

} // namespace lathe::reference

#endif
