// Lays out the stack frame, and adds the code that builds it and takes it down.
//
// Needs and leaves stage `linear`. From the stack pointer upward, a frame holds the arguments of
// calls, spilled registers, stack objects, and the saved registers.
//
// In a *dynamic* frame the top of the stack moves. A second frame record then lies below the
// spilled registers, so that the frame pointer reaches all that is fixed by the positive offsets
// that the stack pointer has in other frames.
//
// Nothing is kept below the stack pointer, which is aligned at every call, and on AArch64 at every
// access (AAPCS32 and AAPCS64, "The Stack").

#include "dialects/a32/A32.h"
#include "dialects/a64/A64.h"
#include "dialects/arm/FrameUsage.h"
#include "passes/arm/Passes.h"
#include "passes/arm/ReturnsTwice.h"
#include "passes/arm/SavedRegisters.h"
#include "passes/arm/ShrinkWrap.h"
#include "passes/arm/SpillCode.h"

namespace lathe::arm {
#define GEN_PASS_DEF_LOWERFRAME
#include "passes/arm/Passes.h.inc"
} // namespace lathe::arm

using namespace mlir;
using namespace lathe;
using namespace lathe::arm;
using mach::InstOp;
using mach::RegType;

constexpr uint64_t kMaxFrameBytes = (uint64_t(1) << 31) - 4096;

namespace {
class Frame {
public:
  Frame(mach::FuncOp func, const TargetInfo &target)
      : func(func), target(target), info(FrameInfo::get(func)), builder(func, target),
        stack(builder.physReg(target.getStackPointer())),
        pointer(target.getGpr(target.isA64() ? kA64FramePointer : kA32FramePointer)) {}

  LogicalResult lower(bool mayShrink);

private:
  bool is(InstOp inst, Role role) const {
    return inst.getFormRef().row == target.core.get(role, target.isA64()).row;
  }
  /// What the fixed part of the frame is addressed from.
  Value getBase() { return isDynamic ? builder.physReg(pointer) : stack; }
  uint64_t getRecordBytes() const { return isDynamic ? 2 * target.getWordBytes() : 0; }
  /// A call may leave a quarter of the distance untouched, as AAPCS64's compilers agree.
  bool needsProbes(uint64_t bytes) const {
    return info.probeBytes != 0 && bytes > info.probeBytes / 4;
  }
  /// Two registers that hold no argument.
  std::array<RegType, 2> getScratch() const {
    int first = target.isA64() ? 16 : 4;
    return {target.getGpr(first), target.getGpr(first + 1)};
  }

  LogicalResult survey();
  LogicalResult findWritten();
  LogicalResult placeSlots();
  void buildProbes(RegType limit, RegType scratch);
  void grow(uint64_t bytes, uint64_t depth);
  void buildSigning(a64::Opcode keyA, a64::Opcode keyB);
  bool needsFrame(Operation &op) const;
  void buildPrologue(Block &block);
  bool buildEpilogue(bool mayReturn);
  LogicalResult buildTailCall(mach::CallOp call, bool hasFrame);
  void buildLandingPads();
  LogicalResult lowerPseudo(InstOp inst);
  LogicalResult lowerAddress(InstOp inst);

  mach::FuncOp func;
  const TargetInfo &target;
  FrameInfo info;
  mach::InstBuilder builder;
  Value stack;
  RegType pointer;

  SmallVector<mach::SlotOp> slots;
  DenseMap<Value, uint64_t> slotOffsets;
  SmallVector<InstOp> pseudos;
  SmallVector<mach::CallOp> callsReturningTwice;
  bool makesCalls = false, isDynamic = false, isSigned = false;
  UnitSets written = {};
  FrameUsage usage;
  /// From the base to the saved registers.
  uint64_t localBytes = 0;
  std::unique_ptr<SavedRegisters> saved;
};
} // namespace

LogicalResult Frame::survey() {
  for (Operation &op : getOps(func.getBody())) {
    if (auto inst = dyn_cast<InstOp>(op)) {
      if (!target.isFramePseudo(inst))
        continue;
      pseudos.push_back(inst);
      bool movesTop = is(inst, Role::set_stack_top) || is(inst, Role::probe_stack_top);
      isDynamic |= movesTop;
      if ((movesTop || is(inst, Role::frame_address)) && !info.hasRecord)
        return inst.emitOpError("needs a function with 'arm.frame_record'");
    } else if (auto slot = dyn_cast<mach::SlotOp>(op)) {
      slots.push_back(slot);
    } else if (auto spill = dyn_cast<mach::SpillOp>(op)) {
      usage.spilled[target.getBank(spill.getSource())] += spill.getSource().getType().getUnits();
    } else if (auto call = dyn_cast<mach::CallOp>(op); call && !op.hasAttr(kTailAttrName)) {
      makesCalls = true;
      if (op.hasAttr(kReturnsTwiceAttrName))
        callsReturningTwice.push_back(call);
    }
  }
  return success();
}

