#include "passes/spill/Script.h"

using namespace mlir;
using namespace lathe::mach;

Script::Script(const FlatCode &code, unsigned bank, ArrayRef<Atom> constants)
    : code(code), bank(bank), constants(constants), groupOf(code.getNumAtoms(), kNoGroup),
      entries(code.graph.size()), exits(code.graph.size()) {
  homes.reserve(constants.size());
  for (auto [atom, constant] : llvm::enumerate(constants))
    homes.push_back(constant == kNoAtom ? atom : constant);
}

Group &Script::addGroup(Group::Kind kind, Atom atom, unsigned size, unsigned point,
                        bool isOriginal) {
  Cell first = isOriginal ? atom : groupOf.size();
  groupOf.resize(std::max<size_t>(groupOf.size(), first + size));
  std::fill_n(groupOf.begin() + first, size, groups.size());
  return groups.emplace_back(Group{kind, atom, first, size, point});
}

Cell Script::addReload(Atom atom, unsigned point, int pin) {
  Group *last = groups.empty() ? nullptr : &groups.back();
  if (last && last->kind == Group::Reload && last->point == point &&
      last->atom + last->size == atom && code[atom].offset != 0 &&
      (pin < 0 ? last->pin < 0 : last->pin >= 0 && last->pin + int(last->size) == pin)) {
    groupOf.push_back(groups.size() - 1);
    return last->first + last->size++;
  }
  Group &group = addGroup(Group::Reload, atom, 1, point);
  group.pin = pin;
  return group.first;
}

Cell Script::findTuple(Atom atom, ArrayRef<Cell> cells) const {
  const Cell *known = llvm::find_if(cells, [](Cell cell) { return cell != kNoCell; });
  if (known == cells.end())
    return kNoCell;
  Cell first = *known - (known - cells.begin());
  for (auto [offset, cell] : llvm::enumerate(cells))
    if (cell != kNoCell && cell != first + offset)
      return kNoCell;
  if (first == atom || cells.size() == 1)
    return first;
  const Group &group = groups[groupOf[*known]];
  bool isInside = first >= group.first && first + cells.size() <= group.first + group.size;
  return group.kind != Group::Reload && isInside ? first : kNoCell;
}

Cell Script::gather(Atom atom, ArrayRef<Cell> cells, unsigned point, int pin) {
  if (Cell first = findTuple(atom, cells); first != kNoCell)
    return first;
  Group &group = addGroup(Group::Gather, atom, cells.size(), point);
  group.pin = pin;
  group.inputs.assign(cells.begin(), cells.end());
  return group.first;
}

Cell Script::resolve(Cell cell) const {
  auto findReplaced = [&](Cell of) {
    const Group *group = groupOf[of] == kNoGroup ? nullptr : &groups[groupOf[of]];
    return group && group->replacement != kNoCell ? group : nullptr;
  };
  while (const Group *group = findReplaced(cell)) {
    if (const Group *next = findReplaced(group->replacement);
        next && group->replacement + group->size <= next->first + next->size)
      group->replacement = next->replacement + (group->replacement - next->first);
    cell = group->replacement + (cell - group->first);
  }
  return cell;
}

bool Script::isRepeated(const Group &group, unsigned offset) const {
  Atom constant = constants[group.atom + offset];
  if (constant == kNoAtom || code[constant].offset > offset)
    return false;
  unsigned start = offset - code[constant].offset;
  unsigned units = getRegType(code[constant].value).getUnits();
  return start + units <= group.size && llvm::all_of(llvm::seq(units), [&](unsigned unit) {
           return constants[group.atom + start + unit] == constant - code[constant].offset + unit;
         });
}

Cell Script::find(const State &state, Atom atom) {
  if (state.empty())
    return kNoCell;
  // The steps of this search are selects, where those of lower_bound are mispredicted branches.
  const std::pair<Atom, Cell> *first = state.data();
  for (size_t size = state.size(); size > 1; size -= size / 2)
    first += first[size / 2].first <= atom ? size / 2 : 0;
  return first->first == atom ? first->second : kNoCell;
}
