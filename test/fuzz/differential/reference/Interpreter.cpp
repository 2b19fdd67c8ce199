#include "test/fuzz/differential/reference/Interpreter.h"

#include "test/fuzz/differential/reference/Verdict.h"
#include "test/fuzz/differential/reference/Wave.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace lathe::reference;

// Shrinking makes endless loops and recursion.
constexpr uint64_t kMaxSteps = 200'000;
constexpr unsigned kMaxDepth = 32;

static Instruction *current = nullptr;

void lathe::reference::stop(Verdict verdict, const Twine &reason) {
  errs() << "interpret: " << reason << "\n";
  if (current)
    errs() << "in @" << current->getFunction()->getName() << ":" << *current << "\n";
  std::_Exit(static_cast<int>(verdict));
}

Interpreter::Interpreter(Module &module, Memory &memory, Arithmetic arithmetic, unsigned numItems)
    : module(module), memory(memory), arithmetic(arithmetic), numItems(numItems) {
  for (Function &function : module)
    functions[addresses[&function] = memory.allocate(0, Align())] = &function;
  for (GlobalVariable &global : module.globals()) {
    if (!global.hasInitializer())
      stop(Verdict::Invalid, "a variable has no definition");
    uint64_t address = addresses[&global] =
        memory.allocate(module.getDataLayout().getTypeAllocSize(global.getValueType()),
                        global.getAlign().valueOrOne());
    memory.store(global.getInitializer(), {address, Align(), 0});
    if (global.isConstant())
      memory.protect(address);
  }
  memory.synchronize();
}

Constant *Interpreter::getPointer(uint64_t address) const {
  return ConstantInt::get(Type::getInt64Ty(module.getContext()), address);
}

Constant *Interpreter::translate(Constant *constant) {
  if (auto *global = dyn_cast<GlobalValue>(constant))
    return getPointer(addresses.at(global));
  if (constant->getType()->isPtrOrPtrVectorTy())
    stop(Verdict::Invalid, "a constant pointer is to no object");
  // The folder would choose a value for undef, and a compiler another.
  if (isa<UndefValue>(constant))
    return PoisonValue::get(constant->getType());
  if (isa<ConstantVector>(constant) && constant->containsUndefElement())
    stop(Verdict::Unspecified, "a lane is undef");
  return constant;
}

Constant *Interpreter::get(Value *value, unsigned item) {
  if (auto *constant = dyn_cast<Constant>(value))
    return translate(constant);
  return frame->values.at(value)[item];
}

SmallVector<Constant *, 4> Interpreter::getOperands(Instruction &inst, unsigned item) {
  auto *call = dyn_cast<CallInst>(&inst);
  return map_to_vector<4>(call ? call->args() : inst.operands(),
                          [&](Value *operand) { return get(operand, item); });
}

Access Interpreter::getAccess(Constant *pointer, MaybeAlign alignment, unsigned item) {
  return {getInteger(pointer).getZExtValue(), alignment.valueOrOne(), item, current->isAtomic()};
}

Constant *Interpreter::computeAddress(GetElementPtrInst &inst, ArrayRef<Constant *> operands) {
  const DataLayout &layout = module.getDataLayout();
  auto *vector = dyn_cast<FixedVectorType>(inst.getType());
  SmallVector<Constant *, 16> results;
  for (unsigned lane = 0; lane < (vector ? vector->getNumElements() : 1); ++lane) {
    auto read = [&](Constant *value) {
      bool isVector = value->getType()->isVectorTy();
      return getInteger(isVector ? value->getAggregateElement(lane) : value).getSExtValue();
    };
    uint64_t address = read(operands.front());
    bool isInBounds = memory.isInBounds(address), isForward = true;
    gep_type_iterator step = gep_type_begin(inst);
    for (Constant *index : operands.drop_front()) {
      address += step.isStruct()
                     ? layout.getStructLayout(step.getStructType())->getElementOffset(read(index))
                     : read(index) * step.getSequentialElementStride(layout).getFixedValue();
      isInBounds &= memory.isInBounds(address);
      isForward &= read(index) >= 0;
      ++step;
    }
    if (inst.hasPoisonGeneratingFlags() && !isInBounds && arithmetic.refute("inbounds"))
      inst.dropPoisonGeneratingFlags();
    if (inst.hasNoUnsignedWrap() && !isForward && arithmetic.refute("nuw"))
      inst.setNoWrapFlags(inst.getNoWrapFlags().withoutNoUnsignedWrap());
    results.push_back(getPointer(address));
  }
  return vector ? ConstantVector::get(results) : results.front();
}

