// Integer arithmetic, logic and shifts, with their widening, narrowing and accumulating forms.

#include "conversions/llvm_to_neon/VectorSelector.h"

#include "passes/prepare/Intrinsics.h"
#include "passes/prepare/Patterns.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::neon;
using prepare::matchNot;

namespace {
/// `outer`(acc, `inner`(...)) is `fused`(acc, ...), and likewise for inner's relatives.
struct Accumulation {
  Opcode outer, inner, fused;
};
} // namespace

static constexpr Accumulation kAccumulations[] = {
    {Opcode::add, Opcode::mul, Opcode::mla},
    {Opcode::sub, Opcode::mul, Opcode::mls},
    {Opcode::add, Opcode::smull, Opcode::smlal},
    {Opcode::add, Opcode::umull, Opcode::umlal},
    {Opcode::sub, Opcode::smull, Opcode::smlsl},
    {Opcode::sub, Opcode::umull, Opcode::umlsl},
    {Opcode::add, Opcode::sabd, Opcode::saba},
    {Opcode::add, Opcode::uabd, Opcode::uaba},
    {Opcode::add, Opcode::sabdl, Opcode::sabal},
    {Opcode::add, Opcode::uabdl, Opcode::uabal},
    {Opcode::add, Opcode::sshr, Opcode::ssra},
    {Opcode::add, Opcode::ushr, Opcode::usra},
    {Opcode::add, Opcode::srshr, Opcode::srsra},
    {Opcode::add, Opcode::urshr, Opcode::ursra},
    {Opcode::add, Opcode::saddlp, Opcode::sadalp},
    {Opcode::add, Opcode::uaddlp, Opcode::uadalp},
    {Opcode::sqadd, Opcode::sqdmull, Opcode::sqdmlal},
    {Opcode::sqsub, Opcode::sqdmull, Opcode::sqdmlsl},
};

/// The 64-bit vector that `source` extends in this way.
static Value matchExtension(Value source, bool isSigned) {
  Operation *op = source.getDefiningOp();
  auto zeros = dyn_cast_if_present<LLVM::ZExtOp>(op);
  bool matches =
      zeros ? !isSigned || zeros.getNonNeg() : isSigned && isa_and_present<LLVM::SExtOp>(op);
  if (!matches || Shape::find(op->getOperand(0).getType()) != Shape::of(source).narrowed())
    return {};
  return op->getOperand(0);
}

static bool isNarrowConstant(Value source, bool isSigned) {
  std::optional<SmallVector<uint64_t, 16>> lanes = matchLanes(source);
  unsigned bits = Shape::of(source).bits;
  return lanes && llvm::all_of(*lanes, [&](uint64_t lane) {
           return isSigned ? llvm::isIntN(bits / 2, llvm::SignExtend64(lane, bits))
                           : llvm::isUIntN(bits / 2, lane);
         });
}

static std::array<std::pair<Value, Value>, 2> getBothOrders(Operation *op) {
  return {{{op->getOperand(0), op->getOperand(1)}, {op->getOperand(1), op->getOperand(0)}}};
}

/// The narrow register of an extension, or of a constant that could be one.
Value VectorSelector::getNarrow(Value source, bool isSigned) {
  if (Value narrow = matchExtension(source, isSigned))
    return get(narrow);
  return buildConstant(Shape::of(source).narrowed(), *matchLanes(source));
}

std::optional<VectorSelector::NarrowPair> VectorSelector::getNarrowPair(Value a, Value b) {
  for (bool isSigned : {false, true}) {
    bool extendsA = matchExtension(a, isSigned) != nullptr;
    bool extendsB = matchExtension(b, isSigned) != nullptr;
    if ((extendsA && (extendsB || isNarrowConstant(b, isSigned))) ||
        (extendsB && isNarrowConstant(a, isSigned)))
      return NarrowPair{getNarrow(a, isSigned), getNarrow(b, isSigned), isSigned};
  }
  return std::nullopt;
}

