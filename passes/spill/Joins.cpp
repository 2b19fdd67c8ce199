// The Evictor's work at the start of a node, and on the edges that lead there.

#include "passes/spill/Evictor.h"

using namespace mlir;
using namespace lathe::mach;

/// Calls `visit` with each needed atom of a parameter that `from` passes to, and its argument.
template <typename Function>
static void forEachArgument(const FlatCode &code, unsigned bank, unsigned from, Function visit) {
  for (const FlatCode::Ref &use : code.getUses(code.getLastStep(from)))
    if (use.bank == bank && use.parameter != kNoAtom)
      for (unsigned unit = 0; unit < use.units; ++unit)
        if (code[use.parameter + unit].isNeeded)
          visit(use.parameter + unit, use.atom + unit);
}

/// After a region, and in one that the wave may skip to, nothing but a result can name a value from
/// within. An atom is in a register there only if it has stayed in one cell since the region op.
static bool followsRegion(const Script &script, unsigned node) {
  const FlowGraph::Node &info = script.code.graph[node];
  return info.joinOf ||
         (info.first->getBlock()->isEntryBlock() && script.getPredecessors(node).size() > 1);
}

/// A new parameter stays or goes as a whole, so one changed atom changes the rest.
void Evictor::markWholeParameters(unsigned opNode) {
  auto first = llvm::lower_bound(wideParameters, firstGroups[opNode + 1]);
  for (bool again = true; std::exchange(again, false);)
    for (unsigned index : llvm::make_range(first, wideParameters.end())) {
      const Group &group = script.groups[index];
      MutableArrayRef<unsigned> marks(&changedIn[group.atom], group.size);
      unsigned count = llvm::count_if(marks, [&](unsigned mark) { return mark > opNode; });
      if (count == 0 || count == group.size)
        continue;
      for (unsigned &mark : marks)
        mark = std::max(mark, script.getNode(group.point));
      again = true;
    }
}

SmallVector<Atom> Evictor::chooseResidents(unsigned node, bool isAfterRegion) {
  unsigned opNode = dominators.getParent(node);
  bool isHeader = code.graph.isHeader(node);
  auto isLive = [&](Atom atom) { return liveness.isLiveAt(atom, readPoint(step)); };
  // On how many of the edges that have been walked each atom arrives at no cost.
  SmallVector<std::pair<Atom, unsigned>, 64> arrivals;
  auto getArrivals = [&](Atom atom) -> unsigned & {
    // A stale index names another atom.
    unsigned &index = arrivalIndices[atom];
    if (index >= arrivals.size() || arrivals[index].first != atom) {
      index = arrivals.size();
      arrivals.emplace_back(atom, 0);
    }
    return arrivals[index].second;
  };
  unsigned numEdges = 0;
  for (unsigned from : script.getPredecessors(node)) {
    if (from >= node)
      continue;
    ++numEdges;
    for (auto [atom, cell] : script.exits[from])
      if (isLive(atom))
        ++getArrivals(atom);
    forEachArgument(code, bank, from, [&](Atom parameter, Atom argument) {
      getArrivals(parameter) += !code.needsUnit(argument) ||
                                script.constants[argument] != kNoAtom ||
                                Script::find(script.exits[from], argument) != kNoCell;
    });
  }
  if (isHeader)
    for (Atom atom : liveness.getLiveIn(node))
      if (code[atom].bank == bank && (!nextUses.isFar(atom) || noSpill.keeps(node, atom)))
        getArrivals(atom);

  std::vector<std::tuple<bool, uint64_t, Atom>> ranked;
  SmallVector<Atom> others;
  // The argument of a pinned parameter may wait in the budget's registers until the jump.
  unsigned waiting = 0;
  for (auto [atom, count] : arrivals) {
    bool isParameter = code[atom].step == step;
    bool isWanted = count == numEdges;
    if (code[atom].pin >= 0) {
      if (code.needsUnit(atom))
        put(atom, atom);
      waiting += isParameter && !budget.contains(bank, code[atom].pin) ? 1 : 0;
      continue;
    }
    if (isAfterRegion && !isParameter)
      isWanted &= changedIn[atom] <= opNode && Script::find(script.exits[opNode], atom) != kNoCell;
    else if (isHeader)
      isWanted = (isWanted || !nextUses.isFar(atom) || noSpill.keeps(node, atom)) &&
                 !bans.contains({node, atom});
    else if (count != 0)
      isWanted |= isParameter || (!nextUses.isFar(atom) && script.constants[atom] == kNoAtom);
    if (isWanted)
      ranked.emplace_back(isHeader ? !noSpill.keeps(node, atom) : count != numEdges, getScore(atom),
                          atom);
    else
      others.push_back(atom);
  }
  SmallVector<Atom> chosen;
  unsigned capacity = getCapacity() - std::min(waiting, getCapacity());
  // A loop that has to reload would displace what came in the registers for reloading early.
  auto isReadInLoop = [&](auto arrival) { return !nextUses.isFar(arrival.first); };
  if (isHeader && !noSpill.covers(node) &&
      static_cast<unsigned>(llvm::count_if(arrivals, isReadInLoop)) > capacity + earlyUnits)
    capacity -= std::min(capacity, earlyUnits + (earlyUnits / 4));
  if (ranked.size() > capacity)
    std::nth_element(ranked.begin(), ranked.begin() + capacity, ranked.end());
  for (auto [isPartial, score, atom] : ranked)
    (chosen.size() < capacity ? chosen : others).push_back(atom);
  for (Atom atom : others) {
    changedIn[atom] = node;
    hasDeparted.set(atom);
  }
  llvm::sort(chosen);
  return chosen;
}

