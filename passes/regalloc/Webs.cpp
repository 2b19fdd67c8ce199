#include "passes/regalloc/Webs.h"

using namespace mlir;
using namespace lathe::mach;

namespace {
/// What a web asks of its first unit.
struct BaseRule {
  int align, residue, lastBase;

  /// The same rule for the unit `shift` below the first.
  BaseRule shifted(int shift) const {
    return {align, static_cast<int>(llvm::mod(residue - shift, align)),
            lastBase == INT_MAX ? INT_MAX : lastBase - shift};
  }
  /// Alignments are powers of two, so the larger decides.
  std::optional<BaseRule> with(BaseRule other) const {
    const BaseRule &coarse = align >= other.align ? *this : other;
    const BaseRule &fine = align >= other.align ? other : *this;
    if (coarse.residue % fine.align != fine.residue)
      return std::nullopt;
    return BaseRule{coarse.align, coarse.residue, std::min(lastBase, other.lastBase)};
  }
};
} // namespace

static BaseRule getRule(const Web &web) { return {web.align, web.residue, web.lastBase}; }

static void setRule(Web &web, BaseRule rule) {
  web.align = rule.align;
  web.residue = rule.residue;
  web.lastBase = rule.lastBase;
}

/// The first occupant that ends after `point`.
template <typename Column>
static auto *findAfter(Column &column, unsigned point) {
  return llvm::partition_point(column, [&](const Segment &s) { return s.end <= point; });
}

Webs::Webs(const FlatCode &code, Liveness &liveness) : code(code), liveness(liveness) {
  createWebs();
  for (unsigned step = 0; step < code.getSteps().size(); ++step) {
    for (const FlatCode::Ref &def : code.getDefs(step))
      constrain(def);
    for (const FlatCode::Ref &use : code.getUses(step))
      constrain(use);
  }
  for (const Affinity &affinity : findAffinities())
    join(affinity);
  joinChains();

  // A source has a lower number than its repeat, so this shortens every chain to one link.
  for (Atom atom = 0; atom < members.size(); ++atom)
    if (members[atom].shared != atom)
      liveness.extend(members[atom].shared = getShared(atom), atom);
}

void Webs::createWebs() {
  members.reserve(code.getNumAtoms());
  webs.reserve(llvm::count_if(llvm::seq(code.getNumAtoms()),
                              [&](Atom atom) { return code[atom].offset == 0; }));
  for (Atom atom = 0; atom < code.getNumAtoms(); ++atom) {
    const FlatCode::AtomInfo &info = code[atom];
    if (info.offset == 0) {
      webs.emplace_back().bank = info.bank;
      webs.back().columns.reserve(getRegType(info.value).getUnits());
      if (info.pin >= 0)
        webs.back().pin = info.pin;
      const FlatCode::Step &step = code.getSteps()[info.step];
      webs.back().isCarried = !step.op && code.graph.isHeader(step.node);
    }
    Web &web = webs.back();
    members.push_back({static_cast<unsigned>(webs.size() - 1), info.offset, atom});
    web.atoms.push_back(atom);
    ++web.widest;
    Web::Column &column = web.columns.emplace_back();
    column.reserve(liveness.getSegments(atom).size());
    for (Segment segment : liveness.getSegments(atom))
      column.push_back({segment, atom});
  }
}

/// A use whose rule contradicts an earlier one is left to get a copy.
void Webs::constrain(const FlatCode::Ref &ref) {
  if (ref.align == 1 && ref.limit == 0 && ref.fixed < 0 && ref.hint < 0)
    return;
  Web &web = webs[getWeb(ref.atom)];
  int offset = getOffset(ref.atom);
  BaseRule rule = {ref.align, 0, ref.limit == 0 ? INT_MAX : ref.limit - ref.units};
  if (std::optional<BaseRule> both = getRule(web).with(rule.shifted(offset)))
    setRule(web, *both);
  if (int wish = ref.fixed >= 0 ? ref.fixed : ref.hint; wish >= offset && !web.hint)
    web.hint = wish - offset;
}

/// The last operand that has the shape of an instruction's wide result. A chain of such
/// instructions, as of matrix products, is best kept in one place although it need not be.
static const FlatCode::Ref *findUpdatedTuple(const FlatCode &code, unsigned step) {
  constexpr unsigned kLeastRegisters = 4;
  ArrayRef<FlatCode::Ref> defs = code.getDefs(step);
  if (defs.size() != 1 || defs[0].tiedTo >= 0 || defs[0].earlyClobber ||
      defs[0].units < kLeastRegisters * code.target.getBanks()[defs[0].bank].unitsPerRegister)
    return nullptr;
  auto inst = dyn_cast_if_present<InstOp>(code.getSteps()[step].op);
  if (!inst || inst.has(Flag::MayLoad))
    return nullptr;
  for (const FlatCode::Ref &use : llvm::reverse(code.getUses(step)))
    if (use.bank == defs[0].bank && use.units == defs[0].units)
      return &use;
  return nullptr;
}

