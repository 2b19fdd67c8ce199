// Unrolls short loops whole, so that their indices become constants.
//
// Needs and leaves structured control flow.

#include "conversions/upstream/Passes.h"
#include "dialects/mach/InstOp.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace lathe::upstream {

#define GEN_PASS_DEF_UNROLLLOOPS
#include "conversions/upstream/Passes.h.inc"

namespace {

constexpr uint64_t kVectorBits = 128;

/// Nothing if the body must not be repeated.
std::optional<uint64_t> measureBody(scf::ForOp loop) {
  uint64_t size = 0;
  WalkResult result = loop.getBody()->walk([&](Operation *op) {
    if (isa<LoopLikeOpInterface, LLVM::InlineAsmOp, mach::InstOp>(op))
      return WalkResult::interrupt();
    uint64_t bits = 1;
    for (Type type : llvm::concat<Type>(op->getOperandTypes(), op->getResultTypes()))
      if (auto vector = dyn_cast<VectorType>(type);
          vector && vector.getRank() == 1 && vector.getElementType().isIntOrFloat())
        bits = std::max<uint64_t>(bits, vector.getNumElements() * vector.getElementTypeBitWidth());
    size += op->hasTrait<OpTrait::IsTerminator>() ? 0 : llvm::divideCeil(bits, kVectorBits);
    return WalkResult::advance();
  });
  return result.wasInterrupted() ? std::nullopt : std::optional(std::max<uint64_t>(size, 1));
}

bool forbidsUnrolling(scf::ForOp loop) {
  return llvm::any_of(loop->getAttrs(), [](NamedAttribute attribute) {
    auto notes = dyn_cast<LLVM::LoopAnnotationAttr>(attribute.getValue());
    return notes && notes.getUnroll() && notes.getUnroll().getDisable() &&
           notes.getUnroll().getDisable().getValue();
  });
}

void unroll(scf::ForOp loop, APInt index, const APInt &step, uint64_t count) {
  OpBuilder builder(loop);
  Type type = loop.getInductionVar().getType();
  SmallVector<Value> carried(loop.getInitArgs());
  for (; count != 0; --count, index += step) {
    IRMapping mapping;
    mapping.map(loop.getInductionVar(),
                arith::ConstantOp::create(builder, loop.getLoc(), IntegerAttr::get(type, index)));
    mapping.map(loop.getRegionIterArgs(), carried);
    for (Operation &op : loop.getBody()->without_terminator())
      builder.clone(op, mapping);
    for (auto [value, yielded] : llvm::zip(carried, loop.getYieldedValues()))
      value = mapping.lookupOrDefault(yielded);
  }
  loop->replaceAllUsesWith(carried);
  loop.erase();
}

struct UnrollLoopsPass : UpstreamPass<impl::UnrollLoopsBase<UnrollLoopsPass>> {
  using UpstreamPass::UpstreamPass;

  void runOnOperation() final {
    getOperation().walk([&](scf::ForOp loop) {
      APInt first, step;
      std::optional<APInt> count = loop.getStaticTripCount();
      if (!count || count->ugt(threshold) || forbidsUnrolling(loop) ||
          !matchPattern(loop.getLowerBound(), m_ConstantInt(&first)) ||
          !matchPattern(loop.getStep(), m_ConstantInt(&step)))
        return;
      if (std::optional<uint64_t> size = measureBody(loop);
          size && *size * count->getZExtValue() <= threshold)
        unroll(loop, first, step, count->getZExtValue());
    });
  }
};

} // namespace
} // namespace lathe::upstream