Constant *Interpreter::evaluate(Instruction &inst, ArrayRef<Constant *> operands) {
  if (auto *address = dyn_cast<GetElementPtrInst>(&inst))
    return computeAddress(*address, operands);
  if (isa<AddrSpaceCastInst>(inst))
    return operands.front();
  // Where objects lie is up to the compiler, so only distances within one have a value.
  auto isCast = IsaPred<PtrToIntInst>;
  auto isDistance = [&](User *user) {
    return cast<Instruction>(user)->getOpcode() == Instruction::Sub &&
           all_of(user->operands(), isCast);
  };
  if (isCast(&inst) && all_of(inst.users(), isDistance))
    return ConstantFoldIntegerCast(operands[0], inst.getType(), false, module.getDataLayout());
  if (isa<PtrToIntInst, IntToPtrInst>(inst))
    stop(Verdict::Unspecified, "an address is used as a number");
  auto getObject = [&](Constant *pointer) { return Hi_32(getInteger(pointer).getZExtValue()); };
  if (auto *compare = dyn_cast<ICmpInst>(&inst);
      compare && compare->getOperand(0)->getType()->isPointerTy() &&
      getObject(operands[0]) != getObject(operands[1]) && !compare->isEquality())
    stop(Verdict::Unspecified, "two objects are ordered");
  return arithmetic.evaluate(inst, operands);
}

static Constant *update(AtomicRMWInst &inst, Constant *old, Constant *operand) {
  const DataLayout &layout = inst.getDataLayout();
  auto binary = [&](unsigned opcode) {
    return ConstantFoldBinaryOpOperands(opcode, old, operand, layout);
  };
  auto integer = [&](auto compute) {
    return ConstantInt::get(old->getType(), compute(getInteger(old), getInteger(operand)));
  };
  using Int = const APInt &;
  switch (inst.getOperation()) {
  case AtomicRMWInst::Xchg:
    return operand;
  case AtomicRMWInst::Add:
    return binary(Instruction::Add);
  case AtomicRMWInst::Sub:
    return binary(Instruction::Sub);
  case AtomicRMWInst::And:
    return binary(Instruction::And);
  case AtomicRMWInst::Or:
    return binary(Instruction::Or);
  case AtomicRMWInst::Xor:
    return binary(Instruction::Xor);
  case AtomicRMWInst::FAdd:
    return binary(Instruction::FAdd);
  case AtomicRMWInst::FSub:
    return binary(Instruction::FSub);
  case AtomicRMWInst::Nand:
    return integer([](Int a, Int b) { return ~(a & b); });
  case AtomicRMWInst::Max:
    return integer(APIntOps::smax);
  case AtomicRMWInst::Min:
    return integer(APIntOps::smin);
  case AtomicRMWInst::UMax:
    return integer(APIntOps::umax);
  case AtomicRMWInst::UMin:
    return integer(APIntOps::umin);
  case AtomicRMWInst::UIncWrap:
    return integer([](Int a, Int b) { return a.uge(b) ? APInt::getZero(a.getBitWidth()) : a + 1; });
  case AtomicRMWInst::UDecWrap:
    return integer([](Int a, Int b) { return a.isZero() || a.ugt(b) ? b : a - 1; });
  default:
    stop(Verdict::Invalid, "the update is not known");
  }
}

