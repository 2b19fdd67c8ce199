#include "passes/regalloc/Placer.h"

using namespace mlir;
using namespace lathe::mach;

/// Costs are in half moves, so that a mere preference can count for less than any move.
constexpr int kMoveCost = 2;
/// A value that meets another later moves away, and may have to come back.
constexpr int kCollisionCost = 2 * kMoveCost + 1;
constexpr int kDearCost = 128;
constexpr int kLossCost = 1024;
constexpr int kImpossible = -1;

Placer::Placer(const FlatCode &code, const Liveness &liveness, const Webs &webs, Plan &plan,
               const Budget &budget)
    : code(code), liveness(liveness), webs(webs), plan(plan), budget(budget), packer(code, budget),
      places(code.getNumAtoms(), -1) {
  for (unsigned bank = 0; bank < code.target.getBanks().size(); ++bank)
    banks.emplace_back(budget.getExtent(bank));
}

Atom Placer::getRead(const Window &window, unsigned offset) const {
  Atom atom = window.getRead(code, offset);
  return atom == kNoAtom ? kNoAtom : webs.getShared(atom);
}

bool Placer::writes(const Window &window, unsigned offset) const {
  return window.writes(code, offset) && webs.getShared(window.out + offset) == window.out + offset;
}

Placer::Unit &Placer::touch(unsigned bank, int unit) {
  Unit &state = banks[bank][unit];
  if (!std::exchange(state.isTouched, true))
    touched.emplace_back(bank, unit);
  return state;
}

int Placer::getCost(const Window &window, int base) const {
  if (!window.allows(base) || base + window.units > banks[window.bank].size())
    return kImpossible;

  int cost = 0;
  for (unsigned offset = 0; offset < window.units; ++offset) {
    int unit = base + static_cast<int>(offset);
    const Unit &state = banks[window.bank][unit];
    Atom read = getRead(window, offset);
    bool isWritten = writes(window, offset);
    if (window.isSparse && read == kNoAtom && !isWritten)
      continue;
    bool isThere = read != kNoAtom && getUnit(read) == unit;
    if (window.fixed < 0 && !budget.contains(window.bank, unit) && (!isThere || isWritten))
      return kImpossible;
    if (!state.admits(window, read, isWritten))
      return kImpossible;

    if (read != kNoAtom && !isThere)
      cost += kMoveCost;
    Atom holder = state.holder;
    if (holder != kNoAtom && (isWritten || (read != kNoAtom && !isThere)) && outlives(holder)) {
      if (code[holder].pin >= 0)
        return kImpossible;
      // An atom that is driven from its planned place may have to come back.
      cost += plan.getUnit(holder) == unit ? 2 * kMoveCost : kMoveCost;
    } else if (isWritten && state.need != kNoAtom && state.need != holder && outlives(state.need)) {
      ++cost;
    }
  }
  return cost;
}

/// Where the window costs least if nothing is in the way.
int Placer::getFavourite(const Window &window) const {
  if (window.fixed >= 0)
    return window.fixed;
  if (int planned = window.out == kNoAtom ? -1 : plan.getUnit(window.out); planned >= 0)
    return planned;
  for (unsigned offset = 0; offset < window.units; ++offset)
    if (Atom read = getRead(window, offset); read != kNoAtom)
      return getUnit(read) - static_cast<int>(offset);
  return -1;
}

void Placer::claim(Window &window, int base) {
  window.base = base;
  for (unsigned offset = 0; offset < window.units; ++offset) {
    Unit &state = touch(window.bank, base + static_cast<int>(offset));
    Atom read = getRead(window, offset);
    state.add(window, read, writes(window, offset));
    state.isTransient |= read != kNoAtom && window.fixed >= 0 && strategies[window.bank] == Thrifty;
  }
}

/// The units that could have held an atom through the step, were the window not at `base`.
unsigned Placer::countLostUnits(const Window &window, int base) const {
  return llvm::count_if(llvm::seq(window.units), [&](unsigned offset) {
    const Unit &state = banks[window.bank][base + offset];
    Atom read = getRead(window, offset);
    return !state.isWritten && (state.need == kNoAtom || outlives(state.need)) &&
           (writes(window, offset) || (read != kNoAtom && !outlives(read)));
  });
}