LogicalResult Frame::findWritten() {
  for (Operation &op : getOps(func.getBody())) {
    if (mach::isName(&op))
      continue;
    for (Value result : op.getResults()) {
      RegType type = mach::getRegType(result);
      if (isDynamic && type == pointer)
        return emitError(op.getLoc()) << "cannot overwrite " << target.getRegisterName(pointer)
                                      << ": a frame of dynamic size needs it";
      if (unsigned bank = target.getBank(type); bank < written.size())
        written[bank] |= llvm::maskTrailingOnes<uint64_t>(type.getUnits()) << type.getFirst();
    }
    // This one works in x30.
    if (auto inst = dyn_cast<InstOp>(op); inst && inst.is(a64::Opcode::strip_signature))
      written[Bank::gpr] |= uint64_t(1) << kA64LinkRegister;
  }
  return success();
}

/// Small slots come first, so that most have short offsets. The protector's guard comes last.
LogicalResult Frame::placeSlots() {
  SmallVector<std::tuple<uint64_t, uint64_t, size_t>> order;
  for (auto [index, slot] : llvm::enumerate(slots)) {
    auto distance = slot->getAttrOfType<IntegerAttr>(kGuardDistanceAttrName);
    if (!slot->use_empty())
      order.emplace_back(distance ? ~distance.getValue().getLimitedValue() : 0, slot.getSize(),
                         index);
  }
  llvm::sort(order);
  for (auto [rank, size, index] : order) {
    mach::SlotOp slot = slots[index];
    if (slot.getAlignment() > target.getStackAlignment())
      return emitError(slot.getLoc())
             << "a slot can be aligned to at most " << target.getStackAlignment() << " bytes";
    localBytes = llvm::alignTo(localBytes, slot.getAlignment());
    slotOffsets[slot] = localBytes;
    localBytes += size;
    if (localBytes > kMaxFrameBytes)
      return emitError(slot.getLoc(), "the stack frame must be smaller than 2 GiB");
  }
  return success();
}

/// Moves the stack pointer to `limit`.
void Frame::buildProbes(RegType limit, RegType scratch) {
  mach::FormRef form = target.core.get(Role::probe_stack, target.isA64());
  builder.instWithTypes(form, {scratch, target.getType(Bank::nzcv, 1, 0)}, builder.physReg(limit),
                        {{form.form->fields.front().id, static_cast<int64_t>(info.probeBytes)}});
}

/// In the prologue. `depth` is how far below the CFA the stack pointer ends, or 0 if the CFA is not
/// found from it.
void Frame::grow(uint64_t bytes, uint64_t depth) {
  if (!needsProbes(bytes))
    return growStack(builder, target, static_cast<int64_t>(bytes));
  auto findCfaFrom = [&](RegType reg) {
    if (depth != 0)
      annotateLast(builder, {0, {reg.getFirst(), static_cast<int64_t>(depth)}});
  };
  auto [limit, scratch] = getScratch();
  target.buildSum(builder, Role::sub, limit, stack, bytes);
  findCfaFrom(limit);
  buildProbes(limit, scratch);
  findCfaFrom(target.getStackPointer());
}

void Frame::buildSigning(a64::Opcode keyA, a64::Opcode keyB) {
  if (!isSigned)
    return;
  UnwindNote note;
  note.togglesSignature = true;
  note.attachTo(builder.inst(info.usesKeyB ? keyB : keyA, {}));
}

static bool isExit(Operation &op) {
  return isa<mach::ReturnOp>(op) || (isa<mach::CallOp>(op) && op.hasAttr(kTailAttrName));
}

bool Frame::needsFrame(Operation &op) const {
  if (mach::isName(&op))
    return false;
  auto inst = dyn_cast<InstOp>(op);
  if (inst ? target.isFramePseudo(inst) ||
                 (inst.has(mach::Flag::HasSideEffects) && !inst.is(a32::Opcode::it)) ||
                 inst.is(a64::Opcode::strip_signature)
           : !isExit(op) && !isa<mach::BranchOp, mach::TableBranchOp>(op))
    return true;
  return llvm::any_of(llvm::concat<Type>(op.getOperandTypes(), op.getResultTypes()), [&](Type t) {
    auto reg = dyn_cast<RegType>(t);
    return reg && (t == stack.getType() || saved->overlaps(reg));
  });
}

