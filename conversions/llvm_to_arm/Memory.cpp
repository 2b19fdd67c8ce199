// Addresses, and the loads and stores of core registers.

#include "conversions/llvm_to_arm/ScalarSelector.h"
#include "passes/prepare/Patterns.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::arm;

/// How many additions of constants an address looks through.
constexpr unsigned kMaxFoldedAdditions = 4;
constexpr uint64_t kMaxObjectBytes = uint64_t(1) << 30;

Value ScalarSelector::buildOffset(Value base, int64_t offset) {
  return toRegister(buildAlu(Role::add, isA64(), base, builder.imm(offset)), isA64());
}

Value ScalarSelector::buildIndexed(Value base, Value index, unsigned shift) {
  return toRegister(buildAlu(Role::add, isA64(), base, {index, Shift::lsl, shift}), isA64());
}

Value ScalarSelector::addScaledIndex(Value base, Value index, int64_t scale) {
  bool wide = isA64();
  unsigned bits = getBits(index);
  if (auto shift = index.getDefiningOp<LLVM::ShlOp>();
      shift && bits >= wordBits && index.hasOneUse())
    if (std::optional<APInt> amount = prepare::matchInteger(shift.getRhs());
        amount && amount->ult(16) && llvm::isInt<16>(scale)) {
      index = shift.getLhs();
      scale *= int64_t(1) << amount->getZExtValue();
    }
  scale = llvm::SignExtend64(scale, wordBits);
  uint64_t size = llvm::AbsoluteValue(scale);
  if (size == 0)
    return base;
  if (!llvm::isPowerOf2_64(size)) {
    Value extended = toRegister(extend(get(index), bits, /*isSigned=*/true, wide), wide);
    return emitValue(Role::madd, wide, {extended, buildConstant(scale, wordBits), base});
  }

  if (LLVM::MulOp product = matchProduct(index); product && scale == 1 && bits == wordBits)
    return buildMultiplyAdd(product, base, /*subtracts=*/false);

  Role role = scale < 0 ? Role::sub : Role::add;
  unsigned amount = llvm::Log2_64(size);
  std::optional<Flexible> operand;
  if (wide && bits == 32 && amount <= 4)
    operand = Flexible(getCore(index), Extend::sxtw, amount);
  else if (bits == wordBits)
    operand = amount == 0 ? matchFlexible(index, role) : matchExtension(index, amount);
  if (!operand)
    operand = Flexible(extend(get(index), bits, /*isSigned=*/true, wide), Shift::lsl, amount);
  return buildAlu(role, wide, base, *operand);
}

LogicalResult ScalarSelector::selectGep(LLVM::GEPOp op) {
  prepare::Address address = layout.decompose(op);
  Value result = getCore(address.base);
  for (auto [index, scale] : address.terms)
    result = toRegister(addScaledIndex(result, index, scale), isA64());
  return define(op, buildOffset(result, address.offset));
}

static bool fitsScaled(int64_t offset, const AddressForms &forms) {
  return offset >= forms.minOffset && offset <= forms.maxOffset && offset % forms.multiple == 0;
}

static bool fits(int64_t offset, const AddressForms &forms) {
  return fitsScaled(offset, forms) || (forms.unscaled && llvm::isInt<9>(offset));
}

