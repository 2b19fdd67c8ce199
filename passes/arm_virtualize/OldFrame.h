#ifndef LATHE_PASSES_ARM_VIRTUALIZE_OLDFRAME_H
#define LATHE_PASSES_ARM_VIRTUALIZE_OLDFRAME_H

#include "dialects/arm/Frame.h"
#include "passes/arm_virtualize/FrameFacts.h"

namespace lathe::arm {

/// Removes the prologue and the epilogues, and makes the frame's contents part of the frame that
/// arm-lower-frame will build, as `info` then says.
mlir::LogicalResult adoptFrame(mach::InstBuilder &builder, const TargetInfo &target,
                               const FrameFacts &facts, FrameInfo &info);

} // namespace lathe::arm

#endif
