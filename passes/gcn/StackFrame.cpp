// The stack grows upward (AMDGPUUsage, "Non-Kernel Functions"). A function that moves the stack
// pointer keeps the old one as its frame pointer; any other uses the memory above the stack pointer
// as it is.

#include "passes/gcn/StackFrame.h"

#include "dialects/gcn/Calls.h"
#include "passes/gcn/Units.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;
using O = Opcode;

void StackFrame::note(Operation *op) {
  if (auto call = dyn_cast<mach::CallOp>(op))
    calls.push_back(call);
  else if (auto exit = dyn_cast<mach::ReturnOp>(op))
    exits.push_back(exit);
  if (!target.reservesStack() || mach::isName(op))
    return;
  // Regions are not lowered yet, so this is the function's own write of EXEC.
  if (auto inst = dyn_cast<mach::InstOp>(op))
    writesInactiveLanes |=
        inst.is(O::v_writelane_b32) || (target.getStateWrites(op) & kExecState) != 0;
  hasFramePointer |=
      isa<mach::CallOp>(op) ||
      llvm::is_contained(op->getOperandTypes(), target.getType(Bank::sgpr, 1, kFramePointer)) ||
      llvm::is_contained(op->getResultTypes(), target.getType(Bank::sgpr, 1, kStackPointer));
}

std::optional<unsigned> StackFrame::getBase() const {
  if (getKernel(builder.getFunction()))
    return std::nullopt;
  return hasFramePointer ? kFramePointer : kStackPointer;
}

void StackFrame::shareLanes(ArrayRef<unsigned> vgprs, unsigned usedLanes) {
  laneVgprs.assign(vgprs.begin(), vgprs.end());
  firstLane = usedLanes;
}

LogicalResult StackFrame::planSaves() {
  mach::FuncOp func = builder.getFunction();
  llvm::BitVector written(Units::kEnd);
  walkOps(func.getBody(), [&](Operation *op) {
    if (!mach::isName(op))
      for (Units units : getUnits(target, op->getResultTypes()))
        written.set(units.begin, units.end);
  });
  for (unsigned vgpr : laneVgprs)
    written.reset(Units(Bank::vgpr, vgpr, 1).begin);
  for (unsigned index : written.set_bits()) {
    unsigned bank = index / Units::kPerBank;
    unsigned unit = index % Units::kPerBank;
    if (target.isPreservedByCall(bank, unit) &&
        !target.isReserved(target.getType(bank, 1, static_cast<int>(unit))))
      saved[bank].push_back(unit);
    if (writesInactiveLanes && (bank == Bank::vgpr || bank == Bank::agpr))
      savedInactive[bank].push_back(unit);
  }
  if (!calls.empty())
    llvm::append_values(saved[Bank::sgpr], kReturnAddress, kReturnAddress + 1);
  if (hasFramePointer)
    saved[Bank::sgpr].push_back(kFramePointer);

  if (firstLane + saved[Bank::sgpr].size() <= laneVgprs.size() * kWaveSize)
    return success();
  for (unsigned vgpr : NamedRegisters(func, target).findFree(Bank::vgpr, kNumVgprs, kNumVgprs))
    if (!llvm::is_contained(laneVgprs, vgpr)) {
      laneVgprs.push_back(vgpr);
      return success();
    }
  return emitError(func.getLoc()) << "the code leaves no VGPR in which to save the caller's SGPRs";
}

/// In all lanes, since v_writelane_b32 heeds no mask. VCC holds no argument or result.
void StackFrame::moveLaneVgprs(SpillCode &code, bool isStore, unsigned offset) {
  if (laneVgprs.empty())
    return;
  Value exec = getSgpr(kExec, kMaskUnits);
  Value lanes = getSgpr(kVcc, kMaskUnits);
  builder.instWithTypes(O::s_or_saveexec_b64, {lanes.getType(), exec.getType()},
                        {builder.imm(-1), exec});
  for (auto [index, vgpr] : llvm::enumerate(laneVgprs))
    code.accessScratch(isStore, Bank::vgpr, vgpr, 1, offset + 4 * index);
  builder.instWithTypes(O::s_mov_b64, exec.getType(), lanes);
}

/// Returns the offset after them.
unsigned StackFrame::moveVectors(SpillCode &code, bool isStore, const Lists &lists,
                                 unsigned offset) {
  for (unsigned bank : {Bank::vgpr, Bank::agpr}) {
    for (ArrayRef<unsigned> rest = lists[bank]; !rest.empty();) {
      unsigned run = 1;
      while (run < rest.size() && rest[run] == rest.front() + run)
        ++run;
      code.accessScratch(isStore, bank, rest.front(), run, offset);
      offset += 4 * run;
      rest = rest.drop_front(run);
    }
  }
  return offset;
}

