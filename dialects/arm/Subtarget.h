// Reads a target's triple, CPU and features.

#ifndef LATHE_DIALECTS_ARM_SUBTARGET_H
#define LATHE_DIALECTS_ARM_SUBTARGET_H

#include "dialects/arm/Arm.h"

namespace lathe::arm {

struct Subtarget {
  /// A bit for each Feature.
  uint64_t features = 0;
  /// A bit for each core register that the user has reserved.
  uint32_t reservedGprs = 0;
  /// Whether floating-point arguments are passed in the vector bank.
  bool hardFloat = true;
  bool positionIndependent = false;
  /// Calls go through a register, and so reach any address.
  bool longCalls = false;
  /// Each access must be aligned to its size.
  bool strictAlignment = false;
  /// Inline assembly was written for Thumb. All other code is A32 even so.
  bool isThumb = false;

  bool has(Feature feature) const { return (features >> static_cast<unsigned>(feature) & 1) != 0; }

  /// `isa` is `a32` or `a64`. Empty after an error.
  static std::optional<Subtarget> get(Feature isa, mach::TargetAttr attr,
                                      llvm::function_ref<mlir::InFlightDiagnostic()> emitError);
};

/// Whether the last mention of LLVM's `name` in a list of features turns it on; nothing if there is
/// none.
std::optional<bool> findSwitch(llvm::StringRef features, llvm::StringRef name);

} // namespace lathe::arm

#endif
