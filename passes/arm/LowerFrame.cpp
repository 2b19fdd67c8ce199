// Lays out the stack frame, and adds the code that builds it and takes it down.
//
// Needs and leaves stage `linear`. From the stack pointer upward, a frame holds the arguments of
// calls, spilled registers, stack objects, and the saved registers. Its size is a constant, so all
// is addressed from the stack pointer.

#include "dialects/a32/A32.h"
#include "dialects/a64/A64.h"
#include "dialects/arm/TargetInfo.h"
#include "passes/arm/Passes.h"
#include "passes/arm/SpillCode.h"

namespace lathe::arm {
#define GEN_PASS_DEF_LOWERFRAME
#include "passes/arm/Passes.h.inc"
} // namespace lathe::arm

using namespace mlir;
using namespace lathe;
using namespace lathe::arm;
using mach::InstOp;

constexpr uint64_t kMaxFrameBytes = (uint64_t(1) << 31) - 1;

namespace {
class Frame {
public:
  Frame(mach::FuncOp func, const TargetInfo &target)
      : func(func), target(target), builder(func, target),
        stack(builder.physReg(target.getStackPointer())) {}
  virtual ~Frame() = default;

  LogicalResult lower();

protected:
  /// Decides what to save, and returns its size in bytes.
  virtual uint64_t chooseSaved() = 0;
  virtual void buildSaves() = 0;
  /// Inserts before `exit`, and may replace it.
  virtual void buildRestores(mach::ReturnOp exit) = 0;

  mach::FuncOp func;
  const TargetInfo &target;
  mach::InstBuilder builder;
  Value stack;
  /// For the core and the vector bank, a bit for each unit that the function writes.
  std::array<uint64_t, 2> written = {};
  bool makesCalls = false;
  uint64_t localBytes = 0;

private:
  void scan();
  LogicalResult placeSlots();
  LogicalResult lowerPseudo(InstOp inst, uint64_t frameBytes);

  SmallVector<mach::SlotOp> slots;
  DenseMap<Value, uint64_t> slotOffsets;
  SmallVector<InstOp> pseudos;
  SmallVector<mach::ReturnOp> exits;
};

class A32Frame : public Frame {
public:
  using Frame::Frame;

private:
  static constexpr uint64_t kCalleeSaved = 0x0ff0, kLink = 1 << kA32LinkRegister;

  uint64_t chooseSaved() override {
    // lr goes along with any other, so that the pop can return.
    core = written[Bank::gpr] & (kCalleeSaved | kLink);
    if (core != 0 || makesCalls)
      core |= kLink;
    // One more register keeps the stack aligned with no further instruction.
    if (uint64_t spare = kCalleeSaved & ~core & ~uint64_t(target.subtarget.reservedGprs);
        llvm::popcount(core) % 2 != 0 && spare != 0)
      core |= spare & -spare;
    doubles = (llvm::bit_width(written[Bank::vector] >> 16 & 0xffff) + 1) / 2;
    return (4 * llvm::popcount(core)) + (8 * doubles);
  }

  void buildSaves() override {
    if (core != 0)
      builder.inst(a32::Opcode::push, {}, {{a32::Field::registers, int64_t(core)}});
    if (doubles != 0)
      builder.inst(a32::Opcode::vpush, {}, {{a32::Field::count, doubles}});
  }

  void buildRestores(mach::ReturnOp exit) override {
    if (doubles != 0)
      builder.inst(a32::Opcode::vpop, {}, {{a32::Field::count, doubles}});
    if (core == 0)
      return;
    builder.inst(a32::Opcode::pop_pc, {}, {{a32::Field::registers, int64_t(core & ~kLink)}});
    exit.erase();
  }

  uint64_t core = 0;
  int doubles = 0;
};

class A64Frame : public Frame {
public:
  using Frame::Frame;

private:
  static constexpr int kFramePointer = 29;

  uint64_t chooseSaved() override {
    if (makesCalls || (written[Bank::gpr] >> kFramePointer & 3) != 0)
      pairs.push_back({target.getGpr(kFramePointer), target.getGpr(kA64LinkRegister)});
    for (auto [bank, first, end] : {std::tuple(Bank::gpr, 19, 29), std::tuple(Bank::vector, 8, 16)})
      for (int unit = first; unit < end; unit += 2)
        if ((written[bank] >> unit & 3) != 0)
          pairs.push_back({target.getType(bank, 1, unit), target.getType(bank, 1, unit + 1)});
    return 16 * pairs.size();
  }

  bool isCore(size_t index) const { return target.getBank(pairs[index][0]) == Bank::gpr; }
  int64_t getBytes() const { return static_cast<int64_t>(16 * pairs.size()); }

  /// The first pair moves the stack pointer.
  void buildSaves() override {
    using a64::Variant;
    for (auto [index, pair] : llvm::enumerate(pairs)) {
      Value a = builder.physReg(pair[0]);
      Value b = builder.physReg(pair[1]);
      if (index == 0)
        builder.instWithTypes({a64::Opcode::stp, isCore(0) ? Variant::x_pre : Variant::d_pre},
                              stack.getType(), {a, b, stack, builder.imm(-getBytes())});
      else
        builder.inst({a64::Opcode::stp, isCore(index) ? Variant::x : Variant::d}, {a, b, stack},
                     {{a64::Field::offset, static_cast<int64_t>(16 * index)}});
    }
    if (makesCalls)
      builder.instWithTypes(a64::Opcode::mov, target.getGpr(kFramePointer), stack);
  }

