// Instruction selection for the vector bank of ARMv7 and AArch64.

#ifndef LATHE_CONVERSIONS_LLVM_TO_NEON_RULES_H
#define LATHE_CONVERSIONS_LLVM_TO_NEON_RULES_H

#include "conversions/llvm_to_arm/Selector.h"

namespace lathe::neon {

/// Whether an op belongs to the vector bank even if all its types are of core registers: one of
/// NEON's own intrinsics, or a store of a lane.
bool claims(mlir::Operation *op);

/// The rules for one function. They keep a reference to `selector`.
std::unique_ptr<arm::VectorRules> createRules(arm::Selector &selector);

} // namespace lathe::neon

#endif
