// Marks what observable ops need, and sweeps the rest.
//
// Every observable instruction sees all implicit state, but for branches and for an exit such as
// s_endpgm, which see only their operands. A write of state lives if it reaches a live reader.

#include "passes/mach/DeadCode.h"

#include "passes/analysis/FlowGraph.h"
#include "passes/mach/Reshape.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::mach;

namespace {

class Marker {
public:
  Marker(FuncOp func, const TargetInfo &target, const ImplicitState &state);

  bool isLive(Value value) const { return liveValues.contains(value); }
  bool isLive(Operation *op) const {
    return llvm::any_of(op->getResults(), [&](Value result) { return isLive(result); }) ||
           mustStay(op) || keptOps.contains(op);
  }

private:
  bool mustStay(Operation *op) const;
  void need(Value value);
  void needInputsOf(Operation *op);
  void needStateBefore(Operation *op, StateSet wanted);
  void followState(Operation *op, StateSet wanted);

  FuncOp func;
  const TargetInfo &target;
  const ImplicitState &state;
  llvm::DenseSet<Value> liveValues;
  /// Writes of state and region ops that live, whether or not their results do.
  llvm::DenseSet<Operation *> keptOps;
  /// Of the last op whose inputs were needed.
  Block *lastBlock = nullptr;
  SmallVector<Value> pendingValues;
  SmallVector<std::pair<Operation *, StateSet>> pendingState;
  llvm::DenseMap<Operation *, StateSet> liveBefore;
  /// For the first op of a node, the last ops of its predecessors.
  llvm::DenseMap<Operation *, SmallVector<Operation *, 2>> predecessors;
};

} // namespace

static bool hasEffect(Operation *op) {
  if (auto inst = dyn_cast<InstOp>(op))
    return inst.isObservable();
  if (auto assembly = dyn_cast<InlineAsmOp>(op))
    return assembly.isObservable();
  return !isName(op) && !isa<ParallelCopyOp, YieldOp>(op) && op->getNumRegions() == 0;
}

bool Marker::mustStay(Operation *op) const {
  if (state.getWrites(op) != 0)
    return !isa<InstOp>(op) && hasEffect(op);
  return hasEffect(op) || (!isName(op) && llvm::any_of(op->getResults(), [&](Value result) {
           return target.isReserved(getRegType(result));
         }));
}

void Marker::need(Value value) {
  if (liveValues.insert(value).second)
    pendingValues.push_back(value);
}

void Marker::needStateBefore(Operation *op, StateSet wanted) {
  if (wanted == 0)
    return;
  StateSet &known = liveBefore[op];
  if (StateSet added = wanted & ~known)
    pendingState.emplace_back(op, added);
  known |= wanted;
}

void Marker::needInputsOf(Operation *op) {
  bool isPlain = isa<InstOp>(op) && op->getNumSuccessors() == 0;
  for (Value operand : isPlain ? op->getOperands() : getOwnOperands(op))
    need(operand);
  for (Region &region : op->getRegions())
    for (Block &block : region)
      if (auto yield = dyn_cast<YieldOp>(block.back()); yield && yield.getRestore())
        need(yield.getRestore());
  if (state.getWritten() != 0) {
    bool seesAll =
        !op->hasTrait<OpTrait::IsTerminator>() && state.getWrites(op) == 0 && hasEffect(op);
    needStateBefore(op, seesAll ? state.getWritten() : state.getReads(op));
  }
  if (std::exchange(lastBlock, op->getBlock()) == op->getBlock())
    return;
  if (Operation *parent = op->getParentOp(); parent != func && keptOps.insert(parent).second)
    needInputsOf(parent);
}

void Marker::followState(Operation *op, StateSet wanted) {
  auto visit = [&](Operation *earlier) {
    StateSet writes = state.getWrites(earlier);
    if ((writes & wanted) != 0 && keptOps.insert(earlier).second)
      needInputsOf(earlier);
    needStateBefore(earlier, wanted & ~writes);
  };
  if (auto start = predecessors.find(op); start != predecessors.end())
    llvm::for_each(start->second, visit);
  else
    visit(op->getPrevNode());
}

Marker::Marker(FuncOp func, const TargetInfo &target, const ImplicitState &state)
    : func(func), target(target), state(state) {
  if (state.getWritten() != 0) {
    FlowGraph graph(func);
    for (const FlowGraph::Node &node : graph.getNodes())
      predecessors[node.first] = llvm::map_to_vector<2>(
          node.predecessors[WaveEdges], [&](unsigned from) { return graph[from].last; });
  }
  size_t numOps = 0;
  walkOps(func.getBody(), [&](Operation *op) {
    ++numOps;
    if (mustStay(op))
      needInputsOf(op);
  });
  liveValues.reserve(numOps);
  while (!pendingValues.empty() || !pendingState.empty()) {
    if (pendingValues.empty()) {
      auto [op, wanted] = pendingState.pop_back_val();
      followState(op, wanted);
      continue;
    }
    Value value = pendingValues.pop_back_val();
    Operation *op = value.getDefiningOp();
    if (op ? op->getNumRegions() != 0 : !value.getParentBlock()->isEntryBlock())
      for (OpOperand *operand : getIncoming(value))
        need(operand->get());
    if (op)
      needInputsOf(op);
  }
}

void lathe::mach::removeDeadCode(FuncOp func, const TargetInfo &target,
                                 const ImplicitState &state) {
  Marker marker(func, target, state);
  auto findDead = [&](ValueRange values) {
    llvm::BitVector dead(values.size());
    for (auto [index, value] : llvm::enumerate(values))
      dead[index] = !marker.isLive(value);
    return dead;
  };
  SmallVector<Operation *> deadOps;
  SmallVector<std::pair<Operation *, llvm::BitVector>> regionOps;
  walkBlocks(func.getBody(), [&](Block *block) {
    if (!block->isEntryBlock())
      eraseArguments(*block, findDead(block->getArguments()));
    for (Operation &op : *block) {
      if (!isa<YieldOp>(op) && !marker.isLive(&op))
        deadOps.push_back(&op);
      else if (op.getNumRegions() != 0)
        regionOps.emplace_back(&op, findDead(op.getResults()));
    }
  });
  for (auto &[op, results] : regionOps)
    eraseResults(op, results);
  // Inner ops come first, so none is erased twice.
  for (Operation *op : deadOps) {
    op->dropAllUses();
    op->erase();
  }
}
