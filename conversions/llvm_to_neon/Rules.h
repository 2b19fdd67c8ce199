// Instruction selection for the vector bank of ARMv7 and AArch64.

#ifndef LATHE_CONVERSIONS_LLVM_TO_NEON_RULES_H
#define LATHE_CONVERSIONS_LLVM_TO_NEON_RULES_H

#include "conversions/llvm_to_arm/Selector.h"

namespace lathe::neon {

/// The rules for one function. They keep a reference to `selector`.
/// Whether the call is of one of NEON's own intrinsics, some of which have only integer scalars.
bool isNeonIntrinsic(mlir::LLVM::CallIntrinsicOp op);

std::unique_ptr<arm::VectorRules> createRules(arm::Selector &selector);

} // namespace lathe::neon

#endif
