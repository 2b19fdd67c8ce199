// The pressure that remains if every candidate lives only at its uses tells which occupancy can be
// reached. The candidates that are live above that step are taken out, and then given back as far
// as they fit, the dearest first: whole, or for one loop, or from one use to the next.

#include "passes/schedule/Rematerialize.h"

#include "passes/analysis/Flags.h"
#include "passes/analysis/ImplicitState.h"
#include "passes/schedule/RangeMax.h"

#include "mlir/IR/Dominance.h"
#include "mlir/IR/IRMapping.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace lathe::mach;

/// The most instructions that are repeated for a value of as many units or fewer, and the most ops.
static constexpr unsigned kMaxInstructions = 4;
static constexpr unsigned kMaxOps = 48;
/// Where something is spilled anyway, uses that are at most so many steps apart share a copy.
static constexpr unsigned kNearby = 32;

/// Whether a copy of the op gives the same value and does nothing else. A flag that it overwrites
/// is a second effect, even if nothing reads it.
static bool isRepeatable(Operation *op, const TargetInfo &target) {
  if (op->getNumResults() != 1)
    return false;
  auto type = dyn_cast<RegType>(op->getResult(0).getType());
  if (!type || type.isAssigned() || getFlagBank(op->getResult(0), target))
    return false;
  auto inst = dyn_cast<InstOp>(op);
  if (!inst)
    return isa<PackOp, ExtractOp, UndefOp>(op);
  return (inst.isPure() || (inst.getAccess() == Access::Invariant && !inst.isObservable())) &&
         !inst.has(Flag::WritesAllLanes) && !inst.hasImplicitRegisters() &&
         getOverwrittenFlags(op, target) == 0;
}

namespace {

class Rematerializer {
public:
  Rematerializer(FuncOp func, const Limits &limits)
      : limits(limits), target(limits.target), state(func, target), graph(func),
        code(graph, target), liveness(code) {}
  bool run();

private:
  struct Use {
    unsigned step;
    OpOperand *operand;
    /// In units from the start of the value.
    unsigned offset;
  };
  /// A value, with the ops that make it from constants.
  struct Recipe {
    Operation *op;
    unsigned instructions = 0, ops = 1;
    /// For a load, the parts of its address that are no constants, and so must stay alive.
    SmallVector<Value, 2> anchors = {};
    SmallVector<Use, 2> uses = {};
    Atom atom = kNoAtom;
    unsigned bank = 0;
    int units = 0;
    bool isCandidate = false;
  };
  struct Copy {
    const Recipe *recipe;
    Operation *before;
    SmallVector<Use, 2> uses;
  };

  void addRecipe(Operation *op);
  void addUses(unsigned step);
  bool isStale(Value anchor, const Recipe &recipe, unsigned step) const;
  void admitLoads(const Pressure &peak);
  /// As they would be if every candidate lived at its uses only.
  Profiles getLowestProfiles() const;
  /// Calls `visit` with each range of points, and the units that are live in it.
  template <typename Visit>
  void forEachSegment(const Recipe &recipe, Visit visit) const;
  /// The same if the value lived at its uses only.
  template <typename Visit>
  void forEachUse(const Recipe &recipe, Visit visit) const;

  double getCost(const Recipe &recipe) const;
  bool beatsSpilling(const Recipe &recipe) const;
  void planBank(unsigned bank);
  bool isAboveCeiling(const Recipe &recipe) const;
  bool tryToHold(const Recipe &recipe, unsigned from, unsigned to);
  Operation *findPreheader(const Recipe &recipe, const Use &use) const;
  void planCopies(const Recipe &recipe);

  Value repeat(Operation *op, OpBuilder &builder, IRMapping &made);
  void rewrite();

  const Limits &limits;
  const TargetInfo &target;
  ImplicitState state;
  FlowGraph graph;
  FlatCode code;
  Liveness liveness;
  DominanceInfo dominance;
  std::vector<Recipe> recipes;
  llvm::DenseMap<Operation *, unsigned> recipeOf;
  /// By header, the loop's last node.
  std::vector<unsigned> loopEnds;
  std::vector<Copy> copies;

  // The state of one bank.
  RangeMax profile;
  int ceiling = 0;
  bool spillsAnyway = false;
};

} // namespace

