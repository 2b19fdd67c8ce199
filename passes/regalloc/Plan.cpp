#include "passes/regalloc/Plan.h"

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
  for (auto [index, web] : llvm::enumerate(webs.getWebs()))
    if (std::optional<Segment> extent = getExtent(web))
      entries[web.bank].push_back({static_cast<unsigned>(index), *extent});
  for (auto [bank, ofBank] : llvm::enumerate(entries))
    if (!ofBank.empty())
      planBank(func, bank, ofBank);
}

void Plan::planBank(FuncOp func, unsigned index, MutableArrayRef<Entry> entries) {
  Bank &bank = banks[index];
  unsigned missing = attempt(Attempt::FirstFit, index, entries);
  auto exceeds = [&](unsigned units) {
    return llvm::any_of(llvm::seq<int>(units, bank.planned.size()), [&](int unit) {
      return !bank.planned[unit].empty() && !isUnbudgeted(index, unit);
    });
  };
  if (code.target.getBanks()[index].holdsSlots())
    return;
  if (exceeds(code.target.getFreeUnits(func, index, 0)))
    if (unsigned free = code.target.getFreeUnits(func, index, getPeak(entries)); exceeds(free)) {
      bank.ceiling = static_cast<int>(free);
      missing = attempt(Attempt::FirstFit, index, entries);
    }

  Attempt best = Attempt::FirstFit, last = best;
  for (Attempt kind : {Attempt::BestFit, Attempt::BestFitBackward})
    if (unsigned left = missing == 0 ? 0 : attempt(last = kind, index, entries); left < missing) {
      missing = left;
      best = kind;
    }
  if (best != last)
    attempt(best, index, entries);
  bank.isCrowded = missing != 0;
}

unsigned Plan::attempt(Attempt kind, unsigned bank, MutableArrayRef<Entry> entries) {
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
    if (const Web &web = webs.getWebs()[index]; fits(web, web.hint.value_or(-1)))
      place(index, web.hint.value_or(-1));
  banks[bank].firm = banks[bank].planned;

  // The hardest to place go first. Among equals, the order of their starts packs intervals best.
  bool backward = kind == Attempt::BestFitBackward;
  auto getRank = [&](const Entry &entry) {
    const Web &web = webs.getWebs()[entry.web];
    int span = static_cast<int>(web.columns.size());
    bool isPlain = kind == Attempt::FirstFit || !web.isCarried;
    return std::tuple(web.lastBase == INT_MAX ? INT_MAX : web.lastBase + span, -span, -web.align,
                      isPlain, backward ? ~entry.extent.end : entry.extent.start, entry.web);
  };
  llvm::sort(entries, [&](const Entry &a, const Entry &b) { return getRank(a) < getRank(b); });

  unsigned missing = 0;
  ArrayRef<uint16_t> order = budget.getOrder(bank);
  for (const Entry &entry : entries) {
    firmWebs[entry.web] = bases[entry.web].has_value();
    if (bases[entry.web])
      continue;
    const Web &web = webs.getWebs()[entry.web];
    std::optional<int> base =
        kind == Attempt::FirstFit ? findInheritedBase(entry) : findSnuggestBase(entry, backward);
    if (!base && kind == Attempt::FirstFit)
      if (const uint16_t *first = llvm::find_if(order, [&](int unit) { return fits(web, unit); });
          first != order.end())
        base = *first;
    if (base)
      place(entry.web, *base);
    else
      missing += web.columns.size();
  }
  return missing;
}

/// The place of the last operand that ends where the web begins. Some instructions have a shorter
/// encoding then.
std::optional<int> Plan::findInheritedBase(const Entry &entry) const {
  const Web &web = webs.getWebs()[entry.web];
  ArrayRef<FlatCode::Ref> uses = code.getUses(entry.extent.start / 2);
  if (uses.size() < 2 || uses.back().bank != web.bank || uses.back().units != web.columns.size())
    return std::nullopt;
  int base = getUnit(uses.back().atom);
  return fits(web, base) ? std::optional(base) : std::nullopt;
}

