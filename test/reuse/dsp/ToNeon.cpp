// Lowers dsp ops on vectors to neon, for both Arm ISAs, with the conversion driver.

#include "Dsp.h"
#include "dialects/mach/Patterns.h"
#include "dialects/neon/Neon.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;
using namespace lathe;
using neon::Opcode;

static mach::FormRef onWords(Opcode opcode) { return {opcode, neon::Variant::i32x4}; }

static Value build(dsp::AddOp::Adaptor op, mach::InstRewriter &rewriter) {
  return rewriter.value(onWords(Opcode::add), op.getOperands());
}

static Value build(dsp::AbsDiffOp::Adaptor op, mach::InstRewriter &rewriter) {
  return rewriter.value(onWords(Opcode::uabd), op.getOperands());
}

static Value build(dsp::DotOp::Adaptor op, mach::InstRewriter &rewriter) {
  return rewriter.value(onWords(Opcode::udot), {op.getSum(), op.getLhs(), op.getRhs()});
}

static Value build(dsp::RoundShiftOp::Adaptor op, mach::InstRewriter &rewriter) {
  return rewriter.value(onWords(Opcode::urshr), op.getSource(),
                        {{neon::Field::shift, op.getAmount()}});
}

namespace {

template <typename SourceOp>
struct Lower : mach::OpToInstConversionPattern<SourceOp> {
  using mach::OpToInstConversionPattern<SourceOp>::OpToInstConversionPattern;

  LogicalResult matchAndRewrite(SourceOp op, typename SourceOp::Adaptor adaptor,
                                mach::InstRewriter &rewriter) const override {
    if (!isa<VectorType>(op.getType()))
      return rewriter.notifyMatchFailure(op, "neon works on vectors");
    return rewriter.replaceOp(op, build(adaptor, rewriter));
  }
};

struct ToNeonPass : PassWrapper<ToNeonPass, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ToNeonPass)

  StringRef getArgument() const final { return "dsp-to-neon"; }
  void getDependentDialects(DialectRegistry &registry) const final {
    registry.insert<mach::MachDialect, neon::NeonDialect>();
  }

  void runOnOperation() final {
    const mach::TargetInfo *chip = mach::TargetInfo::require(getOperation());
    if (!chip)
      return signalPassFailure();
    // 128 bits are four units on ARMv7, and one on AArch64.
    Type vector = chip->getType(arm::Bank::vector, chip->has(arm::Feature::a64) ? 1 : 4);
    mach::RegTypeConverter converter;
    converter.addConversion([&](VectorType) { return vector; });

    RewritePatternSet patterns(&getContext());
    patterns
        .add<Lower<dsp::AbsDiffOp>, Lower<dsp::AddOp>, Lower<dsp::DotOp>, Lower<dsp::RoundShiftOp>>(
            converter, &getContext());
    ConversionTarget target(getContext());
    target.addLegalDialect<mach::MachDialect, neon::NeonDialect>();
    target.addIllegalDialect<dsp::DspDialect>();
    if (failed(applyPartialConversion(getOperation(), target, std::move(patterns))))
      signalPassFailure();
  }
};

} // namespace

void dsp::registerToNeonPass() { PassRegistration<ToNeonPass>(); }
