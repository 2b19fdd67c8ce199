// Reads and changes the registers in the text of an instruction that has no row.

#ifndef LATHE_PASSES_ARM_VIRTUALIZE_OPAQUE_H
#define LATHE_PASSES_ARM_VIRTUALIZE_OPAQUE_H

#include "dialects/arm/TargetInfo.h"

namespace lathe::arm {

/// The constant that the text adds to a core register to reach memory, if that is all it adds. For
/// a list of registers, that of the first word.
std::optional<int64_t> findOffset(mach::InlineAsmOp op, mach::RegType base,
                                  const TargetInfo &target);

/// Makes the text refer to the operand or result that is in a core register, rather than name that
/// register, which may then be any. Fails, with an error, if the text only implies it.
mlir::LogicalResult unfixRegister(mach::InlineAsmOp op, mach::RegType reg,
                                  const TargetInfo &target);

} // namespace lathe::arm

#endif