/// Gives the atoms new cells, in tuples as long as the edges bring them.
void Evictor::addParameters(unsigned node, ArrayRef<Atom> atoms) {
  auto arrivesTogether = [&](Atom atom, unsigned from) {
    std::array<Cell, 2> pair = {Script::find(script.exits[from], atom - 1),
                                Script::find(script.exits[from], atom)};
    if (pair[0] == kNoCell || pair[1] == kNoCell)
      return pair[0] == pair[1];
    return script.findTuple(atom - 1, pair) != kNoCell;
  };
  windows.clear();
  for (Atom atom : atoms) {
    bool continues =
        !windows.empty() && windows.back().out + windows.back().units == atom &&
        code[atom].offset != 0 && llvm::all_of(script.getPredecessors(node), [&](unsigned from) {
          return from >= node || code[atom].step == step || arrivesTogether(atom, from);
        });
    if (!continues) {
      windows.emplace_back().out = atom;
      windows.back().bank = bank;
    }
    ++windows.back().units;
  }
  bool fits = windows.size() == atoms.size() ||
              packer.pack(bank, windows, /*isCall=*/false, pinned, [](Atom) { return true; });
  for (const Window &window : windows)
    for (Atom atom : llvm::seq(window.out, window.out + window.units)) {
      if (atom == window.out || !fits)
        script.addGroup(Group::Parameter, atom, fits ? window.units : 1, readPoint(step));
      put(atom, script.groups.back().first + (atom - script.groups.back().atom));
      // Only in a reducible graph is every parameter that chooses nothing found and removed.
      if (!fits || !dominators.isReducible())
        changedIn[atom] = node;
    }
}

void Evictor::enter(unsigned node) {
  step = code.getFirstStep(node);
  firstGroups.push_back(script.groups.size());
  nextUses.enter(node);
  ArrayRef<unsigned> predecessors = script.getPredecessors(node);
  unsigned parameterUnits = 0;
  for (const Ref &def : code.getDefs(step)) {
    if (def.bank != bank)
      continue;
    parameterUnits += def.units;
    for (Atom atom : def.atoms())
      if (node == 0 && code.needsUnit(atom))
        put(atom, atom);
    if (node != 0 && code[def.atom].pin >= 0)
      script.addGroup(Group::Parameter, def.atom, def.units, readPoint(step), /*isOriginal=*/true);
  }

  // Parameters whose live parts fit may not fit side by side with their holes.
  changed |= node != 0 && parameterUnits > budget.size(bank);

  bool isAfterRegion = followsRegion(script, node);
  if (predecessors.size() == 1 && parameterUnits == 0 && !isAfterRegion) {
    for (auto [atom, cell] : script.exits[predecessors.front()])
      if (liveness.isLiveAt(atom, readPoint(step)))
        put(atom, cell);
  } else if (node != 0) {
    if (isAfterRegion)
      markWholeParameters(dominators.getParent(node));
    SmallVector<Atom> differing;
    for (Atom atom : chooseResidents(node, isAfterRegion)) {
      unsigned source = isAfterRegion ? dominators.getParent(node) : predecessors.front();
      Cell cell = code[atom].step == step ? kNoCell : Script::find(script.exits[source], atom);
      bool differs = cell == kNoCell;
      for (unsigned from : isAfterRegion ? ArrayRef<unsigned>() : predecessors) {
        Cell other = from < node ? Script::find(script.exits[from], atom) : kNoCell;
        differs |= other != cell;
        if (from < node && other == kNoCell)
          changedIn[atom] = node;
      }
      if (differs)
        differing.push_back(atom);
      else
        put(atom, cell);
    }
    addParameters(node, differing);
  }

  for (unsigned index : llvm::seq<unsigned>(firstGroups.back(), script.groups.size()))
    if (script.groups[index].size > 1)
      wideParameters.push_back(index);
  script.entries[node].reserve(residents.size() + pinned.size());
  for (std::vector<Atom> *list : {&residents, &pinned})
    for (Atom atom : *list)
      script.entries[node].emplace_back(atom, cells[atom]);
  if (!llvm::is_sorted(script.entries[node]))
    llvm::sort(script.entries[node]);
}

