#include "passes/analysis/Liveness.h"

#include "passes/analysis/Lists.h"

#include <numeric>
#include <queue>

using namespace mlir;
using namespace lathe::mach;

void lathe::mach::addSegment(SmallVectorImpl<Segment> &list, Segment added) {
  Segment *first = llvm::partition_point(list, [&](Segment s) { return s.end < added.start; });
  Segment *last = first;
  for (; last != list.end() && last->start <= added.end; ++last)
    added = {std::min(added.start, last->start), std::max(added.end, last->end)};
  list.insert(list.erase(first, last), added);
}

Liveness::Liveness(const FlatCode &code)
    : code(code), setStarts((2 * code.graph.size()) + 3), lives(code.getNumAtoms()) {
  if (code.graph.size() > 1)
    findLiveSets();
  findSegments();
}

namespace {

/// Walks back from the uses of up to 64 atoms at once, to their definitions. So the work is less
/// than the size of the result.
class GroupWalk {
public:
  using Mask = uint64_t;
  static constexpr unsigned kSize = 64;
  /// The atoms of one group that are live at the start and at the end of one node.
  struct Result {
    unsigned node, group;
    std::array<Mask, 2> masks;
  };

  explicit GroupWalk(const FlatCode &code) : code(code), states(code.graph.size()) {}
  void run(unsigned group, ArrayRef<Atom> atoms, const Lists<unsigned> &users);

  SmallVector<Result, 0> results;

private:
  struct State {
    Mask in = 0, out = 0, defined = 0;
    /// The part of `in` that the predecessors have yet to hear of.
    Mask fresh = 0;
    bool isTouched = false;
  };

  State &touch(unsigned node) {
    if (!std::exchange(states[node].isTouched, true))
      touched.push_back(node);
    return states[node];
  }
  void addLiveIn(unsigned node, Mask mask);

  const FlatCode &code;
  std::vector<State> states;
  SmallVector<unsigned> touched;
  /// The last node goes first, so that few are visited twice.
  std::priority_queue<unsigned> pending;
};

} // namespace

void GroupWalk::addLiveIn(unsigned node, Mask mask) {
  State &state = touch(node);
  mask &= ~(state.in | state.defined);
  if (mask != 0 && state.fresh == 0)
    pending.push(node);
  state.in |= mask;
  state.fresh |= mask;
}

void GroupWalk::run(unsigned group, ArrayRef<Atom> atoms, const Lists<unsigned> &users) {
  std::array<Mask, 2> following = {};
  for (auto [index, atom] : llvm::enumerate(atoms)) {
    Mask bit = Mask(1) << index;
    following[getEdgeSet(code.target.getBanks()[code[atom].bank])] |= bit;
    touch(code.getSteps()[code[atom].step].node).defined |= bit;
    for (unsigned node : users[atom])
      addLiveIn(node, bit);
  }
  while (!pending.empty()) {
    unsigned node = pending.top();
    pending.pop();
    Mask fresh = std::exchange(states[node].fresh, 0);
    for (EdgeSet edges : {LaneEdges, WaveEdges})
      if (Mask mask = fresh & following[edges])
        for (unsigned predecessor : code.graph[node].predecessors[edges]) {
          addLiveIn(predecessor, mask);
          states[predecessor].out |= mask;
        }
  }
  for (unsigned node : touched) {
    State state = std::exchange(states[node], {});
    results.push_back({node, group, {state.in, state.out}});
  }
  touched.clear();
}

void Liveness::findLiveSets() {
  SmallVector<std::pair<Atom, unsigned>> distantUses;
  for (unsigned node = 0; node < code.graph.size(); ++node) {
    auto steps = code.getSteps(node);
    for (unsigned step : steps)
      code.forEachRead(step, [&](Atom atom) {
        if (code[atom].step - *steps.begin() >= steps.size())
          distantUses.emplace_back(atom, node);
      });
  }
  Lists<unsigned> users(code.getNumAtoms(), distantUses);
  auto atoms = llvm::filter_to_vector(llvm::seq(code.getNumAtoms()),
                                      [&](Atom atom) { return !users[atom].empty(); });
  GroupWalk walk(code);
  for (unsigned first = 0; first < atoms.size(); first += GroupWalk::kSize)
    walk.run(first, ArrayRef(atoms).drop_front(first).take_front(GroupWalk::kSize), users);

  // A counting sort, after which each start has moved to its place.
  for (const GroupWalk::Result &result : walk.results)
    for (unsigned end : {0, 1})
      setStarts[(2 * result.node) + end + 2] += llvm::popcount(result.masks[end]);
  std::partial_sum(setStarts.begin(), setStarts.end(), setStarts.begin());
  setAtoms.resize_for_overwrite(setStarts.back());
  for (const GroupWalk::Result &result : walk.results)
    for (unsigned end : {0, 1}) {
      size_t &next = setStarts[(2 * result.node) + end + 1];
      Atom *into = setAtoms.data() + next;
      for (GroupWalk::Mask rest = result.masks[end]; rest != 0; rest &= rest - 1)
        *into++ = atoms[result.group + llvm::countr_zero(rest)];
      next = into - setAtoms.data();
    }
}