/// `opcode`(a, b) in one instruction with the producer of an operand, or null.
Value VectorSelector::selectAccumulation(Opcode opcode, Value a, Value b) {
  Shape shape = Shape::of(a);
  mach::FormRef form = shape.getForm(opcode);
  auto fuse = [&](Value acc, Value term) -> Value {
    auto producer = isFoldable(term) && !matchLanes(term) ? get(term).getDefiningOp<mach::InstOp>()
                                                          : mach::InstOp();
    if (!producer || producer.getForm().variantId != form.form->variantId)
      return {};
    StringRef stem = producer.getRow().getMnemonic().take_while(llvm::isAlpha);
    for (const Accumulation &row : kAccumulations)
      if (row.outer == opcode && mach::FormRef(row.inner).row->getMnemonic() == stem)
        return buildFused(row.fused, get(acc), producer);
    return {};
  };
  if (!form.form->has(mach::Flag::Commutes))
    return fuse(a, b);
  // The later of two producers is the one whose operands are still in registers.
  if (isFoldable(a) && isFoldable(b) && b.getDefiningOp()->isBeforeInBlock(a.getDefiningOp()))
    std::swap(a, b);
  Value fused = fuse(a, b);
  return fused ? fused : fuse(b, a);
}

/// `x`, if `low` and `high` are the two halves of each of its lanes.
static Value matchHalves(Value low, Value high) {
  auto mask = low.getDefiningOp<LLVM::AndOp>();
  auto shift = high.getDefiningOp<LLVM::LShrOp>();
  unsigned half = Shape::of(low).bits / 2;
  bool matches = mask && shift && half >= 8 && mask.getLhs() == shift.getLhs() &&
                 matchSplat(shift.getRhs()) == half &&
                 matchSplat(mask.getRhs()) == static_cast<int64_t>(llvm::maxUIntN(half));
  return matches ? mask.getLhs() : Value();
}

/// The instruction for `a` - `b`, if those are the larger and the smaller of the same two values.
static std::optional<Opcode> matchDistance(Operation *a, Operation *b) {
  namespace I = llvm::Intrinsic;
  std::pair<I::ID, I::ID> ids = {prepare::getIntrinsicId(a), prepare::getIntrinsicId(b)};
  bool isSigned = ids == std::pair<I::ID, I::ID>(I::smax, I::smin);
  if ((!isSigned && ids != std::pair<I::ID, I::ID>(I::umax, I::umin)) ||
      !llvm::equal(a->getOperands(), b->getOperands()))
    return std::nullopt;
  return isSigned ? Opcode::sabd : Opcode::uabd;
}

Value VectorSelector::selectAddOrSub(Operation *op, bool isAdd) {
  Value a = op->getOperand(0);
  Value b = op->getOperand(1);
  Shape shape = Shape::of(a);
  Opcode opcode = isAdd ? Opcode::add : Opcode::sub;
  if (!isAdd && matchSplat(a) == 0 && has(Opcode::neg, shape))
    return build(Opcode::neg, shape, {get(b)});
  if (Value whole = isAdd ? matchHalves(a, b) : Value())
    return build(Opcode::uaddlp, shape, {get(whole)});
  Operation *larger = a.getDefiningOp();
  if (std::optional<Opcode> distance = matchDistance(larger, b.getDefiningOp()); distance && !isAdd)
    return build(*distance, shape, {get(larger->getOperand(0)), get(larger->getOperand(1))});
  if (Value fused = selectAccumulation(opcode, a, b))
    return fused;

  static constexpr Opcode kLong[2][2] = {{Opcode::usubl, Opcode::ssubl},
                                         {Opcode::uaddl, Opcode::saddl}};
  static constexpr Opcode kWide[2][2] = {{Opcode::usubw, Opcode::ssubw},
                                         {Opcode::uaddw, Opcode::saddw}};
  if (std::optional<NarrowPair> pair = getNarrowPair(a, b))
    return build(kLong[isAdd][pair->isSigned], shape, {pair->a, pair->b});
  for (bool isSigned : {false, true}) {
    if (Value narrow = matchExtension(b, isSigned))
      return build(kWide[isAdd][isSigned], shape, {get(a), get(narrow)});
    if (Value narrow = matchExtension(a, isSigned); narrow && isAdd)
      return build(kWide[isAdd][isSigned], shape, {get(b), get(narrow)});
  }
  return build(opcode, shape, {get(a), get(b)});
}

