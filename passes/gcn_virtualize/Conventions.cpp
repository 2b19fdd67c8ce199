// Undoes what GCN's late passes do, for mach-virtualize.
//
// The stack grows upward, so the old frame keeps its addresses and the new one follows it. The old
// stack and frame pointers become values. Only where the old code moves its stack pointer beyond
// its frame does that get a new value, so that the arguments of calls stay just above it.

#include "passes/gcn_virtualize/Conventions.h"

#include "dialects/gcn/Calls.h"
#include "dialects/gcn/Limits.h"
#include "passes/gcn/Callee.h"
#include "passes/gcn_virtualize/InactiveLanes.h"
#include "passes/gcn_virtualize/Waits.h"
#include "passes/virtualize/Conventions.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;
using mach::InstOp;
using mach::refuseToVirtualize;
using mach::RegType;
using O = Opcode;

namespace {

class GcnConventions final : public mach::Conventions {
public:
  explicit GcnConventions(mach::FuncOp func)
      : func(func), target(*Target::require(func)), builder(func, target) {}

  LogicalResult prepare() override;
  FunctionType getWidestSignature() const override;
  bool hasExactSignature() const override { return getKernel(func) != nullptr; }
  bool staysPhysical(Value value) const override;
  const mach::LaneModel *getLanes() const override { return &getLaneModel(); }
  void finish() override;

private:
  RegType getSgpr(unsigned first, unsigned units = 1) const {
    return target.getType(Bank::sgpr, units, static_cast<int>(first));
  }
  bool overlaps(TypeRange types, unsigned first, unsigned units) const;
  bool namesStack(TypeRange types) const {
    return overlaps(types, kReturnAddress, kFramePointer + 1 - kReturnAddress);
  }
  bool hasDescriptor() const { return !target.has(Feature::architected_scratch); }

  LogicalResult raiseControl(InstOp inst);
  void loosen(InstOp inst);
  void raiseSpillLanes();
  void copyFromNewFrame(O move, unsigned to, unsigned from);
  LogicalResult removeDescriptorSetUp();
  bool writesStack(Operation &op) const {
    return !mach::isName(&op) && overlaps(op.getResultTypes(), kStackPointer, 1);
  }
  std::optional<int32_t> getStackStep(Operation *op) const;
  LogicalResult findPrologues(llvm::SetVector<Operation *> &prologues);
  LogicalResult measureLeafFrame();
  LogicalResult raiseStack();
  void limitForAnyCalls();

  mach::FuncOp func;
  const Target &target;
  mach::InstBuilder builder;
  /// The code has its own prologue, and so s30 to s33 are not those of the new frame.
  bool hasOldStack = false;
  bool makesCalls = false;
  uint64_t frameSize = 0;
  llvm::DenseSet<Value> newFrameRegisters;
};

} // namespace

bool GcnConventions::overlaps(TypeRange types, unsigned first, unsigned units) const {
  return llvm::any_of(types, [&](Type type) {
    auto reg = dyn_cast<RegType>(type);
    return reg && target.getBank(reg) == Bank::sgpr && unsigned(reg.getFirst()) < first + units &&
           first < reg.getFirst() + reg.getUnits();
  });
}

FunctionType GcnConventions::getWidestSignature() const {
  SmallVector<Type> results;
  for (int unit : llvm::seq<int>(kResultVgprs))
    results.push_back(target.getType(Bank::vgpr, 1, unit));
  SmallVector<Type> inputs = results;
  for (unsigned unit : llvm::seq(hasDescriptor() ? kDescriptorUnits : 0, kReturnAddress))
    inputs.push_back(getSgpr(unit));
  return FunctionType::get(func->getContext(), inputs, results);
}

bool GcnConventions::staysPhysical(Value value) const {
  RegType type = mach::getRegType(value);
  if (hasOldStack && namesStack(type))
    return newFrameRegisters.contains(value);
  return (hasStack(func) ? target.withStack() : target).isReserved(type);
}

LogicalResult GcnConventions::raiseControl(InstOp inst) {
  builder.moveBefore(inst);
  if (inst.getForm().hasTrait(Trait::indirect))
    return refuseToVirtualize(inst) << "it reaches registers that it does not name";
  switch (*inst.getOpcode<O>()) {
  case O::s_getpc_b64:
  case O::s_setpc_b64:
  case O::s_rfe_b64:
  case O::s_rfe_restore_b64:
    return refuseToVirtualize(inst) << "it depends on where the code lies";
  case O::s_long_branch:
    mach::BranchOp::create(builder, inst.getLoc(), ValueRange(), inst->getSuccessor(0));
    inst->erase();
    return success();
  case O::s_return:
    mach::ReturnOp::create(builder, inst.getLoc());
    inst->erase();
    hasOldStack = true;
    return success();
  case O::s_call:
  case O::s_call_b64:
  case O::s_swappc_b64: {
    if (inst->getResult(0).getType() != getSgpr(kReturnAddress, 2))
      return refuseToVirtualize(inst) << "a call must leave its return address in s[30:31]";
    Value callee = inst->getOperand(0);
    if (inst.is(O::s_call) && inst.getVariant<Variant>() == Variant::got)
      callee = builder.symbol(callee.getDefiningOp<mach::SymbolOp>().getSymbol(), 0, "gotpcrel32");
    mach::replaceByCall(builder, inst, callee,
                        builder.getFunctionType(inst.getImplicitUses().getTypes(),
                                                inst.getImplicitDefs().getTypes()));
    hasOldStack = makesCalls = true;
    return success();
  }
  default:
    loosen(inst);
    return success();
  }
}

