// Finds an order that needs few registers, or few spills.
//
// A guide order computes each value just before it is first needed. On its own that leaves values
// half used, so the guide is interrupted for every task that frees what it takes, as long as its
// operands are likely to be in registers still. On a sorting network or a butterfly this finishes
// one block that fits the registers before it starts the next.

#include "passes/schedule/Cost.h"
#include "passes/schedule/Orders.h"

using namespace mlir;
using namespace lathe::mach;

/// Each root after those of its ancestors that have no place yet, the longest chains first.
static Order walkDepthFirst(const Dag &dag, ArrayRef<unsigned> roots) {
  Lists<Dag::Edge> predecessors = dag.predecessors;
  std::vector<unsigned> depths(dag.size());
  for (unsigned task = 0; task < dag.size(); ++task) {
    for (Dag::Edge edge : predecessors[task])
      depths[task] = std::max(depths[task], depths[edge.task] + 1);
    llvm::sort(predecessors[task], [&](Dag::Edge a, Dag::Edge b) {
      return std::pair(depths[b.task], a.task) < std::pair(depths[a.task], b.task);
    });
  }

  Order order;
  std::vector<bool> isSeen(dag.size());
  SmallVector<std::pair<unsigned, unsigned>> stack;
  auto visit = [&](unsigned task) {
    if (!isSeen[task])
      stack.emplace_back(task, 0);
    isSeen[task] = true;
  };
  for (unsigned root : roots)
    for (visit(root); !stack.empty();) {
      auto &[task, next] = stack.back();
      if (next < predecessors[task].size())
        visit(predecessors[task][next++].task);
      else
        order.push_back(stack.pop_back_val().first);
    }
  return order;
}

static Order walkFromResults(const Dag &dag) {
  Order roots = dag.getInputOrder();
  llvm::erase_if(roots, [&](unsigned task) { return !dag.successors[task].empty(); });
  return walkDepthFirst(dag, roots);
}

/// The input's order, but with constants, packs, loads and their addresses at their first uses.
static Order delaySources(const Dag &dag) {
  std::vector<bool> isDelayed(dag.size());
  Order roots;
  for (unsigned task = dag.size(); task-- > 0;) {
    ArrayRef<Dag::Edge> successors = dag.successors[task];
    bool isAddress = llvm::all_of(successors, [&](Dag::Edge edge) {
      return dag.tasks[edge.task].isLoad && isDelayed[edge.task];
    });
    isDelayed[task] = !successors.empty() && !dag.writes[task].empty() &&
                      (dag.tasks[task].isLoad || dag.tasks[task].instructions == 0 ||
                       dag.reads[task].empty() || isAddress);
    if (!isDelayed[task])
      roots.push_back(task);
  }
  std::reverse(roots.begin(), roots.end());
  return walkDepthFirst(dag, roots);
}

namespace {

class EagerScheduler {
public:
  EagerScheduler(const Dag &dag, const Order &guide, const Pressure &capacity);
  Order run();

private:
  /// A part with no more reads than these to come is near its end.
  static constexpr unsigned kFewReads = 4;
  enum class Merit : uint8_t {
    /// The task frees as many units as it takes.
    Frees,
    /// It does so with its share of each operand, whose other readers will free the rest.
    HelpsToFree,
    None,
  };
  struct PartState {
    /// When it was last used, or 0 if it is taken to be spilled.
    unsigned lastUse = 0;
    /// Its readers, from the time when few remain.
    SmallVector<unsigned, kFewReads> lastReaders;
  };

  Merit judge(unsigned task) const;
  void offer(unsigned task);
  void touch(unsigned part);
  void evictExcess();
  void take(unsigned task);

  const Dag &dag;
  const Order &guide;
  const Pressure &capacity;
  PressureTracker tracker;
  std::vector<unsigned> ranks, waitingFor;
  std::vector<bool> isTaken;
  /// With their ranks in the guide.
  MinHeap<std::pair<Merit, unsigned>> offers;
  Order order;

  // The registers, as a cache that evicts what was used longest ago.
  std::vector<PartState> parts;
  std::array<SmallVector<std::pair<unsigned, unsigned>, 0>, kMaxBanks> uses;
  std::array<unsigned, kMaxBanks> oldestUses = {};
  Pressure resident = {};
  unsigned clock = 0;
};

} // namespace

EagerScheduler::EagerScheduler(const Dag &dag, const Order &guide, const Pressure &capacity)
    : dag(dag), guide(guide), capacity(capacity), tracker(dag), ranks(dag.size()),
      waitingFor(dag.size()), isTaken(dag.size()), parts(dag.parts.size()) {
  for (auto [rank, task] : llvm::enumerate(guide)) {
    ranks[task] = rank;
    waitingFor[task] = dag.predecessors[task].size();
  }
}