Constant *Interpreter::runMemoryIntrinsic(IntrinsicInst &inst, unsigned item) {
  SmallVector<Constant *, 4> operands = getOperands(inst, item);
  auto access = [&](unsigned index) {
    return getAccess(operands[index], inst.getParamAlign(index), item);
  };
  if (isa<MemTransferInst>(inst)) {
    memory.copy(access(0), access(1), getInteger(operands[2]).getZExtValue(),
                isa<MemMoveInst>(inst));
    return nullptr;
  }
  if (isa<MemSetInst>(inst)) {
    memory.copy(access(0), access(0), getInteger(operands[2]).getZExtValue(), true);
    for (uint64_t offset : seq(getInteger(operands[2]).getZExtValue()))
      memory.store(operands[1], {access(0).address + offset, Align(), item});
    return nullptr;
  }
  Intrinsic::ID id = inst.getIntrinsicID();
  bool isLoad = id == Intrinsic::masked_load || id == Intrinsic::masked_gather;
  if (!isLoad && id != Intrinsic::masked_store && id != Intrinsic::masked_scatter)
    stop(Verdict::Invalid, "the intrinsic is not known");
  unsigned pointer = isLoad ? 0 : 1;
  SmallVector<Constant *, 16> lanes = getLanes(operands[isLoad ? 2 : 0]);
  for (auto [index, lane, isOn] : enumerate(lanes, getLanes(operands[pointer + 1]))) {
    if (getInteger(isOn).isZero())
      continue;
    bool isVector = operands[pointer]->getType()->isVectorTy();
    uint64_t offset = isVector ? 0 : index * lane->getType()->getScalarSizeInBits() / 8;
    Access place =
        getAccess(getLanes(operands[pointer])[isVector ? index : 0],
                  commonAlignment(inst.getParamAlign(pointer).valueOrOne(), offset), item);
    place.address += offset;
    if (isLoad)
      lane = memory.load(lane->getType(), place);
    else
      memory.store(lane, place);
  }
  return ConstantVector::get(lanes);
}

Constant *Interpreter::runOnMemory(Instruction &inst, unsigned item) {
  if (auto *intrinsic = dyn_cast<IntrinsicInst>(&inst))
    return runMemoryIntrinsic(*intrinsic, item);
  SmallVector<Constant *, 4> operands = getOperands(inst, item);
  if (auto *alloca = dyn_cast<AllocaInst>(&inst)) {
    uint64_t size = module.getDataLayout().getTypeAllocSize(alloca->getAllocatedType());
    size *= getInteger(operands[0]).getLimitedValue(1 << 24);
    return getPointer(frame->objects.emplace_back(memory.allocate(size, alloca->getAlign())));
  }
  if (auto *load = dyn_cast<LoadInst>(&inst))
    return memory.load(load->getType(), getAccess(operands[0], load->getAlign(), item));
  if (auto *store = dyn_cast<StoreInst>(&inst)) {
    Access access = getAccess(operands[1], store->getAlign(), item);
    if (Type *type = store->getValueOperand()->getType(); type->isPtrOrPtrVectorTy())
      memory.storePointer(operands[0], type, access);
    else
      memory.store(operands[0], access);
    return nullptr;
  }
  if (auto *atomic = dyn_cast<AtomicRMWInst>(&inst)) {
    Access access = getAccess(operands[0], atomic->getAlign(), item);
    Constant *old = memory.load(atomic->getType(), access);
    memory.store(update(*atomic, old, operands[1]), access);
    return old;
  }
  if (auto *exchange = dyn_cast<AtomicCmpXchgInst>(&inst)) {
    Access access = getAccess(operands[0], exchange->getAlign(), item);
    Constant *old = memory.load(operands[1]->getType(), access);
    bool isEqual = getInteger(old) == getInteger(operands[1]);
    if (isEqual)
      memory.store(operands[2], access);
    return ConstantStruct::getAnon({old, ConstantInt::getBool(inst.getContext(), isEqual)});
  }
  if (!isa<FenceInst>(inst))
    stop(Verdict::Invalid, "the instruction is not known");
  return nullptr;
}