bool Placer::placeWindow(Window &window) {
  int best = -1;
  int bestScore = INT_MAX;
  auto consider = [&](int base) {
    int score = getCost(window, base);
    if (score == kImpossible)
      return;
    if (score >= bestScore)
      return;
    if (plan.isDear(window.bank, base + static_cast<int>(window.units) - 1))
      score += kDearCost;
    if (Atom atom = window.out == kNoAtom ? window.in : window.out;
        window.out != kNoAtom && plan.isOpen(atom)) {
      Plan::Outlook outlook = plan.getOutlook(atom, base);
      score += kCollisionCost * static_cast<int>(outlook.collisions) + (outlook.displaces ? 1 : 0);
    } else if (base != plan.getUnit(atom) && (window.out != kNoAtom || score != 0)) {
      int allMove = kMoveCost * static_cast<int>(window.units);
      bool strays = plan.getUnit(atom) >= 0 && plan.isJoined(atom) && window.out != kNoAtom;
      score +=
          (plan.getUnit(atom) >= 0 ? 1 : 0) + (strays || !plan.suits(atom, base) ? allMove : 0);
    }
    if (strategies[window.bank] == Tight)
      score += kLossCost * static_cast<int>(countLostUnits(window, base));
    if (score < bestScore) {
      best = base;
      bestScore = score;
    }
  };

  consider(getFavourite(window));
  if (window.fixed < 0)
    for (int base : budget.getOrder(window.bank)) {
      if (bestScore == 0)
        break;
      consider(base);
    }
  failedBank = window.bank;
  if (best >= 0)
    claim(window, best);
  return best >= 0;
}

bool Placer::packWindows(unsigned bank, MutableArrayRef<Window> windows, bool isCall) {
  failedBank = bank;
  SmallVector<Atom> pinned;
  for (const Unit &state : banks[bank])
    if (state.holder != kNoAtom && code[state.holder].pin >= 0 && outlives(state.holder))
      pinned.push_back(state.holder);
  // The spiller knows nothing of shared atoms, and this must be the layout that it counted on.
  auto outlivesAlone = [&](Atom atom) { return liveness.isLiveAlone(atom, writePoint(step)); };
  if (!packer.pack(bank, windows, isCall, pinned, outlivesAlone))
    return false;
  for (Window &window : windows) {
    if (window.bank != bank)
      continue;
    if (getCost(window, window.base) == kImpossible)
      return false;
    claim(window, window.base);
  }
  return true;
}

bool Placer::placeWindows(MutableArrayRef<Window> windows, bool isCall) {
  for (Window &window : windows)
    window.base = -1;
  for (const Window &window : windows)
    if (window.base < 0 && strategies[window.bank] == Packed &&
        !packWindows(window.bank, windows, isCall))
      return false;
  for (Window &window : windows)
    if (window.base < 0 && window.fixed >= 0 && !placeWindow(window))
      return false;
  for (Window &window : windows)
    if (int base = getFavourite(window);
        window.base < 0 && window.in != kNoAtom && getCost(window, base) == 0)
      claim(window, base);

  SmallVector<Window *, 8> rest;
  for (Window &window : windows)
    if (window.base < 0)
      rest.push_back(&window);
  auto getRank = [&](const Window *window) {
    bool isPlainResult = window->in == kNoAtom && !window->earlyClobber;
    int limit = window->limit == 0 ? INT_MAX : window->limit;
    bool readsFirst = strategies[window->bank] == Tight;
    return std::tuple(readsFirst && isPlainResult, limit, isPlainResult, -window->align,
                      ~window->units, window);
  };
  if (rest.size() > 1)
    llvm::sort(rest, [&](const Window *a, const Window *b) { return getRank(a) < getRank(b); });
  return llvm::all_of(rest, [&](Window *window) { return placeWindow(*window); });
}

bool Placer::isVacant(unsigned bank, int unit) const {
  if (!budget.contains(bank, unit))
    return false;
  const Unit &state = banks[bank][unit];
  return !state.isWritten && state.need == kNoAtom &&
         (state.holder == kNoAtom || !outlives(state.holder) || leavers.contains(state.holder));
}

/// Moves the live parts of the atom's value together, so that they need not be gathered again.
bool Placer::rehouseTuple(Atom atom) {
  const FlatCode::AtomInfo &info = code[atom];
  Atom first = atom - info.offset;
  SmallVector<Atom, 8> parts;
  for (Atom part : llvm::seq(first, first + getRegType(info.value).getUnits())) {
    if (places[part] < 0 || !outlives(part))
      continue;
    const auto *leaver = leavers.find(part);
    if (leaver == leavers.end() ? banks[info.bank][places[part]].need == part : leaver->second >= 0)
      return false;
    parts.push_back(part);
  }
  auto tryBase = [&](int base) {
    auto getHome = [&](Atom part) { return base + static_cast<int>(part - first); };
    if (!plan.suits(first, base) || !llvm::all_of(parts, [&](Atom part) {
          return isVacant(info.bank, getHome(part)) && !plan.isDear(info.bank, getHome(part));
        }))
      return false;
    for (Atom part : parts) {
      touch(info.bank, getHome(part)).need = part;
      leavers[part] = getHome(part);
    }
    return true;
  };
  return tryBase(plan.getUnit(first)) || llvm::any_of(budget.getOrder(info.bank), tryBase);
}

