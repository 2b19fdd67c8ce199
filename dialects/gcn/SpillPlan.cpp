#include "dialects/gcn/SpillPlan.h"

#include "dialects/gcn/Calls.h"
#include "dialects/gcn/Limits.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;

/// One VGPR in this many may hold SGPR slots.
static constexpr unsigned kLaneVgprShare = 16;
/// A smaller budget may be needed whole by the widest scalar load.
static constexpr unsigned kLeastSgprsToShare = 26;

NamedRegisters::NamedRegisters(mach::FuncOp func, const Target &target) : target(target) {
  sets.fill(llvm::BitVector(kNumVgprs));
  if (target.reservesStack())
    for (int unit : llvm::seq<int>(kFramePointer + 1))
      sets[Bank::sgpr][unit] = target.isReserved(target.getType(Bank::sgpr, 1, unit));
  auto note = [&](Type type, int fixed = -1) {
    auto reg = dyn_cast<mach::RegType>(type);
    if (!reg || (!reg.isAssigned() && fixed < 0))
      return;
    unsigned first = reg.isAssigned() ? reg.getFirst() : fixed;
    if (unsigned bank = target.getBank(reg); bank < sets.size())
      sets[bank].set(first, first + reg.getUnits());
  };
  for (Type type : func.getArgumentTypes())
    note(type);
  walkOps(func.getBody(), [&](Operation *op) {
    hasCalls |= isa<mach::CallOp>(op);
    auto text = dyn_cast<mach::InlineAsmOp>(op);
    if (!isa<mach::PhysRegOp>(op) || !op->use_empty())
      for (OpResult result : op->getResults())
        note(result.getType(), text ? text.getResultPlace(result.getResultNumber()).fixed : -1);
    if (text)
      for (OpOperand &operand : op->getOpOperands())
        note(operand.get().getType(), text.getOperandPlace(operand.getOperandNumber()).fixed);
  });
}

SmallVector<unsigned> NamedRegisters::findFree(unsigned bank, unsigned count,
                                               unsigned limit) const {
  SmallVector<unsigned> units;
  for (unsigned unit = 0; unit < limit && units.size() < count; ++unit)
    if (!contains(bank, unit) && (!hasCalls || target.isPreservedByCall(bank, unit)))
      units.push_back(unit);
  return units;
}

/// The function's own `mach.max_registers` is passed over, since the spiller rewrites it.
static std::optional<unsigned> findModuleLimit(mach::FuncOp func, StringRef bank) {
  std::optional<unsigned> lowest;
  for (Operation *op = func->getParentOp(); op; op = op->getParentOp())
    if (auto limits = op->getAttrOfType<DictionaryAttr>(mach::kMaxRegistersAttrName))
      if (auto limit = limits.getAs<IntegerAttr>(bank))
        lowest = limit.getValue().getLimitedValue(lowest.value_or(2 * kNumVgprs));
  return lowest;
}

SpillRoom::SpillRoom(mach::FuncOp func, const Target &target, bool hasAgprValues) {
  auto findLimit = [&](unsigned bank) { return findModuleLimit(func, table.banks[bank]); };
  VectorBudget budget = getVectorBudget(func, target, hasAgprValues);
  sgprs = std::min(getScalarBudget(func, target), findLimit(Bank::sgpr).value_or(kNumSgprs));
  std::optional<unsigned> vgprLimit = findLimit(Bank::vgpr);
  vgprs = std::min(budget.vgprs, vgprLimit.value_or(kNumVgprs));
  // A kernel's declared count of VGPRs takes in its AGPRs, so a limit on VGPRs alone covers both.
  std::optional<unsigned> agprLimit = findLimit(Bank::agpr);
  if (!agprLimit && vgprLimit) {
    unsigned taken =
        target.has(Feature::unified_register_file) ? llvm::alignTo(vgprs, kAgprGranule) : 0;
    agprLimit = *vgprLimit - std::min(*vgprLimit, taken);
  }
  agprs = std::min(budget.agprs, agprLimit.value_or(kNumVgprs));
  // The AGPRs of one function would lie beyond the VGPRs of all that its kernel calls.
  agprsForSlots = target.reservesStack() ? 0 : agprs;
}

