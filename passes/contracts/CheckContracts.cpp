// Checks the finished allocation against the function's contracts.
//
// Needs and leaves stage `allocated`. It takes nothing on trust from the passes that try to meet
// them. Pins are types, which the allocator cannot change.

#include "passes/contracts/GatherContracts.h"
#include "passes/contracts/Passes.h"
#include "passes/contracts/Scopes.h"

namespace lathe::mach {
#define GEN_PASS_DEF_CHECKCONTRACTS
#include "passes/contracts/Passes.h.inc"
} // namespace lathe::mach

using namespace mlir;
using namespace lathe;
using namespace lathe::mach;

namespace {

/// A transfer of one value that a contract may forbid.
struct Transfer {
  Operation *op;
  RegType from, to;
};

class Checker {
public:
  Checker(FuncOp func, const TargetInfo &target) : func(func), target(target), graph(func) {}
  LogicalResult checkScopes(StringRef name);
  LogicalResult checkOccupancy();

private:
  bool isCopy(InstOp inst) const;
  SmallVector<Transfer> findTransfers(const Scope &scope, bool ofSlots) const;
  LogicalResult report(const Scope &scope, ArrayRef<Transfer> transfers, bool ofSlots);
  /// Leaves the function fit only for its liveness.
  void forgetMoves();

  FuncOp func;
  const TargetInfo &target;
  FlowGraph graph;
};

} // namespace

/// A move within a bank, or between two that have lanes.
bool Checker::isCopy(InstOp inst) const {
  if (inst->getNumOperands() != 1 || inst->getNumResults() != 1)
    return false;
  auto from = dyn_cast<RegType>(inst->getOperand(0).getType());
  RegType to = getRegType(inst->getResult(0));
  if (!from || target.isReserved(from) || target.isReserved(to))
    return false;
  auto hasLanes = [&](RegType type) {
    return target.getBanks()[target.getBank(type)].kind == BankInfo::Kind::PerLane;
  };
  return inst.isMove() ||
         (inst.isPure() && from.getBank() != to.getBank() && hasLanes(from) && hasLanes(to));
}

SmallVector<Transfer> Checker::findTransfers(const Scope &scope, bool ofSlots) const {
  SmallVector<Transfer> transfers;
  for (auto [index, node] : llvm::enumerate(graph.getNodes())) {
    if (!scope.covers(graph, index))
      continue;
    for (Operation &op : node.getOps()) {
      auto inst = dyn_cast<InstOp>(op);
      bool isSwap = inst && inst.has(Flag::IsSwap);
      if (inst ? !isSwap && !isCopy(inst) : !isa<ParallelCopyOp, SpillOp, ReloadOp>(op))
        continue;
      for (auto [source, result] : llvm::zip(op.getOperands(), op.getResults())) {
        RegType from = getRegType(source), to = getRegType(result);
        if ((from != to || isSwap) && (from.isSlot() || to.isSlot()) == ofSlots)
          transfers.push_back({&op, from, to});
      }
    }
  }
  return transfers;
}

void Checker::forgetMoves() {
  walkOps(func.getBody(), [](MovedOp name) {
    name.replaceAllUsesWith(name.getSource());
    name.erase();
  });
}

LogicalResult Checker::report(const Scope &scope, ArrayRef<Transfer> transfers, bool ofSlots) {
  auto getBank = [&](RegType type) {
    const BankInfo &info = target.getBanks()[target.getBank(type)];
    return info.holdsSlots() ? static_cast<unsigned>(info.slotsOf) : target.getBank(type);
  };
  const Transfer &first = transfers.front();
  unsigned bank = getBank(first.from), units = 0;
  for (const Transfer &transfer : transfers)
    units += getBank(transfer.from) == bank ? transfer.from.getUnits() : 0;
  InFlightDiagnostic error = scope.refuse(ofSlots ? "spills" : "copies");
  error << "it " << (ofSlots ? "spills or reloads " : "copies ")
        << describeUnits(target, bank, units);

  Diagnostic &note = error.attachNote(first.op->getLoc());
  note << "the first goes from " << target.describe(first.from) << " to "
       << target.describe(first.to) << ", here";
  forgetMoves();
  LiveCode live(func);
  ArrayRef<FlatCode::Step> steps = live.code.getSteps();
  unsigned step =
      llvm::find_if(steps, [&](const auto &other) { return other.op == first.op; }) - steps.begin();
  noteLargestValues(error, live.code, live.liveness.findLiveAt(readPoint(step), bank));
  return error;
}

