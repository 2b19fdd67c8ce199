// A pipeline's places are filled one by one. Each takes an early instruction of its classes, the
// one that drags along the fewest that other places could use. The result is left in the order of
// the ops, from which every later Dag learns the members.

#include "passes/schedule/Groups.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace lathe::mach;
using Kind = SchedulingHint::Kind;

static constexpr unsigned kNone = ~0U;
/// How many candidates are compared for a place, and how many ancestors of each are looked at.
static constexpr unsigned kMaxCandidates = 24, kMaxAncestors = 128;

static bool isIn(const Dag &dag, unsigned task, ClassSet classes) {
  return (dag.tasks[task].classes & classes) != 0;
}

namespace {

/// Up to `size` instructions of `classes` among the tasks from `first` up to `end`.
struct Group {
  ClassSet classes;
  unsigned size, first, end;
  unsigned marker = kNone;
};

class GroupFormer {
public:
  explicit GroupFormer(const Dag &dag);
  /// Returns an order that also keeps the pipelines that were formed before.
  Order form(ArrayRef<Group> pipeline);

private:
  unsigned countDragged(unsigned task, ClassSet wanted);
  unsigned choose(const Group &group, unsigned &first, ClassSet wanted);
  void place(unsigned task);

  const Dag &dag;
  /// With the order of the pipelines so far.
  std::vector<SmallVector<unsigned, 4>> predecessors;
  llvm::BitVector isMember, isPlaced;
  std::vector<unsigned> lastVisit;
  unsigned visits = 0;
  Order order;
};

} // namespace

GroupFormer::GroupFormer(const Dag &dag)
    : dag(dag), predecessors(dag.size()), isMember(dag.size()), lastVisit(dag.size()) {
  for (unsigned task = 0; task < dag.size(); ++task) {
    for (Dag::Edge edge : dag.predecessors[task])
      predecessors[task].push_back(edge.task);
    llvm::sort(predecessors[task]);
  }
  // A barrier follows whatever has no successor, but need not wait for a marker.
  llvm::BitVector isMarker(dag.size());
  for (const Dag::Marker &marker : dag.markers)
    isMarker.set(marker.task);
  for (auto &list : predecessors)
    llvm::erase_if(list, [&](unsigned task) { return isMarker[task]; });
}

unsigned GroupFormer::countDragged(unsigned task, ClassSet wanted) {
  ++visits;
  unsigned dragged = 0;
  SmallVector<unsigned, 16> found = {task};
  for (unsigned next = 0; next < found.size() && next < kMaxAncestors; ++next)
    for (unsigned earlier : predecessors[found[next]]) {
      if (isPlaced[earlier] || std::exchange(lastVisit[earlier], visits) == visits)
        continue;
      found.push_back(earlier);
      dragged += isIn(dag, earlier, wanted) && !isMember[earlier] ? 1 : 0;
    }
  return dragged;
}

/// Moves `first` past what can be no member any more. Returns kNone if nothing is left.
unsigned GroupFormer::choose(const Group &group, unsigned &first, ClassSet wanted) {
  std::pair<unsigned, unsigned> best = {kNone, kNone};
  unsigned candidates = 0;
  for (unsigned task = std::max(first, group.first);
       task < group.end && candidates < kMaxCandidates && best.first != 0; ++task) {
    if (isPlaced[task] || isMember[task] || !isIn(dag, task, group.classes)) {
      first += task == first ? 1 : 0;
      continue;
    }
    ++candidates;
    best = std::min(best, {countDragged(task, wanted), task});
  }
  return best.second;
}

void GroupFormer::place(unsigned task) {
  SmallVector<std::pair<unsigned, unsigned>> stack;
  auto visit = [&](unsigned next) {
    if (!isPlaced[next])
      stack.emplace_back(next, 0);
    isPlaced.set(next);
  };
  for (visit(task); !stack.empty();) {
    auto &[top, next] = stack.back();
    if (next < predecessors[top].size())
      visit(predecessors[top][next++]);
    else
      order.push_back(stack.pop_back_val().first);
  }
}

