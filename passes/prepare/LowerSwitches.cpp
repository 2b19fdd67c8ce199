// Turns each `llvm.switch` into a balanced tree of comparisons over ranges of cases. Where many
// ranges lie close together, a leaf of the tree may be a table.
//
// Needs:  the LLVM dialect.
// Leaves: no `llvm.switch` but tables, whose cases count from 0 and whose default is unreachable.

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "passes/prepare/Passes.h"

using namespace mlir;

namespace lathe::prepare {

#define GEN_PASS_DEF_LOWERSWITCHES
#include "passes/prepare/Passes.h.inc"

namespace {

/// Up to this many ranges are tested one after another.
constexpr size_t kMaxChain = 3;
/// A table has at most this many entries for each range in it.
constexpr uint64_t kMaxEntriesPerRange = 10;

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
  /// If not empty, `edge` is unused and a table chooses among these.
  ArrayRef<CaseRange> members = {};
};

class TreeBuilder {
public:
  explicit TreeBuilder(LLVM::SwitchOp op)
      : op(op), builder(op), fallback{op.getDefaultDestination(), op.getDefaultOperands()} {}

  void run(unsigned minTableRanges) {
    SmallVector<CaseRange> ranges = findRanges();
    build(minTableRanges == 0 ? ranges : formTables(ranges, minTableRanges));
    op.erase();
  }

private:
  SmallVector<CaseRange> findRanges() {
    SmallVector<CaseRange> cases;
    // The op's own range of ranges adds up all the earlier sizes for each.
    OperandRange rest = op.getCaseOperands().join();
    if (DenseIntElementsAttr values = op.getCaseValuesAttr())
      for (auto [value, block] : llvm::zip(values.getValues<APInt>(), op.getCaseDestinations())) {
        if (Edge edge{block, rest.take_front(block->getNumArguments())}; !(edge == fallback))
          cases.push_back({value, value, edge});
        rest = rest.drop_front(block->getNumArguments());
      }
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

  static SmallVector<CaseRange> formTables(ArrayRef<CaseRange> ranges, unsigned minTableRanges) {
    SmallVector<CaseRange> leaves;
    while (!ranges.empty()) {
      // The first few may be further apart, if the rest make up for it.
      auto fits = [&](size_t count) {
        return (ranges[count - 1].last - ranges.front().first)
            .ult(kMaxEntriesPerRange * std::max<size_t>(count, minTableRanges));
      };
      size_t count = 1;
      while (count < ranges.size() && fits(count + 1))
        ++count;
      leaves.push_back(ranges.front());
      if (count < std::max(minTableRanges, 2U)) {
        count = 1;
      } else {
        leaves.back().last = ranges[count - 1].last;
        leaves.back().members = ranges.take_front(count);
      }
      ranges = ranges.drop_front(count);
    }
    return leaves;
  }

  /// Ends the current block with the tests for `ranges`.
  void build(ArrayRef<CaseRange> ranges) {
    if (std::optional<Edge> edge = findOnlyEdge(ranges)) {
      LLVM::BrOp::create(builder, op.getLoc(), edge->operands, edge->block);
      return;
    }
    if (ranges.size() <= kMaxChain) {
      const CaseRange &range = ranges.front();
      if (!range.members.empty())
        return testAndBuildTable(range, ranges.drop_front());
      Value isInside = test(range);
      branch(isInside, range.edge, buildApart(ranges.drop_front()));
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
    if (ranges.size() == 1 && ranges.front().members.empty() && isExhaustive())
      return ranges.front().edge;
    return std::nullopt;
  }

  bool isExhaustive() const { return isa<LLVM::UnreachableOp>(fallback.block->front()); }

  Block *beginBlock() {
    Block *current = builder.getBlock();
    return builder.createBlock(current->getParent(), std::next(current->getIterator()));
  }

  void testAndBuildTable(const CaseRange &table, ArrayRef<CaseRange> rest) {
    Value index = getDistanceFrom(table.first);
    if (!rest.empty() || !isExhaustive()) {
      Value isInside = compare(LLVM::ICmpPredicate::ule, index, table.last - table.first);
      Edge outside = buildApart(rest);
      OpBuilder::InsertPoint end = builder.saveInsertionPoint();
      Block *inside = beginBlock();
      builder.restoreInsertionPoint(end);
      branch(isInside, {inside, {}}, outside);
      builder.setInsertionPointToEnd(inside);
    }
    buildTable(table, index);
  }

  void buildTable(const CaseRange &table, Value index) {
    if (unsigned bits = table.first.getBitWidth(); bits < 32)
      index = LLVM::ZExtOp::create(builder, op.getLoc(), builder.getI32Type(), index);
    else if (bits > 32)
      index = LLVM::TruncOp::create(builder, op.getLoc(), builder.getI32Type(), index);

    SmallVector<Block *> blocks;
    SmallVector<ValueRange> operands;
    auto fill = [&](uint64_t end, const Edge &edge) {
      blocks.resize(end, edge.block);
      operands.resize(end, edge.operands);
    };
    for (const CaseRange &range : table.members) {
      fill((range.first - table.first).getZExtValue(), isExhaustive() ? range.edge : fallback);
      fill((range.last - table.first).getZExtValue() + 1, range.edge);
    }
    OpBuilder::InsertPoint end = builder.saveInsertionPoint();
    Block *never = beginBlock();
    LLVM::UnreachableOp::create(builder, op.getLoc());
    builder.restoreInsertionPoint(end);
    LLVM::SwitchOp::create(builder, op.getLoc(), index, never, ValueRange(),
                           llvm::to_vector_of<int32_t>(llvm::seq(blocks.size())), blocks, operands);
  }

  Edge buildApart(ArrayRef<CaseRange> ranges) {
    if (std::optional<Edge> edge = findOnlyEdge(ranges))
      return *edge;
    OpBuilder::InsertionGuard guard(builder);
    Block *block = beginBlock();
    build(ranges);
    return {block, {}};
  }

  Value constant(const APInt &value) {
    return LLVM::ConstantOp::create(builder, op.getLoc(), op.getValue().getType(), value);
  }

  Value compare(LLVM::ICmpPredicate predicate, Value value, const APInt &bound) {
    return LLVM::ICmpOp::create(builder, op.getLoc(), predicate, value, constant(bound));
  }

  Value getDistanceFrom(const APInt &first) {
    if (first.isZero())
      return op.getValue();
    return LLVM::SubOp::create(builder, op.getLoc(), op.getValue(), constant(first));
  }

  Value test(const CaseRange &range) {
    if (range.first == range.last)
      return compare(LLVM::ICmpPredicate::eq, op.getValue(), range.first);
    return compare(LLVM::ICmpPredicate::ule, getDistanceFrom(range.first),
                   range.last - range.first);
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
  using Base::Base;

  void runOnOperation() override {
    SmallVector<LLVM::SwitchOp> switches;
    for (auto function : getOperation().getOps<LLVM::LLVMFuncOp>())
      for (Block &block : function.getBody())
        if (auto op = dyn_cast<LLVM::SwitchOp>(block.back()))
          switches.push_back(op);
    for (LLVM::SwitchOp op : switches)
      TreeBuilder(op).run(minTableRanges);
  }
};

} // namespace
} // namespace lathe::prepare