void Rematerializer::addRecipe(Operation *op) {
  if (!isRepeatable(op, target) || state.involves(op))
    return;
  auto inst = dyn_cast<InstOp>(op);
  Recipe recipe = {op, inst ? 1U : 0U};
  for (Value operand : op->getOperands()) {
    auto type = dyn_cast<RegType>(operand.getType());
    if (!type)
      continue;
    auto found = recipeOf.find(operand.getDefiningOp());
    if (found != recipeOf.end() && recipes[found->second].anchors.empty()) {
      recipe.instructions += recipes[found->second].instructions;
      recipe.ops += recipes[found->second].ops;
      continue;
    }
    // Function arguments have assigned types, but no pins.
    Atom atom = code.getAtom(operand);
    if (!inst || !inst.has(Flag::MayLoad) || atom == kNoAtom || code[atom].pin >= 0)
      return;
    recipe.anchors.push_back(operand);
  }
  RegType type = getRegType(op->getResult(0));
  if (recipe.instructions > std::max(kMaxInstructions, type.getUnits()) || recipe.ops > kMaxOps)
    return;
  recipe.atom = code.getAtom(op->getResult(0));
  recipe.bank = target.getBank(type);
  recipe.units = static_cast<int>(type.getUnits());
  recipe.isCandidate = !isa<ExtractOp>(op) && recipe.instructions != 0;
  recipeOf[op] = recipes.size();
  recipes.push_back(std::move(recipe));
}

void Rematerializer::addUses(unsigned step) {
  Operation *user = code.getSteps()[step].op;
  if (isa<ExtractOp>(user))
    return;
  for (OpOperand &operand : user->getOpOperands()) {
    Atom atom = isa<RegType>(operand.get().getType()) ? code.getAtom(operand.get()) : kNoAtom;
    auto found = atom == kNoAtom ? recipeOf.end() : recipeOf.find(code[atom].value.getDefiningOp());
    if (found == recipeOf.end())
      continue;
    Recipe &recipe = recipes[found->second];
    recipe.uses.push_back({step, &operand, code[atom].offset});
    // A copy under a narrower mask would not fill the other lanes.
    auto inst = dyn_cast<InstOp>(user);
    bool seesOtherLanes = inst ? inst.has(Flag::ReadsLanes) : isa<InlineAsmOp>(user);
    if (seesOtherLanes && user->getParentRegion() != recipe.op->getParentRegion())
      recipe.isCandidate = false;
    if (llvm::any_of(recipe.anchors, [&](Value anchor) { return isStale(anchor, recipe, step); }))
      recipe.isCandidate = false;
  }
}

/// Lanes may leave a loop in different iterations. A register that they share then holds only
/// what the last of them saw.
bool Rematerializer::isStale(Value anchor, const Recipe &recipe, unsigned step) const {
  auto isPerLane = [&](unsigned bank) {
    return target.getBanks()[bank].kind == BankInfo::Kind::PerLane;
  };
  const FlatCode::AtomInfo &info = code[code.getAtom(anchor)];
  unsigned loop = graph[code.getSteps()[info.step].node].loop;
  return isPerLane(recipe.bank) && !isPerLane(info.bank) && loop != FlowGraph::kNone &&
         !graph.isInLoop(code.getSteps()[step].node, loop);
}

/// A load is repeated only to save a spill, and only if its address serves much more than it takes.
void Rematerializer::admitLoads(const Pressure &peak) {
  llvm::DenseMap<Value, unsigned> served;
  for (Recipe &recipe : recipes)
    for (Value anchor : recipe.anchors) {
      recipe.isCandidate &= peak[recipe.bank] > limits.budget[recipe.bank];
      served[anchor] += recipe.isCandidate ? recipe.units : 0;
    }
  for (Recipe &recipe : recipes) {
    recipe.isCandidate &= llvm::all_of(recipe.anchors, [&](Value anchor) {
      const BankInfo &bank = target.getBanks()[recipe.bank];
      return served[anchor] > 2 * getRegType(anchor).getUnits() * bank.unitsPerRegister;
    });
    for (Value anchor : recipe.isCandidate ? recipe.anchors : ArrayRef<Value>())
      for (unsigned unit = 0; unit < getRegType(anchor).getUnits(); ++unit)
        for (int own = 0; own < recipe.units; ++own)
          liveness.extend(code.getAtom(anchor) + unit, recipe.atom + own);
  }
}

template <typename Visit>
void Rematerializer::forEachSegment(const Recipe &recipe, Visit visit) const {
  for (int unit = 0; unit < recipe.units; ++unit)
    for (Segment segment : liveness.getSegments(recipe.atom + unit))
      visit(segment.start, segment.end, 1);
}

template <typename Visit>
void Rematerializer::forEachUse(const Recipe &recipe, Visit visit) const {
  for (auto [index, use] : llvm::enumerate(recipe.uses))
    if (index == 0 || recipe.uses[index - 1].step != use.step)
      visit(readPoint(use.step), writePoint(use.step), recipe.units);
}

