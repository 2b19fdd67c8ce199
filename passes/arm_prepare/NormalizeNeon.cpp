// Rewrites MLIR's `arm_neon.intr` ops as the intrinsics that they stand for.

#include "passes/arm_prepare/Passes.h"
#include "passes/prepare/IntrinsicOps.h"

using namespace mlir;

namespace lathe::arm {

#define GEN_PASS_DEF_NORMALIZENEON
#include "passes/arm_prepare/Passes.h.inc"

namespace {

class NormalizeNeonPass : public impl::NormalizeNeonBase<NormalizeNeonPass> {
  void runOnOperation() override {
    if (!getContext().getLoadedDialect("arm_neon"))
      return;
    for (auto function : getOperation().getOps<LLVM::LLVMFuncOp>()) {
      for (Operation &op : llvm::make_early_inc_range(function.getBody().getOps())) {
        StringRef name = op.getName().getStringRef();
        if (name.consume_front("arm_neon.intr.") &&
            failed(prepare::replaceWithIntrinsic(&op, "llvm.aarch64.neon." + name, {})))
          return signalPassFailure();
      }
    }
  }
};

} // namespace
} // namespace lathe::arm
