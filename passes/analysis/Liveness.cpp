#include "passes/analysis/Liveness.h"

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

Liveness::Liveness(const FlatCode &code) : code(code), lives(code.getNumAtoms()) {
  findParts();
  findSegments();
}

/// Walks back from the uses of up to 64 atoms at once, to their definitions. So the work is far
/// less than the size of the sets.
class Liveness::GroupWalk {
public:
  static constexpr unsigned kSize = 64;

  explicit GroupWalk(const FlatCode &code) : code(code), states(code.graph.size() + 1) {}
  void run(unsigned group, ArrayRef<Atom> atoms, const Lists<unsigned> &users);

  /// Each with its node.
  SmallVector<std::pair<unsigned, Part>, 0> parts;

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

void Liveness::GroupWalk::addLiveIn(unsigned node, Mask mask) {
  State &state = touch(node);
  mask &= ~(state.in | state.defined);
  if (mask != 0 && state.fresh == 0)
    pending.push(node);
  state.in |= mask;
  state.fresh |= mask;
}

void Liveness::GroupWalk::run(unsigned group, ArrayRef<Atom> atoms, const Lists<unsigned> &users) {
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
    const State &state = states[node];
    Mask before = node == 0 ? 0 : states[node - 1].out, after = states[node + 1].in;
    parts.push_back(
        {node, {group, {state.in, state.out}, {state.in & ~before, state.out & ~after}}});
  }
  for (unsigned node : touched)
    states[node] = {};
  touched.clear();
}

void Liveness::findParts() {
  if (code.graph.size() == 1) {
    parts = {1, {}};
    return;
  }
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
  llvm::copy_if(llvm::seq(code.getNumAtoms()), std::back_inserter(crossing),
                [&](Atom atom) { return !users[atom].empty(); });
  GroupWalk walk(code);
  for (unsigned first = 0; first < crossing.size(); first += GroupWalk::kSize)
    walk.run(first, ArrayRef(crossing).drop_front(first).take_front(GroupWalk::kSize), users);
  parts = {code.graph.size(), walk.parts};
}

ArrayRef<Atom> Liveness::getSet(unsigned node, unsigned end) const {
  SmallVector<Atom, 0> &set = sets[end];
  set.resize_for_overwrite(parts[node].size() * GroupWalk::kSize);
  Atom *next = set.data();
  for (const Part &part : parts[node])
    forEachAtom(part.group, part.live[end], [&](Atom atom) { *next++ = atom; });
  return {set.data(), next};
}

std::vector<Pressure> Liveness::countLiveIn() const {
  std::vector<Pressure> counts(code.graph.size());
  // As differences from the node before, at first.
  for (auto [atom, life] : llvm::enumerate(lives))
    for (Segment segment : getSegments(life)) {
      auto countStartsBefore = [&](unsigned point) {
        return point == 0 ? 0 : code.getSteps()[stepAt(point - 1)].node + 1;
      };
      unsigned first = countStartsBefore(segment.start), end = countStartsBefore(segment.end);
      if (first == end)
        continue;
      ++counts[first][code[atom].bank];
      if (end < counts.size())
        --counts[end][code[atom].bank];
    }
  for (unsigned node = 1; node < counts.size(); ++node)
    for (unsigned bank = 0; bank < kMaxBanks; ++bank)
      counts[node][bank] += counts[node - 1][bank];
  return counts;
}

void Liveness::findSegments() {
  // Until the end, `hull` is the latest segment, and has been extended only to its last read.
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
    for (const Part &part : parts[node])
      forEachAtom(part.group, part.changing[0],
                  [&](Atom atom) { open(lives[atom], {start, start + 2}); });
    for (unsigned step : code.getSteps(node)) {
      code.forEachRead(step, [&](Atom atom) { lives[atom].hull.end = writePoint(step); });
      bool writesAll = code.getSteps()[step].op && !code.getSteps()[step].isPack;
      for (const FlatCode::Ref &def : code.getDefs(step)) {
        // A tied result takes over from its operand, however early it is written.
        unsigned from = def.earlyClobber && def.tiedTo < 0 ? readPoint(step) : writePoint(step);
        for (Atom atom : def.atoms())
          if (code.needsUnit(atom) || (writesAll && !code[atom].isReserved))
            open(lives[atom], {from, writePoint(step) + 1});
      }
    }
    unsigned end = writePoint(code.getLastStep(node)) + 1;
    for (const Part &part : parts[node])
      forEachAtom(part.group, part.changing[1], [&](Atom atom) { lives[atom].hull.end = end; });
  }
  for (Life &life : lives)
    if (life.list != kWhole) {
      pieces[life.list].push_back(life.hull);
      life.hull.start = pieces[life.list].front().start;
    }
}

bool Liveness::isInPiece(const Life &life, unsigned point) const {
  // The steps of this search are selects, and not mispredicted branches.
  const Segment *first = pieces[life.list].data();
  for (size_t size = pieces[life.list].size(); size > 1; size -= size / 2)
    first += first[size / 2].start <= point ? size / 2 : 0;
  return point < first->end;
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

SmallVector<Atom, 0> Liveness::findLiveAt(unsigned point, unsigned bank, AtomFilter counts) const {
  return llvm::filter_to_vector<0>(llvm::seq(code.getNumAtoms()), [&](Atom atom) {
    return code[atom].bank == bank && isLiveAt(atom, point) && (!counts || counts(atom));
  });
}

Profiles Liveness::getProfiles(AtomFilter counts) const {
  // As differences from the point before, at first.
  Profiles profiles;
  for (auto [atom, life] : llvm::enumerate(lives)) {
    Profile &profile = profiles[code[atom].bank];
    if (profile.empty())
      profile.resize(readPoint(code.getSteps().size()) + 1);
    if (counts && !counts(atom))
      continue;
    for (Segment segment : getSegments(life)) {
      ++profile[segment.start];
      --profile[segment.end];
    }
  }
  for (Profile &profile : profiles)
    std::partial_sum(profile.begin(), profile.end(), profile.begin());
  return profiles;
}

Profile Liveness::getProfile(unsigned bank, AtomFilter counts) const {
  Profile profile = std::move(getProfiles(counts)[bank]);
  profile.resize(readPoint(code.getSteps().size()) + 1);
  return profile;
}

std::vector<Pressure> Liveness::getNodePressure() const {
  std::vector<Pressure> peaks(code.graph.size());
  Profiles profiles = getProfiles();
  for (auto [bank, profile] : llvm::enumerate(profiles))
    for (unsigned node = 0; !profile.empty() && node < peaks.size(); ++node)
      peaks[node][bank] = *std::max_element(profile.data() + readPoint(code.getFirstStep(node)),
                                            profile.data() + readPoint(code.getLastStep(node) + 1));
  return peaks;
}
