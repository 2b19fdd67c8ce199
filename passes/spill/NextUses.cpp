#include "passes/spill/NextUses.h"

using namespace mlir;
using namespace lathe::mach;

constexpr uint64_t kNever = uint64_t(1) << 48;
/// Each round carries distances over one more back edge. They only guide a choice, so a few do.
constexpr unsigned kMaxRounds = 4;

NextUses::NextUses(const FlatCode &code, const Liveness &liveness, unsigned bank)
    : code(code), liveness(liveness), bank(bank), far(2 * code.getSteps().size()),
      entries(code.graph.size()), positions(code.getNumAtoms(), kNever) {
  for (auto [node, entry] : llvm::enumerate(entries))
    for (Atom atom : liveness.getLiveIn(node))
      if (code[atom].bank == bank)
        entry.emplace_back(atom, kNever);
  bool hasLoops = llvm::any_of(code.graph.getNodes(), [](auto &n) { return n.loopDepth != 0; });
  for (unsigned round = 0; round < (hasLoops ? kMaxRounds : 1); ++round) {
    bool changed = false;
    for (unsigned node = code.graph.size(); node-- > 1;) {
      enter(node);
      changed |= save(node);
    }
    if (!changed)
      break;
  }
}

bool NextUses::save(unsigned node) {
  bool changed = false;
  auto update = [&](Atom atom, Position &distance) {
    Position now = std::min(getDistance(atom), kNever);
    changed |= std::exchange(distance, now) != now;
  };
  for (auto &[atom, distance] : entries[node])
    update(atom, distance);
  for (const FlatCode::Ref &def : code.getDefs(code.getFirstStep(node)))
    for (Atom atom : def.atoms())
      if (def.bank == bank && code.needsUnit(atom))
        update(atom, parameters[atom]);
  return changed;
}

void NextUses::scanExit(unsigned node) {
  const FlowGraph &graph = code.graph;
  for (Atom atom : liveness.getLiveOut(node))
    positions[atom] = kNever;
  for (unsigned successor : graph[node].successors[getEdgeSet(code.target.getBanks()[bank])]) {
    Position start = code.getLastStep(node) + 1;
    for (unsigned loop = graph[node].loop;
         loop != FlowGraph::kNone && !graph.isInLoop(successor, loop); loop = graph[loop].outerLoop)
      start += far;
    for (auto [atom, distance] : entries[successor])
      positions[atom] = std::min(positions[atom], start + distance);
  }
}

void NextUses::enter(unsigned node) {
  scanExit(node);
  updates.clear();
  current = code.getFirstStep(node);
  for (unsigned step = code.getLastStep(node); step > current; --step) {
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
