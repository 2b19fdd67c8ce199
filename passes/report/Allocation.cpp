// The allocator's own liveness ends with stage `virtual`. This one is on registers: it walks back
// from each use to the write before it, and carries the definition that the operand names.

#include "passes/report/Allocation.h"

#include "passes/analysis/Budget.h"
#include "passes/report/Copies.h"
#include "passes/report/Locations.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::mach;
using namespace lathe::report;

constexpr unsigned kNone = Allocation::kNone, kDead = kNone - 1;

namespace {

class Surveyor {
public:
  Surveyor(FuncOp func, const TargetInfo &target, Demand *demand, Allocation &result)
      : graph(func), target(target), demand(demand), result(result) {}

  void run(FuncOp func);

private:
  /// By bank and unit: the point of the definition, kNone for an input, or kDead.
  using State = std::array<std::vector<unsigned>, kMaxBanks>;

  void numberPoints();
  void findSteps(unsigned node);
  void addTransfers(unsigned point);
  void addEviction(StringRef kind, unsigned point, RegType from, Value reg);
  Location locate(Value value);

  template <typename Visit>
  void forEachUnit(State &state, Value value, Visit visit);
  unsigned getHolder(Value value, unsigned unit);
  State getExit(unsigned node);
  void walkBack(unsigned node, State &state, bool records);
  void record(unsigned point, const State &state);

  FlowGraph graph;
  const TargetInfo &target;
  Demand *demand;
  Allocation &result;
  Definitions definitions;
  std::vector<Operation *> ops;
  DenseMap<Operation *, unsigned> numbers;
  /// By node, and one more.
  std::vector<unsigned> firstPoints;
  std::vector<State> entries;
  llvm::BitVector isRepeated;
};

} // namespace

void Surveyor::numberPoints() {
  DenseMap<unsigned, unsigned> loopsOfHeaders;
  for (auto [index, node] : llvm::enumerate(graph.getNodes())) {
    if (graph.isHeader(index)) {
      // The branch back has the line of the loop's statement.
      Location location = graph[*llvm::max_element(node.predecessors[LaneEdges])].last->getLoc();
      unsigned outer = node.outerLoop == kNone ? kNone : loopsOfHeaders.lookup(node.outerLoop);
      loopsOfHeaders[index] = result.loops.size();
      result.loops.push_back({dropTag(location), outer, node.loopDepth});
    }
    firstPoints.push_back(ops.size());
    for (Operation &op : node.getOps()) {
      if (isName(&op))
        continue;
      numbers[&op] = ops.size();
      ops.push_back(&op);
      result.points.emplace_back().loop =
          node.loop == kNone ? kNone : loopsOfHeaders.lookup(node.loop);
    }
  }
  firstPoints.push_back(ops.size());
  isRepeated.resize(ops.size());
}

/// A repeated constant has the tag of the original, but stands before another op.
void Surveyor::findSteps(unsigned node) {
  unsigned anchor = kNone;
  for (unsigned point : llvm::reverse(llvm::seq(firstPoints[node], firstPoints[node + 1]))) {
    unsigned step = demand->getStep(ops[point]->getLoc()).value_or(anchor);
    if (Demand::staysInPlace(ops[point]))
      anchor = step;
    isRepeated[point] =
        makesConstant(ops[point]) && anchor != kNone && demand->getAnchor(step) != anchor;
    result.points[point].step = isRepeated[point] ? anchor : step;
  }
}

Location Surveyor::locate(Value value) {
  for (unsigned unit : llvm::seq<unsigned>(getRegType(value).getUnits()))
    if (Value definition = definitions.get(value, unit))
      return Definitions::locate(definition);
  return UnknownLoc::get(value.getContext());
}

void Surveyor::addEviction(StringRef kind, unsigned point, RegType from, Value reg) {
  unsigned bank = target.getBank(reg);
  Cause cause = {"input", "the input has it"};
  for (unsigned unit : llvm::seq<unsigned>(getRegType(reg).getUnits()))
    if (Value origin = definitions.getOrigin(reg, unit); origin && demand) {
      cause = demand->explainEviction(origin, bank, result.budgets[bank]);
      break;
    }
  result.transfers.push_back(
      {kind, point, from, getRegType(ops[point]->getResult(0)), locate(reg), cause});
}

void Surveyor::addTransfers(unsigned point) {
  Operation *op = ops[point];
  auto addCopy = [&](Value from, Value to, const Cause &cause) {
    if (from.getType() != to.getType() && !target.isReserved(getRegType(from)) &&
        !target.isReserved(getRegType(to)))
      result.transfers.push_back(
          {"copy", point, getRegType(from), getRegType(to), locate(from), cause});
  };
  if (auto spill = dyn_cast<SpillOp>(op))
    addEviction("spill", point, spill.getSource().getType(), spill.getSource());
  else if (auto reload = dyn_cast<ReloadOp>(op))
    addEviction("reload", point, reload.getSource().getType(), reload.getResult());
  else if (isRepeated[point])
    addEviction("repeat", point, nullptr, op->getResult(0));
  else if (auto copy = dyn_cast<ParallelCopyOp>(op))
    for (auto [from, to] : llvm::zip(copy.getSources(), copy.getCopies()))
      addCopy(from, to, explainCopy(cast<OpResult>(to), target));
  else if (auto inst = dyn_cast<InstOp>(op); inst && inst.isMove())
    addCopy(op->getOperand(0), op->getResult(0),
            {"move", "the code had this move before allocation"});
}

