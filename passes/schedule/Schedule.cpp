// Orders instructions for few spills, then for occupancy, then for latency.
//
// Needs and leaves stage `virtual`. Flags whose lifetimes were apart stay so.
//
// Orders of low pressure show which occupancy the function can reach. Each node then starts from
// its input order if that fits this occupancy, and spends the registers that are left on latency.

#include "passes/mach/Reshape.h"
#include "passes/schedule/Cost.h"
#include "passes/schedule/Groups.h"
#include "passes/schedule/Orders.h"
#include "passes/schedule/Passes.h"
#include "passes/schedule/Rematerialize.h"

namespace lathe::mach {
#define GEN_PASS_DEF_SCHEDULE
#include "passes/schedule/Passes.h.inc"
} // namespace lathe::mach

using namespace mlir;
using namespace lathe::mach;

namespace {

class Scheduler {
public:
  Scheduler(FuncOp func, const Limits &limits);

  /// Whether the orders of lowest pressure leave something to gain.
  bool isShortOfRegisters() const { return !limits.isIdeal(lowestPeak); }
  void applyLowestPressure();
  void applyBest(bool hideLatency);

private:
  struct Node {
    Pressure inputPeak;
    /// Empty unless it is better than the input's.
    Order lowest;
    bool isReordered = false;
  };

  void spendOnLatency(const Dag &dag, Order &order, const Pressure &ceiling) const;

  const Limits &limits;
  std::vector<Dag> dags;
  std::vector<Node> nodes;
  Pressure lowestPeak = {};
};

} // namespace

Scheduler::Scheduler(FuncOp func, const Limits &limits)
    : limits(limits), dags(buildDags(func, limits.target)), nodes(dags.size()) {
  Pressure wanted = limits.getFreeCeiling({});
  for (auto [dag, node] : llvm::zip(dags, nodes)) {
    node.inputPeak = getPeak(dag, dag.getInputOrder());
    if (dag.size() > 1 && getExcess(node.inputPeak, wanted) != 0 && node.inputPeak != dag.entry)
      node.lowest = orderForPressure(dag, limits, wanted);
    if (llvm::is_sorted(node.lowest))
      node.lowest.clear();
    raise(lowestPeak, node.lowest.empty() ? node.inputPeak : getPeak(dag, node.lowest));
  }
}

void Scheduler::applyLowestPressure() {
  for (auto [dag, node] : llvm::zip(dags, nodes)) {
    dag.apply(node.lowest);
    node.isReordered = !node.lowest.empty();
  }
}

/// Tuples leave holes that the allocator cannot fill, so they need some room to spare. At the
/// budget it takes more, since there a hole is a spill.
static Pressure leaveRoomForTuples(const Dag &dag, const Pressure &ceiling, const Limits &limits) {
  constexpr unsigned kShareOfHoles = 12, kWidestHole = 8;
  Pressure lowered = ceiling;
  for (const Dag::Part &part : dag.parts) {
    if (part.units <= limits.target.getBanks()[part.bank].unitsPerRegister)
      continue;
    unsigned budget = limits.budget[part.bank];
    unsigned holes = 2 * std::min<unsigned>(part.units, kWidestHole);
    unsigned spare = ceiling[part.bank] / kShareOfHoles;
    // Tuples that may start anywhere pack more tightly.
    if (limits.target.getBanks()[part.bank].kind == BankInfo::Kind::PerLane &&
        limits.target.getTupleAlignment(part.bank, part.units) == 1)
      spare = std::min<unsigned>(spare, part.units - 1);
    lowered[part.bank] = std::min(
        {lowered[part.bank], budget - std::min(budget, holes), ceiling[part.bank] - spare});
  }
  return lowered;
}

void Scheduler::spendOnLatency(const Dag &dag, Order &order, const Pressure &ceiling) const {
  uint64_t cycles = countCycles(dag, order);
  uint64_t instructions = 0;
  for (const Dag::Task &task : dag.tasks)
    instructions += task.instructions;
  if (instructions < 2 || cycles == instructions)
    return;
  Order faster = orderForLatency(dag, order, leaveRoomForTuples(dag, ceiling, limits));
  if (countCycles(dag, faster) >= cycles)
    return;
  bool maySpill = getExcess(lowestPeak, limits.budget) != 0;
  auto getSpills = [&](const Order &of) { return countSpills(dag, of, getPeak(dag, of), limits); };
  if (!maySpill || getSpills(faster) <= getSpills(order))
    order = std::move(faster);
}

void Scheduler::applyBest(bool hideLatency) {
  Pressure ceiling = limits.getFreeCeiling(lowestPeak);
  for (auto [dag, node] : llvm::zip(dags, nodes)) {
    if (dag.size() < 2)
      continue;
    bool keepsInput = node.lowest.empty() || getExcess(node.inputPeak, ceiling) == 0;
    Order order = keepsInput ? dag.getInputOrder() : std::move(node.lowest);
    if (hideLatency)
      spendOnLatency(dag, order, ceiling);
    if (node.isReordered || !llvm::is_sorted(order))
      dag.apply(order);
  }
}

namespace {
struct SchedulePass : lathe::mach::impl::ScheduleBase<SchedulePass> {
  using ScheduleBase::ScheduleBase;

  void runOnOperation() override {
    FuncOp func = getOperation();
    const TargetInfo *target = TargetInfo::require(func);
    if (!target || failed(requireStage(func, getArgument(), Stage::Virtual)))
      return signalPassFailure();
    splitEdges(func);
    formGroups(func, *target);
    Limits limits(func, *target);
    Scheduler scheduler(func, limits);
    if (rematerialize && scheduler.isShortOfRegisters()) {
      scheduler.applyLowestPressure();
      if (lathe::mach::rematerialize(func, limits))
        return Scheduler(func, limits).applyBest(hideLatency);
    }
    scheduler.applyBest(hideLatency);
  }
};
} // namespace
