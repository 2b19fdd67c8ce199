// Integer arithmetic in one register.

#include "conversions/llvm_to_arm/ScalarSelector.h"
#include "passes/prepare/Intrinsics.h"
#include "passes/prepare/Patterns.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::arm;

static std::optional<int64_t> matchConstant(Value source) {
  std::optional<APInt> value = prepare::matchInteger(source);
  return value ? value->trySExtValue() : std::nullopt;
}

/// The op behind `source`, if folding it into its user saves work.
template <typename Op>
static Op matchFoldable(Value source) {
  return prepare::isUsedOnceNearby(source) ? source.getDefiningOp<Op>() : Op();
}

/// The operands of a commutative op, with a constant last.
static std::pair<Value, Value> getOrderedOperands(Operation *op) {
  if (matchConstant(op->getOperand(0)))
    return {op->getOperand(1), op->getOperand(0)};
  return {op->getOperand(0), op->getOperand(1)};
}

static int64_t wrap(uint64_t value, bool wide) { return llvm::SignExtend64(value, wide ? 64 : 32); }

static Role getRole(Shift shift) {
  constexpr Role roles[] = {Role::lsl, Role::lsr, Role::asr, Role::ror};
  return roles[static_cast<unsigned>(shift)];
}

/// Whether `result` is the new base of an access, which is whole whatever the size of the data.
static bool isWrittenBack(mach::InstOp inst, Value result) {
  ArrayRef<mach::OperandDesc> results = inst.getForm().results;
  return !results.empty() && results.back().name == "next" &&
         result == inst->getResult(results.size() - 1);
}

unsigned ScalarSelector::getActiveBits(Value part) const {
  if (auto known = activeBits.find(part); known != activeBits.end())
    return known->second;
  auto inst = part.getDefiningOp<mach::InstOp>();
  bool isNarrow = inst && inst.getRow().table == &core.table &&
                  inst.getForm().variant.starts_with("w") && !isWrittenBack(inst, part);
  return isNarrow ? 32 : wordBits;
}

Value ScalarSelector::noteActiveBits(Value part, unsigned bits) {
  if (isa<mach::RegType>(part.getType()) && bits < getActiveBits(part))
    activeBits[part] = bits;
  return part;
}

Value ScalarSelector::buildBitField(Value part, unsigned lsb, unsigned width, bool isSigned,
                                    bool wide) {
  Value result = emitValue(isSigned ? Role::sbfx : Role::ubfx, wide, toRegister(part, wide),
                           {{core.fields.lsb, lsb}, {core.fields.width, width}});
  (isSigned ? signedBits : activeBits)[result] = width;
  return result;
}

/// Extends the low `bits` of a part to 32 bits or, if `wide`, to 64.
Value ScalarSelector::extend(Value part, unsigned bits, bool isSigned, bool wide) {
  if (bits >= (wide ? 64 : 32))
    return part;
  if (std::optional<int64_t> constant = mach::matchImm(part))
    return builder.imm(isSigned ? llvm::SignExtend64(*constant, bits)
                                : *constant & static_cast<int64_t>(llvm::maxUIntN(bits)));
  if (getActiveBits(part) + unsigned(isSigned) <= bits)
    return part;
  if (auto known = signedBits.find(part);
      isSigned && !wide && known != signedBits.end() && known->second <= bits)
    return part;
  if (!isSigned && bits == 32)
    return emitValue(Role::mov, false, part);
  return buildBitField(part, 0, bits, isSigned, wide && (isSigned || bits > 32));
}

/// The instruction that does the same with another constant. The flags agree too, unless a negated
/// constant is its own negation.
static std::optional<std::pair<Role, uint64_t>> getComplement(Role role, uint64_t value) {
  constexpr std::pair<Role, Role> negating[] = {
      {Role::add, Role::sub}, {Role::adds, Role::subs}, {Role::cmp, Role::cmn}};
  constexpr std::pair<Role, Role> inverting[] = {{Role::and_, Role::bic}, {Role::adc, Role::sbc}};
  for (auto [a, b] : negating)
    if (role == a || role == b)
      return std::pair(role == a ? b : a, -value);
  for (auto [a, b] : inverting)
    if (role == a || role == b)
      return std::pair(role == a ? b : a, ~value);
  return std::nullopt;
}