void Frame::buildPrologue(Block &block) {
  Operation *first = &*llvm::find_if_not(block, [](auto &op) { return mach::isName(&op); });
  Operation *before = first->getPrevNode();
  builder.moveBefore(first);
  builder.setLoc(func.getLoc());
  // Signing is a landing pad too.
  if (info.hasLandingPads && !isSigned)
    builder.inst({a64::Opcode::bti, a64::Variant::c}, {});
  buildSigning(a64::Opcode::paciasp, a64::Opcode::pacibsp);
  saved->buildSaves();
  if (!isDynamic && (info.hasRecord || (target.isA64() && makesCalls)))
    saved->buildLink();
  uint64_t depth = saved->getBytes() + localBytes;
  grow(localBytes - getRecordBytes(), depth - getRecordBytes());
  if (isDynamic) {
    saved->buildRecord();
    annotateLast(builder, {0, {pointer.getFirst(), static_cast<int64_t>(depth)}});
    grow(info.outgoingBytes, 0);
  }
  if (first->getPrevNode() != before) {
    UnwindNote note;
    note.endsPrologue = true;
    annotateLast(builder, note);
  }
}

/// Says whether the epilogue returns.
bool Frame::buildEpilogue(bool mayReturn) {
  if (isDynamic) {
    target.buildSum(builder, Role::add, stack.getType(), getBase(), localBytes);
    annotateLast(
        builder,
        {0, {target.getStackPointer().getFirst(), static_cast<int64_t>(saved->getBytes())}});
  } else {
    growStack(builder, target, -static_cast<int64_t>(localBytes));
  }
  bool returns = saved->buildRestores(mayReturn);
  buildSigning(a64::Opcode::autiasp, a64::Opcode::autibsp);
  return returns;
}

LogicalResult Frame::buildTailCall(mach::CallOp call, bool hasFrame) {
  auto end = dyn_cast<InstOp>(call->getNextNode());
  if (!end || !is(end, Role::unreachable))
    return call.emitOpError("is a tail call, and must be followed by 'unreachable'");
  Value callee = call.getCallee();
  auto reg = dyn_cast<RegType>(callee.getType());
  // A jump may land on `bti c` only from x16 or x17.
  if (RegType spare = target.getGpr(target.isA64() ? 16 : 12);
      reg && reg != spare && (saved->overlaps(reg) || info.hasLandingPads)) {
    target.buildSum(builder, Role::add, spare, callee, 0);
    callee = builder.physReg(spare);
  }
  if (hasFrame)
    buildEpilogue(/*mayReturn=*/false);
  mach::FormRef direct = target.core.get(Role::tail_call, target.isA64());
  InstOp jump = builder.inst(reg ? findTwin(direct, "indirect") : direct, callee);
  if (Attribute mark = call->getAttr(kPreservesVectorsAttrName))
    jump->setDiscardableAttr(kPreservesVectorsAttrName, mark);
  end.erase();
  call.erase();
  return success();
}

/// `longjmp` and the terminators that are no plain branches jump through a register.
void Frame::buildLandingPads() {
  auto buildPad = [&] { builder.inst({a64::Opcode::bti, a64::Variant::j}, {}); };
  for (mach::CallOp call : callsReturningTwice) {
    builder.moveAfter(call);
    buildPad();
  }
  for (Block &block : func.getBody())
    if (llvm::any_of(block.getUsers(), [](Operation *from) {
          auto inst = dyn_cast<InstOp>(from);
          return inst ? !inst.has(mach::Flag::IsBranch) : !isa<mach::BranchOp>(from);
        })) {
      builder.moveBefore(&block.front());
      buildPad();
    }
}

LogicalResult Frame::lowerAddress(InstOp inst) {
  RegType result = mach::getRegType(inst->getResult(0));
  uint64_t offset = saved->getBytes() + localBytes + inst.getField(target.core.fields.offset);
  if (is(inst, Role::slot_address)) {
    auto found = slotOffsets.find(inst->getOperand(0));
    if (found == slotOffsets.end())
      return inst.emitOpError("needs a 'mach.slot'");
    offset = found->second;
  } else if (inst.getField(target.core.fields.offset) < -static_cast<int64_t>(info.pushedBytes)) {
    return inst.emitOpError("lies below the function's 'arm.pushed_bytes'");
  }
  mach::FormRef load = target.core.get(Role::ldr, target.isA64());
  if (!is(inst, Role::load_argument)) {
    target.buildSum(builder, Role::add, result, getBase(), offset);
  } else if (load.form->fields.front().accepts(static_cast<int64_t>(offset))) {
    builder.instWithTypes(load, result, getBase(),
                          {{target.core.fields.offset, static_cast<int64_t>(offset)}});
  } else {
    target.buildSum(builder, Role::add, result, getBase(), offset);
    builder.instWithTypes(load, result, builder.physReg(result));
  }
  return success();
}

