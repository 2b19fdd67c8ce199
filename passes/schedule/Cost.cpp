#include "passes/schedule/Cost.h"

#include <queue>

using namespace mlir;
using namespace lathe::mach;

PressureTracker::PressureTracker(const Dag &dag)
    : dag(dag), live(dag.entry), pendingReads(dag.parts.size()) {
  for (auto [index, part] : llvm::enumerate(dag.parts))
    pendingReads[index] = dag.readers[index].size() + (part.isLiveOut ? 1 : 0);
}

PressureTracker::Change PressureTracker::getChange(unsigned task) const {
  Change change;
  for (unsigned read : dag.reads[task])
    if (pendingReads[read] == 1)
      change.after[dag.parts[read].bank] -= dag.parts[read].units;
  for (unsigned tied : dag.ties[task])
    if (pendingReads[tied] > 1)
      change.during[dag.parts[tied].bank] += dag.parts[tied].units;
  std::array<int, kMaxBanks> written = change.after;
  for (unsigned write : dag.writes[task]) {
    const Dag::Part &part = dag.parts[write];
    written[part.bank] += part.units;
    change.during[part.bank] += part.isEarly ? part.units : 0;
    change.after[part.bank] += pendingReads[write] != 0 ? part.units : 0;
  }
  for (unsigned bank = 0; bank < kMaxBanks; ++bank)
    change.during[bank] = std::max(change.during[bank], written[bank]);
  return change;
}

void PressureTracker::take(unsigned task, Pressure &peak) {
  auto forEachEarly = [&](auto visit) {
    for (unsigned tied : dag.ties[task])
      if (pendingReads[tied] > 1)
        visit(dag.parts[tied]);
    for (unsigned write : dag.writes[task])
      if (dag.parts[write].isEarly)
        visit(dag.parts[write]);
  };
  auto add = [&](Dag::Part part) {
    peak[part.bank] = std::max(peak[part.bank], live[part.bank] += part.units);
  };
  auto drop = [&](Dag::Part part) { live[part.bank] -= part.units; };
  forEachEarly(add);
  forEachEarly(drop);
  for (unsigned read : dag.reads[task])
    if (--pendingReads[read] == 0)
      drop(dag.parts[read]);
  for (unsigned write : dag.writes[task])
    add(dag.parts[write]);
  for (unsigned write : dag.writes[task])
    if (pendingReads[write] == 0)
      drop(dag.parts[write]);
}

Pressure PressureTracker::take(unsigned task) {
  Pressure during = live;
  take(task, during);
  return during;
}

Pressure lathe::mach::getPeak(const Dag &dag, const Order &order) {
  if (order.empty())
    return dag.entry;
  PressureTracker tracker(dag);
  Pressure peak = dag.entry;
  for (unsigned task : order)
    tracker.take(task, peak);
  return peak;
}

namespace {

/// Belady's rule on the registers of all banks.
class SpillCounter {
public:
  SpillCounter(const Dag &dag, const Order &order, const Pressure &peak, const Limits &limits);
  uint64_t run();

private:
  struct State {
    /// How many of its reads have been passed.
    unsigned passed = 0;
    bool isResident = false, isStored = false;
  };

  /// The position of the part's next read: the order's size for the node's end, and more if none.
  unsigned getNextRead(unsigned part) const {
    ArrayRef<unsigned> all = readPositions[part];
    return states[part].passed < all.size() ? all[states[part].passed]
                                            : order.size() + (dag.parts[part].isLiveOut ? 0 : 1);
  }
  void admit(unsigned part);
  /// Queues a resident part for eviction, or frees its units if it is dead.
  void settle(unsigned part);
  void release(unsigned part);
  void evictExcess();
  void charge(unsigned part);

  const Dag &dag;
  const Order &order;
  const Limits &limits;
  Lists<unsigned> readPositions;
  std::vector<State> states;
  Pressure resident = {};
  /// Next reads and parts. An entry is stale if the part has left or been read since.
  std::array<std::priority_queue<std::pair<unsigned, unsigned>>, kMaxBanks> queues;
  /// A bit for each bank whose budget the order exceeds.
  unsigned tightBanks = 0;
  uint64_t cost = 0;
};

} // namespace

