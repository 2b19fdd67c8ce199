#include "passes/regalloc/Packer.h"

#include "llvm/ADT/SmallSet.h"

using namespace mlir;
using namespace lathe::mach;

/// Of a unit that no atom can use to outlive the step. Lesser costs only break ties.
constexpr unsigned kLossCost = 1024;

Packer::Unit &Packer::touch(int unit) {
  if (!std::exchange(units[unit].isTouched, true))
    touched.push_back(unit);
  if (budget.contains(bank, unit))
    frontier = std::max(frontier, unit + 1);
  return units[unit];
}

std::optional<unsigned> Packer::getCost(const Window &window, int base) const {
  if (!window.allows(base) || base + window.units > units.size())
    return std::nullopt;
  unsigned cost = 0;
  for (unsigned offset = 0; offset < window.units; ++offset) {
    int unit = base + static_cast<int>(offset);
    const Unit &state = units[unit];
    Atom read = window.getRead(code, offset);
    bool writes = window.writes(code, offset);
    if (window.isSparse && read == kNoAtom && !writes)
      continue;
    bool isThere = read != kNoAtom && code[read].pin == unit;
    if (!state.admits(window, read, writes) || (writes && state.isPinned) ||
        (window.fixed < 0 && !budget.contains(bank, unit) && (!isThere || writes)))
      return std::nullopt;
    if (!budget.contains(bank, unit))
      continue;
    bool isHoused = state.need != kNoAtom && outlives(state.need);
    bool isLost = state.isWritten || state.isPinned || isClobbered(unit) ||
                  (state.need != kNoAtom && !isHoused);
    bool isNew = read != kNoAtom && read != state.need;
    if (!isLost && (writes || (isNew && (!outlives(read) || code[read].pin >= 0))))
      cost += kLossCost;
    // An atom that lives on should be read once, from a unit where it can stay.
    cost += unsigned(isNew) + unsigned(writes ? isHoused : isNew && isLost && outlives(read));
  }
  return cost;
}

bool Packer::place(Window &window) {
  unsigned lowest = ~0U;
  auto consider = [&](int base) {
    std::optional<unsigned> cost = getCost(window, base);
    if (cost && *cost < lowest) {
      lowest = *cost;
      window.base = base;
    }
    return cost.has_value();
  };
  if (window.fixed >= 0 || window.in != kNoAtom)
    consider(window.fixed >= 0 ? window.fixed : code[window.in].pin);
  while (firstUnwritten < frontier &&
         (units[firstUnwritten].isWritten || !budget.contains(bank, firstUnwritten)))
    ++firstUnwritten;
  int first = llvm::alignTo(window.writes(code, 0) ? firstUnwritten : 0, window.align);
  for (int base = first; window.fixed < 0 && lowest != 0 && base < int(units.size());
       base += window.align)
    if (budget.contains(bank, base) && consider(base) && base >= frontier && !isCall)
      break;
  if (lowest == ~0U)
    return false;
  for (unsigned offset = 0; offset < window.units; ++offset)
    touch(window.base + static_cast<int>(offset))
        .add(window, window.getRead(code, offset), window.writes(code, offset));
  return true;
}

unsigned Packer::countRoom() const {
  unsigned room = budget.size(bank);
  if (isCall)
    room -= llvm::count_if(budget.getOrder(bank), [&](int unit) { return isClobbered(unit); });
  llvm::SmallSet<Atom, 16> housed;
  for (int unit : touched) {
    const Unit &state = units[unit];
    if (!budget.contains(bank, unit) || isClobbered(unit))
      continue;
    if (state.isWritten ||
        (state.need != kNoAtom &&
         (code[state.need].pin >= 0 || !outlives(state.need) || !housed.insert(state.need).second)))
      --room;
  }
  return room;
}

std::optional<unsigned> Packer::packInOrder(ArrayRef<Window *> order, ArrayRef<Atom> pinned) {
  for (Atom atom : pinned) {
    Unit &state = touch(code[atom].pin);
    state.need = atom;
    state.isPinned = true;
  }
  std::optional<unsigned> room;
  if (llvm::all_of(order, [&](Window *window) { return place(*window); }))
    room = countRoom();
  for (int unit : touched)
    units[unit] = {};
  touched.clear();
  frontier = firstUnwritten = 0;
  return room;
}

std::optional<unsigned> Packer::pack(unsigned packedBank, MutableArrayRef<Window> windows,
                                     bool call, ArrayRef<Atom> pinned, Outlives predicate,
                                     unsigned enough) {
  bank = packedBank;
  isCall = call;
  outlives = predicate;
  units.resize(budget.getExtent(bank));
  SmallVector<Window *, 8> order;
  for (Window &window : windows)
    if (window.bank == bank)
      order.push_back(&window);

  auto isPlainResult = [](const Window *w) { return w->in == kNoAtom && !w->earlyClobber; };
  auto tryOrder = [&](bool resultsFirst) {
    auto getRank = [&](const Window *w) {
      return std::tuple(w->fixed < 0, isPlainResult(w) != resultsFirst,
                        w->limit == 0 ? INT_MAX : w->limit, -w->align, ~w->units, w);
    };
    llvm::sort(order, [&](const Window *a, const Window *b) { return getRank(a) < getRank(b); });
    return packInOrder(order, pinned);
  };
  std::optional<unsigned> room = tryOrder(/*resultsFirst=*/false);
  bool isSimple = llvm::all_of(
      order, [](const Window *w) { return w->units == 1 && w->align == 1 && w->limit == 0; });
  if (room >= enough || isSimple || llvm::none_of(order, isPlainResult))
    return room;
  std::optional<unsigned> other = tryOrder(/*resultsFirst=*/true);
  return other >= room ? other : tryOrder(/*resultsFirst=*/false);
}
