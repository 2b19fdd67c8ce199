// An opt tool that runs patterns which try the corners of InstRewriter, under each driver.

#include "dialects/gcn/Regions.h"
#include "dialects/mach/Patterns.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

using namespace mlir;
using namespace lathe;
using gcn::Opcode;
using mach::InstOp;
using mach::InstRewriter;

namespace {

/// Changes an instruction's opcode.
struct Rename : mach::InstRewritePattern {
  Rename(MLIRContext *context, Opcode from, Opcode to)
      : InstRewritePattern(from, context), to(to) {}

  LogicalResult matchAndRewrite(InstOp inst, InstRewriter &rewriter) const override {
    return rewriter.replace(inst, {to, inst.getVariant<gcn::Variant>()}, inst.getSources());
  }

  Opcode to;
};

/// Keeps the opcode, for which InstBuilder would change the op in place.
struct PutConstantFirst : mach::InstRewritePattern {
  explicit PutConstantFirst(MLIRContext *context) : InstRewritePattern(Opcode::v_or_b32, context) {}

  LogicalResult matchAndRewrite(InstOp inst, InstRewriter &rewriter) const override {
    if (!mach::matchImm(inst->getOperand(1)))
      return failure();
    return rewriter.replace(inst, inst.getFormRef(), {inst->getOperand(1), inst->getOperand(0)});
  }
};

/// Under the conversion driver the op stays in place until the end, where a builder could find it.
struct EraseUnusedImm : mach::OpToInstPattern<mach::ImmOp> {
  using Base::Base;

  LogicalResult matchAndRewrite(mach::ImmOp op, InstRewriter &rewriter) const override {
    if (!op->hasAttr("unused"))
      return failure();
    rewriter.commit().eraseOp(op);
    return success();
  }
};

/// Builds a region, and only then finds out whether the chip has the instruction in it.
struct LowerInRegion : mach::OpToInstPattern<arith::MulIOp> {
  using Base::Base;

  LogicalResult matchAndRewrite(arith::MulIOp op, InstRewriter &rewriter) const override {
    Value lhs = rewriter.toReg(op.getLhs(), gcn::Bank::vgpr, 1);
    Value rhs = rewriter.toReg(op.getRhs(), gcn::Bank::vgpr, 1);
    Value exec = rewriter.physReg(gcn::Bank::sgpr, gcn::kMaskUnits, gcn::kExec);
    auto choice = gcn::IfOp::create(rewriter, op.getLoc(), lhs.getType(), exec, Value());
    rewriter.createBlock(&choice.getThenRegion());
    Value dot = rewriter.value(Opcode::v_dot4_u32_u8, {lhs, rhs, rewriter.imm(0)});
    mach::YieldOp::create(rewriter, op.getLoc(), dot);
    rewriter.createBlock(&choice.getElseRegion());
    mach::YieldOp::create(rewriter, op.getLoc(), lhs);
    rewriter.moveAfter(choice);
    return rewriter.replaceOp(op, rewriter.fromReg(choice.getResult(0), op.getType()));
  }
};

/// Leaves its result in the bank that `opcode` writes.
struct LowerXor : mach::OpToInstConversionPattern<arith::XOrIOp> {
  LowerXor(const TypeConverter &converter, MLIRContext *context, Opcode opcode,
           PatternBenefit benefit)
      : Base(converter, context, benefit), opcode(opcode) {}

  LogicalResult matchAndRewrite(arith::XOrIOp op, OpAdaptor adaptor,
                                InstRewriter &rewriter) const override {
    return rewriter.replaceOp(op, rewriter.value(opcode, {adaptor.getLhs(), rewriter.imm(7)}));
  }

  Opcode opcode;
};

struct TestPass : PassWrapper<TestPass, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(TestPass)

  TestPass() = default;
  TestPass(const TestPass &other) : PassWrapper(other) {}
  StringRef getArgument() const final { return "test-patterns"; }
  void getDependentDialects(DialectRegistry &registry) const final {
    registry.insert<gcn::GcnDialect, mach::MachDialect>();
  }

  LogicalResult convert(RewritePatternSet patterns, bool rollsBack) {
    MLIRContext *context = &getContext();
    mach::RegTypeConverter converter;
    converter.addConversion([&](IntegerType) {
      return mach::RegType::get(context, StringAttr::get(context, "vgpr"), 1,
                                mach::RegType::kVirtual);
    });
    patterns.add<LowerXor>(converter, context, Opcode::v_readlane_b32, 1);
    if (rollsBack)
      patterns.add<LowerXor>(converter, context, Opcode::v_xor_b32, 2);

    ConversionTarget target(*context);
    target.addLegalDialect<mach::MachDialect>();
    target.addDynamicallyLegalOp<mach::ImmOp>([](Operation *op) { return !op->hasAttr("unused"); });
    target.addDynamicallyLegalDialect<gcn::GcnDialect>([](Operation *op) {
      auto inst = dyn_cast<InstOp>(op);
      if (inst && inst.is(Opcode::v_or_b32))
        return !mach::matchImm(inst->getOperand(1));
      return !inst || !(inst.is(Opcode::global_load_ubyte) || inst.is(Opcode::s_cbranch_scc0) ||
                        inst.is(Opcode::v_xor_b32));
    });
    ConversionConfig config;
    config.allowPatternRollback = rollsBack;
    config.foldingMode = DialectConversionFoldingMode::Never;
    return applyPartialConversion(getOperation(), target, std::move(patterns), config);
  }

  void runOnOperation() final {
    MLIRContext *context = &getContext();
    RewritePatternSet patterns(context);
    patterns.add<Rename>(context, Opcode::global_load_ubyte, Opcode::global_load_sbyte);
    patterns.add<Rename>(context, Opcode::s_cbranch_scc0, Opcode::s_cbranch_scc1);
    patterns.add<EraseUnusedImm, LowerInRegion, PutConstantFirst>(context);
    LogicalResult result = success();
    if (driver == "greedy")
      result = applyPatternsGreedily(getOperation(), std::move(patterns));
    else if (driver == "walk")
      walkAndApplyPatterns(getOperation(), std::move(patterns));
    else
      result = convert(std::move(patterns), driver == "conversion");
    if (failed(result))
      signalPassFailure();
  }

  Option<std::string> driver{*this, "driver",
                             llvm::cl::desc("greedy, walk, conversion or no-rollback")};
};

} // namespace

int main(int argc, char **argv) {
  DialectRegistry registry;
  registry.insert<arith::ArithDialect, func::FuncDialect, gcn::GcnDialect, mach::MachDialect>();
  PassRegistration<TestPass>();
  return asMainReturnCode(MlirOptMain(argc, argv, "Tests of the pattern classes\n", registry));
}
