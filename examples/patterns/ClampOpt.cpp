// An opt tool with a pass that chooses the instruction for one op, and leaves the rest to Lathe.

#include "dialects/gcn/Gcn.h"
#include "dialects/mach/Patterns.h"
#include "passes/pipelines/Registration.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

using namespace mlir;
using namespace lathe;

namespace {

struct LowerClamp : mach::OpToInstPattern<math::ClampFOp> {
  using Base::Base;

  LogicalResult matchAndRewrite(math::ClampFOp op, mach::InstRewriter &rewriter) const override {
    if (!op.getType().isF32() || !bitEnumContainsAll(op.getFastmath(), arith::FastMathFlags::nnan))
      return rewriter.notifyMatchFailure(op, "the median is the clamp only of numbers");
    SmallVector<Value> sources;
    for (Value operand : op->getOperands())
      sources.push_back(rewriter.toReg(operand, gcn::Bank::vgpr, 1));
    Value median = rewriter.value(gcn::Opcode::v_med3_f32, sources);
    return rewriter.replaceOp(op, rewriter.fromReg(median, op.getType()));
  }
};

struct LowerClampPass : PassWrapper<LowerClampPass, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(LowerClampPass)

  StringRef getArgument() const final { return "lower-clamp"; }
  void getDependentDialects(DialectRegistry &registry) const final {
    registry.insert<gcn::GcnDialect, mach::MachDialect>();
  }

  void runOnOperation() final {
    RewritePatternSet patterns(&getContext());
    patterns.add<LowerClamp>(&getContext());
    walkAndApplyPatterns(getOperation(), std::move(patterns));
  }
};

} // namespace

int main(int argc, char **argv) {
  DialectRegistry registry;
  registerDialects(registry);
  registerPasses();
  PassRegistration<LowerClampPass>();
  return asMainReturnCode(MlirOptMain(argc, argv, "Lathe with a pass of one's own\n", registry));
}
