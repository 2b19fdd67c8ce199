// Turns each `llvm.switch` into a balanced tree of comparisons over ranges of cases.

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "passes/prepare/Passes.h"

using namespace mlir;

namespace lathe::prepare {

#define GEN_PASS_DEF_LOWERSWITCHES
#include "passes/prepare/Passes.h.inc"

namespace {

/// Up to this many ranges are tested one after another.
constexpr size_t kMaxChain = 3;

struct Edge {
  Block *block;
  ValueRange operands;

  bool operator==(const Edge &other) const {
    return block == other.block && llvm::equal(operands, other.operands);
  }
};

struct CaseRange {
  APInt first;
  APInt last;
  Edge edge;
};

class TreeBuilder {
public:
  explicit TreeBuilder(LLVM::SwitchOp op)
      : op(op), builder(op), fallback{op.getDefaultDestination(), op.getDefaultOperands()} {}

  void run() {
    build(findRanges());
    op.erase();
  }

private:
  SmallVector<CaseRange> findRanges() {
    SmallVector<CaseRange> cases;
    if (DenseIntElementsAttr values = op.getCaseValuesAttr())
      for (auto [value, block, operands] :
           llvm::zip(values.getValues<APInt>(), op.getCaseDestinations(), op.getCaseOperands()))
        if (Edge edge{block, operands}; !(edge == fallback))
          cases.push_back({value, value, edge});
    llvm::sort(cases, [](auto &a, auto &b) { return a.first.slt(b.first); });

    SmallVector<CaseRange> ranges;
    for (CaseRange &next : cases) {
      if (!ranges.empty() && ranges.back().edge == next.edge &&
          ranges.back().last + 1 == next.first)
        ranges.back().last = next.last;
      else
        ranges.push_back(next);
    }
    return ranges;
  }

  /// Ends the current block with the tests for `ranges`.
  void build(ArrayRef<CaseRange> ranges) {
    if (std::optional<Edge> edge = findOnlyEdge(ranges)) {
      LLVM::BrOp::create(builder, op.getLoc(), edge->operands, edge->block);
      return;
    }
    if (ranges.size() <= kMaxChain) {
      Value isInside = test(ranges.front());
      branch(isInside, ranges.front().edge, buildApart(ranges.drop_front()));
      return;
    }
    size_t middle = ranges.size() / 2;
    Value isBelow = compare(LLVM::ICmpPredicate::slt, op.getValue(), ranges[middle].first);
    Edge above = buildApart(ranges.drop_front(middle));
    branch(isBelow, buildApart(ranges.take_front(middle)), above);
  }

  /// Where control goes, if that needs no test.
  std::optional<Edge> findOnlyEdge(ArrayRef<CaseRange> ranges) {
    if (ranges.empty())
      return fallback;
    if (ranges.size() == 1 && isa<LLVM::UnreachableOp>(fallback.block->front()))
      return ranges.front().edge;
    return std::nullopt;
  }

  Edge buildApart(ArrayRef<CaseRange> ranges) {
    if (std::optional<Edge> edge = findOnlyEdge(ranges))
      return *edge;
    OpBuilder::InsertionGuard guard(builder);
    Block *current = builder.getBlock();
    Block *block = builder.createBlock(current->getParent(), std::next(current->getIterator()));
    build(ranges);
    return {block, {}};
  }

  Value constant(const APInt &value) {
    return LLVM::ConstantOp::create(builder, op.getLoc(), op.getValue().getType(), value);
  }

  Value compare(LLVM::ICmpPredicate predicate, Value value, const APInt &bound) {
    return LLVM::ICmpOp::create(builder, op.getLoc(), predicate, value, constant(bound));
  }

  Value test(const CaseRange &range) {
    Value value = op.getValue();
    if (range.first == range.last)
      return compare(LLVM::ICmpPredicate::eq, value, range.first);
    if (!range.first.isZero())
      value = LLVM::SubOp::create(builder, op.getLoc(), value, constant(range.first));
    return compare(LLVM::ICmpPredicate::ule, value, range.last - range.first);
  }

  void branch(Value condition, const Edge &taken, const Edge &other) {
    LLVM::CondBrOp::create(builder, op.getLoc(), condition, taken.block, taken.operands,
                           other.block, other.operands);
  }

  LLVM::SwitchOp op;
  OpBuilder builder;
  Edge fallback;
};

class LowerSwitchesPass : public impl::LowerSwitchesBase<LowerSwitchesPass> {
  void runOnOperation() override {
    for (auto function : getOperation().getOps<LLVM::LLVMFuncOp>())
      for (Block &block : function.getBody())
        if (auto op = dyn_cast<LLVM::SwitchOp>(block.back()))
          TreeBuilder(op).run();
  }
};

} // namespace
} // namespace lathe::prepare