/// Takes the encoding that asks least of the registers, and names all that the instruction reads.
void GcnConventions::loosen(InstOp inst) {
  O opcode = *inst.getOpcode<O>();
  SmallVector<Value> operands(inst.getSources());
  mach::FormRef first(opcode), merging(opcode, Variant::merge);
  if (opcode == O::s_movk_i32) {
    builder.replace(inst, O::s_mov_b32, operands);
  } else if (opcode == O::s_addk_i32 || opcode == O::s_mulk_i32) {
    builder.replace(inst, opcode == O::s_addk_i32 ? O::s_add_i32 : O::s_mul_i32,
                    {operands[1], operands[0]});
  } else if (inst.getVariant<Variant>() == Variant::e32) {
    if (target.findForm(first) && first.form->operands.size() == operands.size())
      builder.replace(inst, first, operands);
  } else if (&inst.getForm() == first.form && target.findForm(merging) &&
             merging.form->hasTrait(Trait::partial_write)) {
    // It writes half a register, and the code may count on the other half.
    operands.push_back(builder.physReg(mach::getRegType(inst->getResult(0))));
    builder.replace(inst, merging, operands);
  }
}

/// A VGPR of which only single, constant lanes are read and written holds spilled SGPRs.
void GcnConventions::raiseSpillLanes() {
  auto isLaneAccess = [&](Operation &op) {
    auto inst = dyn_cast<InstOp>(op);
    if (!inst || !(inst.is(O::v_readlane_b32) || inst.is(O::v_writelane_b32)))
      return false;
    Value scalar = inst.is(O::v_readlane_b32) ? inst->getResult(0) : inst->getOperand(0);
    return mach::matchImm(inst->getOperand(1)) && isa<RegType>(scalar.getType()) &&
           target.getBank(scalar) == Bank::sgpr && !staysPhysical(scalar);
  };
  llvm::BitVector isVector(kNumVgprs);
  auto note = [&](TypeRange types) {
    for (Type type : types)
      if (auto reg = dyn_cast<RegType>(type); reg && target.getBank(reg) == Bank::vgpr)
        isVector.set(reg.getFirst(), reg.getFirst() + reg.getUnits());
  };
  note(func.getArgumentTypes());
  note(func.getResultTypes());
  if (hasStack(func))
    note(getWidestSignature().getInputs());
  SmallVector<InstOp> accesses;
  for (Operation &op : func.getOps()) {
    // Their slots would be taken for these lanes.
    if (isa<mach::SpillOp>(op))
      return;
    if (isLaneAccess(op)) {
      accesses.push_back(cast<InstOp>(op));
    } else if (!mach::isName(&op)) {
      note(op.getOperandTypes());
      note(op.getResultTypes());
    }
  }
  for (InstOp inst : accesses) {
    bool isRead = inst.is(O::v_readlane_b32);
    int holder = mach::getRegType(isRead ? inst->getOperand(0) : inst->getResult(0)).getFirst();
    if (isVector[holder])
      continue;
    auto lane = static_cast<unsigned>(*mach::matchImm(inst->getOperand(1))) % kWaveSize;
    RegType slot = target.getType(target.getBanks()[Bank::sgpr].slotBank, 1,
                                  static_cast<int>((holder * kWaveSize) + lane));
    builder.moveBefore(inst);
    if (isRead)
      mach::ReloadOp::create(builder, inst.getLoc(), inst->getResultTypes()[0],
                             builder.physReg(slot));
    else
      mach::SpillOp::create(builder, inst.getLoc(), slot, inst->getOperand(0));
    inst->erase();
  }
}

void GcnConventions::copyFromNewFrame(O move, unsigned to, unsigned from) {
  unsigned units = move == O::s_mov_b64 ? 2 : 1;
  Value source = mach::PhysRegOp::create(builder, builder.getLoc(), getSgpr(from, units));
  newFrameRegisters.insert(source);
  builder.instWithTypes(move, getSgpr(to, units), source);
}

