#include "passes/regalloc/Plan.h"

#include "passes/contracts/Scopes.h"

using namespace mlir;
using namespace lathe::mach;

/// Gaps of more points than this count as equally roomy.
constexpr unsigned kLongestGap = 1024;

/// From the first point at which the web is live to the last, or nothing if it never is.
static std::optional<Segment> getExtent(const Web &web) {
  std::optional<Segment> extent;
  for (const Web::Column &column : web.columns)
    if (!column.empty())
      extent = Segment{std::min(column.front().start, extent ? extent->start : ~0U),
                       std::max(column.back().end, extent ? extent->end : 0)};
  return extent;
}

Plan::Plan(FuncOp func, const FlatCode &code, const Webs &webs, const Budget &budget)
    : code(code), webs(webs), budget(budget), bases(webs.getWebs().size()), firmWebs(bases.size()),
      banks(code.target.getBanks().size()) {
  std::vector<std::vector<Entry>> entries(banks.size());
  spans.reserve(code.getNumAtoms());
  firstSpans.reserve(bases.size() + 1);
  for (auto [index, web] : llvm::enumerate(webs.getWebs())) {
    firstSpans.push_back(spans.size());
    for (auto [offset, column] : llvm::enumerate(web.columns))
      for (const Web::Occupant &occupant : column)
        spans.push_back({getSpan(occupant), static_cast<unsigned>(offset)});
    if (std::optional<Segment> extent = getExtent(web))
      entries[web.bank].push_back({static_cast<unsigned>(index), *extent});
  }
  firstSpans.push_back(spans.size());
  for (auto [bank, ofBank] : llvm::enumerate(entries)) {
    if (!ofBank.empty() && code.target.getBanks()[bank].holdsSlots())
      planSlots(bank, ofBank);
    else if (!ofBank.empty())
      planBank(func, bank, ofBank);
  }
}

void Plan::sortEntries(Attempt kind, MutableArrayRef<Entry> entries) const {
  // Among equals, the order of their starts packs intervals best.
  for (Entry &entry : entries) {
    const Web &web = webs.getWebs()[entry.web];
    uint64_t span = web.columns.size();
    uint64_t end = web.lastBase == INT_MAX ? UINT16_MAX : std::max(web.lastBase + int(span), 0);
    uint64_t isPlain = kind == Attempt::FirstFit || !web.isCarried ? 1 : 0;
    unsigned point = kind == Attempt::BestFitBackward ? ~entry.extent.end : entry.extent.start;
    entry.rank = {end << 48 | (UINT32_MAX - span) << 16 | (UINT8_MAX - web.align) << 1 | isPlain,
                  llvm::Make_64(point, entry.web)};
  }
  llvm::sort(entries, [](const Entry &a, const Entry &b) { return a.rank < b.rank; });
}

/// First fit, which the slack that the spiller leaves is enough for.
void Plan::planSlots(unsigned bank, MutableArrayRef<Entry> entries) {
  unsigned count = budget.getExtent(bank);
  SlotTimelines slots(count);
  sortEntries(Attempt::FirstFit, entries);
  for (bool isPinned : {true, false})
    for (const Entry &entry : entries) {
      const Web &web = webs.getWebs()[entry.web];
      if (web.pin.has_value() != isPinned)
        continue;
      ArrayRef<Span> own = getSpans(entry.web);
      // The search is for the slot of the column that has the first span.
      int shift = static_cast<int>(own.front().column);
      auto accepts = [&](int slot) {
        return web.allows(slot - shift) && slot - shift + web.columns.size() <= count &&
               llvm::none_of(own, [&](const Span &span) {
                 return slots.findMet(slot - shift + span.column, span);
               });
      };
      std::optional<int> &base = bases[entry.web] = web.pin;
      if (std::optional<int> slot =
              base ? std::nullopt : slots.findFirst(own.front().start, accepts))
        base = *slot - shift;
      for (const Span &span : own)
        if (base && *base + span.column < count)
          slots.mark(*base + span.column, span);
    }
}

void Plan::setCeiling(unsigned bank, int ceiling) {
  banks[bank].ceiling = ceiling;
  banks[bank].isUsable.assign(budget.getExtent(bank), 0);
  banks[bank].order = budget.getOrder(bank);
  if (ceiling != INT_MAX)
    llvm::erase_if(banks[bank].order, [&](int unit) { return isDear(bank, unit); });
  for (int unit : banks[bank].order)
    banks[bank].isUsable[unit] = 1;
}

