// Turns the divisions that need a loop into one: those of wide integers, and `frem`.
//
// Needs:  the LLVM dialect, before types are legalised, as that makes no blocks.
// Leaves: only the divisions that the legaliser can expand in one block.

#include "passes/prepare/Intrinsics.h"
#include "passes/prepare/Passes.h"
#include "passes/prepare/Patterns.h"

#include "mlir/IR/TypeUtilities.h"
#include "support/Walk.h"

using namespace mlir;
namespace Intrinsic = llvm::Intrinsic;

namespace lathe::prepare {

#define GEN_PASS_DEF_EXPANDLONGDIVISION
#include "passes/prepare/Passes.h.inc"

namespace {

using Predicate = LLVM::ICmpPredicate;
using FloatPredicate = LLVM::FCmpPredicate;

class Divider {
public:
  explicit Divider(Operation *op) : op(op), builder(op->getLoc(), op) {}
  void run();

private:
  Value divideIntegers(Value dividend, Value divisor);
  Value takeRemainder(Value x, Value y);

  /// Builds a do-while loop. `step` updates the values, and says whether to go round again.
  void repeat(MutableArrayRef<Value> values, function_ref<Value()> step);

  template <typename Op, typename... Arguments>
  Value make(const Arguments &...arguments) {
    return Op::create(builder, arguments...);
  }
  Value integer(Type type, int64_t value) {
    return make<LLVM::ConstantOp>(type, APInt(type.getIntOrFloatBitWidth(), value, true));
  }
  Value real(Type type, double value) {
    return make<LLVM::ConstantOp>(type, builder.getFloatAttr(type, value));
  }
  Value call(Intrinsic::ID id, ValueRange operands) {
    return createIntrinsic(builder, op->getLoc(), id, operands[0].getType(), operands).getResults();
  }