mach::InstOp ScalarSelector::emitAlu(Role role, bool wide, Value lhs, Flexible rhs, Value carry) {
  if (std::optional<int64_t> constant = mach::matchImm(rhs.part)) {
    auto other = getComplement(role, *constant);
    bool isPlain = rhs.shape == Shape::plain;
    if (isPlain && arm.accepts(core.get(role, wide), wrap(*constant, wide))) {
      rhs.part = builder.imm(wrap(*constant, wide));
    } else if (isPlain && other &&
               arm.accepts(core.get(other->first, wide), wrap(other->second, wide))) {
      role = other->first;
      rhs.part = builder.imm(wrap(other->second, wide));
    } else {
      rhs.part = toRegister(rhs.part, wide);
    }
  }
  SmallVector<Value, 3> operands = {toRegister(lhs, wide), rhs.part};
  if (carry)
    operands.push_back(carry);
  mach::FormRef form = core.get(role, wide, rhs.shape);
  if (rhs.shape == Shape::plain)
    return builder.inst(form, operands);
  mach::FieldValue kind = rhs.shape == Shape::shifted
                              ? mach::FieldValue(core.fields.shift, static_cast<int>(rhs.shift))
                              : mach::FieldValue(core.fields.extend, static_cast<int>(rhs.extend));
  return builder.inst(form, operands, {kind, {core.fields.amount, rhs.amount}});
}

/// An instruction that sets no flags, or something cheaper if a constant allows it.
Value ScalarSelector::buildAlu(Role role, bool wide, Value lhs, Flexible rhs) {
  bool isLogic = role == Role::and_ || role == Role::orr || role == Role::eor;
  if (mach::matchImm(lhs) && rhs.shape == Shape::plain && (isLogic || role == Role::add))
    std::swap(lhs, rhs.part);
  std::optional<int64_t> constant =
      rhs.shape == Shape::plain ? mach::matchImm(rhs.part) : std::nullopt;
  if (!constant)
    return emitAlu(role, wide, lhs, rhs)->getResult(0);

  int64_t value = wrap(*constant, wide);
  uint64_t bits = wide ? value : static_cast<uint32_t>(value);
  if (value == 0 && role != Role::rsb)
    return role == Role::and_ ? builder.imm(0) : lhs;
  if (value == -1 && role == Role::and_)
    return lhs;
  if (value == -1 && role == Role::eor)
    return emitValue(Role::mvn, wide, toRegister(lhs, wide));
  bool fits = arm.accepts(core.get(role, wide), value);
  if (role == Role::and_ && !fits && llvm::isMask_64(bits))
    return buildBitField(lhs, 0, llvm::popcount(bits), /*isSigned=*/false, wide);

  // Two additions need no register for the constant.
  if ((role == Role::add || role == Role::sub) && !fits) {
    uint64_t size = llvm::AbsoluteValue(value);
    Role same = (value < 0) == (role == Role::add) ? Role::sub : Role::add;
    auto first = static_cast<int64_t>(arm.getAddendPiece(size));
    auto rest = static_cast<int64_t>(size - first);
    if (rest != 0 && size <= INT32_MAX && arm.accepts(core.get(same, wide), rest) &&
        !arm.accepts(core.get(same, wide), first + rest))
      return emitValue(
          same, wide,
          {emitValue(same, wide, {toRegister(lhs, wide), builder.imm(first)}), builder.imm(rest)});
  }
  Value result = emitAlu(role, wide, lhs, rhs)->getResult(0);
  return role == Role::and_ ? noteActiveBits(result, llvm::bit_width(bits)) : result;
}

Value ScalarSelector::buildShift(Shift shift, bool wide, Value part, unsigned amount) {
  if (amount == 0 || mach::matchImm(part) == 0)
    return part;
  Value result = emitValue(getRole(shift), wide, {toRegister(part, wide), builder.imm(amount)});
  if (shift != Shift::lsr)
    return result;
  unsigned active = std::min(getActiveBits(part), wide ? 64U : 32U);
  return noteActiveBits(result, active - std::min(active, amount));
}