SpillCounter::SpillCounter(const Dag &dag, const Order &order, const Pressure &peak,
                           const Limits &limits)
    : dag(dag), order(order), limits(limits), states(dag.parts.size()) {
  for (auto [bank, units] : llvm::enumerate(peak))
    tightBanks |= units > limits.budget[bank] ? 1U << bank : 0;
  SmallVector<std::pair<unsigned, unsigned>> entries;
  for (auto [position, task] : llvm::enumerate(order))
    for (unsigned part : dag.reads[task])
      entries.emplace_back(part, position);
  readPositions = {static_cast<unsigned>(dag.parts.size()), entries};
}

void SpillCounter::charge(unsigned part) {
  // Scalars are spilled to lanes or to a cached stack; a value for each lane is far larger.
  constexpr uint64_t kScalarCost = 4, kPerLaneCost = 16;
  const BankInfo &bank = limits.target.getBanks()[dag.parts[part].bank];
  cost += (bank.kind == BankInfo::Kind::PerLane ? kPerLaneCost : kScalarCost) *
          dag.parts[part].units / bank.unitsPerRegister;
}

void SpillCounter::admit(unsigned part) {
  states[part].isResident = true;
  resident[dag.parts[part].bank] += dag.parts[part].units;
}

void SpillCounter::release(unsigned part) {
  states[part].isResident = false;
  resident[dag.parts[part].bank] -= dag.parts[part].units;
}

void SpillCounter::settle(unsigned part) {
  unsigned bank = dag.parts[part].bank;
  if (unsigned next = getNextRead(part); next > order.size())
    release(part);
  else if ((tightBanks >> bank & 1) != 0)
    queues[bank].emplace(next, part);
}

void SpillCounter::evictExcess() {
  for (unsigned rest = tightBanks; rest != 0; rest &= rest - 1) {
    unsigned bank = llvm::countr_zero(rest);
    for (auto &queue = queues[bank]; resident[bank] > limits.budget[bank] && !queue.empty();
         queue.pop()) {
      auto [next, part] = queue.top();
      if (!states[part].isResident || next != getNextRead(part))
        continue;
      release(part);
      charge(part); // For the reload.
      if (!std::exchange(states[part].isStored, true))
        charge(part);
    }
  }
}

uint64_t SpillCounter::run() {
  for (auto [index, part] : llvm::enumerate(dag.parts))
    if (part.isLiveIn) {
      admit(index);
      settle(index);
    }
  for (unsigned task : order) {
    for (unsigned part : dag.reads[task]) {
      if (!states[part].isResident)
        admit(part);
      ++states[part].passed;
    }
    evictExcess();
    for (unsigned part : dag.reads[task])
      settle(part);
    for (unsigned part : dag.writes[task])
      admit(part);
    evictExcess();
    for (unsigned part : dag.writes[task])
      settle(part);
  }
  return cost;
}

uint64_t lathe::mach::countSpills(const Dag &dag, const Order &order, const Pressure &peak,
                                  const Limits &limits) {
  return getExcess(peak, limits.budget) == 0 ? 0 : SpillCounter(dag, order, peak, limits).run();
}

uint64_t lathe::mach::countCycles(const Dag &dag, const Order &order) {
  std::vector<uint64_t> starts(dag.size());
  uint64_t now = 0;
  uint64_t end = 0;
  uint64_t pipelineFree = 0;
  for (unsigned task : order) {
    unsigned busy = dag.tasks[task].pipelineBusy;
    uint64_t start = busy != 0 ? std::max(now, pipelineFree) : now;
    for (Dag::Edge edge : dag.predecessors[task])
      start = std::max(start, starts[edge.task] + edge.latency);
    starts[task] = start;
    pipelineFree = busy != 0 ? start + busy : pipelineFree;
    end = std::max(end, start + dag.tasks[task].latency);
    // A pack is no instruction, so only its users wait.
    if (dag.tasks[task].instructions != 0)
      now = start + dag.tasks[task].instructions;
  }
  return std::max(now, end);
}