/// Works on the additions that made `base`. They are removed later if nothing else uses them.
Address ScalarSelector::foldAddress(Value base, int64_t offset, const AddressForms &forms,
                                    bool foldsIndex) {
  bool wide = isA64();
  std::optional<Address> best;
  for (unsigned depth = 0;; ++depth) {
    if (fits(offset, forms))
      best = Address{base, offset};
    auto inst = base.getDefiningOp<mach::InstOp>();
    bool adds = isForm(inst, Role::add, wide);
    std::optional<int64_t> addend =
        adds || isForm(inst, Role::sub, wide) ? mach::matchImm(inst->getOperand(1)) : std::nullopt;
    if (!addend || depth == kMaxFoldedAdditions)
      break;
    offset += adds ? *addend : -*addend;
    base = inst->getOperand(0);
  }
  if (!best)
    return {buildOffset(base, offset)};
  auto sum = best->base.getDefiningOp<mach::InstOp>();
  if (!foldsIndex || best->offset != 0 || !sum || sum->getBlock() != builder.getBlock())
    return *best;

  Address indexed;
  indexed.shift = sum.getField(core.fields.amount);
  if (isForm(sum, Role::add, wide, Shape::extended)) {
    indexed.extend = static_cast<Extend>(sum.getField(core.fields.extend));
    if (!forms.extendsIndex || (indexed.extend != Extend::uxtw && indexed.extend != Extend::sxtw))
      return *best;
  } else if (isForm(sum, Role::add, wide, Shape::shifted)) {
    if (static_cast<Shift>(sum.getField(core.fields.shift)) != Shift::lsl)
      return *best;
  } else if (!isForm(sum, Role::add, wide)) {
    return *best;
  }
  indexed.base = sum->getOperand(0);
  indexed.index = sum->getOperand(1);
  bool isEncodable = isa<mach::RegType>(indexed.index.getType()) && indexed.shift < 32 &&
                     (forms.indexShifts >> indexed.shift & 1) != 0;
  return isEncodable ? indexed : *best;
}

Address ScalarSelector::matchAddress(Value pointer, const AddressForms &forms, int64_t offset) {
  // If the sum is needed anyway, an index would only keep its operands alive.
  bool onlyAddresses =
      !pointer.hasNUsesOrMore(4) && llvm::all_of(pointer.getUsers(), [](Operation *user) {
        return isa<LLVM::LoadOp, LLVM::StoreOp>(user);
      });
  return foldAddress(getCore(pointer), offset, forms, onlyAddresses);
}

AddressForms ScalarSelector::getAddressForms(Role role, bool wide) const {
  const mach::FieldDesc &offset = core.get(role, wide).form->fields.front();
  const mach::FieldDesc &amount = core.get(role, wide, Shape::indexed).form->fields.front();
  AddressForms forms = {offset.min, offset.max, offset.multiple};
  forms.unscaled = static_cast<bool>(core.get(role, wide, Shape::unscaled));
  for (int32_t shift = 0; shift <= amount.max; shift += amount.multiple)
    forms.indexShifts |= 1U << shift;
  forms.extendsIndex = static_cast<bool>(core.get(role, wide, Shape::sxtw));
  return forms;
}

mach::InstOp ScalarSelector::emitAccess(Role role, bool wide, const Address &address,
                                        Value stored) {
  SmallVector<Value, 3> operands;
  if (stored)
    operands.push_back(stored);
  operands.push_back(address.base);
  if (!address.index) {
    bool isScaled = core.get(role, wide).form->fields.front().accepts(address.offset);
    return builder.inst(core.get(role, wide, isScaled ? Shape::plain : Shape::unscaled), operands,
                        {{core.fields.offset, address.offset}});
  }
  operands.push_back(address.index);
  Shape shape = address.extend == Extend::sxtw ? Shape::sxtw : Shape::uxtw;
  return builder.inst(core.get(role, wide, address.extend == Extend::uxtx ? Shape::indexed : shape),
                      operands, {{core.fields.amount, address.shift}});
}

static Role bySize(unsigned bits, Role byte, Role half, Role word) {
  if (bits == 8)
    return byte;
  return bits == 16 ? half : word;
}

LogicalResult ScalarSelector::selectLoad(LLVM::LoadOp op) {
  Value result = op.getResult();
  if (getBits(result) == 1)
    return refuse(op) << "i1 is not a legal type in memory";
  unsigned bits = getBits(result);
  Role role = bySize(bits, Role::ldrb, Role::ldrh, Role::ldr);
  bool wide = isWide(result);
  auto extension = result.hasOneUse() ? dyn_cast<LLVM::SExtOp>(*result.user_begin()) : nullptr;
  if (extension && (getBits(extension) > wordBits || !llvm::isPowerOf2_32(getBits(extension))))
    extension = nullptr;
  if (extension) {
    role = bySize(bits, Role::ldrsb, Role::ldrsh, Role::ldrsw);
    wide = isWide(extension);
  }

  AddressForms forms = getAddressForms(role, wide);
  Parts parts;
  for (unsigned bit = 0; bit < bits; bit += wordBits) {
    if (isPair(result))
      forms.indexShifts = 0;
    mach::InstOp load = emitAccess(role, wide, matchAddress(op.getAddr(), forms, bit / 8));
    if (op.getVolatile_() || op.getOrdering() != LLVM::AtomicOrdering::not_atomic)
      load.setAccess(mach::Access::Volatile);
    else if (op.getInvariant())
      load.setAccess(mach::Access::Invariant);
    parts.push_back(load->getResult(0));
  }

  if (extension) {
    signedBits[parts.front()] = bits;
    map(extension, parts);
  } else {
    noteActiveBits(parts.front(), bits);
  }
  return define(op, parts);
}

