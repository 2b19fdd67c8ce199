// Turns spills and reloads into stores and loads on the stack.

#ifndef LATHE_PASSES_ARM_SPILLCODE_H
#define LATHE_PASSES_ARM_SPILLCODE_H

#include "dialects/arm/TargetInfo.h"

namespace lathe::arm {

/// Replaces each `mach.spill` and `mach.reload` of a function at stage `linear`. The slots lie from
/// `start` bytes above the register `base`; returns where they end. The new code may write
/// callee-saved registers, so the frame is built afterwards.
uint64_t lowerSpills(mach::InstBuilder &builder, const TargetInfo &target, mach::RegType base,
                     uint64_t start);

} // namespace lathe::arm

#endif