Value VectorSelector::selectMul(Operation *op) {
  Shape shape = Shape::of(op->getResult(0));
  if (std::optional<NarrowPair> pair = getNarrowPair(op->getOperand(0), op->getOperand(1)))
    return build(pair->isSigned ? Opcode::smull : Opcode::umull, shape, {pair->a, pair->b});
  return build(Opcode::mul, shape, {get(op->getOperand(0)), get(op->getOperand(1))});
}

Value VectorSelector::selectAbs(Value source) {
  Shape shape = Shape::of(source);
  if (auto difference = matchFoldable<LLVM::SubOp>(source)) {
    if (std::optional<NarrowPair> pair = getNarrowPair(difference.getLhs(), difference.getRhs()))
      return build(pair->isSigned ? Opcode::sabdl : Opcode::uabdl, shape, {pair->a, pair->b});
    if (difference.hasNoSignedWrap() && has(Opcode::sabd, shape))
      return build(Opcode::sabd, shape, {get(difference.getLhs()), get(difference.getRhs())});
  }
  return build(Opcode::abs, shape, {get(source)});
}

Value VectorSelector::selectAnd(Operation *op) {
  Shape shape = Shape::of(op->getResult(0));
  for (auto [a, b] : getBothOrders(op)) {
    if (Value cleared = matchNot(b))
      return build(Opcode::bic, shape, {get(a), get(cleared)});
    if (std::optional<int64_t> kept = matchSplat(b); kept && isFoldable(a))
      if (Value result = buildLogicImmediate(Opcode::bic_imm, shape, get(a), ~*kept))
        return result;
  }
  return build(Opcode::and_, shape, {get(op->getOperand(0)), get(op->getOperand(1))});
}

Value VectorSelector::selectOr(Operation *op) {
  Shape shape = Shape::of(op->getResult(0));
  for (auto [a, b] : getBothOrders(op)) {
    if (Value complement = matchNot(b))
      return build(Opcode::orn, shape, {get(a), get(complement)});
    if (std::optional<int64_t> set = matchSplat(b); set && isFoldable(a))
      if (Value result = buildLogicImmediate(Opcode::orr_imm, shape, get(a), *set))
        return result;

    // Shifts that meet in the middle, as in a rotation.
    auto left = a.getDefiningOp<LLVM::ShlOp>();
    auto right = matchFoldable<LLVM::LShrOp>(b);
    int64_t amount = right ? matchSplat(right.getRhs()).value_or(0) : 0;
    if (left && amount > 0 && amount < shape.bits &&
        matchSplat(left.getRhs()) == shape.bits - amount)
      return buildShift(Opcode::sri, shape, {get(a), get(right.getLhs())}, amount);

    // (mask & x) | (~mask & y)
    auto taken = matchFoldable<LLVM::AndOp>(a);
    auto other = matchFoldable<LLVM::AndOp>(b);
    if (!taken || !other)
      continue;
    for (auto [mask, x] : getBothOrders(taken))
      for (auto [complement, y] : getBothOrders(other))
        if (matchNot(complement) == mask)
          return selectBitwiseSelect(shape, get(mask), mask.hasNUses(2), x, y);
  }
  if (cast<LLVM::OrOp>(op).getIsDisjoint())
    if (Value fused = selectAccumulation(Opcode::add, op->getOperand(0), op->getOperand(1)))
      return fused;
  return build(Opcode::orr, shape, {get(op->getOperand(0)), get(op->getOperand(1))});
}

