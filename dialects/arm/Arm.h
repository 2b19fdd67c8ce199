// What ARMv7 and AArch64 have in common: banks, features, conditions and special registers.

#ifndef LATHE_DIALECTS_ARM_ARM_H
#define LATHE_DIALECTS_ARM_ARM_H

#include "dialects/mach/TargetInfo.h"

#include "dialects/arm/Machine.h.inc"

namespace lathe::arm {

/// The values of the `cond` field.
enum class Cond : uint8_t { eq, ne, hs, lo, mi, pl, vs, vc, hi, ls, ge, lt, gt, le };

/// The condition that holds exactly when `cond` does not.
inline Cond invert(Cond cond) { return static_cast<Cond>(static_cast<unsigned>(cond) ^ 1); }

/// The values of A64's `extend` field, which says how an operand is widened.
enum class Extend : uint8_t { uxtb, uxth, uxtw, uxtx, sxtb, sxth, sxtw, sxtx };

/// Units of the `gpr` bank.
constexpr unsigned kA32StackPointer = 13, kA32LinkRegister = 14;
constexpr unsigned kA64LinkRegister = 30, kA64StackPointer = 31, kA64ZeroRegister = 32;

} // namespace lathe::arm

#endif
