#include "passes/spill/Stores.h"

using namespace mlir;
using namespace lathe::mach;

/// The elements of a list, which is sorted by a member, for which that is `atom`.
template <typename Element>
static ArrayRef<Element> findAll(const std::vector<Element> &list, Atom Element::*key, Atom atom) {
  auto first = llvm::partition_point(list, [&](const Element &e) { return e.*key < atom; });
  return ArrayRef(list).drop_front(first - list.begin()).take_while([&](const Element &e) {
    return e.*key == atom;
  });
}

Stores::Stores(Script &script, const Dominators &dominators)
    : script(script), code(script.code), dominators(dominators), neededCells(script.groupOf.size()),
      neededSlots(code.getNumAtoms()) {
  replaceTrivialParameters();
  llvm::sort(script.departures, [](const auto &a, const auto &b) {
    return std::tie(a.atom, a.point, a.cell) < std::tie(b.atom, b.point, b.cell);
  });
  llvm::sort(script.slotEdges, [](const auto &a, const auto &b) {
    return std::tie(a.parameter, a.from) < std::tie(b.parameter, b.from);
  });

  for (const Script::Read &read : script.reads)
    for (unsigned unit = 0; unit < getRegType(read.operand->get()).getUnits(); ++unit)
      if (!code[read.atom + unit].isUndefined)
        needCell(read.cell + unit);
  for (const Group &group : script.groups)
    for (Atom atom : llvm::seq(group.atom, group.atom + group.size))
      if (group.isOriginal() && code[atom].pin >= 0 && code[atom].isNeeded)
        needCell(atom);
  while (!pendingCells.empty() || !pendingSlots.empty()) {
    bool isCell = !pendingCells.empty();
    std::vector<unsigned> &pending = isCell ? pendingCells : pendingSlots;
    unsigned next = pending.back();
    pending.pop_back();
    isCell ? visitCell(next) : visitSlot(next);
  }
  llvm::sort(stores, [](const Store &a, const Store &b) {
    return std::tie(a.point, a.slot) < std::tie(b.point, b.slot);
  });
}

void Stores::replaceTrivialParameters() {
  for (bool changed = true; std::exchange(changed, false);)
    for (Group &group : script.groups) {
      if (group.kind != Group::Parameter || group.replacement != kNoCell ||
          code[group.atom].step == stepAt(group.point))
        continue;
      SmallVector<Cell, 2> choices;
      for (Cell input : group.inputs)
        if (input = script.resolve(input); input != group.first)
          choices.push_back(input);
      if (!choices.empty() && llvm::all_equal(choices)) {
        group.replacement = choices.front();
        changed = true;
      }
    }
}

ArrayRef<Script::SlotEdge> Stores::getSlotEdges(Atom parameter) const {
  return findAll(script.slotEdges, &Script::SlotEdge::parameter, parameter);
}

unsigned Stores::getSlot(const Script::SlotEdge &edge) const {
  if (edge.cell == kNoCell)
    return script.homes[edge.argument];
  return code.getNumAtoms() + (&edge - script.slotEdges.data());
}

Stores::Store Stores::place(Atom atom) const {
  const FlowGraph &graph = code.graph;
  const FlatCode::Step &definition = code.getSteps()[code[atom].step];
  ArrayRef<Script::Departure> departures =
      findAll(script.departures, &Script::Departure::atom, atom);
  if (departures.empty() || !dominators.isReducible())
    return {readPoint(code[atom].step + 1), atom,
            definition.op ? atom : Script::find(script.entries[definition.node], atom)};

  unsigned node = script.getNode(departures.front().point);
  for (const Script::Departure &departure : departures)
    node = dominators.getCommon(node, script.getNode(departure.point));
  while (graph[node].loop != FlowGraph::kNone && !graph.isInLoop(definition.node, graph[node].loop))
    node = dominators.getParent(graph[node].loop);
  if (node == script.getNode(departures.front().point))
    return {departures.front().point, atom, departures.front().cell};
  return {writePoint(code.getLastStep(node)), atom, Script::find(script.exits[node], atom)};
}

void Stores::needCell(Cell cell) {
  if (cell == kNoCell)
    return;
  cell = script.resolve(cell);
  if (neededCells[cell])
    return;
  neededCells.set(cell);
  pendingCells.push_back(cell);
}

void Stores::needSlot(Atom atom) {
  Atom home = script.homes[atom];
  if (code[atom].isUndefined || neededSlots[home])
    return;
  neededSlots.set(home);
  pendingSlots.push_back(home);
}

void Stores::visitCell(Cell cell) {
  if (script.groupOf[cell] == Script::kNoGroup)
    return;
  const Group &group = script.groups[script.groupOf[cell]];
  unsigned offset = cell - group.first;
  if (group.kind == Group::Gather) {
    needCell(group.inputs[offset]);
  } else if (group.kind == Group::Parameter) {
    for (Cell input : group.inputs)
      needCell(input + offset);
  } else if (!script.isRepeated(group, offset)) {
    needSlot(group.atom + offset);
  }
}

void Stores::visitSlot(Atom atom) {
  ArrayRef<Script::SlotEdge> edges = getSlotEdges(atom);
  for (const Script::SlotEdge &edge : edges) {
    if (edge.cell == kNoCell) {
      needSlot(edge.argument);
    } else {
      stores.push_back({writePoint(code.getLastStep(edge.from)), getSlot(edge), edge.cell});
      needCell(edge.cell);
    }
  }
  if (edges.empty() && !code[atom].value.getDefiningOp<ReloadOp>())
    needCell(stores.emplace_back(place(atom)).cell);
}