Value VectorSelector::selectXor(Operation *op) {
  Shape shape = Shape::of(op->getResult(0));
  if (Value operand = matchNot(op->getResult(0)))
    return build(Opcode::mvn, shape, {get(operand)});
  // ((x ^ y) & mask) ^ y
  for (auto [a, y] : getBothOrders(op)) {
    auto masked = matchFoldable<LLVM::AndOp>(a);
    if (!masked)
      continue;
    for (auto [mask, difference] : getBothOrders(masked))
      if (auto inner = matchFoldable<LLVM::XOrOp>(difference))
        for (auto [x, same] : getBothOrders(inner))
          if (same == y)
            return selectBitwiseSelect(shape, get(mask), isFoldable(mask), x, y);
  }
  return build(Opcode::eor, shape, {get(op->getOperand(0)), get(op->getOperand(1))});
}

Value VectorSelector::selectShift(Operation *op) {
  Value source = op->getOperand(0);
  Shape shape = Shape::of(source);
  bool isLeft = isa<LLVM::ShlOp>(op);
  bool isSigned = isa<LLVM::AShrOp>(op);
  std::optional<int64_t> amount = matchSplat(op->getOperand(1));
  if (!amount) {
    // A negative amount shifts to the right. Only the low byte of a lane counts.
    Value amounts;
    if (auto lanes = matchLanes(op->getOperand(1)); lanes && !isLeft)
      amounts = buildConstant(shape, llvm::map_to_vector(*lanes, std::negate<uint64_t>()));
    else if (isLeft)
      amounts = get(op->getOperand(1));
    else
      amounts = build(Opcode::neg, Shape::filling(shape.size(), 8), {get(op->getOperand(1))});
    return build(isSigned ? Opcode::sshl : Opcode::ushl, shape, {get(source), amounts});
  }

  // Beyond the width the result is poison.
  if (*amount <= 0 || *amount >= shape.bits)
    return get(source);
  if (!isLeft)
    return buildShift(isSigned ? Opcode::sshr : Opcode::ushr, shape, {get(source)}, *amount);
  for (bool extendsSign : {false, true}) {
    Value narrow = matchExtension(source, extendsSign);
    if (narrow && *amount == shape.bits / 2)
      return build(Opcode::shll, shape, {get(narrow)});
    if (narrow && *amount < shape.bits / 2)
      return buildShift(extendsSign ? Opcode::sshll : Opcode::ushll, shape, {get(narrow)}, *amount);
  }
  return buildShift(Opcode::shl, shape, {get(source)}, *amount);
}

Value VectorSelector::selectExtension(Operation *op, bool isSigned) {
  Value source = op->getOperand(0);
  Shape shape = Shape::of(op->getResult(0));
  std::optional<Shape> from = Shape::find(source.getType());
  if (!from)
    return getMask(source, shape);
  if (*from != shape.narrowed())
    return refuseTypes();
  Value narrow = get(source);
  if (!isSigned && isFoldable(source))
    for (auto [plain, widening] :
         {std::pair(Opcode::uabd, Opcode::uabdl), std::pair(Opcode::sabd, Opcode::sabdl)})
      if (mach::InstOp difference = matchForm(narrow, plain, *from))
        return build(widening, shape, Values(difference.getSources()));
  return build(isSigned ? Opcode::sxtl : Opcode::uxtl, shape, {narrow});
}

/// The truncation of `sum` >> 1, if it adds two extended values and perhaps a 1.
Value VectorSelector::selectHalvingAdd(Value sum, Shape shape) {
  auto outer = matchFoldable<LLVM::AddOp>(sum);
  if (!outer)
    return {};
  SmallVector<Value, 3> terms;
  for (Value term : outer->getOperands()) {
    if (auto inner = matchFoldable<LLVM::AddOp>(term))
      llvm::append_range(terms, inner->getOperands());
    else
      terms.push_back(term);
  }
  auto *one = llvm::find_if(terms, [](Value term) { return matchSplat(term) == 1; });
  bool rounds = terms.size() == 3 && one != terms.end();
  if (rounds)
    terms.erase(one);
  std::optional<NarrowPair> pair =
      terms.size() == 2 ? getNarrowPair(terms[0], terms[1]) : std::nullopt;
  if (!pair)
    return {};
  static constexpr Opcode kHalving[2][2] = {{Opcode::uhadd, Opcode::shadd},
                                            {Opcode::urhadd, Opcode::srhadd}};
  return build(kHalving[rounds][pair->isSigned], shape, {pair->a, pair->b});
}