bool Placer::rehouse(Atom atom) {
  unsigned bank = failedBank = code[atom].bank;
  if (code[atom].pin >= 0)
    return false;
  if (rehouseTuple(atom))
    return true;
  ArrayRef<uint16_t> order = budget.getOrder(bank);
  const uint16_t *unit = llvm::find_if(order, [&](int other) { return isVacant(bank, other); });
  if (unit == order.end())
    return false;
  touch(bank, *unit).need = atom;
  leavers[atom] = *unit;
  return true;
}

bool Placer::rehouseAll() {
  for (auto [bank, unit] : touched) {
    const Unit &state = banks[bank][unit];
    Atom holder = state.holder;
    if (holder != kNoAtom && (state.isWritten || (state.need != kNoAtom && state.need != holder)) &&
        outlives(holder))
      leavers.try_emplace(holder, -1);
  }
  // An atom that the step gathers elsewhere stays there, unless it was in a better place.
  for (auto [bank, unit] : touched) {
    const Unit &state = banks[bank][unit];
    Atom atom = state.need;
    if (atom == kNoAtom || atom == state.holder || state.isWritten || code[atom].pin >= 0 ||
        !outlives(atom))
      continue;
    if (auto *leaver = leavers.find(atom); leaver != leavers.end()) {
      if (leaver->second < 0)
        leaver->second = unit;
    } else if (!state.isTransient && banks[bank][places[atom]].need != atom &&
               (plan.getUnit(atom) != places[atom] || !leavers.empty())) {
      leavers[atom] = unit;
    }
  }
  // The list grows as whole tuples move.
  for (size_t index = 0; index < leavers.size(); ++index)
    if (auto [atom, home] = leavers.begin()[index]; home < 0 && !rehouse(atom))
      return false;
  return true;
}

void Placer::commit(ArrayRef<Window> windows, SmallVectorImpl<Move> &moves) {
  for (auto [bank, unit] : touched)
    if (Atom need = banks[bank][unit].need; need != kNoAtom && getUnit(need) != unit)
      moves.push_back({need, getUnit(need), unit});
  for (auto [bank, unit] : touched)
    if (Atom need = banks[bank][unit].need; need != kNoAtom && !outlives(need))
      remove(need);
  for (auto [atom, home] : leavers)
    remove(atom);
  for (auto [atom, home] : leavers)
    put(atom, home);
  for (const Window &window : windows) {
    if (window.out == kNoAtom)
      continue;
    // A value that merely arrives in a register may have to leave it at the next call.
    if (window.fixed < 0 || !plan.isOpen(window.out) ||
        plan.getOutlook(window.out, window.base).collisions == 0)
      plan.follow(window.out, window.base);
    for (unsigned offset = 0; offset < window.units; ++offset)
      if (writes(window, offset) && code.needsUnit(window.out + offset))
        put(window.out + offset, window.base + static_cast<int>(offset));
  }
}

void Placer::forgetStep() {
  for (auto [bank, unit] : touched)
    banks[bank][unit] = Unit{{}, banks[bank][unit].holder};
  touched.clear();
  leavers.clear();
}

/// The usual step, for which no search is needed: its operands can stay where they are, and the
/// planned place of its one result is free.
bool Placer::followPlan(MutableArrayRef<Window> windows) {
  for (Window &window : windows) {
    if (window.fixed >= 0 || window.isSparse || window.earlyClobber)
      return false;
    bool isResult = window.out != kNoAtom;
    if (isResult && (&window != windows.begin() || window.in != kNoAtom || plan.isOpen(window.out)))
      return false;
    Atom first = isResult ? window.out : getContents(window.in);
    if (first == kNoAtom)
      return false;
    window.base = isResult ? plan.getUnit(first) : getUnit(first);
    if (!window.allows(window.base) || window.base + window.units > banks[window.bank].size())
      return false;
    for (unsigned offset = 0; offset < window.units; ++offset) {
      int unit = window.base + static_cast<int>(offset);
      Atom atom = isResult ? banks[window.bank][unit].holder : getContents(window.in + offset);
      if (isResult ? (atom != kNoAtom && outlives(atom)) || !budget.contains(window.bank, unit) ||
                         plan.isDear(window.bank, unit)
                   : atom == kNoAtom || getUnit(atom) != unit)
        return false;
    }
  }
  for (const Window &window : llvm::reverse(windows))
    for (unsigned offset = 0; offset < window.units; ++offset) {
      if (window.out == kNoAtom) {
        if (Atom atom = getContents(window.in + offset); !outlives(atom))
          remove(atom);
      } else if (code.needsUnit(window.out + offset)) {
        put(window.out + offset, window.base + static_cast<int>(offset));
      }
    }
  return true;
}

