// Lowers register pressure to the budget, by rematerialising and spilling.
//
// Needs:  stage `virtual`, with legal flags.
// Leaves: stage `virtual`, such that mach-assign-registers finds room at every step. The function's
//         `mach.max_registers` has the number of slots, and the budgets that the target's spill
//         code leaves.
//
// Each bank is done alone. The Evictor walks the code and, where registers run out, evicts the atom
// whose next use is furthest away (Braun and Hack, 2009). Stores then decides where slots are
// written, and applyScript changes the IR.

#include "passes/analysis/Flags.h"
#include "passes/analysis/ImplicitState.h"
#include "passes/check/Checker.h"
#include "passes/mach/Reshape.h"
#include "passes/report/SpillRemarks.h"
#include "passes/spill/Evictor.h"
#include "passes/spill/Passes.h"
#include "passes/spill/Rewriter.h"

namespace lathe::mach {
#define GEN_PASS_DEF_SPILL
#include "passes/spill/Passes.h.inc"
} // namespace lathe::mach

using namespace mlir;
using namespace lathe::mach;

/// Each walk keeps out of a loop's registers what the one before had to reload on its back edge.
constexpr unsigned kMaxWalks = 3;
/// mach-lower-copies needs these to copy between slots.
constexpr unsigned kSpareSlots = 2;

namespace {
struct Analyses {
  explicit Analyses(const LiveCode &live);

  const FlatCode &code;
  const Liveness &liveness;
  /// The most units that are live at once, and that one step names.
  Pressure peak = {}, widest = {};
};
} // namespace

Analyses::Analyses(const LiveCode &live) : code(live.code), liveness(live.liveness) {
  for (const Pressure &own : liveness.getNodePressure())
    raise(peak, own);
  for (unsigned step : llvm::seq<unsigned>(code.getSteps().size())) {
    Pressure named = {};
    for (ArrayRef<FlatCode::Ref> refs : {code.getUses(step), code.getDefs(step)})
      for (const FlatCode::Ref &ref : refs)
        if (ref.parameter == kNoAtom)
          widest[ref.bank] = std::max(widest[ref.bank], named[ref.bank] += ref.units);
  }
}

/// Whether the op gives the same result anywhere, and does nothing else.
static bool isRepeatable(Operation *op, const TargetInfo &target, const ImplicitState &state) {
  auto inst = dyn_cast_or_null<InstOp>(op);
  if (!inst || !inst.isPure() || inst.has(Flag::WritesAllLanes) || op->getNumResults() != 1)
    return false;
  bool isFrameAddress = llvm::any_of(
      op->getOperands(), [](Value operand) { return operand.getDefiningOp<SlotOp>() != nullptr; });
  bool readsRegisters = llvm::any_of(op->getOperands(), [&](Value operand) {
    return isa<RegType>(operand.getType()) &&
           !(isFrameAddress && operand.getDefiningOp<PhysRegOp>());
  });
  return !readsRegisters && !getRegType(op->getResult(0)).isAssigned() &&
         target.getForm(inst).results.front().fixed < 0 && getOverwrittenFlags(op, target) == 0 &&
         !state.involves(op);
}

static std::vector<Atom> findConstants(FuncOp func, const FlatCode &code, unsigned bank) {
  ImplicitState state(func, code.target);
  std::vector<Atom> constants(code.getNumAtoms(), kNoAtom);
  for (auto [atom, constant] : llvm::enumerate(constants)) {
    const FlatCode::AtomInfo &info = code[atom];
    if (info.bank != bank)
      continue;
    if (info.source != kNoAtom)
      constant = constants[info.source];
    else if (isRepeatable(code.getSteps()[info.step].op, code.target, state))
      constant = atom;
  }
  return constants;
}