/// An operand that A64's additions and addresses extend, and shift by `amount`.
std::optional<ScalarSelector::Flexible> ScalarSelector::matchExtension(Value source,
                                                                       unsigned amount) {
  Operation *op = source.getDefiningOp();
  if (!isA64() || amount > 4 || !isa_and_present<LLVM::ZExtOp, LLVM::SExtOp>(op))
    return std::nullopt;
  Value narrow = op->getOperand(0);
  unsigned bits = getBits(narrow);
  // An extension that costs nothing is better left alone.
  if (!llvm::is_contained({8U, 16U, 32U}, bits) || get(narrow) == get(source))
    return std::nullopt;
  unsigned kind = llvm::Log2_32(bits / 8) + (isa<LLVM::SExtOp>(op) ? 4 : 0);
  return Flexible(getCore(narrow), static_cast<Extend>(kind), amount);
}

ScalarSelector::Flexible ScalarSelector::matchFlexible(Value source, Role role) {
  Operation *op = matchFoldable<LLVM::ShlOp>(source);
  unsigned bits = getBits(source);
  // A right shift needs defined high bits.
  if (!op && bits >= 32)
    op = matchFoldable<LLVM::LShrOp>(source);
  if (!op && bits >= 32)
    op = matchFoldable<LLVM::AShrOp>(source);
  bool extends = static_cast<bool>(core.get(role, isWide(source), Shape::extended));
  // A64's additions, which are what can extend, cannot rotate.
  if (auto funnel = matchFoldable<LLVM::CallIntrinsicOp>(source);
      !extends && prepare::getIntrinsicId(funnel) == llvm::Intrinsic::fshr &&
      funnel.getOperand(0) == funnel.getOperand(1))
    if (std::optional<APInt> count = prepare::matchInteger(funnel.getOperand(2)))
      return {getCore(funnel.getOperand(0)), Shift::ror, static_cast<unsigned>(count->urem(bits))};
  std::optional<int64_t> amount = op ? matchConstant(op->getOperand(1)) : std::nullopt;
  if (!amount || *amount <= 0 || *amount >= bits) {
    // An extended operand is slow, so an extension in another block, perhaps before a loop, stays.
    Value part = get(source);
    std::optional<Flexible> extended = extends && part.getParentBlock() == builder.getBlock()
                                           ? matchExtension(source, 0)
                                           : std::nullopt;
    return extended ? *extended : Flexible(part);
  }
  if (!isa<LLVM::ShlOp>(op))
    return {getCore(op->getOperand(0)), isa<LLVM::LShrOp>(op) ? Shift::lsr : Shift::asr,
            static_cast<unsigned>(*amount)};
  if (auto extended = extends ? matchExtension(op->getOperand(0), *amount) : std::nullopt)
    return *extended;
  return {getCore(op->getOperand(0)), Shift::lsl, static_cast<unsigned>(*amount)};
}

/// Whether a product needs a multiplication, and not just a shift and an addition.
static bool needsMultiplier(LLVM::MulOp product) {
  std::optional<int64_t> factor = matchConstant(getOrderedOperands(product).second);
  return !factor || *factor <= 0 ||
         (!llvm::isPowerOf2_64(*factor) && !llvm::isPowerOf2_64(*factor - 1));
}

/// A product that an addition should compute itself, or null.
LLVM::MulOp ScalarSelector::matchProduct(Value source) {
  auto product = matchFoldable<LLVM::MulOp>(source);
  return product && needsMultiplier(product) ? product : LLVM::MulOp();
}

Value ScalarSelector::buildMultiplyAdd(LLVM::MulOp product, Value sum, bool subtracts) {
  bool wide = isWide(product);
  if (wide && !subtracts)
    for (bool isSigned : {false, true})
      if (Value a = matchWidened(product.getLhs(), isSigned))
        if (Value b = matchWidened(product.getRhs(), isSigned))
          return emitValue(isSigned ? Role::smaddl : Role::umaddl, wide,
                           {toRegister(a, false), toRegister(b, false), sum});
  return emitValue(subtracts ? Role::msub : Role::madd, wide,
                   {getCore(product.getLhs()), getCore(product.getRhs()), sum});
}

