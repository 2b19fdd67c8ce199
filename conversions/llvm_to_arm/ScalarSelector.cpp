// Sends each op to its rule, and brings parts into registers.

#include "conversions/llvm_to_arm/ScalarSelector.h"
#include "conversions/llvm_to_neon/Rules.h"
#include "passes/prepare/Intrinsics.h"
#include "passes/prepare/Patterns.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::arm;

ScalarSelector::ScalarSelector(LLVM::LLVMFuncOp source, const TargetInfo &target,
                               prepare::TypeLayout &layout, ModuleSymbols &symbols)
    : Selector(source, target, layout), arm(target), core(target.core),
      wordBits(8 * target.getWordBytes()), symbols(symbols), vector(neon::createRules(*this)) {}

static bool isInVectorBank(Type type) {
  if (isa<IntegerType, LLVM::LLVMPointerType>(type))
    return false;
  if (auto record = dyn_cast<LLVM::LLVMStructType>(type))
    return llvm::any_of(record.getBody(), isInVectorBank);
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    return isInVectorBank(array.getElementType());
  return true;
}

static bool belongsToVectorRules(Operation *op) {
  if (isa<LLVM::FCmpOp>(op))
    return isa<VectorType>(op->getResult(0).getType());
  if (neon::claims(op))
    return true;
  return (llvm::any_of(op->getResultTypes(), isInVectorBank) ||
          llvm::any_of(op->getOperandTypes(), isInVectorBank)) &&
         !isa<LLVM::CallOp>(op) && !op->hasTrait<OpTrait::IsTerminator>();
}

unsigned ScalarSelector::getBits(Value source) const {
  auto integer = dyn_cast<IntegerType>(source.getType());
  return integer ? integer.getWidth() : wordBits;
}

LogicalResult ScalarSelector::getRegisterTypes(Type type, Value, SmallVectorImpl<Type> &types) {
  if (isInVectorBank(type))
    return vector->getRegisterTypes(type, types);
  auto integer = dyn_cast<IntegerType>(type);
  unsigned bits = integer ? integer.getWidth() : wordBits;
  if (auto pointer = dyn_cast<LLVM::LLVMPointerType>(type))
    if (dataLayout.getPointerSizeInBits(pointer.getAddressSpace()) != wordBits)
      return failure();
  // Beyond 64 bits an integer comes in whole i64 words.
  types.append(bits <= wordBits ? 1 : llvm::alignTo(bits, 64) / wordBits, arm.getGpr());
  return success();
}

Value ScalarSelector::buildConstant(int64_t value, unsigned bits) {
  Value result = arm.buildConstant(builder, value, bits);
  return value >= 0 && (bits >= 32 || value <= UINT16_MAX)
             ? noteActiveBits(result, llvm::bit_width(static_cast<uint64_t>(value)))
             : result;
}

Value ScalarSelector::toRegister(Value part, bool wide) {
  std::optional<int64_t> constant = mach::matchImm(part);
  return constant ? buildConstant(*constant, wide ? 64 : 32) : part;
}

Value ScalarSelector::toRegisterOrZero(Value part, bool wide) {
  if (isA64() && mach::matchImm(part) == 0)
    return builder.physReg(arm.getGpr(kA64ZeroRegister));
  return toRegister(part, wide);
}

Value ScalarSelector::materialize(Value part, mach::RegType) { return toRegister(part, isA64()); }

SmallVector<Value, 2> ScalarSelector::getCoreParts(Value source) {
  Parts parts = getParts(source);
  for (Value &part : parts)
    part = toRegister(part, isWide(source));
  return parts;
}

Value ScalarSelector::getCore(Value source) { return toRegister(get(source), isWide(source)); }

Value ScalarSelector::getExtended(Value source, bool isSigned) {
  return toRegister(extend(get(source), getBits(source), isSigned, false), false);
}

mach::InstOp ScalarSelector::emit(Role role, bool wide, ValueRange operands,
                                  mach::InstBuilder::Fields fields) {
  return builder.inst(core.get(role, wide), operands, fields);
}

