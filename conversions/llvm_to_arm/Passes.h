#ifndef LATHE_CONVERSIONS_LLVM_TO_ARM_PASSES_H
#define LATHE_CONVERSIONS_LLVM_TO_ARM_PASSES_H

#include "mlir/Pass/Pass.h"

namespace lathe::arm {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "conversions/llvm_to_arm/Passes.h.inc"

} // namespace lathe::arm

#endif