/// The new prologue of a kernel with a stack adds the wave's offset to the descriptor again.
LogicalResult GcnConventions::removeDescriptorSetUp() {
  for (Operation &op : llvm::make_early_inc_range(func.getOps())) {
    if (mach::isName(&op) || !overlaps(op.getResultTypes(), 0, kDescriptorUnits))
      continue;
    auto inst = dyn_cast<InstOp>(op);
    if (!getKernel(func) || !inst || !op.getBlock()->isEntryBlock() ||
        !(inst.is(O::s_add_u32) || inst.is(O::s_addc_u32)) ||
        op.getOperand(0).getType() != op.getResult(0).getType())
      return refuseToVirtualize(&op) << "it overwrites the descriptor of scratch memory";
    op.erase();
  }
  return success();
}

/// The bytes that a prologue adds to the stack pointer, or an epilogue if they are negative.
std::optional<int32_t> GcnConventions::getStackStep(Operation *op) const {
  auto inst = dyn_cast<InstOp>(op);
  if (!inst)
    return std::nullopt;
  if (getKernel(func))
    return inst.is(O::s_mov_b32) ? mach::matchImm(op->getOperand(0)) : std::nullopt;
  // A frame that was aligned keeps the old stack pointer in the register after the frame pointer.
  if (inst.is(O::s_mov_b32) && overlaps(op->getOperandTypes(), kFramePointer, 2))
    return -1;
  bool isSum = (inst.is(O::s_add_u32) || inst.is(O::s_add_i32)) &&
               op->getOperand(0).getType() == getSgpr(kStackPointer);
  return isSum ? mach::matchImm(op->getOperand(1)) : std::nullopt;
}

/// Finds the first write of the stack pointer on each path, which must be a prologue's.
LogicalResult GcnConventions::findPrologues(llvm::SetVector<Operation *> &prologues) {
  llvm::SetVector<Block *> reached;
  reached.insert(&func.front());
  for (size_t index = 0; index < reached.size(); ++index) {
    Block *block = reached[index];
    auto first = llvm::find_if(
        *block, [&](Operation &op) { return isa<mach::CallOp>(op) || writesStack(op); });
    if (first == block->end())
      reached.insert_range(block->getSuccessors());
    else if (getStackStep(&*first).value_or(-1) >= 0)
      prologues.insert(&*first);
    else
      return refuseToVirtualize(&*first) << "no prologue has set the stack pointer by then";
  }
  return success();
}

/// A function that leaves the stack pointer alone shows its frame only by its accesses.
LogicalResult GcnConventions::measureLeafFrame() {
  constexpr unsigned kWidestAccess = 16;
  for (Operation &op : func.getOps()) {
    if (!overlaps(op.getOperandTypes(), kStackPointer, 1))
      continue;
    auto inst = dyn_cast<InstOp>(op);
    auto isIndex = [](const mach::OperandDesc &desc) {
      return desc.acceptsBank(Bank::vgpr) && desc.name != "data" && desc.name != "old";
    };
    if (!inst || !inst.getForm().hasTrait(Trait::vmem) ||
        llvm::any_of(inst.getForm().operands, isIndex))
      return refuseToVirtualize(&op) << "it takes an address in a frame of unknown size; give the "
                                     << "function a '" << kFrameAttrName << "'";
    frameSize = std::max<int64_t>(frameSize, inst.getField(Field::offset) + kWidestAccess);
  }
  return success();
}

LogicalResult GcnConventions::raiseStack() {
  if (hasDescriptor() && failed(removeDescriptorSetUp()))
    return failure();
  for (mach::InlineAsmOp op : func.getOps<mach::InlineAsmOp>())
    if (namesStack(op.getOperandTypes()) || namesStack(op.getResultTypes()))
      return refuseToVirtualize(op) << "its text names one of the stack's registers, s30 to s33";
  SmallVector<Operation *> writes;
  for (Operation &op : func.getOps())
    if (writesStack(op))
      writes.push_back(&op);
  llvm::SetVector<Operation *> prologues;
  if (failed(findPrologues(prologues)) ||
      (writes.empty() && !getFrame(func) && !getKernel(func) && failed(measureLeafFrame())))
    return failure();

  // With objects of dynamic size, the new stack pointer follows the old one.
  bool isDynamic = llvm::any_of(writes, [&](Operation *op) {
    return !prologues.contains(op) && getStackStep(op).value_or(0) >= 0;
  });
  for (Operation *op : writes) {
    builder.moveAfter(op);
    if (prologues.contains(op)) {
      frameSize = std::max<uint64_t>(frameSize, *getStackStep(op) / getStackScale(target));
      copyFromNewFrame(isDynamic ? O::s_move_stack : O::s_mov_b32, kStackPointer, kStackPointer);
    } else if (isDynamic) {
      RegType stack = getSgpr(kStackPointer);
      newFrameRegisters.insert(
          builder.instWithTypes(O::s_move_stack, stack, builder.physReg(stack))->getResult(0));
    } else if (mach::matchImm(op->getOperands().back())) {
      copyFromNewFrame(O::s_mov_b32, kStackPointer, kFramePointer);
    }
  }
  if (!getKernel(func)) {
    builder.setInsertionPoint(
        &*llvm::find_if_not(func.front(), llvm::IsaPred<mach::ImmOp, mach::PhysRegOp>));
    builder.setLoc(func.getLoc());
    copyFromNewFrame(O::s_mov_b32, kStackPointer, writes.empty() ? kStackPointer : kFramePointer);
    copyFromNewFrame(O::s_mov_b64, kReturnAddress, kReturnAddress);
  }
  return success();
}

