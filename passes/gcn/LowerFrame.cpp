// Gives slots their places, and replaces the ops that need a register of their own.
//
// Needs:  stage `linear`, with the registers of Target::getWithheldRegisters unnamed.
// Leaves: no mach.spill, mach.reload or mach.slot, and no move of AGPRs that the chip lacks.
//
// Scratch memory holds what `gcn.frame` already counted, then spills, then mach.slot objects.

#include "dialects/gcn/Limits.h"
#include "passes/gcn/Passes.h"
#include "passes/gcn/SpillCode.h"

#include <map>

using namespace mlir;

namespace lathe::gcn {
#define GEN_PASS_DEF_GCNLOWERFRAME
#include "passes/gcn/Passes.h.inc"

static unsigned getFirst(Value value) { return mach::getRegType(value).getFirst(); }

namespace {

class FrameLowering {
public:
  FrameLowering(mach::FuncOp func, const Target &target)
      : func(func), target(target), builder(func, target) {}

  LogicalResult run();

private:
  void collect();
  Transfer describe(Operation *op) const;
  FailureOr<SpillPlan> makePlan();
  LogicalResult layOutObjects(uint64_t end);
  void setUpDescriptor(const SpillPlan &plan, SpillCode &code);
  void moveAtEntry(std::map<unsigned, unsigned> sources);
  void lowerTransfers(SpillCode &code);

