#include "passes/analysis/Liveness.h"

using namespace mlir;
using namespace lathe::mach;

Liveness::Liveness(const FlatCode &code)
    : code(code), liveIn(code.graph.size()), liveOut(code.graph.size()),
      segments(code.getNumAtoms()) {
  findLiveSets();
  findSegments();
}

/// Walks back from each use to the definition, so the work is the size of the result.
void Liveness::findLiveSets() {
  auto getDefiningNode = [&](Atom atom) { return code.getSteps()[code[atom].step].node; };
  std::vector<std::pair<Atom, unsigned>> distantUses;
  for (auto [index, step] : llvm::enumerate(code.getSteps()))
    code.forEachRead(index, [&, node = step.node](Atom atom) {
      if (getDefiningNode(atom) != node)
        distantUses.emplace_back(atom, node);
    });
  llvm::sort(distantUses);

  auto add = [](std::vector<Atom> &set, Atom atom) {
    bool isNew = set.empty() || set.back() != atom;
    if (isNew)
      set.push_back(atom);
    return isNew;
  };
  SmallVector<unsigned> pending;
  for (auto [atom, user] : distantUses) {
    EdgeSet edges = getEdgeSet(code.target.getBanks()[code[atom].bank]);
    unsigned definition = getDefiningNode(atom);
    for (pending.push_back(user); !pending.empty();) {
      unsigned node = pending.pop_back_val();
      if (node == definition || !add(liveIn[node], atom))
        continue;
      for (unsigned predecessor : code.graph[node].predecessors[edges])
        if (add(liveOut[predecessor], atom))
          pending.push_back(predecessor);
    }
  }
}

void Liveness::findSegments() {
  for (unsigned node = 0; node < code.graph.size(); ++node) {
    unsigned start = readPoint(code.getFirstStep(node));
    for (Atom atom : liveIn[node]) {
      if (segments[atom].empty() || segments[atom].back().end != start)
        segments[atom].push_back({start, start});
      segments[atom].back().end = start + 2;
    }
    for (unsigned step : code.getSteps(node)) {
      code.forEachRead(step, [&](Atom atom) { segments[atom].back().end = writePoint(step); });
      bool writesAll = code.getSteps()[step].op && !code.getSteps()[step].isPack();
      for (const FlatCode::Ref &def : code.getDefs(step)) {
        // A tied result takes over from its operand, however early it is written.
        unsigned from = def.earlyClobber && def.tiedTo < 0 ? readPoint(step) : writePoint(step);
        for (Atom atom : def.atoms())
          if (code.needsUnit(atom) || (writesAll && !code[atom].isReserved))
            segments[atom].push_back({from, writePoint(step) + 1});
      }
    }
    for (Atom atom : liveOut[node])
      segments[atom].back().end = writePoint(code.getLastStep(node)) + 1;
  }
}

static bool covers(ArrayRef<Segment> segments, unsigned point) {
  const Segment *found =
      llvm::partition_point(segments, [&](const Segment &s) { return s.end <= point; });
  return found != segments.end() && found->start <= point;
}

bool Liveness::isLiveAt(Atom atom, unsigned point) const { return covers(segments[atom], point); }

bool Liveness::isLiveAlone(Atom atom, unsigned point) const {
  auto own = unextended.find(atom);
  return covers(own == unextended.end() ? segments[atom] : own->second, point);
}

void Liveness::extend(Atom atom, Atom other) {
  SmallVector<Segment, 1> &own = segments[atom];
  unextended.try_emplace(atom, own);
  for (Segment added : segments[other]) {
    Segment *first = llvm::partition_point(own, [&](Segment s) { return s.end < added.start; });
    Segment *last = first;
    for (; last != own.end() && last->start <= added.end; ++last)
      added = {std::min(added.start, last->start), std::max(added.end, last->end)};
    own.insert(own.erase(first, last), added);
  }
}

std::vector<Pressure> Liveness::getNodePressure() const {
  std::vector<Pressure> changes(readPoint(code.getSteps().size()) + 1);
  for (auto [atom, own] : llvm::enumerate(segments))
    for (Segment segment : own) {
      ++changes[segment.start][code[atom].bank];
      --changes[segment.end][code[atom].bank];
    }
  std::vector<Pressure> peaks(code.graph.size());
  Pressure current = {};
  for (unsigned point = 0; point + 1 < changes.size(); ++point) {
    Pressure &peak = peaks[code.getSteps()[point / 2].node];
    for (unsigned bank = 0; bank < current.size(); ++bank)
      peak[bank] = std::max(peak[bank], current[bank] += changes[point][bank]);
  }
  return peaks;
}