/// The place that leaves the least room unused beyond the web, so that long gaps stay whole.
std::optional<int> Plan::findSnuggestBase(const Entry &entry, bool backward) const {
  const Web &web = webs.getWebs()[entry.web];
  auto [start, end] = entry.extent;
  std::optional<int> best;
  unsigned least = ~0U;
  for (int base : budget.getOrder(web.bank)) {
    if (!fits(web, base))
      continue;
    unsigned room = 0;
    for (unsigned offset = 0; offset < web.columns.size(); ++offset) {
      const llvm::BitVector &timeline = banks[web.bank].planned[base + offset];
      int next = -1;
      if (!timeline.empty())
        next = backward ? timeline.find_last_in(start - std::min(start, kLongestGap), start)
                        : timeline.find_first_in(end, std::min(end + kLongestGap, timeline.size()));
      unsigned gap = backward ? start - 1 - next : next - end;
      room += next < 0 ? kLongestGap : gap;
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
  const BankInfo &info = code.target.getBanks()[bank];
  return llvm::is_contained(ArrayRef(info.order).take_back(info.numUnbudgeted), unit);
}

void Plan::reserveCallClobbers(unsigned bank) {
  for (auto [index, step] : llvm::enumerate(code.getSteps())) {
    if (!isa_and_nonnull<CallOp>(step.op))
      continue;
    for (int unit : budget.getOrder(bank)) {
      bool isResult = llvm::any_of(code.getDefs(index), [&](const FlatCode::Ref &def) {
        return def.bank == bank && unit >= def.fixed && unit < def.fixed + def.units;
      });
      if (isResult || code.target.survivesCall(bank, unit))
        continue;
      llvm::BitVector &timeline = banks[bank].planned[unit];
      timeline.resize(readPoint(code.getSteps().size()));
      timeline.set(writePoint(index));
    }
  }
}

Segment Plan::getSpan(const Web::Occupant &occupant) const {
  // If a tied operand has to be copied, the result's registers are filled before the instruction.
  unsigned step = occupant.start / 2;
  bool isTied =
      occupant.start == writePoint(step) &&
      llvm::any_of(code.getDefs(step), [&](const FlatCode::Ref &def) {
        return (def.tiedTo >= 0 || def.earlyClobber) && occupant.atom - def.atom < def.units;
      });
  return {occupant.start - (isTied ? 1 : 0), occupant.end};
}

bool Plan::meets(const Web::Column &column, const llvm::BitVector &timeline) const {
  return !timeline.empty() && llvm::any_of(column, [&](const Web::Occupant &occupant) {
    if (timeline[occupant.start])
      return true;
    Segment span = getSpan(occupant);
    return timeline.find_first_in(span.start, span.end) >= 0;
  });
}

bool Plan::fits(const Web &web, int base) const {
  if (!web.allows(base))
    return false;
  for (auto [offset, column] : llvm::enumerate(web.columns)) {
    int unit = base + static_cast<int>(offset);
    if (!budget.contains(web.bank, unit) || isDear(web.bank, unit) ||
        meets(column, banks[web.bank].planned[unit]))
      return false;
  }
  return true;
}

void Plan::mark(Timelines &timelines, const Web &web, int base, bool isTaken) {
  for (auto [offset, column] : llvm::enumerate(web.columns)) {
    // A pinned web may hang over the end of its bank.
    if (base + offset >= timelines.size())
      continue;
    llvm::BitVector &timeline = timelines[base + offset];
    timeline.resize(readPoint(code.getSteps().size()));
    for (const Web::Occupant &occupant : column) {
      Segment span = getSpan(occupant);
      if (isTaken)
        timeline.set(span.start, span.end);
      else
        timeline.reset(span.start, span.end);
    }
  }
}

void Plan::place(unsigned index, int base) {
  const Web &web = webs.getWebs()[index];
  bases[index] = base;
  mark(banks[web.bank].planned, web, base);
}

Plan::Outlook Plan::getOutlook(Atom atom, int unit) const {
  const Web &web = webs.getWebs()[webs.getWeb(atom)];
  const Bank &bank = banks[web.bank];
  int base = unit - webs.getOffset(atom);
  if (!web.allows(base))
    return {static_cast<unsigned>(web.columns.size())};
  Outlook outlook;
  for (auto [offset, column] : llvm::enumerate(web.columns)) {
    int own = base + static_cast<int>(offset);
    if (!budget.contains(web.bank, own) || isDear(web.bank, own) || meets(column, bank.firm[own]))
      ++outlook.collisions;
    else if (unit != getUnit(atom) && !outlook.displaces)
      outlook.displaces = meets(column, bank.planned[own]);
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
      mark(banks[web.bank].planned, web, *base, /*isTaken=*/false);
    mark(banks[web.bank].firm, web, unit - webs.getOffset(atom));
    firmWebs.set(index);
  }
  base = unit - webs.getOffset(atom);
}