LogicalResult Checker::checkScopes(StringRef name) {
  bool ofSlots = name == kNoSpillAttrName;
  for (const Scope &scope : findScopes(func, graph, name))
    if (SmallVector<Transfer> transfers = findTransfers(scope, ofSlots); !transfers.empty())
      return report(scope, transfers, ofSlots);
  func->removeDiscardableAttr(name);
  for (const FlowGraph::Node &node : graph.getNodes())
    node.last->removeDiscardableAttr(name);
  return success();
}

LogicalResult Checker::checkOccupancy() {
  auto contract = func->getAttrOfType<IntegerAttr>(kMinOccupancyAttrName);
  if (!contract)
    return success();
  uint64_t wanted = contract.getValue().getLimitedValue();
  ArrayRef<BankInfo> banks = target.getBanks();
  auto refuse = [&] {
    return emitError(func.getLoc()) << "cannot reach an occupancy of " << wanted << ": ";
  };
  Pressure ends = {};
  if (target.getOccupancy(func, ends) < wanted) {
    // What limits waves besides registers is the target's to name, when it emits the function.
    if (llvm::any_of(banks, [](auto &bank) { return bank.kind == BankInfo::Kind::PerLane; }))
      return success();
    return refuse() << target.getAttr().getTriple() << " has no waves";
  }

  std::array<Value, kMaxBanks> highest;
  auto note = [&](Value value) {
    auto type = dyn_cast<RegType>(value.getType());
    if (!type || type.isSlot() || target.isReserved(type))
      return;
    unsigned bank = target.getBank(type), end = type.getFirst() + type.getUnits();
    if (end > ends[bank] && !llvm::is_contained(banks[bank].getUnbudgeted(), type.getFirst())) {
      ends[bank] = end;
      highest[bank] = value;
    }
  };
  llvm::for_each(func.getArguments(), note);
  walkOps(func.getBody(), [&](Operation *op) {
    if (!isName(op))
      llvm::for_each(op->getResults(), note);
  });
  unsigned waves = target.getOccupancy(func, ends);
  if (waves >= wanted)
    return success();

  // The bank to blame is the one that would have to give up least.
  std::optional<std::pair<unsigned, unsigned>> least;
  for (unsigned bank = 0; bank < banks.size(); ++bank) {
    Pressure fewer = ends;
    while (fewer[bank] != 0 && target.getOccupancy(func, fewer) < wanted)
      --fewer[bank];
    std::pair excess(ends[bank] - fewer[bank], bank);
    if (fewer[bank] != 0 && (!least || excess < *least))
      least = excess;
  }
  unsigned bank = least ? least->second : llvm::max_element(ends) - ends.begin();
  InFlightDiagnostic error = refuse()
                             << "the function uses " << describeUnits(target, bank, ends[bank]);
  if (least)
    error << ", " << least->first << " too many";
  error << ", which leaves " << waves;
  error.attachNote(highest[bank].getLoc())
      << "this value is in " << target.describe(getRegType(highest[bank]));
  forgetMoves();
  LiveCode live(func);
  Peak peak(live.code, live.liveness, {FlowGraph::kNone, func.getLoc()}, bank);
  error.attachNote(live.code.getLoc(stepAt(peak.point)))
      << "the most are live here: " << describeUnits(target, bank, peak.atoms.size());
  noteLargestValues(error, live.code, peak.atoms);
  return error;
}

namespace {
struct CheckContractsPass : lathe::mach::impl::CheckContractsBase<CheckContractsPass> {
  using Base::Base;

  void runOnOperation() override {
    FuncOp func = getOperation();
    if (!search && !func->getDiscardableAttr(kHasContractsAttrName))
      return markAllAnalysesPreserved();
    const TargetInfo *target = TargetInfo::require(func);
    if (!target || failed(requireStage(func, getArgument(), Stage::Allocated)) ||
        failed(gatherContracts(func, *target)))
      return signalPassFailure();
    if (!func->removeDiscardableAttr(kHasContractsAttrName))
      return;
    Checker checker(func, *target);
    if (failed(checker.checkScopes(kNoSpillAttrName)) ||
        failed(checker.checkScopes(kNoCopyAttrName)) || failed(checker.checkOccupancy()))
      signalPassFailure();
  }
};
} // namespace