bool ScalarSelector::isDeferred(Operation *op) {
  if (belongsToVectorRules(op))
    return false;
  // A comparison is repeated for each use, so that its flags are short-lived.
  if (isa<LLVM::ICmpOp, LLVM::FCmpOp>(op))
    return !op->getOperand(0).getType().isInteger(1);
  // These only occur in the high half of a product, which the truncation selects.
  if (isa<LLVM::ZExtOp, LLVM::SExtOp, LLVM::MulOp, LLVM::LShrOp>(op))
    return getBits(op->getResult(0)) > 64;
  return isa<LLVM::AllocaOp>(op) && op->getBlock()->isEntryBlock();
}

LogicalResult ScalarSelector::selectConstant(Operation *op) {
  Value result = op->getResult(0);
  SmallVector<Type> types;
  if (failed(getPartTypes(result.getType(), result, types)))
    return failure();
  if (isa<LLVM::ZeroOp>(op))
    return define(op, Parts(types.size(), builder.imm(0)));
  std::optional<APInt> value = prepare::matchInteger(result);
  if (!value)
    return refuse(op) << "it is no integer";
  APInt words = value->sextOrTrunc(getBits(result)).sext(types.size() * wordBits);
  Parts parts;
  for (unsigned bit = 0; bit < words.getBitWidth(); bit += wordBits)
    parts.push_back(builder.imm(words.extractBits(wordBits, bit).getSExtValue()));
  return define(op, parts);
}

LogicalResult ScalarSelector::selectIntrinsic(LLVM::CallIntrinsicOp op) {
  if (std::optional<LogicalResult> selected = selectFrameIntrinsic(op))
    return *selected;
  llvm::Intrinsic::ID id = prepare::getIntrinsicId(op);
  if (id == llvm::Intrinsic::trap) {
    emit(Role::trap, false, {});
    return success();
  }
  if (id == llvm::Intrinsic::threadlocal_address)
    return define(op, getCore(op.getOperand(0)));
  if (id == llvm::Intrinsic::thread_pointer)
    return define(op, buildThreadPointer());
  Value result = op.getNumResults() == 1 ? op.getResult(0) : nullptr;
  if (result && (result.getType().isInteger(32) || result.getType().isInteger(wordBits))) {
    auto selectUnary = [&](Role role) {
      return define(op, emitValue(role, isWide(result), getCore(op.getOperand(0))));
    };
    switch (id) {
    case llvm::Intrinsic::ctlz:
      return selectUnary(Role::clz);
    case llvm::Intrinsic::bitreverse:
      return selectUnary(Role::rbit);
    case llvm::Intrinsic::bswap:
      return selectUnary(Role::rev);
    case llvm::Intrinsic::fshr:
      return selectFunnelShift(op);
    default:
      break;
    }
  }
  return selectCoreIntrinsic(op);
}

