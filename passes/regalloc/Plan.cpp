#include "passes/regalloc/Plan.h"

using namespace mlir;
using namespace lathe::mach;

/// From the first point at which the web is live to the last, or nothing if it never is.
static std::optional<Segment> getExtent(const Web &web) {
  std::optional<Segment> extent;
  for (const Web::Column &column : web.columns)
    if (!column.empty())
      extent = Segment{std::min(column.front().start, extent ? extent->start : ~0U),
                       std::max(column.back().end, extent ? extent->end : 0)};
  return extent;
}

Plan::Plan(const FlatCode &code, const Webs &webs, const Budget &budget)
    : code(code), webs(webs), budget(budget), bases(webs.getWebs().size()) {
  for (unsigned bank = 0; bank < code.target.getBanks().size(); ++bank)
    timelines.emplace_back(budget.getExtent(bank));
  reserveCallClobbers();

  // Short webs get their hints first, since more of them fit into one register.
  std::vector<std::pair<unsigned, unsigned>> hinted;
  // The hardest to place go first. Among equals, the order of their starts packs intervals best.
  std::vector<std::tuple<int, int, int, unsigned, unsigned>> others;
  for (auto [index, web] : llvm::enumerate(webs.getWebs())) {
    std::optional<Segment> extent = getExtent(web);
    if (!extent)
      continue;
    if (web.pin) {
      place(index, *web.pin);
      continue;
    }
    if (web.hint)
      hinted.emplace_back(extent->end - extent->start, index);
    int span = static_cast<int>(web.columns.size());
    others.emplace_back(web.lastBase == INT_MAX ? INT_MAX : web.lastBase + span, -span, -web.align,
                        extent->start, index);
  }
  llvm::sort(hinted);
  llvm::sort(others);

  for (auto [length, index] : hinted)
    if (const Web &web = webs.getWebs()[index]; fits(web, web.hint.value_or(-1)))
      place(index, web.hint.value_or(-1));
  for (const auto &entry : others) {
    unsigned index = std::get<4>(entry);
    const Web &web = webs.getWebs()[index];
    if (bases[index])
      continue;
    ArrayRef<uint16_t> order = budget.getOrder(web.bank);
    const uint16_t *base = llvm::find_if(order, [&](int unit) { return fits(web, unit); });
    if (base != order.end())
      place(index, *base);
  }
}

llvm::BitVector &Plan::getTimeline(unsigned bank, unsigned unit) {
  llvm::BitVector &timeline = timelines[bank][unit];
  if (timeline.empty())
    timeline.resize(readPoint(code.getSteps().size()));
  return timeline;
}

void Plan::reserveCallClobbers() {
  for (auto [index, step] : llvm::enumerate(code.getSteps())) {
    if (!isa_and_nonnull<CallOp>(step.op))
      continue;
    for (unsigned bank = 0; bank < timelines.size(); ++bank)
      for (int unit : budget.getOrder(bank)) {
        bool isResult = llvm::any_of(code.getDefs(index), [&](const FlatCode::Ref &def) {
          return def.bank == bank && unit >= def.fixed && unit < def.fixed + def.units;
        });
        if (!isResult && !code.target.survivesCall(bank, unit))
          getTimeline(bank, unit).set(writePoint(index));
      }
  }
}

Segment Plan::getSpan(const Web::Occupant &occupant) const {
  // If a tied operand has to be copied, the result's registers are filled before the instruction.
  unsigned step = occupant.start / 2;
  bool isTied = occupant.start == writePoint(step) &&
                llvm::any_of(code.getDefs(step), [&](const FlatCode::Ref &def) {
                  return def.tiedTo >= 0 && occupant.atom - def.atom < def.units;
                });
  return {occupant.start - (isTied ? 1 : 0), occupant.end};
}

bool Plan::fits(const Web &web, int base) const {
  if (!web.allows(base))
    return false;
  for (auto [offset, column] : llvm::enumerate(web.columns)) {
    int unit = base + static_cast<int>(offset);
    if (!budget.contains(web.bank, unit))
      return false;
    const llvm::BitVector &timeline = timelines[web.bank][unit];
    if (timeline.empty())
      continue;
    for (const Web::Occupant &occupant : column) {
      if (timeline[occupant.start])
        return false;
      if (Segment span = getSpan(occupant); timeline.find_first_in(span.start, span.end) >= 0)
        return false;
    }
  }
  return true;
}

void Plan::place(unsigned index, int base) {
  const Web &web = webs.getWebs()[index];
  bases[index] = base;
  for (auto [offset, column] : llvm::enumerate(web.columns)) {
    // A pinned web may hang over the end of its bank.
    if (base + offset >= timelines[web.bank].size())
      continue;
    for (const Web::Occupant &occupant : column) {
      Segment span = getSpan(occupant);
      getTimeline(web.bank, base + offset).set(span.start, span.end);
    }
  }
}

void Plan::follow(Atom atom, int unit) {
  std::optional<int> &base = bases[webs.getWeb(atom)];
  if (!base && suits(atom, unit))
    base = unit - webs.getOffset(atom);
}
