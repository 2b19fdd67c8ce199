// Rewrites the ops that upstream's conversions leave alone, or leave to a run-time library.
//
// Needs:  upstream's dialects, with a GPU's code in a `gpu.module`.
// Leaves: the same dialects, without those ops.

#include "conversions/upstream/Passes.h"
#include "dialects/gcn/Gcn.h"

#include "mlir/Conversion/MathToLibm/MathToLibm.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/GPU/Transforms/Passes.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Math/Transforms/Passes.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Transforms/DialectConversion.h"

using namespace mlir;

namespace lathe::upstream {

#define GEN_PASS_DEF_EXPANDOPS
#include "conversions/upstream/Passes.h.inc"

namespace {

/// Upstream copies the others with memcpy, and these with a function of its runner's library.
LogicalResult expandCopy(memref::CopyOp copy, PatternRewriter &rewriter) {
  auto source = dyn_cast<MemRefType>(copy.getSource().getType());
  auto target = dyn_cast<MemRefType>(copy.getTarget().getType());
  if (!source || !target || (source.getLayout().isIdentity() && target.getLayout().isIdentity()))
    return failure();
  Location loc = copy.getLoc();
  SmallVector<Value> sizes;
  for (int64_t dimension : llvm::seq(source.getRank()))
    sizes.push_back(rewriter.createOrFold<memref::DimOp>(loc, copy.getSource(), dimension));
  SmallVector<Value> zeros(sizes.size(), arith::ConstantIndexOp::create(rewriter, loc, 0));
  SmallVector<Value> ones(sizes.size(), arith::ConstantIndexOp::create(rewriter, loc, 1));
  scf::buildLoopNest(rewriter, loc, zeros, sizes, ones, [&](OpBuilder &b, Location, ValueRange at) {
    Value element = memref::LoadOp::create(b, loc, copy.getSource(), at);
    memref::StoreOp::create(b, loc, element, copy.getTarget(), at);
  });
  rewriter.eraseOp(copy);
  return success();
}

LogicalResult takeAddress(mach::ToRegOp cast, PatternRewriter &rewriter) {
  Value memory = cast.getSource();
  auto type = dyn_cast<MemRefType>(memory.getType());
  if (!type || !type.isStrided() || !isa<IntegerType, FloatType, VectorType>(type.getElementType()))
    return failure();
  ImplicitLocOpBuilder b(cast.getLoc(), rewriter);
  Value base = memref::ExtractAlignedPointerAsIndexOp::create(b, memory);
  Value offset = memref::ExtractStridedMetadataOp::create(b, memory).getOffset();
  auto size = DataLayout::closest(cast).getTypeSize(type.getElementType()).getFixedValue();
  offset = arith::MulIOp::create(b, offset,
                                 arith::ConstantIndexOp::create(b, static_cast<int64_t>(size)));
  Value address = arith::AddIOp::create(b, base, offset);
  // An address in a workgroup's or a lane's memory has 32 bits.
  if (cast->getParentOfType<gpu::GPUModuleOp>() && cast.getType().getUnits() == 1 &&
      type.getMemorySpace() &&
      !type.getMemorySpace().getDialect().getNamespace().contains("amdgpu"))
    address = arith::IndexCastOp::create(b, b.getI32Type(), address);
  rewriter.modifyOpInPlace(cast, [&] { cast.getSourceMutable().set(address); });
  return success();
}

/// By squaring. With a negative exponent, only 1 and -1 give anything but 0.
LogicalResult expandPower(math::IPowIOp power, PatternRewriter &rewriter) {
  ImplicitLocOpBuilder b(power.getLoc(), rewriter);
  auto number = [&](int64_t value) {
    return createScalarOrSplatConstant(b, power.getLoc(), power.getType(), value);
  };
  auto compare = [&](arith::CmpIPredicate predicate, Value lhs, int64_t rhs) {
    return arith::CmpIOp::create(b, predicate, lhs, number(rhs));
  };
  Value result = number(1), square = power.getLhs(), exponent = power.getRhs();
  for (unsigned bit : llvm::seq(getElementTypeOrSelf(power.getType()).getIntOrFloatBitWidth())) {
    Value shifted = arith::ShRUIOp::create(b, exponent, number(bit));
    Value isSet =
        compare(arith::CmpIPredicate::ne, arith::AndIOp::create(b, shifted, number(1)), 0);
    result = arith::SelectOp::create(b, isSet, arith::MulIOp::create(b, result, square), result);
    square = arith::MulIOp::create(b, square, square);
  }
  Value isLarge = compare(arith::CmpIPredicate::ugt, math::AbsIOp::create(b, power.getLhs()), 1);
  Value isNegative = compare(arith::CmpIPredicate::slt, exponent, 0);
  rewriter.replaceOp(
      power,
      arith::SelectOp::create(b, arith::AndIOp::create(b, isLarge, isNegative), number(0), result));
  return success();
}

/// Upstream's own expansion gives wrong results.
LogicalResult expandClamp(math::ClampFOp clamp, PatternRewriter &rewriter) {
  Value raised =
      arith::MaximumFOp::create(rewriter, clamp.getLoc(), clamp.getValue(), clamp.getMin());
  rewriter.replaceOpWithNewOp<arith::MinimumFOp>(clamp, raised, clamp.getMax());
  return success();
}

LogicalResult reduceEachElement(gpu::SubgroupReduceOp reduce, PatternRewriter &rewriter) {
  if (!isa<VectorType>(reduce.getType()))
    return failure();
  ImplicitLocOpBuilder b(reduce.getLoc(), rewriter);
  SmallVector<Value> results;
  for (Value element : vector::ToElementsOp::create(b, reduce.getValue()).getResults())
    results.push_back(gpu::SubgroupReduceOp::create(b, element, reduce.getOp(), reduce.getUniform(),
                                                    reduce.getClusterSize(),
                                                    reduce.getClusterStride()));
  rewriter.replaceOpWithNewOp<vector::FromElementsOp>(reduce, reduce.getType(), results);
  return success();
}

LogicalResult trapUnless(cf::AssertOp check, PatternRewriter &rewriter) {
  auto choice = scf::IfOp::create(rewriter, check.getLoc(), check.getArg(), /*withElse=*/true);
  rewriter.setInsertionPointToStart(choice.elseBlock());
  LLVM::Trap::create(rewriter, check.getLoc());
  rewriter.eraseOp(check);
  return success();
}

/// Each thread would run every iteration.
LogicalResult refuseMappedLoops(ModuleOp module) {
  WalkResult result = module.walk([](Operation *op) -> WalkResult {
    auto forall = dyn_cast<scf::ForallOp>(op);
    if (forall ? forall.getMapping() && !forall.getMapping()->empty()
               : isa<scf::ParallelOp>(op) && op->hasAttr("mapping"))
      return emitError(op->getLoc(), "cannot compile a loop that has a 'mapping': "
                                     "distribute it to threads first");
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}

void approximate(ModuleOp module) {
  SmallVector<Operation *> ops;
  module.walk([&](arith::ArithFastMathInterface op) {
    if (isa<math::AcosOp, math::AsinOp, math::Atan2Op, math::AtanOp, math::CbrtOp, math::CosOp,
            math::ErfOp, math::ErfcOp, math::ExpM1Op, math::Log1pOp, math::SinOp, math::TanhOp>(
            op.getOperation()) &&
        !getElementTypeOrSelf(op->getResult(0)).isF64() &&
        bitEnumContainsAll(op.getFastMathFlagsAttr().getValue(), arith::FastMathFlags::afn))
      ops.push_back(op);
  });
  RewritePatternSet patterns(module.getContext());
  auto all = [](StringRef) { return true; };
  auto isInexact = [](StringRef name) { return name != "math.exp" && name != "math.log"; };
  populateMathF32ExpansionPatterns(patterns, all);
  populateMathPolynomialApproximationPatterns(patterns, isInexact);
  (void)applyOpPatternsGreedily(
      ops, std::move(patterns),
      getSafeConfig().setStrictness(GreedyRewriteStrictness::ExistingAndNewOps));
}

/// Upstream would take `expm1` and `log1p` apart, and lose their precision near zero.
LogicalResult callLibm(ModuleOp module) {
  ConversionTarget target(*module.getContext());
  target.markUnknownOpDynamicallyLegal([](Operation *op) {
    return !isa<math::AcoshOp, math::AsinhOp, math::AtanhOp, math::CbrtOp, math::ErfOp,
                math::ErfcOp, math::ExpM1Op, math::Log1pOp>(op);
  });
  RewritePatternSet patterns(module.getContext());
  populateMathToLibmConversionPatterns(patterns);
  return applyPartialConversion(module, target, std::move(patterns));
}

struct ExpandOpsPass : UpstreamPass<impl::ExpandOpsBase<ExpandOpsPass>> {
  void runOnOperation() final {
    ModuleOp module = getOperation();
    bool isGpu = !module.getOps<gpu::GPUModuleOp>().empty();
    if (isGpu ? failed(refuseMappedLoops(module)) : failed(callLibm(module)))
      return signalPassFailure();
    RewritePatternSet patterns(&getContext());
    patterns.add(expandCopy).add(takeAddress).add(expandPower);
    if (isGpu) {
      approximate(module);
      patterns.add(trapUnless);
      patterns.add(reduceEachElement, /*benefit=*/3);
      // A number is padded to the width that its pattern names, so the narrower comes first.
      for (auto [bits, benefit] : {std::pair(32U, 2), std::pair(64U, 1)}) {
        populateGpuLowerSubgroupReduceToShufflePatterns(patterns, gcn::kWaveSize, bits, benefit);
        populateGpuLowerClusteredSubgroupReduceToShufflePatterns(patterns, gcn::kWaveSize, bits,
                                                                 benefit);
      }
      populateGpuSubgroupIdPatterns(patterns);
    } else {
      patterns.add(expandClamp);
    }
    (void)applyPatternsGreedily(module, std::move(patterns), getSafeConfig());
  }
};

} // namespace
} // namespace lathe::upstream
