// Computes indices in 32 bits where that gives the same result.
//
// Needs:  upstream's dialects, for a GPU.
// Leaves: accesses with one linear index, which are fit only for conversion to the LLVM dialect.
//
// A GPU has 64-bit indices and 32-bit arithmetic. Two facts let most indices be narrow:
//
// - One that is in bounds of a small memref equals its low 32 bits, and those of a sum or a product
//   depend only on those of its operands.
// - If ids are clamped to a limit, a polynomial of them with positive coefficients stays as it is
//   below that limit, and otherwise stays at or above it.

#include "conversions/upstream/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/InferIntRangeInterface.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;

namespace lathe::upstream {

#define GEN_PASS_DEF_NARROWINDICES
#include "conversions/upstream/Passes.h.inc"

namespace {

constexpr unsigned kMaxDepth = 16;
constexpr int64_t kMaxElements = int64_t(1) << 31;
constexpr uint64_t kClamp = 0xffff, kMaxWorkgroupSize = 1024;

/// A polynomial of clamped ids, as an i32.
struct Clamped {
  Value value;
  uint64_t highest = 0, highestUnclamped = 0;
};

class Narrower {
public:
  void narrowAccess(Operation *access, MemRefType type, MutableOperandRange indices);
  void narrowComparison(arith::CmpIOp compare);

private:
  Value getLowBits(Value index, unsigned depth = 0);
  /// Its value is null if `index` is no such polynomial, or may overflow.
  Clamped getClamped(Value index, unsigned depth = 0);
  Clamped clampLeaf(Value index);

