#ifndef LATHE_CONVERSIONS_EMIT_ARMMODIFIERS_H
#define LATHE_CONVERSIONS_EMIT_ARMMODIFIERS_H

#include "dialects/arm/TargetInfo.h"

namespace lathe::arm {

/// These print an operand of inline assembly. They return false for a modifier that does not apply
/// to it, or that is not Arm's own.
bool printAsmRegister(llvm::raw_ostream &out, const TargetInfo &target, mach::RegType type,
                      llvm::StringRef modifier);
bool printAsmConstant(llvm::raw_ostream &out, const TargetInfo &target, int64_t value,
                      llvm::StringRef modifier);

} // namespace lathe::arm

#endif
