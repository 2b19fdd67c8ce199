// Moves invariant instructions out of loops while registers are free.
//
// Needs and leaves stage `virtual`.
//
// A hoisted value is live throughout the loop, so it goes only as far out as the peak pressure of
// each loop that it leaves allows. The steps towards it that nothing else uses go along for free.

#include "passes/analysis/Budget.h"
#include "passes/analysis/Flags.h"
#include "passes/analysis/ImplicitState.h"
#include "passes/analysis/Liveness.h"
#include "passes/mach/Passes.h"
#include "passes/mach/Reshape.h"

namespace lathe::mach {
#define GEN_PASS_DEF_HOIST
#include "passes/mach/Passes.h.inc"
} // namespace lathe::mach

using namespace mlir;
using namespace lathe::mach;

/// How long a chain of steps may go along.
constexpr unsigned kMaxSteps = 4;

namespace {

class Hoister {
public:
  Hoister(FuncOp func, const FlowGraph &graph, const TargetInfo &target);
  void visit(Operation *op, unsigned node);

private:
  bool isMovable(Operation *op) const;
  bool isInvariant(Operation *op, unsigned loop, unsigned depth) const;
  void move(Operation *op, unsigned loop);
  void discountIdleValues(const FlatCode &code, const Liveness &liveness, const Budget &budget);

  const FlowGraph &graph;
  const TargetInfo &target;
  ImplicitState state;
  Pressure limits = {};
  /// By header: the loop's peak, and how much of it was hoisted out of this very loop.
  std::vector<Pressure> peaks, hoisted;
  /// By header: the only node from which the loop is entered, or kNone.
  std::vector<unsigned> preheaders;
  /// The hoisted values that `peaks` and `hoisted` include.
  llvm::DenseSet<Value> counted;
};

} // namespace

Hoister::Hoister(FuncOp func, const FlowGraph &graph, const TargetInfo &target)
    : graph(graph), target(target), state(func, target), hoisted(graph.size()),
      preheaders(graph.size(), FlowGraph::kNone) {
  FlatCode code(graph, target);
  Liveness liveness(code);
  peaks = liveness.getNodePressure();
  Pressure overall = {};
  for (unsigned node = graph.size(); node-- > 0;) {
    unsigned outer = graph.isHeader(node) ? graph[node].outerLoop : graph[node].loop;
    raise(outer == FlowGraph::kNone ? overall : peaks[outer], peaks[node]);
  }
  Budget budget(func, target);
  for (unsigned bank = 0; bank < target.getBanks().size(); ++bank)
    limits[bank] = std::min(budget.size(bank), target.getFreeUnits(func, bank, overall[bank]));
  discountIdleValues(code, liveness, budget);

  // Hoisting needs a single way in, through the header.
  for (auto [index, node] : llvm::enumerate(graph.getNodes()))
    if (graph.isHeader(index))
      preheaders[index] = node.predecessors[WaveEdges].front();
  for (auto [index, node] : llvm::enumerate(graph.getNodes()))
    for (unsigned from : node.predecessors[LaneEdges])
      for (unsigned loop = node.loop; loop != FlowGraph::kNone && !graph.isInLoop(from, loop);
           loop = graph[loop].outerLoop)
        if (loop != index || from != preheaders[loop])
          preheaders[loop] = FlowGraph::kNone;
}

/// Where there are spills anyway, what merely lives through an innermost loop waits in its slot.
void Hoister::discountIdleValues(const FlatCode &code, const Liveness &liveness,
                                 const Budget &budget) {
  llvm::BitVector isOuter(graph.size());
  llvm::DenseSet<std::pair<unsigned, Atom>> reads;
  auto isFull = [&](unsigned loop, unsigned bank) { return peaks[loop][bank] > budget.size(bank); };
  for (auto [index, node] : llvm::enumerate(graph.getNodes())) {
    unsigned loop = node.loop;
    if (graph.isHeader(index) && node.outerLoop != FlowGraph::kNone)
      isOuter.set(node.outerLoop);
    if (loop != FlowGraph::kNone)
      for (unsigned step : code.getSteps(index))
        code.forEachRead(step, [&](Atom atom) {
          if (isFull(loop, code[atom].bank))
            reads.insert({loop, atom});
        });
  }
  for (unsigned loop = 0; loop < graph.size(); ++loop) {
    if (!graph.isHeader(loop) || isOuter[loop])
      continue;
    Pressure needed = peaks[loop];
    for (Atom atom : liveness.getLiveIn(loop))
      if (unsigned bank = code[atom].bank; isFull(loop, bank) && !reads.contains({loop, atom}))
        --needed[bank];
    peaks[loop] = needed;
  }
}