void Liveness::findSegments() {
  // Until the end, `hull` is the latest segment.
  auto open = [&](Life &life, Segment segment) {
    if (life.hull.end != 0 && life.list == kWhole) {
      life.list = pieces.size();
      pieces.emplace_back();
    }
    if (life.hull.end != 0)
      pieces[life.list].push_back(life.hull);
    life.hull = segment;
  };
  for (unsigned node = 0; node < code.graph.size(); ++node) {
    unsigned start = readPoint(code.getFirstStep(node));
    for (Atom atom : getLiveIn(node)) {
      if (Life &life = lives[atom]; life.hull.end != start || start == 0)
        open(life, {start, start + 2});
      else
        life.hull.end = start + 2;
    }
    for (unsigned step : code.getSteps(node)) {
      code.forEachRead(step, [&](Atom atom) { lives[atom].hull.end = writePoint(step); });
      bool writesAll = code.getSteps()[step].op && !code.getSteps()[step].isPack();
      for (const FlatCode::Ref &def : code.getDefs(step)) {
        // A tied result takes over from its operand, however early it is written.
        unsigned from = def.earlyClobber && def.tiedTo < 0 ? readPoint(step) : writePoint(step);
        for (Atom atom : def.atoms())
          if (code.needsUnit(atom) || (writesAll && !code[atom].isReserved))
            open(lives[atom], {from, writePoint(step) + 1});
      }
    }
    unsigned end = writePoint(code.getLastStep(node)) + 1;
    for (Atom atom : getLiveOut(node))
      lives[atom].hull.end = end;
  }
  for (Life &life : lives)
    if (life.list != kWhole) {
      pieces[life.list].push_back(life.hull);
      life.hull.start = pieces[life.list].front().start;
    }
}

bool Liveness::isInPiece(const Life &life, unsigned point) const {
  auto isPast = [&](const Segment &segment) { return segment.end <= point; };
  return llvm::partition_point(pieces[life.list], isPast)->start <= point;
}

bool Liveness::isLiveAlone(Atom atom, unsigned point) const {
  auto own = unextended.find(atom);
  return covers(own == unextended.end() ? lives[atom] : own->second, point);
}

void Liveness::extend(Atom atom, Atom other) {
  Life &life = lives[atom];
  if (unextended.try_emplace(atom, life).second) {
    SmallVector<Segment, 4> copy(getSegments(life));
    life.list = pieces.size();
    pieces.push_back(std::move(copy));
  }
  SmallVector<Segment, 4> &own = pieces[life.list];
  for (Segment added : getSegments(other))
    addSegment(own, added);
  if (!own.empty())
    life.hull = {own.front().start, own.back().end};
}

std::vector<Pressure> Liveness::getNodePressure() const {
  std::array<std::vector<int>, kMaxBanks> changes;
  for (auto [atom, life] : llvm::enumerate(lives)) {
    std::vector<int> &ofBank = changes[code[atom].bank];
    if (ofBank.empty())
      ofBank.resize(readPoint(code.getSteps().size()) + 1);
    for (Segment segment : getSegments(life)) {
      ++ofBank[segment.start];
      --ofBank[segment.end];
    }
  }
  std::vector<Pressure> peaks(code.graph.size());
  for (auto [bank, ofBank] : llvm::enumerate(changes)) {
    unsigned live = 0, point = 0;
    for (unsigned node = 0; !ofBank.empty() && node < peaks.size(); ++node) {
      unsigned peak = 0;
      for (unsigned last = writePoint(code.getLastStep(node)); point <= last; ++point)
        peak = std::max(peak, live += ofBank[point]);
      peaks[node][bank] = peak;
    }
  }
  return peaks;
}