Profiles Rematerializer::getLowestProfiles() const {
  auto candidates = llvm::make_filter_range(recipes, [](const Recipe &r) { return r.isCandidate; });
  llvm::BitVector isRepeated(code.getNumAtoms());
  for (const Recipe &recipe : candidates)
    isRepeated.set(recipe.atom, recipe.atom + recipe.units);
  Profiles profiles = liveness.getProfiles([&](Atom atom) { return !isRepeated[atom]; });
  for (const Recipe &recipe : candidates)
    forEachUse(recipe, [&](unsigned from, unsigned to, int units) {
      for (unsigned point : llvm::seq(from, to))
        profiles[recipe.bank][point] += units;
    });
  return profiles;
}

/// The instructions that copies at every use would add, for each unit that they free.
double Rematerializer::getCost(const Recipe &recipe) const {
  auto getFrequency = [&](unsigned step) {
    return static_cast<double>(
        1U << std::min(3 * graph[code.getSteps()[step].node].loopDepth, 30U));
  };
  double runs = -getFrequency(code[recipe.atom].step);
  for (const Use &use : recipe.uses)
    runs += getFrequency(use.step);
  return runs * recipe.instructions / recipe.units;
}

bool Rematerializer::beatsSpilling(const Recipe &recipe) const {
  // The spiller repeats a single instruction by itself, and knows better where.
  if (recipe.ops == 1 && cast<InstOp>(recipe.op).isPure())
    return false;
  auto getDepth = [&](unsigned step) { return graph[code.getSteps()[step].node].loopDepth; };
  unsigned reloads =
      llvm::divideCeil(recipe.units, target.getBanks()[recipe.bank].unitsPerRegister);
  return recipe.instructions <= reloads || llvm::all_of(recipe.uses, [&](const Use &use) {
           return getDepth(use.step) <= getDepth(code[recipe.atom].step);
         });
}

bool Rematerializer::isAboveCeiling(const Recipe &recipe) const {
  bool isAbove = false;
  forEachSegment(recipe, [&](unsigned from, unsigned to, int) {
    isAbove = isAbove || profile.max(from, to) > ceiling;
  });
  return isAbove;
}

bool Rematerializer::tryToHold(const Recipe &recipe, unsigned from, unsigned to) {
  bool fits = profile.max(from, to) + recipe.units <= ceiling;
  if (fits)
    profile.add(from, to, recipe.units);
  return fits;
}

/// The op before which a copy serves the whole loop around `use`, or null.
Operation *Rematerializer::findPreheader(const Recipe &recipe, const Use &use) const {
  unsigned header = graph[code.getSteps()[use.step].node].loop;
  if (header == FlowGraph::kNone)
    return nullptr;
  Operation *entry = graph[graph[header].predecessors[WaveEdges].front()].last;
  return dominance.properlyDominates(recipe.op, entry) &&
                 dominance.properlyDominates(entry, use.operand->getOwner())
             ? entry
             : nullptr;
}

void Rematerializer::planCopies(const Recipe &recipe) {
  auto getNode = [&](unsigned step) { return code.getSteps()[step].node; };
  // The last copy, or at first the original, is live up to this point.
  unsigned heldTo = writePoint(code[recipe.atom].step);
  unsigned heldLoop = FlowGraph::kNone;
  bool isOriginal = true;
  for (const Use &use : recipe.uses) {
    unsigned node = getNode(use.step);
    unsigned loop = graph[node].loop;
    unsigned point = readPoint(use.step);
    bool isHeld = false;
    if (heldLoop != FlowGraph::kNone)
      isHeld = graph.isInLoop(node, heldLoop) &&
               dominance.properlyDominates(copies.back().before, use.operand->getOwner());
    else if (getNode(stepAt(heldTo)) == node)
      isHeld = tryToHold(recipe, heldTo, point) ||
               (spillsAnyway && point <= heldTo + readPoint(kNearby));
    if (!isHeld) {
      Operation *before = findPreheader(recipe, use);
      bool coversLoop = before && tryToHold(recipe, readPoint(code.getFirstStep(loop)),
                                            writePoint(code.getLastStep(loopEnds[loop])));
      heldLoop = coversLoop ? loop : FlowGraph::kNone;
      copies.push_back({&recipe, coversLoop ? before : use.operand->getOwner(), {}});
      isOriginal = false;
    }
    if (!isOriginal)
      copies.back().uses.push_back(use);
    heldTo = writePoint(use.step);
  }
}

