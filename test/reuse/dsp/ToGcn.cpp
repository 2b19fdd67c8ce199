// Lowers dsp ops on single words to gcn, with the greedy driver.

#include "Dsp.h"
#include "dialects/gcn/Gcn.h"
#include "dialects/mach/Patterns.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;
using namespace lathe;
using gcn::Opcode;

static Value build(dsp::AddOp, ValueRange sources, mach::InstRewriter &rewriter) {
  return rewriter.value(Opcode::v_add_u32, sources);
}

static Value build(dsp::AbsDiffOp, ValueRange sources, mach::InstRewriter &rewriter) {
  return rewriter.value(Opcode::v_sad_u32, {sources[0], sources[1], rewriter.imm(0)});
}

static Value build(dsp::DotOp, ValueRange sources, mach::InstRewriter &rewriter) {
  return rewriter.value(Opcode::v_dot4_u32_u8, sources);
}

/// Adding the half first could overflow, so this adds the last bit that is shifted out.
static Value build(dsp::RoundShiftOp op, ValueRange sources, mach::InstRewriter &rewriter) {
  Value floor = rewriter.value(Opcode::v_lshrrev_b32, {rewriter.imm(op.getAmount()), sources[0]});
  Value half = rewriter.value(Opcode::v_bfe_u32,
                              {sources[0], rewriter.imm(op.getAmount() - 1), rewriter.imm(1)});
  return rewriter.value(Opcode::v_add_u32, {floor, half});
}

static bool isPlain(mach::InstOp inst) {
  return inst.getForm().variant.empty() && inst.hasDefaultFields();
}

namespace {

template <typename SourceOp>
struct Lower : mach::OpToInstPattern<SourceOp> {
  using mach::OpToInstPattern<SourceOp>::OpToInstPattern;

  LogicalResult matchAndRewrite(SourceOp op, mach::InstRewriter &rewriter) const override {
    if (!op.getType().isInteger(32))
      return rewriter.notifyMatchFailure(op, "a lane holds one word");
    SmallVector<Value> sources;
    for (Value operand : op->getOperands())
      sources.push_back(rewriter.toReg(operand, gcn::Bank::vgpr, 1));
    return rewriter.replaceOp(op, rewriter.fromReg(build(op, sources, rewriter), op.getType()));
  }
};

/// v_sad_u32 adds its third operand for nothing.
struct FuseAbsDiff : mach::InstRewritePattern {
  explicit FuseAbsDiff(MLIRContext *context) : InstRewritePattern(Opcode::v_add_u32, context) {}

  LogicalResult matchAndRewrite(mach::InstOp add, mach::InstRewriter &rewriter) const override {
    for (unsigned side : {0, 1}) {
      mach::InstOp sad = mach::matchInst(add->getOperand(side), Opcode::v_sad_u32);
      if (sad && isPlain(add) && isPlain(sad) && mach::matchImm(sad->getOperand(2)) == 0)
        return rewriter.replace(
            add, Opcode::v_sad_u32,
            {sad->getOperand(0), sad->getOperand(1), add->getOperand(1 - side)});
    }
    return failure();
  }
};

struct ToGcnPass : PassWrapper<ToGcnPass, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ToGcnPass)

  StringRef getArgument() const final { return "dsp-to-gcn"; }
  void getDependentDialects(DialectRegistry &registry) const final {
    registry.insert<gcn::GcnDialect, mach::MachDialect>();
  }

  void runOnOperation() final {
    if (!mach::TargetInfo::require(getOperation()))
      return signalPassFailure();
    RewritePatternSet patterns(&getContext());
    patterns.add<Lower<dsp::AbsDiffOp>, Lower<dsp::AddOp>, Lower<dsp::DotOp>,
                 Lower<dsp::RoundShiftOp>, FuseAbsDiff>(&getContext());
    // From the top, each op finds its operands in registers already. Merging blocks could merge
    // the cross-lane operations of different branches.
    GreedyRewriteConfig config;
    config.setUseTopDownTraversal().setRegionSimplificationLevel(GreedySimplifyRegionLevel::Normal);
    if (failed(applyPatternsGreedily(getOperation(), std::move(patterns), config)))
      return signalPassFailure();
    getOperation().walk([&](Operation *op) {
      if (isa_and_present<dsp::DspDialect>(op->getDialect())) {
        op->emitOpError("has no lowering for this chip");
        signalPassFailure();
      }
    });
  }
};

} // namespace

void dsp::registerToGcnPass() { PassRegistration<ToGcnPass>(); }