/// Spills and reloads what one of the node's predecessors does not leave as the node expects it.
void Evictor::connect(unsigned node, unsigned position) {
  unsigned from = script.getPredecessors(node)[position];
  unsigned start = readPoint(code.getFirstStep(node));
  const Script::State &entry = script.entries[node];
  bool isAfterRegion = followsRegion(script, node);
  unsigned source = isAfterRegion ? dominators.getParent(node) : from;
  auto kept = entry.begin();
  if (!isAfterRegion || position == 0)
    for (auto [atom, cell] : script.exits[source]) {
      while (kept != entry.end() && kept->first < atom)
        ++kept;
      if ((kept == entry.end() || kept->first != atom) && liveness.isLiveAt(atom, start))
        depart(atom, writePoint(code.getLastStep(source)), cell);
    }

  unsigned point = writePoint(code.getLastStep(from));
  auto findCell = [&](Atom atom) {
    return code[atom].isReserved ? atom : Script::find(script.exits[from], atom);
  };
  llvm::SmallDenseMap<Atom, Atom, 16> arguments;
  forEachArgument(code, bank, from, [&](Atom parameter, Atom argument) {
    if (code[parameter].step != stepAt(start))
      return;
    arguments[parameter] = argument;
    if (code[parameter].pin >= 0 || Script::find(entry, parameter) != kNoCell)
      return;
    changed = true;
    Cell cell = findCell(argument);
    // An argument that ends here may as well hand over the slot that it has already.
    if (cell != kNoCell && hasDeparted[argument] && script.constants[argument] == kNoAtom &&
        !liveness.isLiveAt(argument, point))
      depart(argument, point, std::exchange(cell, kNoCell));
    script.slotEdges.push_back({parameter, from, argument, cell});
  });

  // Reloads, and tuples that are wider than the budget, go straight to the registers of pinned
  // parameters. An argument that is still there, as on a back edge, makes way through its slot.
  SmallVector<int, 8> pins;
  bool fillsPins = false;
  for (auto [parameter, argument] : arguments)
    if (code[parameter].pin >= 0) {
      pins.push_back(code[parameter].pin);
      fillsPins |= (!code[argument].isUndefined && findCell(argument) == kNoCell) ||
                   getRegType(code[parameter].value).getUnits() > budget.size(bank);
    }
  auto isInTheWay = [&](Atom atom) {
    while (code[atom].pin < 0 && code[atom].source != kNoAtom)
      atom = code[atom].source;
    return !code[atom].isReserved && llvm::is_contained(pins, code[atom].pin);
  };

  llvm::SmallDenseMap<Atom, Cell, 16> reloaded;
  for (unsigned index = firstGroups[node]; index < script.groups.size(); ++index) {
    if (script.groups[index].point != start)
      break;
    Atom first = script.groups[index].atom;
    SmallVector<Cell, 8> parts(script.groups[index].size, kNoCell);
    Atom firstSource = first;
    int pin = script.groups[index].isOriginal() ? code[first].pin : -1;
    for (auto [offset, part] : llvm::enumerate(parts)) {
      Atom atom = first + offset;
      Atom value = arguments.lookup_or(atom, atom);
      if (!code[atom].isNeeded || code[value].isUndefined)
        continue;
      firstSource = value - offset;
      if (part = findCell(value); part != kNoCell) {
        if (!fillsPins || (pin >= 0 && code[value].pin == code[atom].pin) || !isInTheWay(value))
          continue;
        depart(value, point, part);
      }
      if (pin >= 0) {
        part = script.addReload(value, point, pin + int(offset));
        continue;
      }
      auto [known, isNew] = reloaded.try_emplace(value);
      part = isNew ? known->second = script.addReload(value, point) : known->second;
      if (from >= node && (value == atom || script.constants[value] == kNoAtom))
        bans.insert({node, atom});
    }
    Cell tuple = script.gather(firstSource, parts, point, fillsPins ? pin : -1);
    script.groups[index].inputs.push_back(tuple);
  }
}
