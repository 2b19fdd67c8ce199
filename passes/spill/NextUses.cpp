#include "passes/spill/NextUses.h"

using namespace mlir;
using namespace lathe::mach;

constexpr uint64_t kNever = uint64_t(1) << 48;
/// Each round carries distances over one more back edge. They only guide a choice, so a few do.
constexpr unsigned kMaxRounds = 4;

NextUses::NextUses(const FlatCode &code, const Liveness &liveness, unsigned bank)
    : code(code), liveness(liveness), bank(bank), far(2 * code.getSteps().size()), firstEntries(1),
      positions(code.getNumAtoms(), kNever) {
  for (unsigned node = 0; node < code.graph.size(); ++node) {
    llvm::copy_if(liveness.getLiveIn(node), std::back_inserter(entryAtoms),
                  [&](Atom atom) { return code[atom].bank == bank; });
    firstEntries.push_back(entryAtoms.size());
  }
  entryDistances.assign(entryAtoms.size(), kNever);
  bool hasLoops = llvm::any_of(code.graph.getNodes(), [](auto &n) { return n.loopDepth != 0; });
  llvm::BitVector isStale(code.graph.size(), true);
  for (unsigned round = 0; round < (hasLoops ? kMaxRounds : 1); ++round)
    for (unsigned node = code.graph.size(); node-- > 1;) {
      if (!isStale[node])
        continue;
      isStale.reset(node);
      enter(node);
      if (save(node))
        for (EdgeSet edges : {LaneEdges, WaveEdges})
          for (unsigned predecessor : code.graph[node].predecessors[edges])
            isStale.set(predecessor);
    }
}

bool NextUses::save(unsigned node) {
  bool changed = false;
  auto update = [&](Atom atom, Position &distance) {
    Position now = std::min(getDistance(atom), kNever);
    changed |= std::exchange(distance, now) != now;
  };
  for (size_t entry : getEntries(node))
    update(entryAtoms[entry], entryDistances[entry]);
  for (const FlatCode::Ref &def : code.getDefs(code.getFirstStep(node)))
    for (Atom atom : def.atoms())
      if (def.bank == bank && code.needsUnit(atom))
        update(atom, parameters[atom]);
  return changed;
}

void NextUses::scanExit(unsigned node) {
  const FlowGraph &graph = code.graph;
  ArrayRef<unsigned> successors = graph[node].successors[getEdgeSet(code.target.getBanks()[bank])];
  for (unsigned successor : llvm::drop_begin(successors, successors.empty() ? 0 : 1))
    for (size_t entry : getEntries(successor))
      positions[entryAtoms[entry]] = kNever;
  for (auto [index, successor] : llvm::enumerate(successors)) {
    Position start = code.getLastStep(node) + 1;
    for (unsigned loop = graph[node].loop;
         loop != FlowGraph::kNone && !graph.isInLoop(successor, loop); loop = graph[loop].outerLoop)
      start += far;
    for (size_t entry : getEntries(successor)) {
      Position &position = positions[entryAtoms[entry]];
      position = std::min(index == 0 ? kNever : position, start + entryDistances[entry]);
    }
  }
}

void NextUses::enter(unsigned node) {
  scanExit(node);
  updates.clear();
  current = code.getFirstStep(node);
  for (unsigned step = code.getLastStep(node); step > current; --step) {
    if (!code.touchesBank(step, bank))
      continue;
    code.forEachRead(step, [&](Atom atom) {
      if (code[atom].bank != bank)
        return;
      if (!liveness.isLiveAt(atom, writePoint(step)))
        positions[atom] = kNever;
      updates.push_back({step, atom, positions[atom]});
    });
    auto use = [&](Atom atom, Position position) {
      positions[atom] = std::min(positions[atom], position);
    };
    for (const FlatCode::Ref &ref : code.getUses(step))
      for (unsigned unit = 0; ref.bank == bank && unit < ref.units; ++unit)
        use(ref.atom + unit, ref.parameter == kNoAtom
                                 ? step
                                 : step + 1 + parameters.lookup_or(ref.parameter + unit, kNever));
    for (const FlatCode::Ref &def : code.getDefs(step))
      for (Atom atom : def.atoms())
        if (def.bank == bank && code[atom].source != kNoAtom && code[atom].isNeeded)
          use(code[atom].source, code[atom].pin >= 0 ? step : positions[atom]);
  }
}

void NextUses::pass(unsigned step) {
  for (; !updates.empty() && updates.back().step <= step; updates.pop_back())
    positions[updates.back().atom] = updates.back().position;
  current = step;
}
