// Gives slots their places, and replaces the ops that need a register of their own.
//
// Needs:  stage `linear`, with the registers of Target::getWithheldRegisters unnamed.
// Leaves: no mach.spill, mach.reload, mach.slot, mach.call or mach.return, and no move of AGPRs
//         that the chip lacks.
//
// A frame holds what `gcn.frame` already counted, then spills, then mach.slot objects, then the
// caller's registers.

#include "dialects/gcn/Calls.h"
#include "dialects/gcn/Limits.h"
#include "passes/analysis/FlowGraph.h"
#include "passes/gcn/Passes.h"
#include "passes/gcn/SlotOrder.h"
#include "passes/gcn/StackFrame.h"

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
      : func(func), target(target), builder(func, target), stack(builder) {}

  LogicalResult run();

private:
  void collect();
  void countSlots();
  Transfer describe(Operation *op) const;
  FailureOr<SpillPlan> makePlan();
  LogicalResult finish(uint64_t end);
  void setUpDescriptor(const SpillPlan &plan, SpillCode &code);
  void moveAtEntry(std::map<unsigned, unsigned> sources);
  void lowerTransfers(SpillCode &code);
  void lowerAgprCopies(SpillCode &code);

  mach::FuncOp func;
  const Target &target;
  mach::InstBuilder builder;
  StackFrame stack;
  SmallVector<Operation *> transfers;
  SmallVector<mach::InstOp> agprCopies;
  SmallVector<mach::SlotOp> objects;
  std::array<unsigned, Bank::agpr + 1> slots = {}, spilledUnits = {};
  std::array<SlotOrder, Bank::agpr + 1> orders;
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
  walkOps(func.getBody(), [&](Operation *op) {
    if (auto inst = dyn_cast<mach::InstOp>(op)) {
      if (inst.is(Opcode::v_accvgpr_swap_b32) ||
          (inst.is(Opcode::v_accvgpr_mov_b32) && !movesAgprs))
        agprCopies.push_back(inst);
    } else if (auto object = dyn_cast<mach::SlotOp>(op)) {
      objects.push_back(object);
    } else if (isa<mach::SpillOp, mach::ReloadOp>(op)) {
      transfers.push_back(op);
    }
    stack.note(op);
  });
}

void FrameLowering::countSlots() {
  DenseMap<Operation *, unsigned> loopDepths;
  mach::FlowGraph graph(func);
  for (const mach::FlowGraph::Node &node : graph.getNodes())
    if (node.loopDepth != 0)
      for (Operation &op : node.getOps())
        if (isa<mach::SpillOp, mach::ReloadOp>(op))
          loopDepths[&op] = node.loopDepth;
  for (Operation *op : transfers) {
    Transfer transfer = describe(op);
    for (unsigned unit : llvm::seq(transfer.units))
      orders[transfer.bank].noteAccess(transfer.slot + unit, loopDepths.lookup(op));
    slots[transfer.bank] = orders[transfer.bank].size();
    spilledUnits[transfer.bank] += transfer.isSpill ? transfer.units : 0;
  }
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
  unsigned agprLimit = room.agprsForSlots;
  if (target.has(Feature::unified_register_file) && named.getEnd(Bank::vgpr) > room.vgprs)
    agprLimit = 0;
  registers.agprs = named.findFree(Bank::agpr, slots[Bank::vgpr], agprLimit);

  SpillPlan plan(func, target, room, slots, registers.agprs.size(), /*borrowsSgprs=*/false);
  if (std::optional<unsigned> first = findTemporaries(named, plan, room.sgprs))
    registers.firstTemporary = *first;
  else
    plan = SpillPlan(func, target, room, slots, registers.agprs.size(), /*borrowsSgprs=*/true);
  if (plan.borrowsSgprs && plan.usesBuffer && target.reservesStack())
    registers.firstTemporary = kDescriptorUnits;
  registers.frameBase = stack.getBase();

  bool needsSpare = plan.needsSpareVgpr || !agprCopies.empty();
  unsigned vgprs = plan.laneVgprs + (needsSpare ? 1 : 0);
  registers.laneVgprs = named.findFree(Bank::vgpr, vgprs, kNumVgprs);
  if (registers.laneVgprs.size() < vgprs)
    return emitError(func.getLoc())
           << "spill code and AGPR copies need " << vgprs << " of the VGPRs, but the code leaves "
           << registers.laneVgprs.size();
  if (needsSpare)
    registers.spareVgpr = registers.laneVgprs.pop_back_val();
  stack.shareLanes(registers.laneVgprs, plan.firstSlotLane + plan.slotsInLanes);
  return plan;
}