LogicalResult Placer::place(unsigned current, MutableArrayRef<Window> windows, bool isCall,
                            Location loc, SmallVectorImpl<Move> &moves) {
  step = current;
  if (!isCall && followPlan(windows))
    return success();
  strategies.fill(Thrifty);
  while (true) {
    bool fits = placeWindows(windows, isCall);
    for (unsigned bank = 0; fits && isCall && bank < banks.size(); ++bank)
      for (int unit : code.target.getBanks()[bank].order)
        if (!code.target.survivesCall(bank, unit))
          touch(bank, unit).isWritten = true;
    fits = fits && rehouseAll();
    if (fits)
      commit(windows, moves);
    forgetStep();
    if (fits)
      return success();
    if (strategies[failedBank] == Packed)
      return reportFailure(windows, isCall, loc);
    strategies[failedBank] = strategies[failedBank] == Thrifty ? Tight : Packed;
  }
}

LogicalResult Placer::reportFailure(ArrayRef<Window> windows, bool isCall, Location loc) {
  const TargetInfo &target = code.target;
  unsigned bank = failedBank;
  auto getName = [&](int first, unsigned units) {
    return target.describe(target.getType(bank, units, first));
  };
  unsigned through = 0;
  for (auto [unit, state] : llvm::enumerate(banks[bank])) {
    if (state.holder == kNoAtom || !outlives(state.holder))
      continue;
    ++through;
    if (code[state.holder].pin < 0)
      continue;
    const Window *rival = llvm::find_if(windows, [&, unit = unit, holder = state.holder](auto &w) {
      size_t offset = unit - w.fixed;
      return w.bank == bank && w.fixed >= 0 && offset < w.units &&
             (writes(w, offset) || (getRead(w, offset) != kNoAtom && getRead(w, offset) != holder));
    });
    if (rival == windows.end() && (!isCall || target.survivesCall(bank, unit)))
      continue;
    InFlightDiagnostic error = emitError(loc);
    if (rival == windows.end())
      error << "this call overwrites ";
    else
      error << "cannot put a value in " << getName(rival->fixed, rival->units) << ": it needs ";
    error << getName(static_cast<int>(unit), 1) << ", to which a live value is pinned";
    error.attachNote(code[state.holder].value.getLoc()) << "the pinned value is defined here";
    return error;
  }

  unsigned own = 0;
  for (const Window &window : windows)
    own += window.bank == bank ? window.units : 0;
  InFlightDiagnostic error = emitError(loc)
                             << "not enough '" << target.getBanks()[bank].name
                             << "' registers: " << through << " units are live across ";
  if (isCall)
    return error << "this call, which preserves " << budget.countPreserved(bank);
  return error << "this point, its operands and results have " << own << ", and the budget is "
               << budget.size(bank);
}

void Placer::settle(ArrayRef<Atom> atoms, SmallVectorImpl<Move> &moves) {
  for (Atom atom : atoms) {
    int home = plan.getUnit(atom);
    if (places[atom] < 0 || places[atom] == home || code[atom].pin >= 0 ||
        !budget.contains(code[atom].bank, home))
      continue;
    if (Unit &state = touch(code[atom].bank, home); state.need == kNoAtom) {
      state.need = atom;
      leavers[atom] = home;
    }
  }
  auto leaves = [&](Atom atom) { return leavers.contains(atom) && leavers[atom] >= 0; };
  // An atom that stays holds back the one that wants its unit, and so on along the chain.
  for (auto [bank, unit] : touched)
    for (Unit *state = &banks[bank][unit];
         state->need != kNoAtom && state->holder != kNoAtom && !leaves(state->holder);) {
      Atom stays = std::exchange(state->need, kNoAtom);
      leavers[stays] = -1;
      state = &banks[bank][places[stays]];
    }
  size_t first = moves.size();
  for (auto [atom, home] : leavers)
    if (home >= 0) {
      moves.push_back({atom, places[atom], home});
      remove(atom);
    }
  for (const Move &move : llvm::drop_begin(moves, first))
    put(move.atom, move.to);
  forgetStep();
}