LogicalResult Frame::lowerPseudo(InstOp inst) {
  builder.moveBefore(inst);
  if (is(inst, Role::frame_address)) {
    target.buildSum(builder, Role::add, inst->getResult(0).getType(), builder.physReg(pointer), 0);
  } else if (is(inst, Role::get_stack_top)) {
    target.buildSum(builder, Role::add, inst->getResult(0).getType(), stack, info.outgoingBytes);
  } else if (is(inst, Role::set_stack_top)) {
    target.buildSum(builder, Role::sub, stack.getType(), inst->getOperand(0), info.outgoingBytes);
  } else if (is(inst, Role::probe_stack_top)) {
    if (info.probeBytes == 0)
      return inst.emitOpError("needs a function with 'arm.probe_bytes'");
    RegType limit = mach::getRegType(inst->getResult(0));
    target.buildSum(builder, Role::sub, limit, inst->getOperand(0), info.outgoingBytes);
    buildProbes(limit, mach::getRegType(inst->getResult(1)));
  } else if (failed(lowerAddress(inst))) {
    return failure();
  }
  inst.erase();
  return success();
}

LogicalResult Frame::lower(bool mayShrink) {
  if (!target.isA64() && (info.hasLandingPads || info.signsReturn))
    return emitError(func.getLoc(), "branch protection needs AArch64");
  if (failed(survey()) ||
      (!callsReturningTwice.empty() && failed(keepSlotsAcross(callsReturningTwice, builder))))
    return failure();
  info.outgoingBytes = isDynamic ? llvm::alignTo(info.outgoingBytes, target.getStackAlignment())
                                 : info.outgoingBytes;
  localBytes = lowerSpills(builder, target, mach::getRegType(getBase()),
                           isDynamic ? getRecordBytes() : info.outgoingBytes);
  if (localBytes > kMaxFrameBytes)
    return emitError(func.getLoc(), "the stack frame must be smaller than 2 GiB");
  if (failed(findWritten()) || failed(placeSlots()))
    return failure();

  if (info.isNaked) {
    if (localBytes != 0 || info.hasRecord || info.pushedBytes != 0)
      return emitError(func.getLoc(), "a naked function cannot have a stack frame");
    written = {};
    makesCalls = info.signsReturn = false;
  }
  // The size may yet be rounded up.
  if (needsProbes(std::max(localBytes + target.getStackAlignment(), info.outgoingBytes)))
    for (RegType scratch : getScratch())
      written[Bank::gpr] |= uint64_t(1) << scratch.getFirst();
  saved = SavedRegisters::create(builder, target, info, written, makesCalls);
  if (localBytes != 0 || makesCalls)
    localBytes = llvm::alignTo(saved->getBytes() + localBytes, target.getStackAlignment()) -
                 saved->getBytes();
  isSigned =
      info.signsReturn && (info.signsInLeaf || saved->overlaps(target.getGpr(kA64LinkRegister)));

  usage.bytes = static_cast<int64_t>(saved->getBytes() + localBytes);
  usage.isDynamic = isDynamic;
  usage.attachTo(func);

  // Landing pads, signing and probes count on the state at the function's entry.
  mayShrink &= !isDynamic && !isSigned && !info.hasLandingPads && info.pushedBytes == 0 &&
               info.probeBytes == 0 && saved->getBytes() + localBytes != 0;
  llvm::SetVector<Block *> framed =
      shrinkWrap(func, [&](Operation &op) { return !mayShrink || needsFrame(op); });
  buildPrologue(*framed.front());
  for (Operation *exit :
       llvm::to_vector(llvm::make_pointer_range(llvm::make_filter_range(func.getOps(), isExit)))) {
    builder.moveBefore(exit);
    bool hasFrame = framed.contains(exit->getBlock());
    if (auto call = dyn_cast<mach::CallOp>(exit)) {
      if (failed(buildTailCall(call, hasFrame)))
        return failure();
    } else if (hasFrame && buildEpilogue(/*mayReturn=*/true)) {
      exit->erase();
    }
  }
  if (info.hasLandingPads)
    buildLandingPads();
  for (InstOp inst : pseudos)
    if (failed(lowerPseudo(inst)))
      return failure();
  for (mach::SlotOp slot : slots) {
    if (!slot->use_empty())
      return slot->user_begin()->emitOpError("cannot take a slot: only 'slot_address' can");
    slot.erase();
  }
  return failure(builder.hasFailed());
}

namespace {
struct LowerFramePass : arm::impl::LowerFrameBase<LowerFramePass> {
  using LowerFrameBase::LowerFrameBase;

  void runOnOperation() override {
    mach::FuncOp func = getOperation();
    const TargetInfo *target = TargetInfo::require(func);
    if (!target || failed(requireStage(func, getArgument(), mach::Stage::Linear)) ||
        failed(Frame(func, *target).lower(shrink)))
      signalPassFailure();
  }
};
} // namespace