EagerScheduler::Merit EagerScheduler::judge(unsigned task) const {
  constexpr int kWhole = 12; // Divisible by any few reads.
  std::array<int, kMaxBanks> growth = {}, shared = {};
  for (unsigned read : dag.reads[task]) {
    const Dag::Part &part = dag.parts[read];
    if (parts[read].lastUse == 0)
      return Merit::None;
    int pending = static_cast<int>(tracker.getPendingReads(read));
    if (!part.isLiveOut && pending <= static_cast<int>(kFewReads))
      (pending == 1 ? growth : shared)[part.bank] -= kWhole * part.units / pending;
  }
  for (unsigned write : dag.writes[task])
    if (!dag.isDead(write))
      growth[dag.parts[write].bank] += kWhole * dag.parts[write].units;
  Merit merit = Merit::Frees;
  for (unsigned write : dag.writes[task])
    if (unsigned bank = dag.parts[write].bank; growth[bank] > 0)
      merit = std::max(merit, growth[bank] + shared[bank] > 0 ? Merit::None : Merit::HelpsToFree);
  return merit;
}

void EagerScheduler::offer(unsigned task) {
  if (waitingFor[task] == 0 && !isTaken[task])
    if (Merit merit = judge(task); merit != Merit::None)
      offers.emplace(merit, ranks[task]);
}

void EagerScheduler::touch(unsigned part) {
  const Dag::Part &info = dag.parts[part];
  if (std::exchange(parts[part].lastUse, 0) != 0)
    resident[info.bank] -= info.units;
  if (tracker.getPendingReads(part) == 0)
    return;
  resident[info.bank] += info.units;
  uses[info.bank].emplace_back(parts[part].lastUse = ++clock, part);
}

void EagerScheduler::evictExcess() {
  for (unsigned bank = 0; bank < kMaxBanks; ++bank)
    while (resident[bank] > capacity[bank])
      if (auto [time, part] = uses[bank][oldestUses[bank]++]; parts[part].lastUse == time) {
        parts[part].lastUse = 0;
        resident[bank] -= dag.parts[part].units;
      }
}

void EagerScheduler::take(unsigned task) {
  order.push_back(task);
  isTaken[task] = true;
  tracker.take(task);
  for (ArrayRef<unsigned> list : {dag.reads[task], dag.writes[task]})
    for (unsigned part : list)
      touch(part);
  evictExcess();

  for (unsigned part : dag.reads[task]) {
    if (tracker.getPendingReads(part) > kFewReads)
      continue;
    auto &readers = parts[part].lastReaders;
    if (readers.empty())
      llvm::copy_if(dag.readers[part], std::back_inserter(readers),
                    [&](unsigned reader) { return !isTaken[reader]; });
    for (unsigned reader : readers)
      offer(reader);
  }
  for (Dag::Edge edge : dag.successors[task])
    if (--waitingFor[edge.task] == 0)
      offer(edge.task);
}

Order EagerScheduler::run() {
  // Parts are numbered by their first reads, so the ones that are needed first stay.
  for (unsigned part = dag.parts.size(); part-- > 0;)
    if (dag.parts[part].isLiveIn)
      touch(part);
  evictExcess();
  for (unsigned task : guide)
    offer(task);
  for (unsigned next : guide) {
    while (!offers.empty()) {
      unsigned task = guide[offers.top().second];
      offers.pop();
      if (!isTaken[task] && judge(task) != Merit::None)
        take(task);
    }
    if (!isTaken[next])
      take(next);
  }
  return std::move(order);
}

Order lathe::mach::orderForPressure(const Dag &dag, const Limits &limits, const Pressure &wanted) {
  Order best;
  std::optional<std::tuple<uint64_t, int, unsigned>> bestScore;
  // Returns whether no order can be better.
  auto consider = [&](const Order &order) {
    Pressure peak = getPeak(dag, order);
    uint64_t spills = countSpills(dag, order, peak, limits);
    std::tuple score(spills, -static_cast<int>(limits.getWaves(peak)), getExcess(peak, wanted));
    if (!bestScore || score < *bestScore) {
      best = order;
      bestScore = score;
    }
    return peak == dag.entry || getExcess(peak, wanted) == 0;
  };
  if (consider(dag.getInputOrder()))
    return best;
  Order delayed = delaySources(dag);
  if ((!llvm::is_sorted(delayed) && consider(delayed)) ||
      consider(EagerScheduler(dag, delayed, limits.budget).run()))
    return best;
  consider(EagerScheduler(dag, walkFromResults(dag), limits.budget).run());
  return best;
}
