// List scheduling that cannot run out of registers.
//
// It keeps the pressure that the rest of a base order would have at each of its positions. A task
// may overtake others only if its results fit at all the positions that it passes, so the first
// task that remains can always be taken. Tasks are tried by deadline: their position, or earlier if
// a user would otherwise wait.

#include "passes/schedule/Cost.h"
#include "passes/schedule/Orders.h"
#include "passes/schedule/RangeMax.h"

using namespace mlir;
using namespace lathe::mach;

/// A load with this latency goes beyond the core, and may take several times what its row says.
static constexpr unsigned kLongLatency = 16;
static constexpr int kLongLatencyFactor = 4;
/// How long before its deadline a task may take registers.
static constexpr int kLookahead = 24;
/// How many ready tasks of each queue are tried in a cycle.
static constexpr unsigned kMaxTries = 6;

namespace {

class LatencyScheduler {
public:
  LatencyScheduler(const Dag &dag, const Order &base, const Pressure &ceiling);
  Order run();

private:
  struct State {
    unsigned position, waitingFor;
    int deadline;
    /// The cycle in which its operands are there.
    uint64_t start = 0;
    bool isTaken = false;
  };
  /// A deadline and a position.
  using Entry = std::pair<int, unsigned>;

  void findDeadlines();
  void findProfiles();
  /// `fullBanks` has a bit for each bank in which a more urgent task did not fit.
  bool mayOvertake(unsigned task, unsigned &fullBanks) const;
  std::optional<unsigned> pick();
  void take(unsigned task);

  const Dag &dag;
  const Order &base;
  const Pressure &ceiling;
  PressureTracker tracker;
  std::vector<State> states;
  /// By position. Empty for a bank that no order can fill.
  std::array<RangeMax, kMaxBanks> profiles;
  /// Tasks whose predecessors are taken, by the cycle in which they can start.
  MinHeap<std::pair<uint64_t, unsigned>> stalled;
  /// Loads queue apart, since many that do not fit would hide all other work. So do the tasks that
  /// wait for the slow pipeline.
  enum Queue : uint8_t { kOthers, kLoads, kPipelined, kNumQueues };
  std::array<MinHeap<Entry>, kNumQueues> ready;
  /// The first position that is not taken.
  unsigned head = 0;
  uint64_t now = 0, pipelineFree = 0;
  Order order;
};

} // namespace

LatencyScheduler::LatencyScheduler(const Dag &dag, const Order &base, const Pressure &ceiling)
    : dag(dag), base(base), ceiling(ceiling), tracker(dag), states(dag.size()) {
  findDeadlines();
  findProfiles();
}

void LatencyScheduler::findDeadlines() {
  for (unsigned position = base.size(); position-- > 0;) {
    unsigned task = base[position];
    auto getLead = [&](unsigned latency) {
      bool isLong = dag.tasks[task].isLoad && latency >= kLongLatency;
      return static_cast<int>(latency) * (isLong ? kLongLatencyFactor : 1);
    };
    int deadline = std::min(static_cast<int>(position),
                            static_cast<int>(base.size()) - getLead(dag.tasks[task].latency));
    for (Dag::Edge edge : dag.successors[task])
      deadline = std::min(deadline, states[edge.task].deadline - getLead(edge.latency));
    states[task] = {position, static_cast<unsigned>(dag.predecessors[task].size()), deadline};
  }
}

void LatencyScheduler::findProfiles() {
  Pressure total = dag.entry;
  for (const Dag::Part &part : dag.parts)
    total[part.bank] += part.isLiveIn ? 0 : part.units;
  if (getExcess(total, ceiling) == 0)
    return;
  PressureTracker replay(dag);
  std::vector<Pressure> pressures;
  pressures.reserve(base.size());
  for (unsigned task : base)
    pressures.push_back(replay.take(task));
  std::vector<int> values(base.size());
  for (unsigned bank = 0; bank < kMaxBanks; ++bank) {
    if (total[bank] <= ceiling[bank])
      continue;
    for (auto [value, pressure] : llvm::zip(values, pressures))
      value = static_cast<int>(pressure[bank]);
    profiles[bank] = RangeMax(values);
  }
}

