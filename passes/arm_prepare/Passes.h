// The passes on the LLVM dialect that know of Arm. docs/prepare.md says what they leave.

#ifndef LATHE_PASSES_ARM_PREPARE_PASSES_H
#define LATHE_PASSES_ARM_PREPARE_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace lathe::arm {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "passes/arm_prepare/Passes.h.inc"

} // namespace lathe::arm

#endif // LATHE_PASSES_ARM_PREPARE_PASSES_H