std::vector<Webs::Affinity> Webs::findAffinities() const {
  std::vector<Affinity> affinities;
  for (auto [index, step] : llvm::enumerate(code.getSteps())) {
    auto add = [&, index = index](Atom from, Atom to, unsigned units, Affinity::Kind kind) {
      bool matters = llvm::any_of(llvm::seq(units), [&](unsigned unit) {
        return code.needsUnit(from + unit) && (kind == Affinity::Tie || code.needsUnit(to + unit));
      });
      if (matters && !code[to].isReserved)
        affinities.push_back({from, to, units, static_cast<unsigned>(index), kind});
    };
    ArrayRef<FlatCode::Ref> uses = code.getUses(index);
    ArrayRef<FlatCode::Ref> defs = code.getDefs(index);
    for (auto [position, use] : llvm::enumerate(uses)) {
      if (use.parameter != kNoAtom)
        add(use.atom, use.parameter, use.units, Affinity::Edge);
      else if (use.tiedTo >= 0)
        add(use.atom, defs[use.tiedTo].atom, use.units, Affinity::Tie);
      else if (isa<ParallelCopyOp>(step.op))
        add(use.atom, defs[position].atom, use.units, Affinity::Copy);
    }
    if (const FlatCode::Ref *use = findUpdatedTuple(code, index))
      add(use->atom, defs.front().atom, use->units, Affinity::Copy);
    if (!step.isPack || defs.empty())
      continue;
    Atom next = defs.front().atom;
    for (Value part : step.op->getOperands()) {
      unsigned units = getRegType(part).getUnits();
      add(code[next].source, next, units, Affinity::Pack);
      next += units;
    }
  }
  auto getRank = [&](const Affinity &a) {
    unsigned depth = code.graph[code.getSteps()[a.step].node].loopDepth;
    return std::tuple(~depth, ~a.kind, a.step, a.to);
  };
  llvm::sort(affinities, [&](const auto &a, const auto &b) { return getRank(a) < getRank(b); });
  return affinities;
}

/// A sum that goes round a loop leaves its web between its first term and its last. That gap would
/// seldom fit other values, so the partial sums join the web.
void Webs::joinChains() {
  if (llvm::none_of(webs, [](const Web &web) { return web.isCarried; }))
    return;
  // By atom, a bit for each carried web that it continues. Many webs have the same bit.
  std::vector<uint64_t> origins(code.getNumAtoms());
  auto getBit = [&](Atom atom) { return uint64_t(1) << (getWeb(atom) % 64); };
  auto getOrigins = [&](Atom atom) {
    return webs[getWeb(atom)].isCarried ? getBit(atom) : origins[atom];
  };
  auto continues = [&](const FlatCode::Ref &def, const FlatCode::Ref &use) {
    return use.bank == def.bank && use.units == def.units && !def.earlyClobber &&
           code.needsUnit(use.atom) &&
           !liveness.isLiveAt(use.atom, writePoint(code[def.atom].step));
  };

  for (auto [index, step] : llvm::enumerate(code.getSteps())) {
    if (code.graph[step.node].loopDepth == 0 || !isa_and_nonnull<InstOp>(step.op) ||
        code.getDefs(index).empty())
      continue;
    const FlatCode::Ref &last = code.getDefs(index).front();
    for (const FlatCode::Ref &use : code.getUses(index))
      if (continues(last, use))
        origins[last.atom] |= getOrigins(use.atom);
    if (!webs[getWeb(last.atom)].isCarried)
      continue;

    SmallVector<Affinity> chain;
    for (const FlatCode::Ref *def = &last; (origins[def->atom] & getBit(last.atom)) != 0;) {
      unsigned at = code[def->atom].step;
      auto uses = llvm::reverse(code.getUses(at));
      auto use = llvm::find_if(uses, [&](const FlatCode::Ref &other) {
        return continues(*def, other) && (getOrigins(other.atom) & getBit(last.atom)) != 0;
      });
      if (use == uses.end() || webs[getWeb(use->atom)].isCarried) {
        if (use != uses.end() && getWeb(use->atom) == getWeb(last.atom))
          for (const Affinity &link : chain)
            join(link);
        break;
      }
      chain.push_back({use->atom, def->atom, use->units, at, Affinity::Copy});
      def = &code.getDefs(code[use->atom].step).front();
    }
  }
}