/// Visits the units of a value that the allocator hands out, with their offsets.
template <typename Visit>
void Surveyor::forEachUnit(State &state, Value value, Visit visit) {
  auto type = dyn_cast<RegType>(value.getType());
  if (!type || target.getBanks()[target.getBank(type)].slotBank < 0 || target.isReserved(type))
    return;
  std::vector<unsigned> &units = state[target.getBank(type)];
  units.resize(std::max<size_t>(units.size(), type.getFirst() + type.getUnits()), kDead);
  for (unsigned offset : llvm::seq<unsigned>(type.getUnits()))
    visit(units[type.getFirst() + offset], offset);
}

unsigned Surveyor::getHolder(Value value, unsigned unit) {
  Value definition = definitions.get(value, unit);
  return definition ? numbers.lookup_or(definition.getDefiningOp(), kNone) : kDead;
}

Surveyor::State Surveyor::getExit(unsigned node) {
  State state;
  for (auto [bank, info] : llvm::enumerate(target.getBanks()))
    for (unsigned successor : graph[node].successors[getEdgeSet(info)]) {
      std::vector<unsigned> &units = state[bank];
      const std::vector<unsigned> &next = entries[successor][bank];
      units.resize(std::max(units.size(), next.size()), kDead);
      for (auto [own, other] : llvm::zip(units, next))
        own = own == kDead ? other : own;
    }
  // An argument is in its parameter's units by now.
  for (unsigned index : llvm::seq(graph[node].successors[LaneEdges].size()))
    for (Value argument : graph.getArguments(node, index))
      forEachUnit(state, argument, [&](unsigned &holder, unsigned unit) {
        holder = holder == kDead ? kDead : getHolder(argument, unit);
      });
  return state;
}

/// Called for each point, from the last to the first: after it, and then before it.
void Surveyor::record(unsigned point, const State &state) {
  for (auto [units, spans, most] : llvm::zip(state, result.spans, result.points[point].units)) {
    spans.resize(std::max(spans.size(), units.size()));
    most = std::max<unsigned>(most, units.size() - llvm::count(units, kDead));
    for (auto [holder, own] : llvm::zip(units, spans)) {
      if (holder == kDead || (!own.empty() && own.back().first == point))
        continue;
      if (!own.empty() && own.back().first == point + 1 && own.back().definition == holder)
        own.back().first = point;
      else
        own.push_back({point, point, holder});
    }
  }
}

void Surveyor::walkBack(unsigned node, State &state, bool records) {
  for (unsigned point : llvm::reverse(llvm::seq(firstPoints[node], firstPoints[node + 1]))) {
    Operation *op = ops[point];
    // A region op's results are the parameters of the node after it.
    ValueRange written = op->getNumRegions() == 0 ? op->getResults() : ValueRange();
    for (Value value : written)
      forEachUnit(state, value,
                  [&](unsigned &holder, unsigned) { holder = holder == kDead ? point : holder; });
    if (records)
      record(point, state);
    for (Value value : written)
      forEachUnit(state, value, [](unsigned &holder, unsigned) { holder = kDead; });
    for (Value operand : getOwnOperands(op))
      forEachUnit(state, operand, [&](unsigned &holder, unsigned unit) {
        holder = holder == kDead ? getHolder(operand, unit) : holder;
      });
    if (records)
      record(point, state);
  }
}

void Surveyor::run(FuncOp func) {
  numberPoints();
  for (unsigned node = 0; demand && node < graph.size(); ++node)
    findSteps(node);
  for (unsigned point : llvm::seq(ops.size()))
    addTransfers(point);

  auto countLive = [](const State &state) {
    size_t count = 0;
    for (const std::vector<unsigned> &units : state)
      count += units.size() - llvm::count(units, kDead);
    return count;
  };
  entries.resize(graph.size());
  for (bool grows = true; std::exchange(grows, false);)
    for (unsigned node : llvm::reverse(llvm::seq(graph.size()))) {
      State state = getExit(node);
      walkBack(node, state, /*records=*/false);
      grows |= countLive(state) > countLive(entries[node]);
      entries[node] = std::move(state);
    }
  for (unsigned node : llvm::reverse(llvm::seq(graph.size()))) {
    State state = getExit(node);
    walkBack(node, state, /*records=*/true);
  }
  for (auto &bank : result.spans)
    for (std::vector<Allocation::Span> &spans : bank)
      std::reverse(spans.begin(), spans.end());

  dropTags(func);
  for (auto [point, op] : llvm::enumerate(ops))
    op->setLoc(addTag(op->getLoc(), point));
}

Allocation::Allocation(FuncOp func, const TargetInfo &target, Demand *demand) {
  Budget budget(func, target);
  for (unsigned bank : llvm::seq(target.getBanks().size()))
    budgets[bank] = budget.size(bank);
  Surveyor(func, target, demand, *this).run(func);
}