LogicalResult ScalarSelector::selectScalar(Operation *op) {
  auto isAtomic = [](auto access) {
    return access.getOrdering() != LLVM::AtomicOrdering::not_atomic;
  };
  return TypeSwitch<Operation *, LogicalResult>(op)
      .Case([&](LLVM::AddOp) { return selectAddOrSubtract(op, /*subtracts=*/false); })
      .Case([&](LLVM::GEPOp gep) { return selectGep(gep); })
      .Case([&](LLVM::LoadOp load) {
        return isAtomic(load) ? selectAtomicLoad(load) : selectLoad(load);
      })
      .Case([&](LLVM::StoreOp store) {
        return isAtomic(store) ? selectAtomicStore(store) : selectStore(store);
      })
      .Case([&](LLVM::CondBrOp branch) { return selectBranch(branch); })
      .Case([&](LLVM::SubOp) { return selectAddOrSubtract(op, /*subtracts=*/true); })
      .Case([&](LLVM::MulOp) { return selectMultiply(op); })
      .Case([&](LLVM::SDivOp) { return selectDivide(op, /*isSigned=*/true); })
      .Case([&](LLVM::UDivOp) { return selectDivide(op, /*isSigned=*/false); })
      .Case([&](LLVM::AndOp) { return selectLogic(op, Role::and_); })
      .Case([&](LLVM::OrOp) { return selectLogic(op, Role::orr); })
      .Case([&](LLVM::XOrOp) { return selectLogic(op, Role::eor); })
      .Case([&](LLVM::ShlOp) { return selectShift(op, Shift::lsl); })
      .Case([&](LLVM::LShrOp) { return selectShift(op, Shift::lsr); })
      .Case([&](LLVM::AShrOp) { return selectShift(op, Shift::asr); })
      .Case([&](LLVM::ZExtOp) { return selectExtend(op, /*isSigned=*/false); })
      .Case([&](LLVM::SExtOp) { return selectExtend(op, /*isSigned=*/true); })
      .Case([&](LLVM::TruncOp) { return selectTruncate(op); })
      .Case([&](LLVM::SelectOp choice) { return selectChoice(choice); })
      .Case([&](LLVM::AllocaOp alloca) { return selectAlloca(alloca); })
      .Case([&](LLVM::AddressOfOp address) { return selectAddressOf(op, address.getGlobalName()); })
      .Case([&](LLVM::DSOLocalEquivalentOp f) { return selectAddressOf(op, f.getFunctionName()); })
      .Case([&](LLVM::CallIntrinsicOp call) { return selectIntrinsic(call); })
      .Case<LLVM::ICmpOp, LLVM::FCmpOp>(
          [&](Operation *) { return define(op, buildBoolean(getCondition(op->getResult(0)))); })
      .Case<LLVM::PtrToIntOp, LLVM::IntToPtrOp, LLVM::BitcastOp>([&](Operation *) -> LogicalResult {
        if (getBits(op->getOperand(0)) != getBits(op->getResult(0)))
          return refuse(op) << "the integer must be as wide as the pointer";
        return define(op, getParts(op->getOperand(0)));
      })
      .Case([&](LLVM::SwitchOp table) { return selectTable(table); })
      .Case([&](LLVM::AtomicRMWOp update) { return selectAtomicUpdate(update); })
      .Case([&](LLVM::AtomicCmpXchgOp exchange) { return selectExchange(exchange); })
      .Case([&](LLVM::FenceOp fence) { return selectFence(fence); })
      .Case([&](LLVM::UnreachableOp) {
        emit(Role::unreachable, false, {});
        return success();
      })
      .Default([&](Operation *) { return refuse(op) << "it is not supported on Arm"; });
}

LogicalResult ScalarSelector::select(Operation *op) {
  if (auto call = dyn_cast<LLVM::CallOp>(op))
    return selectCall(call);
  if (auto exit = dyn_cast<LLVM::ReturnOp>(op))
    return selectReturn(exit);
  if (auto assembly = dyn_cast<LLVM::InlineAsmOp>(op))
    return selectInlineAsm(assembly);
  if (belongsToVectorRules(op))
    return vector->select(op);
  if (isa<LLVM::ConstantOp, LLVM::ZeroOp>(op))
    return selectConstant(op);

  auto isLegal = [&](Type type) {
    if (auto pointer = dyn_cast<LLVM::LLVMPointerType>(type))
      return dataLayout.getPointerSizeInBits(pointer.getAddressSpace()) == wordBits;
    return type.isInteger() &&
           llvm::is_contained({1U, 8U, 16U, 32U, 64U}, type.getIntOrFloatBitWidth());
  };
  bool hasOwnCheck =
      isa<LLVM::TruncOp, LLVM::CallIntrinsicOp, LLVM::FCmpOp, LLVM::AtomicCmpXchgOp>(op) ||
      op->hasTrait<OpTrait::IsTerminator>();
  if (!hasOwnCheck)
    for (Type type : llvm::concat<Type>(op->getOperandTypes(), op->getResultTypes()))
      if (!isLegal(type))
        return refuse(op) << type << " is not a legal type";
  return selectScalar(op);
}