LogicalResult ScalarSelector::selectStore(LLVM::StoreOp op) {
  Value data = op.getValue();
  if (getBits(data) == 1)
    return refuse(op) << "i1 is not a legal type in memory";
  Role role = bySize(getBits(data), Role::strb, Role::strh, Role::str);
  bool wide = isWide(data);
  AddressForms forms = getAddressForms(role, wide);
  if (isPair(data))
    forms.indexShifts = 0;

  int64_t offset = 0;
  for (Value part : getParts(data)) {
    Value stored = toRegisterOrZero(part, wide);
    mach::InstOp store = emitAccess(role, wide, matchAddress(op.getAddr(), forms, offset), stored);
    if (op.getVolatile_() || op.getOrdering() != LLVM::AtomicOrdering::not_atomic)
      store.setAccess(mach::Access::Volatile);
    offset += arm.getWordBytes();
  }
  return success();
}

/// An object that needs more alignment than the stack has gets room to find it in.
Value ScalarSelector::createSlot(uint64_t size, uint64_t alignment) {
  uint64_t given = std::min<uint64_t>(alignment, arm.getStackAlignment());
  OpBuilder start = OpBuilder::atBlockBegin(&function.front());
  return mach::SlotOp::create(start, builder.getLoc(), start.getType<mach::ImmType>(),
                              size + alignment - given, given);
}

Value ScalarSelector::buildSlotAddress(Value slot, uint64_t alignment) {
  Value address = emitValue(Role::slot_address, isA64(), slot);
  if (alignment <= arm.getStackAlignment())
    return address;
  address = buildOffset(address, static_cast<int64_t>(alignment - arm.getStackAlignment()));
  return buildAlu(Role::and_, isA64(), address, builder.imm(-static_cast<int64_t>(alignment)));
}

Value ScalarSelector::buildStackObject(uint64_t size, uint64_t alignment) {
  return buildSlotAddress(createSlot(size, alignment), alignment);
}

LogicalResult ScalarSelector::selectAlloca(LLVM::AllocaOp op) {
  std::optional<APInt> count = prepare::matchInteger(op.getArraySize());
  if (!count || !op->getBlock()->isEntryBlock())
    return refuse(op) << "a stack object of dynamic size needs arm-lower-calls to run first";
  uint64_t size =
      llvm::SaturatingMultiply(layout.getAllocSize(op.getElemType()), count->getLimitedValue());
  uint64_t alignment =
      std::max(op.getAlignment().value_or(1), layout.getAlignment(op.getElemType()));
  if (size > kMaxObjectBytes || alignment > kMaxObjectBytes || !llvm::isPowerOf2_64(alignment))
    return refuse(op) << "a stack object may have 1 GiB, and needs a power of two as alignment";
  Value &slot = slots[op];
  if (!slot) {
    slot = createSlot(size, alignment);
    if (Attribute distance = op->getDiscardableAttr(kGuardDistanceAttrName))
      slot.getDefiningOp()->setDiscardableAttr(kGuardDistanceAttrName, distance);
  }
  return define(op, buildSlotAddress(slot, alignment));
}

Value ScalarSelector::buildConstantData(ArrayRef<uint8_t> bytes, uint64_t alignment) {
  return arm.buildSymbolAddress(builder, symbols.getConstant(builder.getLoc(), bytes, alignment),
                                /*isLocal=*/true);
}