/// `source` plus or minus `carry`, if that is a comparison which the carry flag holds; else null.
Value ScalarSelector::buildWithCarry(Value source, Value carry, bool subtracts) {
  auto extension = matchFoldable<LLVM::ZExtOp>(carry);
  if (!extension || !extension.getArg().getDefiningOp<LLVM::ICmpOp>())
    return {};
  bool wide = isWide(source);
  Operation *partial = subtracts ? matchFoldable<LLVM::SubOp>(source).getOperation()
                                 : matchFoldable<LLVM::AddOp>(source).getOperation();
  Value lhs = getCore(partial ? partial->getOperand(0) : source);
  Value rhs = partial ? get(partial->getOperand(1)) : builder.imm(0);
  if (isA64())
    rhs = toRegisterOrZero(rhs, wide);
  Condition condition = getCondition(extension.getArg());
  if (condition.code != (subtracts ? Cond::lo : Cond::hs))
    return {};
  return emitAlu(subtracts ? Role::sbc : Role::adc, wide, lhs, rhs, condition.flags)->getResult(0);
}

LogicalResult ScalarSelector::selectAddOrSubtract(Operation *op, bool subtracts) {
  Value lhs = op->getOperand(0);
  Value rhs = op->getOperand(1);
  if (isPair(lhs))
    return define(op, buildPairSum(op, subtracts));
  bool wide = isWide(lhs);
  if (Value sum = buildWithCarry(lhs, rhs, subtracts))
    return define(op, sum);
  for (auto [base, step] : {std::pair(lhs, rhs), {rhs, lhs}})
    if (auto count = matchFoldable<LLVM::ZExtOp>(step);
        count && !subtracts && count.getArg().getDefiningOp<LLVM::ICmpOp>()) {
      Value same = getCore(base);
      Value more = buildAlu(Role::add, wide, same, builder.imm(1));
      return define(op, buildChoice(getCondition(count.getArg()), wide, more, same));
    }
  if (!subtracts && matchProduct(lhs) && !matchConstant(rhs))
    std::swap(lhs, rhs);
  if (LLVM::MulOp product = matchProduct(rhs))
    return define(op, buildMultiplyAdd(product, getCore(lhs), subtracts));

  Role role = subtracts ? Role::sub : Role::add;
  if (subtracts && matchConstant(lhs) == 0)
    return define(op, emitValue(Role::neg, wide, getCore(rhs)));
  Flexible right = matchFlexible(rhs, role);
  Role reversed = subtracts ? Role::rsb : Role::add;
  if (right.shape == Shape::plain && !mach::matchImm(right.part) && core.get(reversed, wide)) {
    Flexible left = matchFlexible(lhs, reversed);
    if (left.shape != Shape::plain || mach::matchImm(left.part))
      return define(op, buildAlu(reversed, wide, right.part, left));
  }
  return define(op, buildAlu(role, wide, get(lhs), right));
}

/// `x`, if `source` is a `~x` that its user should compute itself.
static Value matchFoldableNot(Value source) {
  return prepare::isUsedOnceNearby(source) ? prepare::matchNot(source) : Value();
}