  void buildRestores(mach::ReturnOp) override {
    using a64::Variant;
    for (size_t index = pairs.size(); index-- > 0;) {
      auto [a, b] = pairs[index];
      if (index == 0)
        builder.instWithTypes({a64::Opcode::ldp, isCore(0) ? Variant::x_post : Variant::d_post},
                              {a, b, stack.getType()}, {stack, builder.imm(getBytes())});
      else
        builder.instWithTypes({a64::Opcode::ldp, isCore(index) ? Variant::x : Variant::d}, {a, b},
                              stack, {{a64::Field::offset, static_cast<int64_t>(16 * index)}});
    }
  }

  SmallVector<std::array<mach::RegType, 2>> pairs;
};
} // namespace

void Frame::scan() {
  for (Operation &op : func.getOps()) {
    if (auto slot = dyn_cast<mach::SlotOp>(op))
      slots.push_back(slot);
    if (mach::isName(&op))
      continue;
    makesCalls |= isa<mach::CallOp>(op);
    if (auto exit = dyn_cast<mach::ReturnOp>(op))
      exits.push_back(exit);
    if (auto inst = dyn_cast<InstOp>(op); inst && target.isFramePseudo(inst))
      pseudos.push_back(inst);
    for (Value result : op.getResults()) {
      mach::RegType type = mach::getRegType(result);
      if (unsigned bank = target.getBank(type); bank < written.size())
        written[bank] |= llvm::maskTrailingOnes<uint64_t>(type.getUnits()) << type.getFirst();
    }
  }
}

/// Small slots come first, so that most have short offsets.
LogicalResult Frame::placeSlots() {
  SmallVector<std::pair<uint64_t, size_t>> order;
  for (auto [index, slot] : llvm::enumerate(slots))
    if (!slot->use_empty())
      order.emplace_back(slot.getSize(), index);
  llvm::sort(order);
  for (auto [size, index] : order) {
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

LogicalResult Frame::lowerPseudo(InstOp inst, uint64_t frameBytes) {
  builder.moveBefore(inst);
  mach::RegType result = mach::getRegType(inst->getResult(0));
  uint64_t offset = frameBytes + inst.getField(target.core.fields.offset);
  if (inst->getNumOperands() == 1) {
    auto found = slotOffsets.find(inst->getOperand(0));
    if (found == slotOffsets.end())
      return inst.emitOpError("needs a 'mach.slot'");
    offset = found->second;
  }
  mach::FormRef load = target.core.get(Role::ldr, target.isA64());
  if (inst.getFormRef().row != target.core.get(Role::load_argument, target.isA64()).row) {
    target.buildSum(builder, Role::add, result, stack, offset);
  } else if (load.form->fields.front().accepts(static_cast<int64_t>(offset))) {
    builder.instWithTypes(load, result, stack,
                          {{target.core.fields.offset, static_cast<int64_t>(offset)}});
  } else {
    target.buildSum(builder, Role::add, result, stack, offset);
    builder.instWithTypes(load, result, builder.physReg(result));
  }
  inst.erase();
  return success();
}

LogicalResult Frame::lower() {
  if (auto outgoing = func->getAttrOfType<IntegerAttr>(kOutgoingBytesAttrName))
    localBytes = outgoing.getValue().getLimitedValue(kMaxFrameBytes);
  localBytes = lowerSpills(builder, target, localBytes);
  if (localBytes > kMaxFrameBytes)
    return emitError(func.getLoc(), "the stack frame must be smaller than 2 GiB");
  scan();
  if (failed(placeSlots()))
    return failure();
  uint64_t savedBytes = chooseSaved();
  if (localBytes != 0 || makesCalls)
    localBytes = llvm::alignTo(savedBytes + localBytes, target.getStackAlignment()) - savedBytes;

  builder.moveBefore(
      &*llvm::find_if(func.front(), [](Operation &op) { return !mach::isName(&op); }));
  builder.setLoc(func.getLoc());
  buildSaves();
  target.buildSum(builder, Role::sub, stack.getType(), stack, localBytes);
  for (mach::ReturnOp exit : exits) {
    builder.moveBefore(exit);
    target.buildSum(builder, Role::add, stack.getType(), stack, localBytes);
    buildRestores(exit);
  }
  for (InstOp inst : pseudos)
    if (failed(lowerPseudo(inst, savedBytes + localBytes)))
      return failure();
  for (mach::SlotOp slot : slots) {
    if (!slot->use_empty())
      return slot->user_begin()->emitOpError("cannot take a slot: only 'slot_address' can");
    slot.erase();
  }
  func->removeDiscardableAttr(kOutgoingBytesAttrName);
  return failure(builder.hasFailed());
}

namespace {
struct LowerFramePass : arm::impl::LowerFrameBase<LowerFramePass> {
  void runOnOperation() override {
    mach::FuncOp func = getOperation();
    const TargetInfo *target = TargetInfo::require(func);
    if (!target || failed(requireStage(func, getArgument(), mach::Stage::Linear)) ||
        failed(target->isA64() ? A64Frame(func, *target).lower() : A32Frame(func, *target).lower()))
      signalPassFailure();
  }
};
} // namespace