LogicalResult FrameLowering::finish(uint64_t end) {
  for (mach::SlotOp object : objects) {
    end = llvm::alignTo(end, object.getAlignment());
    object.replaceAllUsesWith(builder.imm(static_cast<int64_t>(end)));
    end = std::min<uint64_t>(end + object.getSize(), UINT32_MAX);
    object.erase();
  }
  if (failed(stack.build(end)))
    return failure();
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
  auto get = [&](unsigned unit, unsigned units) {
    return builder.physReg(Bank::sgpr, units, unit);
  };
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
  builder.moveBefore(
      &*llvm::find_if_not(func.front(), [](Operation &op) { return mach::isName(&op); }));
  builder.setLoc(func.getLoc());
  mach::RegType waveOffset = getInputRegister(target, after, Input::scratch_wave_offset);
  offsetDescriptor(builder, waveOffset);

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
    offsetDescriptor(builder, waveOffset, /*undoes=*/true);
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
  std::optional<Transfer> pending;
  for (Operation *op : transfers) {
    builder.moveBefore(op);
    Transfer whole = describe(op);
    for (unsigned unit : llvm::seq(whole.units)) {
      Transfer next = {whole.isSpill, whole.bank, whole.reg + unit,
                       orders[whole.bank][whole.slot + unit], 1};
      if (pending && continues(*pending, next)) {
        ++pending->units;
        continue;
      }
      if (pending)
        code.emit(*pending);
      pending = next;
    }
    if (pending && !isa<mach::SpillOp, mach::ReloadOp>(op->getNextNode())) {
      code.emit(*pending);
      code.finish();
      pending.reset();
    }
  }
  for (Operation *op : transfers) {
    Operation *name = op->getOperand(0).getDefiningOp();
    bool namesSlot = isa<mach::ReloadOp>(op);
    op->erase();
    if (namesSlot && name->use_empty())
      name->erase();
  }
}

/// The constant that a nearby instruction has put in an AGPR, or null.
static Value findConstant(Operation *op, Type agpr) {
  for (unsigned distance = 0; distance < kNumVgprs; ++distance) {
    auto inst = dyn_cast_or_null<mach::InstOp>(op = op->getPrevNode());
    if (!inst || !inst.is(Opcode::v_accvgpr_write_b32))
      break;
    if (inst->getResult(0).getType() == agpr)
      return mach::matchImm(inst->getOperand(0)) ? inst->getOperand(0) : nullptr;
  }
  return nullptr;
}

void FrameLowering::lowerAgprCopies(SpillCode &code) {
  for (mach::InstOp copy : agprCopies) {
    builder.moveBefore(copy);
    Value source = copy->getOperand(0);
    if (copy.is(Opcode::v_accvgpr_swap_b32))
      code.swapAgprs(getFirst(source), getFirst(copy->getOperand(1)));
    else if (Value constant = findConstant(copy, source.getType()))
      builder.instWithTypes(Opcode::v_accvgpr_write_b32, copy->getResultTypes(), constant);
    else
      code.moveAgpr(getFirst(copy->getResult(0)), getFirst(source));
    copy->erase();
  }
}

LogicalResult FrameLowering::run() {
  collect();
  if (transfers.empty() && agprCopies.empty())
    return finish(getFrameSize(func));
  countSlots();
  FailureOr<SpillPlan> plan = makePlan();
  if (failed(plan))
    return failure();
  orders[Bank::sgpr].rank(plan->slotsInLanes);
  orders[Bank::vgpr].rank(plan->slotsInAgprs);
  orders[Bank::agpr].rank(0);
  SpillCode code(builder, *plan, registers);
  if (plan->descriptor)
    setUpDescriptor(*plan, code);
  lowerTransfers(code);
  lowerAgprCopies(code);
  return finish(plan->scratchEnd);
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