LogicalResult ScalarSelector::selectLogic(Operation *op, Role role) {
  auto [lhs, rhs] = getOrderedOperands(op);
  if (isPair(lhs)) {
    Parts a = getParts(lhs);
    Parts b = getParts(rhs);
    return define(op, {buildAlu(role, false, a[0], b[0]), buildAlu(role, false, a[1], b[1])});
  }
  bool wide = isWide(lhs);
  unsigned bits = getBits(lhs);
  if (Value joint = bits == 1 ? buildJunction(op->getResult(0)) : nullptr)
    return define(op, joint);

  if (std::optional<APInt> mask = prepare::matchInteger(rhs)) {
    auto shift = lhs.getDefiningOp<LLVM::LShrOp>();
    std::optional<int64_t> lsb = shift ? matchConstant(shift.getRhs()) : std::nullopt;
    if (role == Role::and_ && mask->isMask() && lsb > 0 && *lsb < bits &&
        *lsb + mask->popcount() <= bits)
      return define(op, buildBitField(get(shift.getLhs()), *lsb, mask->popcount(), false, wide));
    // A narrow constant with zeros above it keeps the high bits clear, if they were.
    Value part = get(lhs);
    Value result =
        buildAlu(role, wide, part, builder.imm(static_cast<int64_t>(mask->getZExtValue())));
    return define(op, noteActiveBits(result, std::max(getActiveBits(part), mask->getActiveBits())));
  }

  Role inverting = role == Role::and_ ? Role::bic : Role::orn;
  if (role != Role::eor && core.get(inverting, wide)) {
    if (matchFoldableNot(lhs))
      std::swap(lhs, rhs);
    if (Value inverted = matchFoldableNot(rhs))
      return define(
          op, emitAlu(inverting, wide, get(lhs), matchFlexible(inverted, inverting))->getResult(0));
  }
  Flexible right = matchFlexible(rhs, role);
  if (right.shape == Shape::plain)
    if (Flexible left = matchFlexible(lhs, role); left.shape != Shape::plain)
      return define(op, buildAlu(role, wide, right.part, left));
  Value left = get(lhs);
  Value result = buildAlu(role, wide, left, right);
  unsigned a = getActiveBits(left);
  unsigned b = right.shape == Shape::plain ? getActiveBits(right.part) : wordBits;
  return define(op, noteActiveBits(result, role == Role::and_ ? std::min(a, b) : std::max(a, b)));
}

/// The 32-bit part of which a 64-bit source is the extension, or null.
Value ScalarSelector::matchWidened(Value source, bool isSigned) {
  if (std::optional<int64_t> constant = matchConstant(source))
    return (isSigned ? llvm::isInt<32>(*constant) : llvm::isUInt<32>(*constant))
               ? builder.imm(wrap(*constant, false))
               : nullptr;
  Operation *op = source.getDefiningOp();
  if (isSigned ? !isa_and_present<LLVM::SExtOp>(op) : !isa_and_present<LLVM::ZExtOp>(op))
    return nullptr;
  unsigned bits = getBits(op->getOperand(0));
  return bits <= 32 ? extend(get(op->getOperand(0)), bits, isSigned, false) : nullptr;
}

LogicalResult ScalarSelector::selectMultiply(Operation *op) {
  auto [lhs, rhs] = getOrderedOperands(op);
  bool wide = isWide(lhs);
  if (!isPair(lhs) && !needsMultiplier(cast<LLVM::MulOp>(op))) {
    int64_t factor = matchConstant(rhs).value_or(1);
    Value part = getCore(lhs);
    unsigned amount = llvm::Log2_64(factor);
    return define(op, llvm::isPowerOf2_64(factor)
                          ? buildShift(Shift::lsl, wide, part, amount)
                          : buildAlu(Role::add, wide, part, {part, Shift::lsl, amount}));
  }
  if (getBits(lhs) == 64)
    for (bool isSigned : {false, true})
      if (Value a = matchWidened(lhs, isSigned))
        if (Value b = matchWidened(rhs, isSigned))
          return define(op, emit(isSigned ? Role::smull : Role::umull, wide,
                                 {toRegister(a, false), toRegister(b, false)})
                                ->getResults());
  if (isPair(lhs))
    return define(op, buildPairProduct(op));
  return define(op, emitValue(Role::mul, wide, {getCore(lhs), getCore(rhs)}));
}

LogicalResult ScalarSelector::selectDivide(Operation *op, bool isSigned) {
  Value lhs = op->getOperand(0);
  if (getBits(lhs) < 32 || isPair(lhs) || (!isA64() && !target.has(Feature::hwdiv_arm)))
    return refuse(op) << "no instruction divides this type: run arm-legalize-types";
  return define(op, emitValue(isSigned ? Role::sdiv : Role::udiv, isWide(lhs),
                              {getCore(lhs), getCore(op->getOperand(1))}));
}