bool LatencyScheduler::mayOvertake(unsigned task, unsigned &fullBanks) const {
  PressureTracker::Change change = tracker.getChange(task);
  const State &state = states[task];
  for (unsigned bank = 0; bank < kMaxBanks; ++bank) {
    if (change.during[bank] == 0)
      continue;
    if (state.deadline > static_cast<int>(head) + kLookahead || (fullBanks >> bank & 1) != 0)
      return false;
    if (profiles[bank].empty())
      continue;
    int most = static_cast<int>(ceiling[bank]);
    if (static_cast<int>(tracker.getLive()[bank]) + change.during[bank] > most ||
        (change.after[bank] > 0 &&
         profiles[bank].max(head, state.position) + change.after[bank] > most)) {
      fullBanks |= 1U << bank;
      return false;
    }
  }
  return true;
}

std::optional<unsigned> LatencyScheduler::pick() {
  for (; !stalled.empty() && stalled.top().first <= now; stalled.pop()) {
    unsigned task = stalled.top().second;
    const Dag::Task &info = dag.tasks[task];
    Queue queue = info.pipelineBusy != 0 ? kPipelined : info.isLoad ? kLoads : kOthers;
    ready[queue].emplace(states[task].deadline, states[task].position);
  }
  std::array<SmallVector<Entry, kMaxTries>, kNumQueues> refused;
  std::optional<unsigned> picked;
  for (unsigned fullBanks = 0; !picked;) {
    std::optional<unsigned> urgent;
    for (auto [index, queue] : llvm::enumerate(ready)) {
      while (!queue.empty() && states[base[queue.top().second]].isTaken)
        queue.pop();
      if (!queue.empty() && refused[index].size() < kMaxTries &&
          (index != kPipelined || pipelineFree <= now) &&
          (!urgent || queue.top() < ready[*urgent].top()))
        urgent = index;
    }
    if (!urgent)
      break;
    Entry entry = ready[*urgent].top();
    ready[*urgent].pop();
    if (entry.second == head || mayOvertake(base[entry.second], fullBanks))
      picked = base[entry.second];
    else
      refused[*urgent].push_back(entry);
  }
  for (auto [queue, entries] : llvm::zip(ready, refused))
    for (Entry entry : entries)
      queue.push(entry);
  if (!picked && states[base[head]].start <= now &&
      (dag.tasks[base[head]].pipelineBusy == 0 || pipelineFree <= now))
    picked = base[head];
  return picked;
}

void LatencyScheduler::take(unsigned task) {
  if (states[task].position != head) {
    PressureTracker::Change change = tracker.getChange(task);
    for (auto [profile, amount] : llvm::zip(profiles, change.after))
      if (amount != 0 && !profile.empty())
        profile.add(head, states[task].position, amount);
  }
  tracker.take(task);
  order.push_back(task);
  states[task].isTaken = true;
  while (head < base.size() && states[base[head]].isTaken)
    ++head;
  for (Dag::Edge edge : dag.successors[task]) {
    State &next = states[edge.task];
    next.start = std::max(next.start, now + edge.latency);
    if (--next.waitingFor == 0)
      stalled.emplace(next.start, edge.task);
  }
  if (unsigned busy = dag.tasks[task].pipelineBusy; busy != 0)
    pipelineFree = now + busy;
  now += dag.tasks[task].instructions;
}

Order LatencyScheduler::run() {
  order.reserve(base.size());
  for (unsigned task : base)
    if (states[task].waitingFor == 0)
      stalled.emplace(0, task);
  while (head < base.size()) {
    if (std::optional<unsigned> task = pick())
      take(*task);
    else if (pipelineFree > now && (stalled.empty() || pipelineFree < stalled.top().first))
      now = pipelineFree;
    else // The head, at least, is stalled.
      now = stalled.top().first;
  }
  return std::move(order);
}

Order lathe::mach::orderForLatency(const Dag &dag, const Order &base, const Pressure &ceiling) {
  return LatencyScheduler(dag, base, ceiling).run();
}