SpillPlan::SpillPlan(mach::FuncOp func, const Target &target, const SpillRoom &room,
                     ArrayRef<unsigned> slots, unsigned freeAgprs, bool borrowsSgprs)
    : usesBuffer(!target.has(Feature::architected_scratch)), borrowsSgprs(borrowsSgprs) {
  unsigned borrowedLanes = borrowsSgprs ? 2 * kDescriptorUnits + kMaskUnits + 1 : 0;
  unsigned maxLanes = std::max(room.vgprs / kLaneVgprShare, 1U) * kWaveSize;
  bool overflows = borrowedLanes + slots[Bank::sgpr] > maxLanes;
  descriptorLane = overflows ? kTransitLanes : 0;
  borrowLane = descriptorLane + kDescriptorUnits;
  firstSlotLane = descriptorLane + borrowedLanes;
  slotsInLanes = std::min(slots[Bank::sgpr], maxLanes - firstSlotLane);
  laneVgprs = llvm::divideCeil(firstSlotLane + slotsInLanes, kWaveSize);
  slotsInAgprs = std::min(slots[Bank::vgpr], freeAgprs);
  needsSpareVgpr = usesBuffer && slots[Bank::agpr] != 0;

  scratchEnd = llvm::alignTo(getFrameSize(func), 4);
  auto place = [&](unsigned bank, unsigned words) {
    scratchStart[bank] = scratchEnd;
    scratchEnd += 4 * words;
    usesScratch |= words != 0;
  };
  place(Bank::vgpr, slots[Bank::vgpr] - slotsInAgprs);
  place(Bank::agpr, slots[Bank::agpr]);
  place(Bank::sgpr, llvm::divideCeil(slots[Bank::sgpr] - slotsInLanes, kTransitLanes));
  if (!usesScratch)
    return;

  auto take = [&](unsigned units) {
    scalarAlignment = std::max(scalarAlignment, units);
    return std::exchange(scalarTemporaries, scalarTemporaries + units);
  };
  if (usesBuffer && !target.reservesStack())
    descriptor = take(kDescriptorUnits);
  if (overflows)
    savedExec = take(kMaskUnits);
  if (scratchEnd > kMaxScratchOffset + 1)
    offset = take(1);
}

unsigned Target::getWithheldRegisters(mach::FuncOp func, unsigned bank,
                                      ArrayRef<unsigned> slots) const {
  if (bank != Bank::sgpr && bank != Bank::vgpr)
    return 0;
  // Swaps of AGPRs, and on some chips all their moves, go through a VGPR.
  if (slots[Bank::sgpr] + slots[Bank::vgpr] + slots[Bank::agpr] == 0 &&
      (!reservesStack() || bank == Bank::sgpr))
    return bank == Bank::vgpr && usesAgprs(func, *this) ? 1 : 0;

  bool hasAgprValues = usesAgprs(func, *this);
  SpillRoom room(func, *this, hasAgprValues);
  NamedRegisters named(func, *this);
  unsigned freeAgprs = hasAgprValues ? 0 : room.agprsForSlots;
  SpillPlan plan(func, *this, room, slots, freeAgprs, /*borrowsSgprs=*/false);
  unsigned sgprs = 0;
  if (plan.scalarTemporaries != 0) {
    bool fits = room.sgprs >= kLeastSgprsToShare;
    unsigned first =
        fits ? llvm::alignDown(room.sgprs - plan.scalarTemporaries, plan.scalarAlignment) : 0;
    if (fits && llvm::none_of(llvm::seq(first, room.sgprs),
                              [&](unsigned unit) { return named.contains(Bank::sgpr, unit); }))
      sgprs = room.sgprs - first;
    else
      plan = SpillPlan(func, *this, room, slots, freeAgprs, /*borrowsSgprs=*/true);
  }
  if (bank == Bank::sgpr)
    return sgprs;

  // A function saves its caller's SGPRs in the lanes of one more.
  unsigned needed = plan.laneVgprs + (hasAgprValues ? 1 : 0) + (getKernel(func) ? 0 : 1);
  SmallVector<unsigned> free = named.findFree(Bank::vgpr, kNumVgprs, room.vgprs);
  // Under a small budget, those that survive calls all lie beyond it.
  if (named.makesCalls() && free.size() < needed)
    return free.empty() ? 0 : room.vgprs - free.front();
  // Those that inline assembly names are of no use. If it names most, the rest lie beyond.
  if (needed == 0 || free.size() < needed || free[free.size() - needed] < room.vgprs / 2)
    return needed;
  return room.vgprs - free[free.size() - needed];
}