static bool isFence(Instruction *inst, AtomicOrdering ordering) {
  auto *fence = dyn_cast_or_null<FenceInst>(inst);
  return fence && fence->getOrdering() == ordering;
}

Interpreter::Values Interpreter::runAcrossLanes(IntrinsicInst &inst, ArrayRef<unsigned> items) {
  Values results(numItems);
  if (inst.getIntrinsicID() == Intrinsic::amdgcn_s_barrier) {
    if (items.size() != numItems)
      stop(Verdict::Invalid, "only some work-items reach the barrier");
    // A barrier alone orders no memory.
    if (isFence(inst.getPrevNode(), AtomicOrdering::Release) &&
        isFence(inst.getNextNode(), AtomicOrdering::Acquire))
      memory.synchronize();
    return results;
  }
  SmallVector<uint64_t> active(divideCeil(numItems, kWaveSize));
  for (unsigned item : items)
    active[item / kWaveSize] |= uint64_t(1) << item % kWaveSize;
  SmallVector<Values> operands;
  for (Value *operand : inst.args())
    operands.push_back(isa<Constant>(operand) ? Values(numItems, get(operand, 0))
                                              : frame->values.at(operand));
  for (unsigned item : items) {
    auto getOperand = [&](unsigned operand, unsigned lane) {
      return operands[operand][alignDown(item, kWaveSize) + lane];
    };
    results[item] =
        inst.getIntrinsicID() == Intrinsic::amdgcn_workitem_id_x
            ? ConstantInt::get(inst.getType(), item)
            : Wave{active[item / kWaveSize], getOperand}.evaluate(inst, item % kWaveSize);
    if (!results[item])
      stop(Verdict::Invalid, "the intrinsic is not known");
  }
  return results;
}

Interpreter::Values Interpreter::runCall(CallInst &inst, ArrayRef<unsigned> items) {
  Values results(numItems);
  if (auto *text = dyn_cast<InlineAsm>(inst.getCalledOperand())) {
    if (!text->getAsmString().empty() || inst.arg_size() != 1 ||
        !text->getConstraintString().contains(",0"))
      stop(Verdict::Invalid, "the assembly does more than hand its operand on");
    for (unsigned item : items)
      results[item] = get(inst.getArgOperand(0), item);
    return results;
  }
  MapVector<Function *, SmallVector<unsigned>> callers;
  std::vector<Values> arguments(inst.arg_size(), Values(numItems));
  for (unsigned item : items) {
    Function *callee =
        functions.lookup(getInteger(get(inst.getCalledOperand(), item)).getZExtValue());
    if (!callee || callee->empty() || callee->getFunctionType() != inst.getFunctionType() ||
        callee->getCallingConv() != inst.getCallingConv())
      stop(Verdict::Invalid, "the callee is no function of this type");
    callers[callee].push_back(item);
    for (auto [argument, value] : zip(callee->args(), getOperands(inst, item))) {
      unsigned index = argument.getArgNo();
      for (auto kind : {Attribute::SExt, Attribute::ZExt, Attribute::ByVal, Attribute::InReg})
        if (argument.hasAttribute(kind) != inst.getParamAttributes(index).hasAttribute(kind))
          stop(Verdict::Invalid, "the call and the callee pass an argument differently");
      arguments[index][item] = value;
      if (!argument.hasByValAttr())
        continue;
      uint64_t size = argument.getPassPointeeByValueCopySize(module.getDataLayout());
      uint64_t copy = memory.allocate(size, argument.getParamAlign().valueOrOne());
      memory.copy({copy, Align(), item}, getAccess(value, argument.getParamAlign(), item), size,
                  false);
      arguments[index][item] = getPointer(copy);
    }
  }
  for (auto &[callee, group] : callers) {
    Values returned = call(*callee, arguments, group);
    for (unsigned item : group)
      results[item] = returned[item];
  }
  return results;
}