/// The truncation of `source`, if that is a right shift none of whose new bits are kept.
Value VectorSelector::selectNarrowingShift(Value source, Shape shape) {
  Operation *shift = source.getDefiningOp();
  if (!isa_and_present<LLVM::LShrOp, LLVM::AShrOp>(shift))
    return {};
  int64_t amount = matchSplat(shift->getOperand(1)).value_or(0);
  if (amount < 1 || amount > shape.bits)
    return {};
  Value wide = shift->getOperand(0);
  if (Value average = amount == 1 ? selectHalvingAdd(wide, shape) : Value())
    return average;
  if (auto sum = matchFoldable<LLVM::AddOp>(wide)) {
    if (matchSplat(sum.getRhs()) == int64_t(1) << (amount - 1))
      return buildShift(Opcode::rshrn, shape, {get(sum.getLhs())}, amount);
  }
  if (amount == shape.bits && isFoldable(wide))
    for (auto [plain, narrowing] :
         {std::pair(Opcode::add, Opcode::addhn), std::pair(Opcode::sub, Opcode::subhn)})
      if (mach::InstOp inst = matchForm(get(wide), plain, Shape::of(wide)))
        return build(narrowing, shape, Values(inst.getSources()));
  return buildShift(Opcode::shrn, shape, {get(wide)}, amount);
}

/// The operand of `source`, if that is the minimum or maximum `id` with `bound`.
static Value matchBound(Value source, llvm::Intrinsic::ID id, int64_t bound) {
  Operation *op = source ? source.getDefiningOp() : nullptr;
  bool matches = prepare::getIntrinsicId(op) == id && op->getNumOperands() == 2 &&
                 matchSplat(op->getOperand(1)) == bound;
  return matches ? op->getOperand(0) : Value();
}

/// The truncation of `source`, if that is clamped to the range of the narrow lanes.
Value VectorSelector::selectSaturation(Value source, Shape shape) {
  namespace I = llvm::Intrinsic;
  auto matchClamp = [&](int64_t low, int64_t high) {
    Value inner = matchBound(matchBound(source, I::smin, high), I::smax, low);
    return inner ? inner : matchBound(matchBound(source, I::smax, low), I::smin, high);
  };
  auto highest = static_cast<int64_t>(llvm::maxUIntN(shape.bits));
  auto narrow = [&](Value wide, Opcode plain, Opcode shifting) {
    Value lanes = get(wide);
    mach::InstOp shift =
        matchForm(lanes, plain == Opcode::uqxtn ? Opcode::ushr : Opcode::sshr, Shape::of(wide));
    if (shift && shift.getField(Field::shift) <= shape.bits)
      return buildShift(shifting, shape, {shift->getOperand(0)}, shift.getField(Field::shift));
    return build(plain, shape, {lanes});
  };
  if (Value wide = matchClamp(llvm::minIntN(shape.bits), llvm::maxIntN(shape.bits)))
    return narrow(wide, Opcode::sqxtn, Opcode::sqshrn);
  if (Value wide = matchClamp(0, highest))
    return narrow(wide, Opcode::sqxtun, Opcode::sqshrun);
  Value wide = matchBound(source, I::umin, highest);
  if (Value inner = matchBound(wide, I::smax, 0))
    return narrow(inner, Opcode::sqxtun, Opcode::sqshrun);
  return wide ? narrow(wide, Opcode::uqxtn, Opcode::uqshrn) : Value();
}

Value VectorSelector::selectTruncation(Operation *op) {
  Value source = op->getOperand(0);
  std::optional<Shape> shape = Shape::find(op->getResult(0).getType());
  // A lane mask is the register from which it is truncated.
  if (!shape)
    return get(source);
  if (*shape != Shape::of(source).narrowed())
    return refuseTypes();
  if (Value shifted = selectNarrowingShift(source, *shape))
    return shifted;
  if (Value saturated = selectSaturation(source, *shape))
    return saturated;
  return build(Opcode::xtn, *shape, {get(source)});
}