/// Pins within the budget may leave no room for a tuple that is wider than its instructions need.
static unsigned getMaxSpillUnits(const FlatCode &code, const Budget &budget, unsigned bank) {
  for (Atom atom = 0; atom < code.getNumAtoms(); ++atom)
    if (code[atom].bank == bank && budget.contains(bank, code[atom].pin))
      return 1;
  const BankInfo &info = code.target.getBanks()[bank];
  return std::clamp(budget.size(bank) - info.numUnbudgeted, 1U, info.maxSpillUnits);
}

/// The slots of a per-lane bank are far away. A register that is spent on reloading early costs one
/// more slot, so there are few unless much is spilled anyway.
static unsigned getEarlyUnits(const Analyses &analyses, const Budget &budget, unsigned bank) {
  constexpr unsigned kShareOfExcess = 10, kShareOfBudget = 4, kMost = 24;
  unsigned size = budget.size(bank);
  if (analyses.code.target.getBanks()[bank].kind != BankInfo::Kind::PerLane ||
      analyses.peak[bank] <= size)
    return 0;
  return std::min({(analyses.peak[bank] - size) / kShareOfExcess, size / kShareOfBudget, kMost});
}

/// Whether each call leaves room for what lives across it, wherever its operands are.
static bool fitsAroundCalls(const Analyses &analyses, const Budget &budget, unsigned bank) {
  const FlatCode &code = analyses.code;
  ArrayRef<unsigned> calls = code.getCalls();
  if (calls.empty())
    return true;
  // By call, as differences from the one before.
  SmallVector<int> changes(calls.size() + 1);
  auto countCallsBefore = [&](unsigned point) {
    return llvm::lower_bound(calls, stepAt(point)) - calls.begin();
  };
  for (Atom atom = 0; atom < code.getNumAtoms(); ++atom) {
    if (code[atom].bank != bank)
      continue;
    if (code[atom].pin >= 0 && !code[atom].isReserved)
      return false;
    for (Segment segment : analyses.liveness.getSegments(atom)) {
      ++changes[countCallsBefore(segment.start + 1)];
      --changes[countCallsBefore(std::max(segment.end, segment.start + 1))];
    }
  }
  auto survives = [&](int unit) { return code.target.survivesCall(bank, unit); };
  int room = static_cast<int>(budget.countPreserved(bank)), across = 0;
  for (auto [call, change] : llvm::zip(calls, changes)) {
    int needed = across += change;
    for (ArrayRef<FlatCode::Ref> refs : {code.getUses(call), code.getDefs(call)})
      for (const FlatCode::Ref &ref : refs)
        if (ref.bank == bank &&
            (ref.fixed < 0 ||
             llvm::any_of(llvm::seq<int>(ref.fixed, ref.fixed + ref.units), survives)))
          needed += ref.units;
    if (needed > room)
      return false;
  }
  return true;
}

/// Returns whether the function has changed.
static FailureOr<bool> spillBank(FuncOp func, const Analyses &analyses, const Budget &budget,
                                 unsigned bank) {
  const FlatCode &code = analyses.code;
  if (analyses.widest[bank] == 0 ||
      (analyses.peak[bank] + analyses.widest[bank] <= budget.size(bank) &&
       fitsAroundCalls(analyses, budget, bank)))
    return false;
  Dominators dominators(code.graph);
  NextUses nextUses(code, analyses.liveness, bank);
  std::vector<Atom> constants = findConstants(func, code, bank);
  NoSpill noSpill(func, code, analyses.liveness, budget, bank, constants);
  SpillProblem problem = {code,      analyses.liveness,
                          budget,    dominators,
                          nextUses,  bank,
                          constants, getEarlyUnits(analyses, budget, bank),
                          noSpill};

  // Slots for every lane are dear enough that it pays to do without any.
  bool onlyConstants = code.target.getBanks()[bank].kind == BankInfo::Kind::PerLane;
  Evictor::Bans bans =
      onlyConstants ? Evictor::Bans() : noSpill.findIdleAtoms(analyses.widest[bank]);
  for (unsigned walk = 1;; ++walk) {
    size_t numBans = bans.size();
    Evictor evictor(problem, onlyConstants, bans);
    if (failed(evictor.run()))
      return failure();
    if (!evictor.needsChanges())
      return false;
    if (evictor.hasGivenUp()) {
      onlyConstants = false;
      bans = noSpill.findIdleAtoms(analyses.widest[bank]);
      walk = 0;
    } else if (bans.size() == numBans || walk == kMaxWalks) {
      Script script = evictor.takeScript();
      Stores stores(script, dominators);
      if (failed(noSpill.check(script, stores)))
        return failure();
      applyScript(script, stores, getMaxSpillUnits(code, budget, bank));
      return true;
    }
  }
}

