#include "tools/lathe-llc/InputDialects.h"

#include "mlir/Dialect/ArmNeon/ArmNeonDialect.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"

void lathe::registerInputDialects(mlir::DialectRegistry &registry) {
  registry
      .insert<mlir::arm_neon::ArmNeonDialect, mlir::gpu::GPUDialect, mlir::ROCDL::ROCDLDialect>();
}