/// A kernel counts the registers of its callees, and nothing says which those are.
void GcnConventions::limitForAnyCalls() {
  std::optional<unsigned> agprs;
  if (target.has(Feature::unified_register_file))
    agprs = kDefaultAgprs;
  unsigned waves = getKernel(func) ? 0 : kMaxWorkgroupSize / (kWaveSize * kSimdsPerComputeUnit);
  func->setAttr(kLimitsAttrName,
                LimitsAttr::get(func.getContext(), 0, 0, agprs, std::nullopt, waves, 0));
}

LogicalResult GcnConventions::prepare() {
  hasOldStack = func.getStage() == mach::Stage::Final && hasStack(func);
  frameSize = getFrameSize(func);
  for (InstOp inst : llvm::to_vector(func.getOps<InstOp>()))
    if (failed(raiseControl(inst)))
      return failure();
  if (makesCalls && getKernel(func))
    func->setAttr(kStackAttrName, builder.getUnitAttr());
  // The new prologue has this wait.
  if (auto first = func.front().getOps<InstOp>();
      !getKernel(func) && !first.empty() && (*first.begin()).is(O::s_waitcnt))
    (*first.begin())->erase();
  removeWaits(func, target);
  raiseSpillLanes();
  if (hasOldStack && failed(raiseStack()))
    return failure();
  if (frameSize != 0 || getFrame(func))
    func->setAttr(kFrameAttrName, FrameAttr::get(func.getContext(), frameSize, 0, 0));
  if (hasOldStack && !getLimits(func))
    limitForAnyCalls();
  return failure(builder.hasFailed());
}

/// The whole value of which `value` joins the parts again, if there is one.
static Value skipViews(mach::InstBuilder &builder, Value value) {
  auto tuple = value.getDefiningOp<mach::PackOp>();
  return tuple ? builder.pack(tuple.getParts()) : value;
}

/// Names the callee if it is known, so that a kernel need not allow for any.
static void nameCallee(mach::InstBuilder &builder, mach::CallOp call) {
  if (!isa<mach::RegType>(call.getCallee().getType()))
    return;
  auto [symbol, isLoaded] = findCallee(call, call.getCallee(), [&](Value source, Operation *) {
    return dyn_cast_if_present<InstOp>(skipViews(builder, source).getDefiningOp());
  });
  if (symbol)
    call.getCalleeMutable().set(
        builder.symbol(symbol.getSymbol(), 0, isLoaded ? "gotpcrel32" : ""));
}

/// Whether it stores a register of the caller's, which is undefined here.
static bool savesRegister(InstOp inst) {
  if (!inst.has(mach::Flag::MayStore) || inst.has(mach::Flag::MayLoad) ||
      inst.getAccess() != mach::Access::Plain)
    return false;
  return llvm::any_of(llvm::zip(inst.getForm().operands, inst.getSources()), [](auto operand) {
    auto [desc, value] = operand;
    return desc.name == "data" && isa_and_nonnull<mach::UndefOp>(value.getDefiningOp());
  });
}

void GcnConventions::finish() {
  mach::InstBuilder rebuilder(func, target);
  for (Operation &op : llvm::make_early_inc_range(func.getOps())) {
    auto inst = dyn_cast<InstOp>(op);
    rebuilder.moveBefore(&op);
    if (auto call = dyn_cast<mach::CallOp>(op))
      nameCallee(rebuilder, call);
    else if (inst && !getKernel(func) && savesRegister(inst))
      op.erase();
  }
}

namespace {
struct Interface final : mach::ConventionsInterface {
  explicit Interface(Dialect *dialect) : ConventionsInterface(dialect) {}

  std::unique_ptr<mach::Conventions> getConventions(mach::FuncOp func) const override {
    return std::make_unique<GcnConventions>(func);
  }
};
} // namespace

void gcn::registerConventions(DialectRegistry &registry) {
  registry.addExtension(
      +[](MLIRContext *, GcnDialect *dialect) { dialect->addInterfaces<Interface>(); });
}