/// Saves or restores the caller's registers, with the stack pointer at the frame's start.
void StackFrame::moveSaved(bool isStore, unsigned offset) {
  // For large offsets: the first SGPR that the caller neither passes nor keeps.
  constexpr unsigned kFreeSgpr = 40;
  SpillPlan plan(target);
  plan.offset = 0;
  SpillRegisters registers;
  registers.laneVgprs = laneVgprs;
  registers.firstTemporary = kFreeSgpr;
  registers.frameBase = kStackPointer;
  SpillCode code(builder, plan, registers);

  if (isStore)
    moveLaneVgprs(code, isStore, offset);
  unsigned at = moveVectors(code, isStore, saved, offset + (4 * laneVgprs.size()));
  if (!savedInactive[Bank::vgpr].empty() || !savedInactive[Bank::agpr].empty()) {
    Value exec = getSgpr(kExec, kMaskUnits);
    builder.instWithTypes(O::s_not_b64, exec.getType(), exec);
    moveVectors(code, isStore, savedInactive, at);
    builder.instWithTypes(O::s_not_b64, exec.getType(), exec);
  }
  for (auto [index, sgpr] : llvm::enumerate(saved[Bank::sgpr])) {
    if (isStore)
      code.writeLane(firstLane + index, sgpr);
    else
      code.readLane(sgpr, firstLane + index);
  }
  if (!isStore)
    moveLaneVgprs(code, isStore, offset);
}

/// AMDGPUUsage, "Kernel Prolog".
void StackFrame::startKernel(uint64_t size) {
  if (!target.has(Feature::architected_scratch)) {
    Input inputs = getKernel(builder.getFunction()).getInputs();
    offsetDescriptor(builder, getInputRegister(target, inputs, Input::scratch_wave_offset));
  }
  builder.instWithTypes(O::s_mov_b32, getSgpr(kStackPointer).getType(),
                        builder.imm(static_cast<int64_t>(size * getStackScale(target))));
}

void StackFrame::addImplicitUses(mach::InstOp inst, ValueRange values) {
  inst->insertOperands(inst->getNumOperands(), values);
  inst.getProperties().implicitUses = values.size();
}

void StackFrame::lowerCall(mach::CallOp call) {
  builder.moveBefore(call);
  Value callee = call.getCallee();
  SmallVector<Type> results = {getSgpr(kReturnAddress, 2).getType()};
  mach::FormRef variant(O::s_call, Variant::indirect);
  if (auto symbol = callee.getDefiningOp<mach::SymbolOp>()) {
    variant = {O::s_call, symbol.getRelocation().empty() ? Variant::plain : Variant::got};
    callee = builder.symbol(symbol.getSymbol(), static_cast<int64_t>(symbol.getOffset()));
    results.push_back(getSgpr(kVcc, kMaskUnits).getType());
  }
  llvm::append_range(results, call.getResultTypes());
  mach::InstOp inst = builder.instWithTypes(variant, results, callee);
  inst.getProperties().implicitDefs = call.getNumResults();
  addImplicitUses(inst, call.getArguments());
  call.erase();
}

void StackFrame::lowerReturn(mach::ReturnOp exit) {
  builder.inst(O::s_waitcnt, {}, {{Field::vmcnt, 0}, {Field::lgkmcnt, 0}, {Field::optional, 1}});
  addImplicitUses(builder.inst(O::s_return, getSgpr(kReturnAddress, 2)), exit.getValues());
  exit.erase();
}

LogicalResult StackFrame::build(uint64_t &size) {
  mach::FuncOp func = builder.getFunction();
  bool isKernel = getKernel(func) != nullptr;
  if (isKernel && !exits.empty())
    return exits.front().emitOpError("cannot end a kernel: use gcn.s_endpgm");
  if (!target.reservesStack())
    return calls.empty()
               ? success()
               : calls.front().emitOpError("needs its kernel to have '") << kStackAttrName << "'";
  for (mach::CallOp call : calls)
    if (auto type = dyn_cast<mach::RegType>(call.getCallee().getType());
        type ? target.getBank(type) != Bank::sgpr || type.getUnits() != 2
             : !call.getCallee().getDefiningOp<mach::SymbolOp>())
      return call.emitOpError("needs a symbol or a pair of SGPRs as its callee");
  // Code that never returns has no caller to serve.
  if (!exits.empty() && failed(planSaves()))
    return failure();

  uint64_t start = llvm::alignTo(size, 4);
  size_t words = (exits.empty() ? 0 : laneVgprs.size()) + saved[Bank::vgpr].size() +
                 saved[Bank::agpr].size() + savedInactive[Bank::vgpr].size() +
                 savedInactive[Bank::agpr].size();
  size = std::min<uint64_t>(llvm::alignTo(start + 4 * words, kStackAlignment), UINT32_MAX);

  builder.moveBefore(
      &*llvm::find_if_not(func.front(), [](Operation &op) { return mach::isName(&op); }));
  builder.setLoc(func.getLoc());
  auto copy = [&](unsigned to, unsigned from) {
    builder.instWithTypes(O::s_mov_b32, getSgpr(to).getType(), getSgpr(from));
  };
  if (isKernel) {
    startKernel(size);
  } else {
    // The caller need not have waited for anything.
    builder.inst(O::s_waitcnt, {}, {{Field::vmcnt, 0}, {Field::expcnt, 0}, {Field::lgkmcnt, 0}});
    if (!exits.empty())
      moveSaved(/*isStore=*/true, start);
    if (hasFramePointer) {
      copy(kFramePointer, kStackPointer);
      Value top = getSgpr(kStackPointer);
      builder.instWithTypes(O::s_add_u32, top.getType(),
                            {top, builder.imm(static_cast<int64_t>(size * getStackScale(target)))});
    }
  }
  for (mach::ReturnOp exit : exits) {
    builder.moveBefore(exit);
    if (hasFramePointer)
      copy(kStackPointer, kFramePointer);
    moveSaved(/*isStore=*/false, start);
    lowerReturn(exit);
  }
  for (mach::CallOp call : calls)
    lowerCall(call);
  return success();
}