Interpreter::Values Interpreter::run(Instruction &inst, ArrayRef<unsigned> items) {
  auto *intrinsic = dyn_cast<IntrinsicInst>(&inst);
  if (intrinsic && intrinsic->getCalledFunction()->isTargetIntrinsic())
    return runAcrossLanes(*intrinsic, items);
  if (isa<CallInst>(inst) && !intrinsic)
    return runCall(cast<CallInst>(inst), items);
  Values results(numItems);
  bool usesMemory = inst.mayReadOrWriteMemory() || isa<AllocaInst>(inst);
  SmallVector<Constant *, 4> last;
  Constant *result = nullptr;
  for (unsigned item : items) {
    if (usesMemory)
      result = runOnMemory(inst, item);
    else if (auto operands = getOperands(inst, item); !result || operands != last)
      result = evaluate(inst, last = operands);
    results[item] = result;
  }
  return results;
}

BasicBlock *Interpreter::getSuccessor(Instruction &terminator, unsigned item) {
  if (auto *choice = dyn_cast<SwitchInst>(&terminator)) {
    const APInt &key = getInteger(get(choice->getCondition(), item));
    return choice->findCaseValue(ConstantInt::get(module.getContext(), key))->getCaseSuccessor();
  }
  auto *branch = dyn_cast<BranchInst>(&terminator);
  if (!branch)
    stop(Verdict::Invalid, "the block has no way out");
  return branch->getSuccessor(branch->isConditional() &&
                              getInteger(get(branch->getCondition(), item)).isZero());
}

Interpreter::Values Interpreter::call(Function &function, ArrayRef<Values> arguments,
                                      ArrayRef<unsigned> items) {
  Frame own;
  SaveAndRestore outerFrame(frame, &own);
  SaveAndRestore outerDepth(depth, depth + 1);
  SaveAndRestore outerInstruction(current);
  for (auto [argument, values] : zip_equal(function.args(), arguments))
    own.values[&argument] = values;
  DenseMap<BasicBlock *, SmallVector<unsigned>> waiting;
  waiting[&function.front()].assign(items.begin(), items.end());
  Values results(numItems);
  auto set = [&](Instruction &inst, unsigned item, Constant *value) {
    own.values.try_emplace(&inst, numItems).first->second[item] = value;
  };

  while (!waiting.empty()) {
    BasicBlock &block =
        *find_if(function, [&](BasicBlock &next) { return waiting.contains(&next); });
    SmallVector<unsigned> active = std::move(waiting[&block]);
    waiting.erase(&block);
    sort(active);
    steps += block.size();
    if (steps > kMaxSteps || depth > kMaxDepth)
      stop(Verdict::Unspecified, "the program runs too long");
    Instruction &terminator = *block.getTerminator();
    for (Instruction &inst : make_range(block.getFirstNonPHIIt(), terminator.getIterator())) {
      current = &inst;
      Values values = run(inst, active);
      Values &kept = own.values.try_emplace(&inst, numItems).first->second;
      for (unsigned item : active)
        kept[item] = values[item];
    }
    current = &terminator;
    for (unsigned item : active) {
      if (auto *exit = dyn_cast<ReturnInst>(&terminator)) {
        results[item] = exit->getReturnValue() ? get(exit->getReturnValue(), item) : nullptr;
        continue;
      }
      BasicBlock *next = getSuccessor(terminator, item);
      auto incoming = map_to_vector(next->phis(), [&](PHINode &phi) {
        return get(phi.getIncomingValueForBlock(&block), item);
      });
      for (auto [phi, value] : zip(next->phis(), incoming))
        set(phi, item, value);
      waiting[next].push_back(item);
    }
  }
  for (uint64_t object : own.objects)
    memory.release(object);
  return results;
}