Order GroupFormer::form(ArrayRef<Group> pipeline) {
  order.clear();
  isPlaced = llvm::BitVector(dag.size());
  std::vector<ClassSet> wanted(pipeline.size() + 1);
  for (size_t index = pipeline.size(); index-- > 0;)
    wanted[index] = wanted[index + 1] | pipeline[index].classes;

  unsigned last = kNone;
  auto append = [&](unsigned task) {
    if (last != kNone)
      predecessors[task].push_back(last);
    isMember.set(last = task);
    place(task);
  };
  llvm::SmallDenseMap<unsigned, unsigned> firstFree;
  for (auto [index, group] : llvm::enumerate(pipeline)) {
    for (unsigned count = 0; count < group.size; ++count) {
      unsigned task = choose(group, firstFree[group.classes], wanted[index]);
      if (task == kNone)
        break;
      append(task);
    }
    if (group.marker == kNone)
      continue;
    if (group.first != 0)
      predecessors[group.marker].push_back(group.first - 1);
    append(group.marker);
  }
  for (unsigned task = 0; task < dag.size(); ++task)
    place(task);
  return std::move(order);
}

/// One instruction of the marker's `others` after each equal share of its `classes`.
static SmallVector<Group> interleave(const Dag &dag, const SchedulingHint &hint) {
  auto count = [&](ClassSet classes) -> unsigned {
    return llvm::count_if(llvm::seq(dag.size()),
                          [&](unsigned task) { return isIn(dag, task, classes); });
  };
  uint64_t spread = count(hint.classes);
  unsigned steps = count(hint.others);
  SmallVector<Group> groups;
  auto getShare = [&](unsigned step) -> unsigned { return llvm::divideCeil(step * spread, steps); };
  for (unsigned step = 0; step < steps; ++step) {
    groups.push_back({hint.classes, getShare(step + 1) - getShare(step), 0, dag.size()});
    groups.push_back({hint.others, 1, 0, dag.size()});
  }
  return groups;
}

static Order orderForGroups(const Dag &dag) {
  llvm::MapVector<unsigned, SmallVector<Group>> pipelines;
  for (const Dag::Marker &marker : dag.markers)
    if (marker.hint.kind == Kind::Group)
      pipelines[marker.hint.pipeline].push_back(
          {marker.hint.classes, marker.hint.size, marker.first, marker.task, marker.task});
  GroupFormer former(dag);
  if (pipelines.empty())
    return former.form(interleave(dag, dag.markers.front().hint));
  Order order;
  for (const auto &pipeline : pipelines)
    order = former.form(pipeline.second);
  return order;
}

void lathe::mach::formGroups(FuncOp func, const TargetInfo &target) {
  bool hasGroups = false;
  lathe::walkOps(func.getBody(), [&](InstOp inst) {
    std::optional<SchedulingHint> hint =
        inst.has(Flag::HasSideEffects) ? target.getSchedulingHint(inst) : std::nullopt;
    hasGroups |= hint && hint->kind != Kind::Barrier;
  });
  if (!hasGroups)
    return;
  for (const Dag &dag : buildDags(func, target, /*bindsGroups=*/false))
    if (!dag.markers.empty())
      dag.apply(orderForGroups(dag));
}

static void bindInterleaving(const Dag &dag, const SchedulingHint &hint,
                             function_ref<void(unsigned, unsigned)> order) {
  unsigned last = kNone;
  for (unsigned task = 0; task < dag.size(); ++task)
    if (isIn(dag, task, hint.classes | hint.others))
      if (unsigned earlier = std::exchange(last, task); earlier != kNone)
        order(earlier, task);
}

void lathe::mach::bindGroups(const Dag &dag, function_ref<void(unsigned, unsigned)> order) {
  if (dag.markers.empty())
    return;
  llvm::BitVector isMember(dag.size());
  llvm::SmallDenseMap<uint64_t, unsigned> lastMarkers;
  for (const Dag::Marker &marker : dag.markers) {
    if (marker.hint.kind != Kind::Group)
      continue;
    unsigned start = std::max(lastMarkers.lookup_or(marker.hint.pipeline, kNone) + 1, marker.first);
    lastMarkers[marker.hint.pipeline] = marker.task;
    if (start != 0)
      order(start - 1, marker.task);
    for (unsigned task = marker.task, room = marker.hint.size; room != 0 && task-- > start;) {
      if (isMember[task] || !isIn(dag, task, marker.hint.classes))
        continue;
      isMember.set(task);
      --room;
      order(task, marker.task);
      if (start != 0)
        order(start - 1, task);
    }
  }
  if (lastMarkers.empty())
    bindInterleaving(dag, dag.markers.front().hint, order);
}