  DenseMap<Value, Value> lowBits;
  DenseMap<Value, Clamped> clamped;
};

/// New values are made where the old ones are, so that they serve every use.
ImplicitLocOpBuilder buildAfter(Value value) {
  ImplicitLocOpBuilder builder(value.getLoc(), value.getContext());
  builder.setInsertionPointAfterValue(value);
  return builder;
}

Value repeatOn(Operation *op, Value lhs, Value rhs) {
  OpBuilder builder = buildAfter(op->getResult(0));
  return builder.create(op->getLoc(), op->getName().getIdentifier(), {lhs, rhs}, lhs.getType())
      ->getResult(0);
}

Value truncate(Value index) {
  ImplicitLocOpBuilder builder = buildAfter(index);
  return builder.createOrFold<arith::IndexCastOp>(builder.getI32Type(), index);
}

Value Narrower::getLowBits(Value index, unsigned depth) {
  if (Value low = lowBits.lookup(index))
    return low;
  Operation *op = index.getDefiningOp();
  if (depth == kMaxDepth || !isa_and_present<arith::AddIOp, arith::SubIOp, arith::MulIOp>(op))
    return lowBits[index] = truncate(index);
  Value lhs = getLowBits(op->getOperand(0), depth + 1);
  Value low = repeatOn(op, lhs, getLowBits(op->getOperand(1), depth + 1));
  return lowBits[index] = low;
}

Clamped Narrower::clampLeaf(Value index) {
  auto leaf = index.getDefiningOp<InferIntRangeInterface>();
  uint64_t highest = UINT64_MAX;
  if (leaf && leaf->getNumOperands() == 0 && leaf->getNumResults() == 1)
    leaf.inferResultRanges(
        {}, [&](Value, const ConstantIntRanges &range) { highest = range.umax().getZExtValue(); });
  if (isa_and_present<gpu::ThreadIdOp, gpu::BlockDimOp>(index.getDefiningOp()))
    highest = std::min(highest, kMaxWorkgroupSize);
  if (highest > UINT32_MAX)
    return {};
  Value low = getLowBits(index);
  if (highest <= kClamp)
    return {low, highest, highest};
  ImplicitLocOpBuilder builder = buildAfter(low);
  Value limit = arith::ConstantIntOp::create(builder, kClamp, 32);
  return {builder.createOrFold<arith::MinUIOp>(low, limit), kClamp, highest};
}

Clamped Narrower::getClamped(Value index, unsigned depth) {
  if (auto known = clamped.find(index); known != clamped.end())
    return known->second;
  Operation *op = index.getDefiningOp();
  if (depth == kMaxDepth || !isa_and_present<arith::AddIOp, arith::MulIOp>(op))
    return clamped[index] = clampLeaf(index);
  Clamped lhs = getClamped(op->getOperand(0), depth + 1);
  Clamped rhs = getClamped(op->getOperand(1), depth + 1);
  auto combine = [&](uint64_t a, uint64_t b) {
    return isa<arith::AddIOp>(op) ? llvm::SaturatingAdd(a, b) : llvm::SaturatingMultiply(a, b);
  };
  Clamped result = {nullptr, combine(lhs.highest, rhs.highest),
                    combine(lhs.highestUnclamped, rhs.highestUnclamped)};
  if (lhs.value && rhs.value && result.highest <= INT32_MAX && result.highestUnclamped <= INT64_MAX)
    result.value = repeatOn(op, lhs.value, rhs.value);
  return clamped[index] = result;
}

void Narrower::narrowComparison(arith::CmpIOp compare) {
  APInt bound;
  if (!compare.getLhs().getType().isIndex() ||
      !matchPattern(compare.getRhs(), m_ConstantInt(&bound)) || bound.uge(kClamp))
    return;
  if (Value narrow = getClamped(compare.getLhs()).value)
    compare->setOperands({narrow, getLowBits(compare.getRhs())});
}

/// Such an index is better left to strength reduction, which makes a pointer of it.
bool followsLoop(Value index, unsigned depth) {
  if (auto argument = dyn_cast<BlockArgument>(index))
    return isa<LoopLikeOpInterface>(argument.getOwner()->getParentOp());
  Operation *op = index.getDefiningOp();
  return depth != 0 && isa<arith::AddIOp, arith::SubIOp, arith::MulIOp>(op) &&
         llvm::any_of(op->getOperands(), [&](Value x) { return followsLoop(x, depth - 1); });
}

void Narrower::narrowAccess(Operation *access, MemRefType type, MutableOperandRange indices) {
  SmallVector<int64_t> strides;
  int64_t offset = 0, last = 0;
  if (indices.empty() || !type.hasStaticShape() ||
      failed(type.getStridesAndOffset(strides, offset)) || strides.back() != 1)
    return;
  for (auto [size, stride] : llvm::zip(type.getShape(), strides)) {
    if (stride < 0 || stride >= kMaxElements || size >= kMaxElements)
      return;
    last += size * stride;
    if (last >= kMaxElements)
      return;
  }
  if (llvm::any_of(indices, [](OpOperand &index) { return followsLoop(index.get(), 6); }))
    return;

  ImplicitLocOpBuilder builder(access->getLoc(), access);
  Value linear = arith::ConstantIntOp::create(builder, 0, 32);
  for (auto [index, size, stride] : llvm::zip(indices, type.getShape(), strides)) {
    Value narrow = size <= int64_t(kClamp) ? getClamped(index.get()).value : nullptr;
    Value term =
        builder.createOrFold<arith::MulIOp>(narrow ? narrow : getLowBits(index.get()),
                                            arith::ConstantIntOp::create(builder, stride, 32));
    linear = builder.createOrFold<arith::AddIOp>(linear, term);
  }
  SmallVector<Value> narrowed(indices.size(), arith::ConstantIndexOp::create(builder, 0));
  narrowed.back() = builder.createOrFold<arith::IndexCastUIOp>(builder.getIndexType(), linear);
  indices.assign(narrowed);
}

struct NarrowIndicesPass : UpstreamPass<impl::NarrowIndicesBase<NarrowIndicesPass>> {
  void runOnOperation() final {
    Narrower narrower;
    getOperation().walk([&](Operation *op) {
      TypeSwitch<Operation *>(op)
          .Case<memref::LoadOp, memref::StoreOp, vector::LoadOp, vector::StoreOp>([&](auto access) {
            narrower.narrowAccess(access, access.getMemRefType(), access.getIndicesMutable());
          })
          .Case([&](arith::CmpIOp compare) { narrower.narrowComparison(compare); });
    });
  }
};

} // namespace
} // namespace lathe::upstream
