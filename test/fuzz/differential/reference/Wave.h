// AMDGPU's intrinsics that work across the lanes of a wave.

#ifndef LATHE_TEST_FUZZ_DIFFERENTIAL_REFERENCE_WAVE_H
#define LATHE_TEST_FUZZ_DIFFERENTIAL_REFERENCE_WAVE_H

#include "llvm/IR/IntrinsicInst.h"

namespace lathe::reference {

constexpr unsigned kWaveSize = 64;

/// One wave at one call.
struct Wave {
  /// What `lane` gets, or null if the intrinsic is none of these.
  llvm::Constant *evaluate(llvm::IntrinsicInst &call, unsigned lane) const;

  uint64_t active;
  llvm::function_ref<llvm::Constant *(unsigned operand, unsigned lane)> getOperand;
};

} // namespace lathe::reference

#endif