bool Webs::interfere(const Web &large, const Web &small, int shift,
                     const Affinity &affinity) const {
  // A pack may repeat a live atom in that atom's own unit.
  auto areEqual = [&](Atom a, Atom b) {
    if (affinity.kind != Affinity::Pack || code[affinity.to].pin >= 0)
      return false;
    a = getShared(a);
    b = getShared(b);
    if (a > b)
      std::swap(a, b);
    // The pack's other parts count too, since each has an affinity that will find it in place.
    return code[b].value == code[affinity.to].value && getShared(code[b].source) == a;
  };
  for (auto [index, column] : llvm::enumerate(small.columns)) {
    size_t position = index + shift;
    if (position >= large.columns.size())
      continue;
    const Web::Column &others = large.columns[position];
    for (const Web::Occupant &own : column)
      for (const auto *other = findAfter(others, own.start);
           other != others.end() && other->start < own.end; ++other)
        if (!areEqual(own.atom, other->atom))
          return true;
  }
  return false;
}

void Webs::absorb(unsigned largeIndex, unsigned smallIndex, int shift) {
  Web &large = webs[largeIndex];
  Web small = std::exchange(webs[smallIndex], Web());
  if (small.pin)
    large.pin = *small.pin - shift;
  if (small.hint && !large.hint)
    large.hint = *small.hint - shift;
  if (shift < 0) {
    large.columns.insert(large.columns.begin(), -shift, Web::Column());
    for (Atom atom : large.atoms)
      members[atom].offset -= shift;
    setRule(large, getRule(large).shifted(-shift));
    for (std::optional<int> *place : {&large.pin, &large.hint})
      if (*place)
        **place += shift;
    shift = 0;
  }
  if (large.columns.size() < shift + small.columns.size())
    large.columns.resize(shift + small.columns.size());

  for (auto [index, column] : llvm::enumerate(small.columns)) {
    Web::Column &into = large.columns[index + shift];
    for (Web::Occupant added : column) {
      // Only equal atoms overlap, and they become one occupant.
      auto *first = findAfter(into, added.start);
      auto *last = first;
      for (; last != into.end() && last->start < added.end; ++last) {
        added.start = std::min(added.start, last->start);
        added.end = std::max(added.end, last->end);
      }
      into.insert(into.erase(first, last), added);
    }
  }
  for (Atom atom : small.atoms) {
    members[atom].web = largeIndex;
    members[atom].offset += shift;
  }
  large.atoms.append(small.atoms);
  large.widest = std::max(large.widest, small.widest);
  large.isJoined = true;
  large.isCarried |= small.isCarried;
}

void Webs::join(const Affinity &affinity) {
  Atom inLarge = affinity.from;
  Atom inSmall = affinity.to;
  if (webs[getWeb(inLarge)].atoms.size() < webs[getWeb(inSmall)].atoms.size())
    std::swap(inLarge, inSmall);
  Web &large = webs[getWeb(inLarge)];
  const Web &small = webs[getWeb(inSmall)];
  int shift = getOffset(inLarge) - getOffset(inSmall);

  if (&large != &small) {
    // Chains of overlapping tuples would otherwise grow wider than any file.
    int span =
        std::max<int>(large.columns.size(), shift + small.columns.size()) - std::min(shift, 0);
    std::optional<BaseRule> rule = getRule(large).with(getRule(small).shifted(shift));
    if (!rule || span > 2 * static_cast<int>(std::max(large.widest, small.widest)) ||
        (large.pin && small.pin && *large.pin != *small.pin - shift))
      return;
    int base = large.pin.value_or(small.pin.value_or(0) - shift);
    if ((large.pin || small.pin) && (llvm::mod(base, rule->align) != rule->residue ||
                                     base > rule->lastBase || base + std::min(shift, 0) < 0))
      return;
    if (interfere(large, small, shift, affinity))
      return;
    setRule(large, *rule);
    absorb(getWeb(inLarge), getWeb(inSmall), shift);
  } else if (shift != 0) {
    return;
  }

  if (affinity.kind == Affinity::Pack && code[affinity.to].pin < 0)
    for (Atom atom : llvm::seq(affinity.to, affinity.to + affinity.units))
      if (code.needsUnit(atom))
        members[atom].shared = code[atom].source;
}