LogicalResult ScalarSelector::selectShift(Operation *op, Shift shift) {
  Value source = op->getOperand(0);
  Value count = op->getOperand(1);
  unsigned bits = getBits(source);
  bool wide = isWide(source);
  bool isSigned = shift == Shift::asr;
  if (std::optional<APInt> constant = prepare::matchInteger(count)) {
    // The result is poison if the amount is too large.
    unsigned amount = constant->getLimitedValue(bits - 1);
    if (isPair(source))
      return define(op, buildPairShift(getParts(source), shift, amount));
    if (bits < 32 && shift != Shift::lsl)
      return define(op, buildBitField(get(source), amount, bits - amount, isSigned, false));
    return define(op, buildShift(shift, wide, get(source), amount));
  }

  // A64 reads five or six bits of the amount, and A32 eight, so undefined high bits do no harm.
  if (auto mask = count.getDefiningOp<LLVM::AndOp>();
      mask && isA64() && bits >= 32 && matchConstant(mask.getRhs()) == bits - 1)
    count = mask.getLhs();
  Value amount = bits == 1 ? getExtended(count, false) : getCore(count);
  if (isPair(source))
    return define(op, buildPairShift(getParts(source), shift, amount));
  Value part = shift == Shift::lsl || wide ? getCore(source) : getExtended(source, isSigned);
  return define(op, emitValue(getRole(shift), wide, {part, amount}));
}

LogicalResult ScalarSelector::selectFunnelShift(Operation *op) {
  Value high = op->getOperand(0);
  Value low = op->getOperand(1);
  unsigned bits = getBits(high);
  bool wide = isWide(high);
  std::optional<APInt> constant = prepare::matchInteger(op->getOperand(2));
  if (!constant && high != low)
    return refuse(op) << "a funnel shift of two values needs a constant amount";
  if (!constant)
    return define(op, emitValue(Role::ror, wide, {getCore(low), getCore(op->getOperand(2))}));
  unsigned amount = constant->urem(bits);
  if (high == low || amount == 0)
    return define(op, buildShift(Shift::ror, wide, get(low), amount));
  return define(op, buildAlu(Role::orr, wide, buildShift(Shift::lsr, wide, get(low), amount),
                             {getCore(high), Shift::lsl, bits - amount}));
}

LogicalResult ScalarSelector::selectExtend(Operation *op, bool isSigned) {
  Value source = op->getOperand(0);
  Value result = op->getResult(0);
  if (isSigned && isA64() && isa_and_present<LLVM::ICmpOp, LLVM::FCmpOp>(source.getDefiningOp()) &&
      !isPair(result)) {
    Condition condition = getCondition(source);
    return define(op, emitValue(Role::csetm, isWide(result), condition.flags,
                                {{core.fields.cond, static_cast<int>(condition.code)}}));
  }
  Value low = extend(get(source), getBits(source), isSigned, isWide(result));
  if (!isPair(result))
    return define(op, low);
  return define(op, {low, isSigned ? buildShift(Shift::asr, false, low, 31) : builder.imm(0)});
}

LogicalResult ScalarSelector::selectTruncate(Operation *op) {
  Value result = op->getResult(0);
  unsigned bits = getBits(result);
  auto product = bits == wordBits ? prepare::matchMultiplyHigh(result) : std::nullopt;
  if (product) {
    Role whole = product->isSigned ? Role::smull : Role::umull;
    Role high = product->isSigned ? Role::smulh : Role::umulh;
    mach::InstOp inst =
        emit(isA64() ? high : whole, isA64(), {getCore(product->lhs), getCore(product->rhs)});
    return define(op, inst->getResults().back());
  }
  if (bits > 32 && bits != 64)
    return refuse(op) << result.getType() << " is not a legal type";
  Parts parts = getParts(op->getOperand(0));
  return define(op, ArrayRef(parts).take_front(isPair(result) ? 2 : 1));
}
