#ifndef LATHE_PASSES_ARM_VIRTUALIZE_PUSHES_H
#define LATHE_PASSES_ARM_VIRTUALIZE_PUSHES_H

#include "dialects/arm/TargetInfo.h"

namespace lathe::arm {

/// Splits each access that also moves the stack pointer into an addition and plain accesses. One
/// that returns ends with `mach.return`.
void expandPushes(mach::InstBuilder &builder, const TargetInfo &target);

} // namespace lathe::arm

#endif
