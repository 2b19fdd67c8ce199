// Expansions of floating-point operations.

#include "mlir/IR/TypeUtilities.h"
#include "passes/prepare/Expansions.h"
#include "passes/prepare/LegalityRules.h"
#include "passes/prepare/Patterns.h"
#include "llvm/ADT/FloatingPointMode.h"

using namespace mlir;

namespace lathe::prepare {

namespace {

using Predicate = Emitter::Predicate;
using FloatPredicate = Emitter::FloatPredicate;

const llvm::fltSemantics &getSemantics(Value value) {
  return cast<FloatType>(getElementTypeOrSelf(value)).getFloatSemantics();
}

Value getSignBit(Emitter &e, Type type) {
  return e.integer(withLaneBits(type, getLaneBits(type)), APInt::getSignMask(getLaneBits(type)));
}

Value getMagnitudeBits(Emitter &e, Value value) {
  Value bits = e.getBits(value);
  return e.bitAnd(bits, e.bitXor(getSignBit(e, value.getType()), -1));
}

/// The exact result of an operation on 16-bit floats is not changed by rounding it to `f32` first,
/// except for a fused multiply-add.
Value promote(Emitter &e, Opcode opcode, Operation *op) {
  Type narrow = getElementTypeOrSelf(op->getOperand(0));
  Type wide = opcode == Opcode::Fma ? e.getBuilder().getF64Type() : e.getBuilder().getF32Type();
  SmallVector<Value> operands;
  for (Value operand : op->getOperands())
    operands.push_back(getElementTypeOrSelf(operand) == narrow ? e.convertFloat(operand, wide)
                                                               : operand);
  if (auto comparison = dyn_cast<LLVM::FCmpOp>(op))
    return e.compare(comparison.getPredicate(), operands[0], operands[1]);
  return e.convertFloat(e.emit(opcode, operands), narrow);
}

bool isZero(Value value) {
  auto constant = value.getDefiningOp<LLVM::ConstantOp>();
  auto splat = constant ? dyn_cast<SplatElementsAttr>(constant.getValue()) : nullptr;
  return splat ? splat.getSplatValue<APFloat>().isZero()
               : value.getDefiningOp<LLVM::ZeroOp>() != nullptr;
}

/// Builds every predicate from `oeq`, `ogt`, `oge`, `olt` and `ole`.
Value compareByOrdered(Emitter &e, FloatPredicate predicate, Value a, Value b) {
  auto inverse = [&](FloatPredicate opposite) { return e.bitXor(e.compare(opposite, a, b), -1); };
  auto belowOr = [&](FloatPredicate other) {
    Value isBelow = e.compare(FloatPredicate::olt, a, b);
    return e.bitOr(isBelow, e.compare(other, a, b));
  };
  switch (predicate) {
  case FloatPredicate::_false:
    return e.integer(withLaneBits(a.getType(), 1), 0);
  case FloatPredicate::_true:
    return e.integer(withLaneBits(a.getType(), 1), -1);
  case FloatPredicate::one:
    return belowOr(FloatPredicate::ogt);
  case FloatPredicate::ord:
    // Optimisers write a test for NaN as a comparison with zero.
    return a == b || isZero(b) ? e.compare(FloatPredicate::oeq, a, a)
                               : belowOr(FloatPredicate::oge);
  case FloatPredicate::ueq:
    return inverse(FloatPredicate::one);
  case FloatPredicate::une:
    return inverse(FloatPredicate::oeq);
  case FloatPredicate::ugt:
    return inverse(FloatPredicate::ole);
  case FloatPredicate::uge:
    return inverse(FloatPredicate::olt);
  case FloatPredicate::ult:
    return inverse(FloatPredicate::oge);
  case FloatPredicate::ule:
    return inverse(FloatPredicate::ogt);
  case FloatPredicate::uno:
    return inverse(FloatPredicate::ord);
  default:
    return {};
  }
}

Value chooseExtreme(Emitter &e, Opcode opcode, Operation *op) {
  Value a = op->getOperand(0), b = op->getOperand(1);
  Type type = a.getType();
  bool isMin = llvm::is_contained({Opcode::MinNum, Opcode::Minimum, Opcode::MinimumNum}, opcode);
  bool keepsNan = opcode == Opcode::Minimum || opcode == Opcode::Maximum;
  bool ordersZeros = opcode != Opcode::MinNum && opcode != Opcode::MaxNum;
  bool hasNans = !hasFastmathFlags(op, LLVM::FastmathFlags::nnan);
  ordersZeros &= !hasFastmathFlags(op, LLVM::FastmathFlags::nsz);

  auto isNative = [&](Opcode other) {
    return other != opcode && getLaneBits(type) != 16 && e.getRules().supports({other, type, type});
  };
  if (Opcode strict = isMin ? Opcode::Minimum : Opcode::Maximum; !hasNans && isNative(strict))
    return e.emit(strict, {a, b});
  Value result;
  if (Opcode loose = isMin ? Opcode::MinNum : Opcode::MaxNum;
      (keepsNan || !hasNans) && isNative(loose)) {
    result = e.emit(loose, {a, b});
  } else {
    result = e.select(e.compare(isMin ? FloatPredicate::olt : FloatPredicate::ogt, a, b), a, b);
    if (hasNans && !keepsNan)
      result = e.select(e.compare(FloatPredicate::oeq, b, b), result, a);
  }
  if (ordersZeros) {
    // Equal operands differ at most in the sign of a zero.
    Value merged = e.emit(isMin ? Opcode::Or : Opcode::And, {e.getBits(a), e.getBits(b)});
    Value isEqual = e.compare(FloatPredicate::oeq, a, b);
    result = e.select(isEqual, e.bitcast(merged, type), result);
  }
  if (!hasNans || !keepsNan)
    return result;
  Value nan = e.real(type, APFloat::getQNaN(getSemantics(a)));
  return e.select(e.compare(FloatPredicate::ord, a, b), result, nan);
}

Value roundHalfAway(Emitter &e, Value value) {
  Type type = value.getType();
  Value whole = e.emit(Opcode::FTrunc, value);
  Value fraction = e.emit(Opcode::FAbs, e.emit(Opcode::FSub, {value, whole}));
  Value isFar = e.compare(FloatPredicate::oge, fraction, e.real(type, 0.5));
  Value one = e.real(type, 1.0);
  Value step = e.select(isFar, one, e.real(type, 0.0));
  return e.emit(Opcode::FAdd, {whole, e.emit(Opcode::CopySign, {step, value})});
}

/// In the order of their bits, the floats of each class are one range.
Value testClass(Emitter &e, Value value, unsigned classes) {
  const llvm::fltSemantics &semantics = getSemantics(value);
  APInt infinity = APFloat::getInf(semantics).bitcastToAPInt();
  APInt normal = APFloat::getSmallestNormalized(semantics).bitcastToAPInt();
  APInt quiet = APFloat::getQNaN(semantics).bitcastToAPInt();
  unsigned width = infinity.getBitWidth();
  APInt sign = APInt::getSignMask(width);
  const APInt bounds[] = {APInt(width, 0), APInt(width, 1), normal, infinity,
                          infinity + 1,    quiet,           sign};
  const unsigned positive[] = {llvm::fcPosZero, llvm::fcPosSubnormal, llvm::fcPosNormal,
                               llvm::fcPosInf,  llvm::fcSNan,         llvm::fcQNan};
  const unsigned negative[] = {llvm::fcNegZero, llvm::fcNegSubnormal, llvm::fcNegNormal,
                               llvm::fcNegInf,  llvm::fcSNan,         llvm::fcQNan};

  Value result = e.integer(withLaneBits(value.getType(), 1), 0);
  auto testRanges = [&](Value bits, ArrayRef<unsigned> order, const APInt &base) {
    for (size_t first = 0, end = 0; first < order.size(); first = end + 1) {
      for (end = first; end < order.size() && (classes & order[end]) != 0;)
        ++end;
      if (end == first)
        continue;
      Value offset = e.sub(bits, e.integer(bits.getType(), base + bounds[first]));
      Value size = e.integer(bits.getType(), bounds[end] - bounds[first]);
      result = e.bitOr(result, e.compare(Predicate::ult, offset, size));
    }
  };
  if (auto all = static_cast<llvm::FPClassTest>(classes); llvm::fneg(all) == all) {
    testRanges(getMagnitudeBits(e, value), positive, bounds[0]);
  } else {
    testRanges(e.getBits(value), positive, bounds[0]);
    testRanges(e.getBits(value), negative, sign);
  }
  return result;
}

/// Squares and multiplies. A variable exponent takes a step for each of its bits.
Value raiseToInteger(Emitter &e, Value base, Value exponent) {
  Value one = e.real(base.getType(), 1.0), result = one;
  std::optional<APInt> known = matchInteger(exponent);
  Value magnitude = e.applySign(exponent, e.signMask(exponent));
  unsigned steps = known ? known->abs().getActiveBits() : getLaneBits(exponent.getType());
  for (unsigned bit = 0; bit < steps; ++bit) {
    Value product = result == one ? base : e.emit(Opcode::FMul, {result, base});
    result = e.select(e.resize(e.lshr(magnitude, bit), 1), product, result);
    base = e.emit(Opcode::FMul, {base, base});
  }
  Value isNegative = e.resize(e.signMask(exponent), 1);
  return e.select(isNegative, e.emit(Opcode::FDiv, {one, result}), result);
}

/// Returns the fraction, in [0.5, 1), and the exponent.
Value splitExponent(Emitter &e, Value value, LLVM::LLVMStructType results) {
  Type narrow = getElementTypeOrSelf(value);
  if (getLaneBits(narrow) == 16)
    value = e.convertFloat(value, e.getBuilder().getF32Type());
  Type type = value.getType();
  int64_t fractionBits = APFloat::semanticsPrecision(getSemantics(value)) - 1;
  int64_t half = APFloat::semanticsMaxExponent(getSemantics(value)) - 1;
  Value magnitude = e.emit(Opcode::FAbs, value);
  Value isTiny = e.compare(FloatPredicate::olt, magnitude,
                           e.real(type, APFloat::getSmallestNormalized(getSemantics(value))));
  Value scaled = e.select(isTiny, e.emit(Opcode::FMul, {value, e.real(type, 0x1p120)}), value);
  Value bits = e.getBits(scaled);
  Type integer = bits.getType();
  Value field =
      e.bitAnd(bits, e.integer(integer, APFloat::getInf(getSemantics(value)).bitcastToAPInt()));
  Value unbiased = e.bitXor(bits, field);
  Value fraction = e.bitOr(unbiased, e.shl(e.integer(integer, half), fractionBits));
  Value tinyBias = e.integer(integer, half + 120);
  Value bias = e.select(isTiny, tinyBias, e.integer(integer, half));
  Value exponent = e.sub(e.lshr(field, fractionBits), bias);

  Value isSpecial = testClass(e, scaled, llvm::fcZero | llvm::fcInf | llvm::fcNan);
  fraction = e.select(isSpecial, scaled, e.bitcast(fraction, type));
  exponent = e.select(isSpecial, e.integer(integer, 0), exponent);
  return e.buildAggregate(results, {e.convertFloat(fraction, narrow),
                                    e.resize(exponent, getLaneBits(results.getBody()[1]), true)});
}

} // namespace

Value expandFloat(Opcode opcode, Operation *op, Emitter &e) {
  if (op->getNumOperands() == 0 || !isa<FloatType>(getElementTypeOrSelf(op->getOperand(0))))
    return {};
  Value a = op->getOperand(0);
  Type type = a.getType(), result = op->getResult(0).getType();
  switch (opcode) {
  case Opcode::FNeg: {
    Value bits = e.getBits(a);
    return e.bitcast(e.bitXor(bits, getSignBit(e, type)), type);
  }
  case Opcode::FAbs:
    return e.bitcast(getMagnitudeBits(e, a), type);
  case Opcode::CopySign: {
    if (isa<VectorType>(type)) {
      // This is the form in which selectors know a bitwise select.
      Value bits = e.getBits(a);
      Value changed = e.bitXor(e.getBits(op->getOperand(1)), bits);
      return e.bitcast(e.bitXor(e.bitAnd(changed, getSignBit(e, type)), bits), type);
    }
    Value magnitude = getMagnitudeBits(e, a), other = e.getBits(op->getOperand(1));
    return e.bitcast(e.bitOr(magnitude, e.bitAnd(other, getSignBit(e, type))), type);
  }
  case Opcode::IsFPClass:
    return testClass(
        e, a, matchInteger(op->getOperand(1)).value_or(APInt()).getZExtValue() & llvm::fcAllFlags);
  case Opcode::SinCos:
    return e.buildAggregate(result, {e.emit(Opcode::Sin, a), e.emit(Opcode::Cos, a)});
  case Opcode::Modf: {
    Value whole = e.emit(Opcode::FTrunc, a);
    // That would be no number for an infinity.
    Value isWhole = e.compare(FloatPredicate::oeq, a, whole);
    Value fraction = e.select(isWhole, e.real(type, 0.0), e.emit(Opcode::FSub, {a, whole}));
    return e.buildAggregate(result, {e.emit(Opcode::CopySign, {fraction, a}), whole});
  }
  case Opcode::FMulAdd:
    return e.emit(Opcode::FAdd, {e.emit(Opcode::FMul, {a, op->getOperand(1)}), op->getOperand(2)});
  case Opcode::Frexp:
    return splitExponent(e, a, cast<LLVM::LLVMStructType>(result));
  default:
    break;
  }
  if (getLaneBits(type) == 16 && isLanewise(opcode) && (result == type || opcode == Opcode::FCmp))
    return promote(e, opcode, op);

  switch (opcode) {
  case Opcode::FCmp:
    return compareByOrdered(e, cast<LLVM::FCmpOp>(op).getPredicate(), a, op->getOperand(1));
  case Opcode::Canonicalize:
    return e.emit(Opcode::FMul, {a, e.real(type, 1.0)});
  case Opcode::MinNum:
  case Opcode::MaxNum:
  case Opcode::Minimum:
  case Opcode::Maximum:
  case Opcode::MinimumNum:
  case Opcode::MaximumNum:
    return chooseExtreme(e, opcode, op);
  case Opcode::NearbyInt:
  case Opcode::RoundEven:
    // Code without strict floating point runs in the default rounding mode.
    return e.emit(Opcode::Rint, a);
  case Opcode::Round:
    return roundHalfAway(e, a);
  case Opcode::PowI:
    // Lane by lane, a variable exponent may be left to a library's loop.
    if (isa<VectorType>(type) && !matchInteger(op->getOperand(1)))
      return {};
    return raiseToInteger(e, a, op->getOperand(1));
  case Opcode::Ldexp: {
    Value exponent = op->getOperand(1);
    if (getLaneBits(exponent.getType()) == 32)
      return {};
    if (getLaneBits(exponent.getType()) > 32) {
      exponent = e.emit(Opcode::SMin, {exponent, e.integer(exponent.getType(), INT32_MAX)});
      exponent = e.emit(Opcode::SMax, {exponent, e.integer(exponent.getType(), INT32_MIN)});
    }
    return e.emit(opcode, {a, e.resize(exponent, 32, /*isSigned=*/true)});
  }
  default:
    return {};
  }
}

} // namespace lathe::prepare