void Plan::planBank(FuncOp func, unsigned index, MutableArrayRef<Entry> entries) {
  Bank &bank = banks[index];
  setCeiling(index, INT_MAX);
  unsigned missing = attempt(Attempt::FirstFit, index, entries);
  auto exceeds = [&](unsigned units) {
    return llvm::any_of(llvm::seq<int>(units, bank.planned.size()), [&](int unit) {
      return !bank.planned[unit].isUnused() && !isUnbudgeted(index, unit);
    });
  };
  // The units up to the highest pin are paid for.
  auto getUsed = [&] {
    unsigned used = getPeak(entries);
    for (const Entry &entry : entries)
      if (const Web &web = webs.getWebs()[entry.web];
          web.pin && !code.target.isReserved(index, *web.pin) && !isUnbudgeted(index, *web.pin))
        used = std::max<unsigned>(used, *web.pin + web.columns.size());
    return used;
  };
  if (exceeds(code.target.getFreeUnits(func, index, 0)))
    if (unsigned free = code.target.getFreeUnits(func, index, getUsed()); exceeds(free)) {
      setCeiling(index, static_cast<int>(free));
      missing = attempt(Attempt::FirstFit, index, entries);
    }

  for (Attempt kind : {Attempt::BestFit, Attempt::BestFitBackward}) {
    if (missing == 0)
      break;
    auto best = std::tuple(std::move(bank.planned), bases);
    if (unsigned left = attempt(kind, index, entries, missing); left < missing)
      missing = left;
    else
      std::tie(bank.planned, bases) = std::move(best);
  }
  // A contract counts for more than waves that nobody has asked for.
  if (missing != 0 && bank.ceiling != INT_MAX &&
      !findScopes(func, code.graph, kNoCopyAttrName).empty()) {
    setCeiling(index, INT_MAX);
    for (Attempt kind : {Attempt::FirstFit, Attempt::BestFitBackward, Attempt::BestFit})
      if (missing != 0)
        missing = attempt(kind, index, entries);
  }
  bank.isCrowded = missing != 0;
}

unsigned Plan::attempt(Attempt kind, unsigned bank, MutableArrayRef<Entry> entries,
                       unsigned tooMany) {
  banks[bank].planned.assign(budget.getExtent(bank), {});
  reserveCallClobbers(bank);
  // Short webs get their hints first, since more of them fit into one register.
  std::vector<std::pair<unsigned, unsigned>> hinted;
  for (const Entry &entry : entries) {
    const Web &web = webs.getWebs()[entry.web];
    bases[entry.web].reset();
    if (web.pin)
      place(entry.web, *web.pin);
    else if (web.hint)
      hinted.emplace_back(entry.extent.end - entry.extent.start, entry.web);
  }
  llvm::sort(hinted);
  for (auto [length, index] : hinted)
    if (int base = webs.getWebs()[index].hint.value_or(-1); fits(index, base))
      place(index, base);
  banks[bank].firm = banks[bank].planned;

  for (const Entry &entry : entries)
    firmWebs[entry.web] = bases[entry.web].has_value();

  sortEntries(kind, entries);
  bool backward = kind == Attempt::BestFitBackward;
  unsigned missing = 0;
  ArrayRef<uint16_t> order = banks[bank].order;
  for (const Entry &entry : entries) {
    if (missing >= tooMany)
      break;
    if (bases[entry.web])
      continue;
    std::optional<int> base =
        kind == Attempt::FirstFit ? findInheritedBase(entry) : findSnuggestBase(entry, backward);
    if (!base && kind == Attempt::FirstFit)
      if (const uint16_t *first =
              llvm::find_if(order, [&](int unit) { return fits(entry.web, unit); });
          first != order.end())
        base = *first;
    if (base)
      place(entry.web, *base);
    else
      missing += webs.getWebs()[entry.web].columns.size();
  }
  return missing;
}

/// The place of the last operand that ends where the web begins. Some instructions have a shorter
/// encoding then.
std::optional<int> Plan::findInheritedBase(const Entry &entry) const {
  const Web &web = webs.getWebs()[entry.web];
  ArrayRef<FlatCode::Ref> uses = code.getUses(stepAt(entry.extent.start));
  if (uses.size() < 2 || uses.back().bank != web.bank || uses.back().units != web.columns.size())
    return std::nullopt;
  int base = getUnit(uses.back().atom);
  return fits(entry.web, base) ? std::optional(base) : std::nullopt;
}

/// The place that leaves the least room unused beyond the web, so that long gaps stay whole.
std::optional<int> Plan::findSnuggestBase(const Entry &entry, bool backward) const {
  const Web &web = webs.getWebs()[entry.web];
  auto [start, end] = entry.extent;
  std::optional<int> best;
  unsigned least = ~0U;
  for (int base : banks[web.bank].order) {
    if (!fits(entry.web, base))
      continue;
    unsigned room = 0;
    for (unsigned offset = 0; offset < web.columns.size() && room < least; ++offset) {
      const Timeline &timeline = banks[web.bank].planned[base + offset];
      unsigned most = std::min(kLongestGap, least - room);
      room += backward ? timeline.countFreeBefore(start, most) : timeline.countFreeFrom(end, most);
    }
    if (room < least) {
      least = room;
      best = base;
    }
    if (room == 0)
      break;
  }
  return best;
}