/// Whether each operand is from outside the loop, or could leave it with `op`.
bool Hoister::isInvariant(Operation *op, unsigned loop, unsigned depth) const {
  return llvm::all_of(op->getOperands(), [&](Value operand) {
    if (!graph.isInLoop(graph.getNode(operand.getParentBlock()), loop))
      return true;
    Operation *step = operand.getDefiningOp();
    return depth != 0 && step && step->hasOneUse() && isMovable(step) &&
           isInvariant(step, loop, depth - 1);
  });
}

void Hoister::move(Operation *op, unsigned loop) {
  for (Value operand : op->getOperands())
    if (graph.isInLoop(graph.getNode(operand.getParentBlock()), loop))
      move(operand.getDefiningOp(), loop);
  op->moveBefore(graph[preheaders[loop]].last);
}

bool Hoister::isMovable(Operation *op) const {
  auto inst = dyn_cast<InstOp>(op);
  if (inst ? !inst.isPure() || inst.has(Flag::WritesAllLanes) || state.involves(op)
           : !isa<ImmOp, SymbolOp, UndefOp, ExtractOp, PackOp>(op))
    return false;
  auto isSpecial = [&](Value value) {
    auto type = dyn_cast<RegType>(value.getType());
    return type && (type.isAssigned() || (!value.use_empty() && getFlagBank(value, target)));
  };
  return llvm::none_of(op->getResults(), isSpecial) &&
         llvm::none_of(op->getOperands(), [&](Value operand) {
           return operand.getDefiningOp<PhysRegOp>() || getFlagBank(operand, target);
         });
}

void Hoister::visit(Operation *op, unsigned node) {
  if (!isMovable(op) || !isInvariant(op, graph[node].loop, kMaxSteps))
    return;
  Pressure added = {};
  if (isa<InstOp, PackOp>(op))
    for (Value result : op->getResults())
      if (!getFlagBank(result, target))
        added[target.getBank(result)] += getRegType(result).getUnits();

  SmallVector<unsigned, 4> loops;
  for (unsigned loop = graph[node].loop; loop != FlowGraph::kNone; loop = graph[loop].outerLoop)
    loops.push_back(loop);
  // What was hoisted out of the loops around one is live in it too.
  SmallVector<Pressure, 4> around(loops.size());
  for (size_t depth = loops.size() - 1; depth-- > 0;)
    for (unsigned bank = 0; bank < added.size(); ++bank)
      around[depth][bank] = around[depth + 1][bank] + hoisted[loops[depth + 1]][bank];

  size_t left = 0;
  for (; left < loops.size(); ++left) {
    unsigned loop = loops[left];
    bool fits = llvm::all_of(llvm::seq<unsigned>(added.size()), [&](unsigned bank) {
      return added[bank] == 0 ||
             peaks[loop][bank] + around[left][bank] + added[bank] <= limits[bank];
    });
    if (preheaders[loop] == FlowGraph::kNone || !fits || !isInvariant(op, loop, kMaxSteps))
      break;
  }
  if (left == 0)
    return;
  unsigned outermost = loops[left - 1];
  // A step that was hoisted as far no longer lives through the loop.
  Block *preheader = graph[preheaders[outermost]].last->getBlock();
  for (Value operand : op->getOperands())
    if (operand.hasOneUse() && operand.getParentBlock() == preheader && counted.erase(operand))
      added[target.getBank(operand)] -= getRegType(operand).getUnits();
  move(op, outermost);
  if (isa<InstOp>(op) && op->getNumResults() == 1 && !getFlagBank(op->getResult(0), target))
    counted.insert(op->getResult(0));
  for (unsigned bank = 0; bank < added.size(); ++bank) {
    hoisted[outermost][bank] += added[bank];
    for (unsigned loop : llvm::drop_begin(loops, left - 1))
      peaks[loop][bank] += added[bank];
  }
}

namespace {
struct HoistPass : lathe::mach::impl::HoistBase<HoistPass> {
  void runOnOperation() override {
    FuncOp func = getOperation();
    const TargetInfo *target = TargetInfo::require(func);
    if (!target || failed(requireStage(func, getArgument(), Stage::Virtual)))
      return signalPassFailure();
    markAnalysesPreserved<ImplicitState>();
    splitEdges(func);
    FlowGraph graph(func);
    if (llvm::none_of(graph.getNodes(), [](const auto &node) { return node.loopDepth != 0; }))
      return;
    Hoister hoister(func, graph, *target);
    for (auto [index, node] : llvm::enumerate(graph.getNodes()))
      for (Operation *op = node.first; node.loopDepth != 0 && op != node.last;)
        hoister.visit(std::exchange(op, op->getNextNode()), index);
  }
};
} // namespace
