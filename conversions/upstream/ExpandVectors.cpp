// Runs upstream's progressive lowering of vectors. `convert-vector-to-llvm` does much the same, but
// goes on to a conversion that knows neither the target's index width nor its address spaces.
//
// Needs:  upstream's dialects.
// Leaves: vector ops that have a form in the LLVM dialect.

#include "conversions/upstream/Passes.h"

#include "mlir/Conversion/VectorToSCF/VectorToSCF.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Dialect/Vector/Transforms/VectorRewritePatterns.h"

using namespace mlir;
using namespace mlir::vector;

namespace lathe::upstream {

#define GEN_PASS_DEF_EXPANDVECTORS
#include "conversions/upstream/Passes.h.inc"

namespace {

/// Only a transfer can be split into rows.
template <typename Access>
LogicalResult makeTransfer(Access access, PatternRewriter &rewriter) {
  VectorType type = access.getVectorType();
  if (type.getRank() < 2 || isa<VectorType>(access.getMemRefType().getElementType()))
    return failure();
  SmallVector<bool> inBounds(type.getRank(), true);
  if constexpr (std::is_same_v<Access, LoadOp>)
    rewriter.replaceOpWithNewOp<TransferReadOp>(access, type, access.getBase(), access.getIndices(),
                                                /*padding=*/std::nullopt, inBounds);
  else
    rewriter.replaceOpWithNewOp<TransferWriteOp>(access, access.getValueToStore(), access.getBase(),
                                                 access.getIndices(), inBounds);
  return success();
}

/// A vectorised matrix product arrives as broadcasts, a multiplication and a reduction.
void raiseContractions(RewritePatternSet &patterns) {
  populateVectorMaskLoweringPatternsForSideEffectingOps(patterns);
  populateVectorTransferPermutationMapLoweringPatterns(patterns);
  populateVectorReductionToContractPatterns(patterns);
}

void lowerComputations(RewritePatternSet &patterns) {
  populateVectorContractLoweringPatterns(patterns, VectorContractLowering::OuterProduct);
  populateVectorMultiReductionLoweringPatterns(patterns,
                                               VectorMultiReductionLowering::InnerParallel);
  populateVectorScanLoweringPatterns(patterns);
  populateCastAwayVectorLeadingOneDimPatterns(patterns);
}

void lowerTransfers(RewritePatternSet &patterns) {
  patterns.add(makeTransfer<LoadOp>).add(makeTransfer<StoreOp>);
  populateVectorTransferPermutationMapLoweringPatterns(patterns);
  populateVectorToSCFConversionPatterns(patterns, VectorTransferToSCFOptions().enableFullUnroll());
  populateVectorTransferLoweringPatterns(patterns, /*maxTransferRank=*/1);
}

void lowerShapes(RewritePatternSet &patterns) {
  populateVectorToVectorCanonicalizationPatterns(patterns);
  populateVectorBitCastLoweringPatterns(patterns);
  populateVectorBroadcastLoweringPatterns(patterns);
  populateVectorOuterProductLoweringPatterns(patterns);
  populateVectorMaskOpLoweringPatterns(patterns);
  populateVectorShapeCastLoweringPatterns(patterns);
  populateVectorInterleaveLoweringPatterns(patterns);
  populateVectorTransposeLoweringPatterns(patterns, VectorTransposeLowering::EltWise);
  populateVectorTransferLoweringPatterns(patterns, /*maxTransferRank=*/1);
  populateVectorMaskMaterializationPatterns(patterns, /*force32BitVectorIndices=*/true);
  populateVectorInsertExtractStridedSliceTransforms(patterns);
  populateVectorStepLoweringPatterns(patterns);
  populateVectorRankReducingFMAPattern(patterns);
  populateVectorGatherLoweringPatterns(patterns);
  populateVectorFromElementsUnrollPatterns(patterns);
  populateVectorToElementsUnrollPatterns(patterns);
}

struct ExpandVectorsPass : UpstreamPass<impl::ExpandVectorsBase<ExpandVectorsPass>> {
  void runOnOperation() final {
    for (auto *populate : {raiseContractions, lowerComputations, lowerTransfers, lowerShapes}) {
      RewritePatternSet patterns(&getContext());
      populate(patterns);
      // What is left is reported after conversion.
      (void)applyPatternsGreedily(getOperation(), std::move(patterns), getSafeConfig());
    }
  }
};

} // namespace
} // namespace lathe::upstream