void Rematerializer::planBank(unsigned bank) {
  auto put = [&](unsigned from, unsigned to, int units) { profile.add(from, to, units); };
  auto drop = [&](unsigned from, unsigned to, int units) { profile.add(from, to, -units); };
  std::vector<std::pair<double, const Recipe *>> chosen;
  for (const Recipe &recipe : recipes)
    if (recipe.isCandidate && recipe.bank == bank && isAboveCeiling(recipe) &&
        (!spillsAnyway || beatsSpilling(recipe)))
      chosen.emplace_back(-getCost(recipe), &recipe);
  llvm::sort(chosen);
  for (auto [cost, recipe] : chosen) {
    forEachSegment(*recipe, drop);
    forEachUse(*recipe, put);
  }
  // Loads that are repeated need room to start early.
  if (llvm::any_of(chosen, [](auto entry) { return !entry.second->anchors.empty(); }))
    ceiling -= ceiling / 8;
  for (auto [cost, recipe] : chosen) {
    forEachUse(*recipe, drop);
    forEachSegment(*recipe, put);
    if (!isAboveCeiling(*recipe))
      continue;
    forEachSegment(*recipe, drop);
    forEachUse(*recipe, put);
    planCopies(*recipe);
  }
}

Value Rematerializer::repeat(Operation *op, OpBuilder &builder, IRMapping &made) {
  const Recipe &recipe = recipes[recipeOf.at(op)];
  for (Value operand : op->getOperands())
    if (isa<RegType>(operand.getType()) && !made.contains(operand) &&
        !llvm::is_contained(recipe.anchors, operand))
      repeat(operand.getDefiningOp(), builder, made);
  return builder.clone(*op, made)->getResult(0);
}

void Rematerializer::rewrite() {
  // No operand changes until all copies are made, so that recipes stay as they were found.
  SmallVector<std::pair<OpOperand *, Value>> replacements;
  for (const Copy &copy : copies) {
    OpBuilder builder(copy.before);
    IRMapping made;
    Value whole = repeat(copy.recipe->op, builder, made);
    for (const Use &use : copy.uses) {
      unsigned units = getRegType(use.operand->get()).getUnits();
      Value value = whole;
      if (static_cast<int>(units) != copy.recipe->units)
        value = ExtractOp::create(builder, whole.getLoc(), target.getType(copy.recipe->bank, units),
                                  whole, use.offset);
      replacements.emplace_back(use.operand, value);
    }
  }
  llvm::SetVector<Operation *> unused;
  auto noteIfUnused = [&](Value value) {
    Operation *op = value.getDefiningOp();
    if (op && op->use_empty() && isRepeatable(op, target))
      unused.insert(op);
  };
  for (auto [operand, value] : replacements) {
    Value old = operand->get();
    operand->set(value);
    noteIfUnused(old);
  }
  while (!unused.empty()) {
    Operation *op = unused.pop_back_val();
    SmallVector<Value> operands(op->getOperands());
    op->erase();
    llvm::for_each(operands, noteIfUnused);
  }
}

bool Rematerializer::run() {
  for (auto [index, step] : llvm::enumerate(code.getSteps())) {
    if (!step.op)
      continue;
    addUses(index);
    addRecipe(step.op);
  }
  auto getPeaks = [](const Profiles &profiles) {
    Pressure peaks = {};
    for (auto [peak, values] : llvm::zip(peaks, profiles))
      peak = values.empty() ? 0 : *llvm::max_element(values);
    return peaks;
  };
  Pressure peak = getPeaks(liveness.getProfiles());
  admitLoads(peak);
  Pressure floor = getPeaks(getLowestProfiles());
  Pressure ceilings =
      limits.getWaves(floor) > limits.getWaves(peak) ? limits.getCeiling(floor) : limits.budget;
  if (getExcess(peak, ceilings) == 0)
    return false;

  loopEnds.resize(graph.size());
  for (unsigned node = graph.size(); node-- > 0;) {
    loopEnds[node] = std::max(loopEnds[node], node);
    unsigned outer = graph.isHeader(node) ? graph[node].outerLoop : graph[node].loop;
    if (outer != FlowGraph::kNone)
      loopEnds[outer] = std::max(loopEnds[outer], loopEnds[node]);
  }
  Profiles profiles = liveness.getProfiles();
  for (unsigned bank = 0; bank < kMaxBanks; ++bank) {
    if (peak[bank] <= ceilings[bank])
      continue;
    profile = RangeMax(profiles[bank]);
    ceiling = static_cast<int>(ceilings[bank]);
    spillsAnyway = floor[bank] > ceilings[bank];
    planBank(bank);
  }
  rewrite();
  return !copies.empty();
}

bool lathe::mach::rematerialize(FuncOp func, const Limits &limits) {
  return Rematerializer(func, limits).run();
}