  mach::FuncOp func;
  const Target &target;
  mach::InstBuilder builder;
  SmallVector<Operation *> transfers;
  SmallVector<mach::InstOp> agprCopies;
  SmallVector<mach::SlotOp> objects;
  std::array<unsigned, Bank::agpr + 1> slots = {}, spilledUnits = {};
  SpillRegisters registers;
};

} // namespace

Transfer FrameLowering::describe(Operation *op) const {
  bool isSpill = isa<mach::SpillOp>(op);
  Value reg = isSpill ? op->getOperand(0) : op->getResult(0);
  Value slot = isSpill ? op->getResult(0) : op->getOperand(0);
  return {isSpill, target.getBank(reg), getFirst(reg), getFirst(slot),
          mach::getRegType(reg).getUnits()};
}

void FrameLowering::collect() {
  bool movesAgprs = target.has(Feature::unified_register_file);
  func.walk([&](Operation *op) {
    if (auto inst = dyn_cast<mach::InstOp>(op)) {
      if (inst.is(Opcode::v_accvgpr_swap_b32) || (inst.is(Opcode::v_accvgpr_mov_b32) && !movesAgprs))
        agprCopies.push_back(inst);
    } else if (auto object = dyn_cast<mach::SlotOp>(op)) {
      objects.push_back(object);
    } else if (isa<mach::SpillOp, mach::ReloadOp>(op)) {
      transfers.push_back(op);
      Transfer transfer = describe(op);
      slots[transfer.bank] = std::max(slots[transfer.bank], transfer.slot + transfer.units);
      spilledUnits[transfer.bank] += transfer.isSpill ? transfer.units : 0;
    }
  });
}

static std::optional<unsigned> findTemporaries(const NamedRegisters &named, const SpillPlan &plan,
                                               unsigned limit) {
  for (unsigned first = 0; first + plan.scalarTemporaries <= limit; first += plan.scalarAlignment)
    if (llvm::none_of(llvm::seq(first, first + plan.scalarTemporaries),
                      [&](unsigned unit) { return named.contains(Bank::sgpr, unit); }))
      return first;
  return std::nullopt;
}

FailureOr<SpillPlan> FrameLowering::makePlan() {
  NamedRegisters named(func, target);
  SpillRoom room(func, target, usesAgprs(func, target));
  // VGPRs that inline assembly names beyond the budget push the AGPRs up.
  unsigned agprLimit = room.agprs;
  if (target.has(Feature::unified_register_file) && named.getEnd(Bank::vgpr) > room.vgprs)
    agprLimit = 0;
  registers.agprs = named.findFree(Bank::agpr, slots[Bank::vgpr], agprLimit);

  SpillPlan plan(func, target, room, slots, registers.agprs.size(), /*borrowsSgprs=*/false);
  if (std::optional<unsigned> first = findTemporaries(named, plan, room.sgprs))
    registers.firstTemporary = *first;
  else
    plan = SpillPlan(func, target, room, slots, registers.agprs.size(), /*borrowsSgprs=*/true);

  bool needsSpare = plan.needsSpareVgpr || !agprCopies.empty();
  unsigned vgprs = plan.laneVgprs + (needsSpare ? 1 : 0);
  registers.laneVgprs = named.findFree(Bank::vgpr, vgprs, kNumVgprs);
  if (registers.laneVgprs.size() < vgprs)
    return emitError(func.getLoc())
           << "spills and copies of AGPRs need " << vgprs
           << " of the VGPRs, but the code leaves " << registers.laneVgprs.size();
  if (needsSpare)
    registers.spareVgpr = registers.laneVgprs.pop_back_val();
  if (plan.descriptor && !getKernel(func))
    return emitError(func.getLoc()) << "on this chip only a kernel can spill to scratch memory";
  return plan;
}

LogicalResult FrameLowering::layOutObjects(uint64_t end) {
  for (mach::SlotOp object : objects) {
    end = llvm::alignTo(end, object.getAlignment());
    object.replaceAllUsesWith(builder.imm(static_cast<int64_t>(end)));
    end = std::min<uint64_t>(end + object.getSize(), UINT32_MAX);
    object.erase();
  }
  unsigned vectorSpills = spilledUnits[Bank::vgpr] + spilledUnits[Bank::agpr];
  if (end != 0 || !transfers.empty())
    func->setAttr(kFrameAttrName,
                  FrameAttr::get(func.getContext(), end, spilledUnits[Bank::sgpr], vectorSpills));
  return target.verifyFunction(func);
}

/// A parallel copy of SGPRs, given as the source of each destination. SCC is free.
void FrameLowering::moveAtEntry(std::map<unsigned, unsigned> sources) {
  auto isPending = [&](unsigned unit) {
    return llvm::is_contained(llvm::make_second_range(sources), unit);
  };
  auto get = [&](unsigned unit, unsigned units) { return builder.physReg(Bank::sgpr, units, unit); };
  while (!sources.empty()) {
    auto ready = llvm::find_if(sources, [&](auto move) { return !isPending(move.first); });
    auto [to, from] = ready == sources.end() ? *sources.begin() : *ready;
    if (to != from && ready == sources.end()) {
      builder.instWithTypes(Opcode::s_swap_b32, {get(to, 1).getType(), get(from, 1).getType()},
                            {get(to, 1), get(from, 1)});
      for (auto &move : sources)
        move.second = move.second == to ? from : move.second;
    } else if (to != from) {
      auto next = sources.find(to + 1);
      unsigned units = (to | from) % 2 == 0 && next != sources.end() && next->second == from + 1 &&
                               !isPending(to + 1)
                           ? 2
                           : 1;
      builder.instWithTypes(units == 2 ? Opcode::s_mov_b64 : Opcode::s_mov_b32,
                            get(to, units).getType(), get(from, units));
      sources.erase(to + units - 1);
    }
    sources.erase(to);
  }
}

/// Points the descriptor at the wave's own memory. Asking for it moves the kernel's other inputs,
/// which are then put back where the code expects them.
void FrameLowering::setUpDescriptor(const SpillPlan &plan, SpillCode &code) {
  KernelAttr kernel = getKernel(func);
  Input before = kernel.getInputs();
  Input after = before | Input::scratch_buffer | Input::scratch_wave_offset;
  builder.moveBefore(&*llvm::find_if_not(func.front(), [](Operation &op) { return mach::isName(&op); }));
  builder.setLoc(func.getLoc());
  Value waveOffset = builder.physReg(getInputRegister(target, after, Input::scratch_wave_offset));
  auto adjustBase = [&](Opcode low, Opcode high) {
    Value scc = builder.physReg(Bank::scc, 1, 0);
    Value words[] = {builder.physReg(Bank::sgpr, 1, 0), builder.physReg(Bank::sgpr, 1, 1)};
    builder.instWithTypes(low, {words[0].getType(), scc.getType()}, {words[0], waveOffset});
    builder.instWithTypes(high, words[1].getType(), {words[1], builder.imm(0), scc});
  };
  adjustBase(Opcode::s_add_u32, Opcode::s_addc_u32);

  std::map<unsigned, unsigned> sources;
  for (unsigned word : llvm::seq(kDescriptorUnits)) {
    if (plan.borrowsSgprs)
      code.writeLane(plan.descriptorLane + word, word);
    else
      sources[registers.firstTemporary + *plan.descriptor + word] = word;
  }
  if (before != after)
    for (Value argument : func.getArguments())
      if (target.getBank(argument) == Bank::sgpr)
        for (unsigned unit : llvm::seq(mach::getRegType(argument).getUnits()))
          sources[getFirst(argument) + unit] = kDescriptorUnits + getFirst(argument) + unit;
  moveAtEntry(std::move(sources));
  if (before == after) {
    adjustBase(Opcode::s_sub_u32, Opcode::s_subb_u32);
    return;
  }

  SmallVector<Type> types = getEntryTypes(target, after);
  func->setAttr(kKernelAttrName, kernel.withInputs(after));
  func.setFunctionType(builder.getFunctionType(types, {}));
  func.removeArgAttrsAttr();
  func.front().eraseArguments(0, func.front().getNumArguments());
  func.front().addArguments(types, SmallVector<Location>(types.size(), func.getLoc()));
}

static bool continues(const Transfer &first, const Transfer &second) {
  return first.isSpill == second.isSpill && first.bank == second.bank &&
         first.reg + first.units == second.reg && first.slot + first.units == second.slot;
}

void FrameLowering::lowerTransfers(SpillCode &code) {
  auto isFollowed = [&](size_t index) {
    return index + 1 < transfers.size() && transfers[index]->getNextNode() == transfers[index + 1];
  };
  for (size_t index = 0; index < transfers.size(); ++index) {
    Transfer transfer = describe(transfers[index]);
    for (; isFollowed(index) && continues(transfer, describe(transfers[index + 1])); ++index)
      transfer.units += describe(transfers[index + 1]).units;
    builder.moveBefore(transfers[index]);
    code.emit(transfer);
    if (!isFollowed(index))
      code.finish();
  }
  for (Operation *op : transfers) {
    Operation *name = op->getOperand(0).getDefiningOp();
    bool namesSlot = isa<mach::ReloadOp>(op);
    op->erase();
    if (namesSlot && name->use_empty())
      name->erase();
  }
}

LogicalResult FrameLowering::run() {
  collect();
  if (transfers.empty() && agprCopies.empty())
    return objects.empty() ? success() : layOutObjects(getFrameSize(func));
  FailureOr<SpillPlan> plan = makePlan();
  if (failed(plan))
    return failure();
  SpillCode code(builder, *plan, registers);
  if (plan->descriptor)
    setUpDescriptor(*plan, code);
  lowerTransfers(code);
  for (mach::InstOp copy : agprCopies) {
    builder.moveBefore(copy);
    if (copy.is(Opcode::v_accvgpr_mov_b32))
      code.moveAgpr(getFirst(copy->getResult(0)), getFirst(copy->getOperand(0)));
    else
      code.swapAgprs(getFirst(copy->getOperand(0)), getFirst(copy->getOperand(1)));
    copy->erase();
  }
  return layOutObjects(plan->scratchEnd);
}

namespace {
struct LowerFrame : impl::GcnLowerFrameBase<LowerFrame> {
  void runOnOperation() override {
    mach::FuncOp func = getOperation();
    const Target *target = Target::require(func);
    if (!target || failed(mach::requireStage(func, getArgument(), mach::Stage::Linear)) ||
        failed(FrameLowering(func, *target).run()))
      signalPassFailure();
  }
};
} // namespace

} // namespace lathe::gcn