unsigned Plan::getPeak(ArrayRef<Entry> entries) const {
  std::vector<int> changes(readPoint(code.getSteps().size()) + 1);
  for (const Entry &entry : entries)
    for (const Web::Column &column : webs.getWebs()[entry.web].columns)
      for (const Web::Occupant &occupant : column) {
        ++changes[occupant.start];
        --changes[occupant.end];
      }
  int live = 0, peak = 0;
  for (int change : changes)
    peak = std::max(peak, live += change);
  return peak;
}

bool Plan::isUnbudgeted(unsigned bank, int unit) const {
  return llvm::is_contained(code.target.getBanks()[bank].getUnbudgeted(), unit);
}

void Plan::reserveCallClobbers(unsigned bank) {
  for (int unit : budget.getOrder(bank)) {
    if (code.getCalls().empty() || code.target.survivesCall(bank, unit))
      continue;
    for (unsigned step : code.getCalls())
      if (llvm::none_of(code.getDefs(step), [&](const FlatCode::Ref &def) {
            return def.bank == bank && unit >= def.fixed && unit < def.fixed + def.units;
          }))
        banks[bank].planned[unit].mark({writePoint(step), writePoint(step) + 1}, /*isTaken=*/true,
                                       readPoint(code.getSteps().size()));
  }
}

Segment Plan::getSpan(const Web::Occupant &occupant) const {
  // If a tied operand has to be copied, the result's registers are filled before the instruction.
  unsigned step = stepAt(occupant.start);
  bool isTied =
      occupant.start == writePoint(step) &&
      llvm::any_of(code.getDefs(step), [&](const FlatCode::Ref &def) {
        return (def.tiedTo >= 0 || def.earlyClobber) && occupant.atom - def.atom < def.units;
      });
  return {occupant.start - (isTied ? 1 : 0), occupant.end};
}

LLVM_ATTRIBUTE_ALWAYS_INLINE bool Plan::fits(unsigned index, int base) const {
  const Web &web = webs.getWebs()[index];
  const Bank &bank = banks[web.bank];
  if (!web.allows(base) || base + web.columns.size() > bank.isUsable.size())
    return false;
  for (const Span &span : getSpans(index))
    if (bank.planned[base + span.column].meets(span))
      return false;
  return !llvm::is_contained(ArrayRef(bank.isUsable).slice(base, web.columns.size()), 0);
}

void Plan::mark(Timelines &timelines, unsigned web, int base, bool isTaken) {
  for (const Span &span : getSpans(web))
    // A pinned web may hang over the end of its bank.
    if (base + span.column < timelines.size())
      timelines[base + span.column].mark(span, isTaken, readPoint(code.getSteps().size()));
}

void Plan::place(unsigned web, int base) {
  bases[web] = base;
  mark(banks[webs.getWebs()[web].bank].planned, web, base);
}

Plan::Outlook Plan::getOutlook(Atom atom, int unit) const {
  const Web &web = webs.getWebs()[webs.getWeb(atom)];
  const Bank &bank = banks[web.bank];
  int base = unit - webs.getOffset(atom);
  if (!web.allows(base))
    return {static_cast<unsigned>(web.columns.size())};
  Outlook outlook;
  ArrayRef<Span> rest = getSpans(webs.getWeb(atom));
  bool isPlanned = unit == getUnit(atom);
  for (auto [offset, column] : llvm::enumerate(web.columns)) {
    size_t own = base + offset;
    ArrayRef<Span> ofColumn = rest.take_front(column.size());
    rest = rest.drop_front(column.size());
    auto meets = [&](const Timelines &timelines) {
      return llvm::any_of(ofColumn, [&](const Span &span) { return timelines[own].meets(span); });
    };
    if (own >= bank.isUsable.size() || bank.isUsable[own] == 0 || meets(bank.firm))
      ++outlook.collisions;
    else if (!isPlanned && !outlook.displaces)
      outlook.displaces = meets(bank.planned);
  }
  return outlook;
}

void Plan::follow(Atom atom, int unit) {
  unsigned index = webs.getWeb(atom);
  std::optional<int> &base = bases[index];
  if ((base && !isOpen(atom)) || !suits(atom, unit))
    return;
  if (const Web &web = webs.getWebs()[index]; isOpen(atom)) {
    if (base)
      mark(banks[web.bank].planned, index, *base, /*isTaken=*/false);
    mark(banks[web.bank].firm, index, unit - webs.getOffset(atom));
    firmWebs.set(index);
  }
  base = unit - webs.getOffset(atom);
}