  Operation *op;
  ImplicitLocOpBuilder builder;
};

} // namespace

void Divider::repeat(MutableArrayRef<Value> values, function_ref<Value()> step) {
  Block *before = op->getBlock();
  Block *after = before->splitBlock(op);
  Block *body = builder.createBlock(after);
  builder.setInsertionPointToEnd(before);
  LLVM::BrOp::create(builder, ValueRange(values), body);
  for (Value &value : values)
    value = body->addArgument(value.getType(), op->getLoc());
  builder.setInsertionPointToEnd(body);
  Value again = step();
  LLVM::CondBrOp::create(builder, again, body, ValueRange(values), after, ValueRange());
  builder.setInsertionPoint(op);
}

/// Takes a step for each bit that the quotient can have.
Value Divider::divideIntegers(Value dividend, Value divisor) {
  Type type = dividend.getType();
  Type counter = builder.getI32Type();
  bool isSigned = isa<LLVM::SDivOp, LLVM::SRemOp>(op);
  bool isRemainder = isa<LLVM::URemOp, LLVM::SRemOp>(op);
  Value no = integer(builder.getI1Type(), 0);
  Value zero = integer(type, 0);
  Value one = integer(type, 1);
  Value signs = isRemainder ? dividend : make<LLVM::XOrOp>(dividend, divisor);
  if (isSigned) {
    dividend = call(Intrinsic::abs, {dividend, no});
    divisor = call(Intrinsic::abs, {divisor, no});
  }
  auto countZeros = [&](Value value) {
    return make<LLVM::TruncOp>(counter, call(Intrinsic::ctlz, {value, no}));
  };
  Value divisorZeros = countZeros(divisor);
  Value shift = call(Intrinsic::usub_sat, {divisorZeros, countZeros(dividend)});

  Value state[] = {zero, dividend, make<LLVM::ShlOp>(divisor, make<LLVM::ZExtOp>(type, shift)),
                   shift};
  Value &quotient = state[0], &remainder = state[1], &multiple = state[2], &left = state[3];
  repeat(state, [&] {
    Value fits = make<LLVM::ICmpOp>(Predicate::uge, remainder, multiple);
    remainder = make<LLVM::SelectOp>(fits, make<LLVM::SubOp>(remainder, multiple), remainder);
    Value doubled = make<LLVM::ShlOp>(quotient, one);
    quotient = make<LLVM::OrOp>(doubled, make<LLVM::ZExtOp>(type, fits));
    multiple = make<LLVM::LShrOp>(multiple, one);
    left = make<LLVM::SubOp>(left, integer(counter, 1));
    return make<LLVM::ICmpOp>(Predicate::sge, left, integer(counter, 0));
  });
  Value result = isRemainder ? remainder : quotient;
  if (!isSigned)
    return result;
  Value isNegative = make<LLVM::ICmpOp>(Predicate::slt, signs, zero);
  return make<LLVM::SelectOp>(isNegative, make<LLVM::SubOp>(zero, result), result);
}

/// Reduces one significand by the other, many bits at a step. An estimate of the quotient will do,
/// as the fused multiply-add that takes it off is exact.
Value Divider::takeRemainder(Value x, Value y) {
  Type type = x.getType();
  if (type.getIntOrFloatBitWidth() < 32) {
    Value wide = make<LLVM::FPExtOp>(Type(builder.getF32Type()), x);
    return make<LLVM::FPTruncOp>(type, takeRemainder(wide, make<LLVM::FPExtOp>(wide.getType(), y)));
  }
  if (bitEnumContainsAll(cast<LLVM::FRemOp>(op).getFastmathFlags(), LLVM::FastmathFlags::afn)) {
    Value whole = call(Intrinsic::trunc, make<LLVM::FDivOp>(x, y));
    return call(Intrinsic::fma, {make<LLVM::FNegOp>(whole), y, x});
  }

  Type counter = builder.getI32Type();
  auto split = [&](Value value) {
    Type pair = LLVM::LLVMStructType::getLiteral(op->getContext(), {type, counter});
    Value both = createIntrinsic(builder, op->getLoc(), Intrinsic::frexp, pair, value).getResults();
    Value fraction = make<LLVM::ExtractValueOp>(both, int64_t(0));
    return std::pair(fraction, make<LLVM::ExtractValueOp>(both, int64_t(1)));
  };
  Value magnitude = call(Intrinsic::fabs, x);
  Value modulus = call(Intrinsic::fabs, y);
  std::pair<Value, Value> top = split(magnitude);
  std::pair<Value, Value> bottom = split(modulus);
  Value inverse = make<LLVM::FDivOp>(real(type, 1), bottom.first);
  Value zero = real(type, 0);

  Value state[] = {top.first, make<LLVM::SubOp>(top.second, bottom.second)};
  Value &rest = state[0], &left = state[1];
  repeat(state, [&] {
    Value bits = call(Intrinsic::smin, {left, integer(counter, type.isF32() ? 16 : 40)});
    rest = call(Intrinsic::ldexp, {rest, bits});
    Value estimate = call(Intrinsic::rint, make<LLVM::FMulOp>(rest, inverse));
    rest = call(Intrinsic::fma, {make<LLVM::FNegOp>(estimate), bottom.first, rest});
    Value isOver = make<LLVM::FCmpOp>(FloatPredicate::olt, rest, zero);
    rest = make<LLVM::SelectOp>(isOver, make<LLVM::FAddOp>(rest, bottom.first), rest);
    left = make<LLVM::SubOp>(left, bits);
    return make<LLVM::ICmpOp>(Predicate::sgt, left, integer(counter, 0));
  });
  Value result = call(Intrinsic::copysign, {call(Intrinsic::ldexp, {rest, bottom.second}), x});
  result =
      make<LLVM::SelectOp>(make<LLVM::FCmpOp>(FloatPredicate::olt, magnitude, modulus), x, result);
  Value isFinite = make<LLVM::FCmpOp>(FloatPredicate::olt, magnitude, real(type, INFINITY));
  Value isDefined =
      make<LLVM::AndOp>(isFinite, make<LLVM::FCmpOp>(FloatPredicate::ogt, modulus, zero));
  return make<LLVM::SelectOp>(isDefined, result, real(type, NAN));
}

void Divider::run() {
  auto divide = [&](Value a, Value b) {
    return isa<LLVM::FRemOp>(op) ? takeRemainder(a, b) : divideIntegers(a, b);
  };
  Value a = op->getOperand(0);
  Value b = op->getOperand(1);
  auto vector = dyn_cast<VectorType>(a.getType());
  Value result = vector ? a : divide(a, b);
  for (int64_t lane : llvm::seq(vector ? vector.getNumElements() : 0)) {
    Value index = integer(builder.getI32Type(), lane);
    Value first = make<LLVM::ExtractElementOp>(a, index);
    Value scalar = divide(first, make<LLVM::ExtractElementOp>(b, index));
    result = make<LLVM::InsertElementOp>(result, scalar, index);
  }
  op->getResult(0).replaceAllUsesWith(result);
  op->erase();
}

namespace {
struct ExpandLongDivisionPass : impl::ExpandLongDivisionBase<ExpandLongDivisionPass> {
  using Base::Base;

  bool needsLoop(Operation *op) {
    if (!isa<LLVM::UDivOp, LLVM::SDivOp, LLVM::URemOp, LLVM::SRemOp, LLVM::FRemOp>(op))
      return false;
    unsigned bits = getElementTypeOrSelf(op->getResult(0)).getIntOrFloatBitWidth();
    if (isa<LLVM::FRemOp>(op))
      return floats && bits <= 64;
    // A product with the reciprocal grows with the square of the width.
    std::optional<APInt> divisor = matchInteger(op->getOperand(1));
    return bits > std::max(maxBits.getValue(), 64U) &&
           (!divisor || (bits > 256 && !divisor->isPowerOf2()));
  }

  void runOnOperation() override {
    SmallVector<Operation *> divisions;
    for (auto function : getOperation().getOps<LLVM::LLVMFuncOp>())
      for (Operation &op : getOps(function.getBody()))
        if (needsLoop(&op))
          divisions.push_back(&op);
    // Taking the last first keeps the part of a block that is split off short.
    for (Operation *op : llvm::reverse(divisions))
      Divider(op).run();
  }
};
} // namespace

} // namespace lathe::prepare