static void setLimit(FuncOp func, const BankInfo &bank, unsigned count) {
  Builder builder(func.getContext());
  NamedAttrList limits(func->getAttrOfType<DictionaryAttr>(kMaxRegistersAttrName));
  limits.set(bank.name, builder.getI64IntegerAttr(count));
  func->setAttr(kMaxRegistersAttrName, limits.getDictionary(func.getContext()));
}

static LogicalResult spill(FuncOp func, const TargetInfo &target, AnalysisManager manager) {
  ArrayRef<BankInfo> banks = target.getBanks();
  const Budget full(func, target);
  Budget budget = full;
  std::optional<Analyses> analyses(manager.getAnalysis<LiveCode, FuncOp>());
  SmallVector<unsigned> slots(banks.size()), reportedSlots;
  // Spills in one bank may take registers from another, which then has to be done again.
  SmallVector<bool> isDone = llvm::map_to_vector(banks, [](auto &b) { return b.slotBank < 0; });
  for (bool *next; (next = llvm::find(isDone, false)) != isDone.end();) {
    *next = true;
    FailureOr<bool> changed = spillBank(func, *analyses, budget, next - isDone.begin());
    if (failed(changed))
      return failure();
    if (changed.value_or(false)) {
      manager.clear();
      analyses.emplace(manager.getAnalysis<LiveCode, FuncOp>());
    }

    for (auto [index, bank] : llvm::enumerate(banks)) {
      unsigned peak = analyses->peak[index];
      if (!bank.holdsSlots() || analyses->widest[index] == 0)
        continue;
      // The slack lets slots keep their places. Only those that are used take memory.
      unsigned count = peak + (peak / 4) + analyses->widest[index];
      if (count + kSpareSlots > bank.numUnits)
        return emitError(func.getLoc())
               << "too many values are live at once: they need " << count << " '" << bank.name
               << "' units, and the limit is " << bank.numUnits - kSpareSlots;
      setLimit(func, bank, count);
      slots[bank.slotsOf] = std::max(slots[bank.slotsOf], count + kSpareSlots);
    }
    if (slots == reportedSlots)
      continue;
    reportedSlots = slots;
    bool isLowered = false;
    for (auto [index, bank] : llvm::enumerate(banks)) {
      if (bank.slotBank < 0)
        continue;
      unsigned all = full.getRegisters(index);
      unsigned left = all - std::min(all, target.getWithheldRegisters(func, index, slots));
      if (left < budget.getRegisters(index)) {
        setLimit(func, bank, left);
        isDone[index] = false;
        isLowered = true;
      }
    }
    if (isLowered || llvm::sum_of(slots) != 0)
      budget = Budget(func, target);
  }
  return success();
}

namespace {
struct SpillPass : lathe::mach::impl::SpillBase<SpillPass> {
  using Base::Base;

  void runOnOperation() override {
    FuncOp func = getOperation();
    const TargetInfo *target = TargetInfo::require(func);
    if (!target || failed(requireStage(func, getArgument(), Stage::Virtual)))
      return signalPassFailure();
    getAnalysisManager().clear();
    splitEdges(func);
    std::optional<Snapshot> before;
    if (check)
      before.emplace(func);
    auto run = [&] { return spill(func, *target, getAnalysisManager()); };
    if (failed(lathe::report::withSpillRemarks(func, *target, run)) ||
        (before && failed(before->compare(func))))
      signalPassFailure();
    markAnalysesPreserved<LiveCode>();
  }
};
} // namespace
