// Expansions of conversions between integers, floats and pointers. None rounds twice.

#include "mlir/IR/TypeUtilities.h"
#include "passes/prepare/Expansions.h"
#include "passes/prepare/LegalityRules.h"
#include "passes/prepare/TypeLayout.h"

using namespace mlir;

namespace lathe::prepare {

namespace {

using Predicate = Emitter::Predicate;
using FloatPredicate = Emitter::FloatPredicate;

bool isVectorLane(unsigned bits) { return llvm::isPowerOf2_32(bits) && bits >= 8 && bits <= 64; }

/// Whether the target converts whole vectors between the floats of `reals` and integers as wide.
bool convertsVectors(Emitter &e, Type reals) {
  unsigned bits = getLaneBits(reals);
  Type whole = VectorType::get(128 / bits, getElementTypeOrSelf(reals));
  return bits <= 64 && e.getRules().supports({Opcode::FPToSI, withLaneBits(whole, bits), whole});
}

/// Vector units double or halve lanes, one step at a time.
Value resizeInSteps(Emitter &e, Opcode opcode, Value value, unsigned bits) {
  unsigned from = getLaneBits(value.getType());
  unsigned step = opcode == Opcode::Trunc ? from / 2 : from * 2;
  if (!isVectorLane(from) || !isVectorLane(bits) || step == bits)
    return {};
  return e.resize(e.resize(value, step, opcode == Opcode::SExt), bits, opcode == Opcode::SExt);
}

/// Converts the top `topBits` significant bits, the last of which tells whether any were lost.
Value convertNormalized(Emitter &e, Value value, FloatType type, unsigned topBits) {
  unsigned bits = getLaneBits(value.getType());
  Value high = e.resize(e.lshr(value, topBits), bits == 2 * topBits ? topBits : bits);
  Value zeros = e.resize(e.emit(Opcode::Ctlz, {high, e.boolean(false)}), 32);
  Value dropped = e.sub(e.integer(zeros.getType(), getLaneBits(high.getType())), zeros);
  Value amount = e.resize(dropped, bits);
  Value top = e.lshr(value, amount);
  Value isInexact = e.compare(Predicate::ne, e.shl(top, amount), value);
  top = e.resize(top, topBits);
  Value rounded = e.emit(Opcode::UIToFP, type, e.bitOr(top, e.resize(isInexact, topBits)));

  int64_t bias = APFloat::semanticsMaxExponent(type.getFloatSemantics());
  if (bits - topBits > bias)
    dropped = e.emit(Opcode::UMin, {dropped, e.integer(dropped.getType(), bias)});
  Value scale =
      e.shl(e.resize(e.add(dropped, bias), type.getWidth()), type.getFPMantissaWidth() - 1);
  return e.emit(Opcode::FMul, {rounded, e.bitcast(scale, type)});
}

Value convertFromInteger(Emitter &e, Opcode opcode, Value value, Type type) {
  bool isSigned = opcode == Opcode::SIToFP;
  unsigned bits = getLaneBits(value.getType()), floatBits = getLaneBits(type);
  Type lane = getElementTypeOrSelf(type);
  if (floatBits == 16) {
    // An integer that `f32` would round is out of the range of `f16`, but not of `bf16`.
    bool fitsSingle = lane.isF16() || bits <= 24;
    Type exact = fitsSingle ? e.getBuilder().getF32Type() : e.getBuilder().getF64Type();
    if (fitsSingle || bits <= 53)
      return e.convertFloat(e.emit(opcode, withLaneType(type, exact), value), lane);
  }
  if (isa<VectorType>(type))
    return bits < floatBits && convertsVectors(e, type)
               ? e.emit(opcode, type, e.resize(value, floatBits, isSigned))
               : nullptr;
  if (unsigned wideBits = std::max<unsigned>(llvm::PowerOf2Ceil(bits), 32); wideBits != bits)
    return e.emit(opcode, type, e.resize(value, wideBits, isSigned));
  if (bits == 32)
    return {};

  if (bits == 64 && floatBits == 64) {
    Value high = e.emit(opcode, type, e.resize(e.lshr(value, 32), 32));
    high = e.emit(Opcode::FMul, {high, e.real(type, 0x1p32)});
    return e.emit(Opcode::FAdd, {high, e.emit(Opcode::UIToFP, type, e.resize(value, 32))});
  }
  if (!isSigned && floatBits == 16)
    return e.convertFloat(convertNormalized(e, value, e.getBuilder().getF32Type(), 16), type);
  if (!isSigned)
    return convertNormalized(e, value, cast<FloatType>(type), floatBits);
  Value magnitude = e.emit(Opcode::UIToFP, type, e.applySign(value, e.signMask(value)));
  Value negated = e.emit(Opcode::FNeg, magnitude);
  return e.select(e.compare(Predicate::slt, value, 0), negated, magnitude);
}

Value convertToInteger(Emitter &e, Opcode opcode, Value value, Type type) {
  unsigned bits = getLaneBits(type), floatBits = getLaneBits(value.getType());
  if (floatBits == 16)
    return e.emit(opcode, type, e.convertFloat(value, e.getBuilder().getF32Type()));
  if (isa<VectorType>(type)) {
    Type doubles = withLaneType(type, e.getBuilder().getF64Type());
    if (bits == 64 && floatBits == 32 && convertsVectors(e, doubles))
      return e.emit(opcode, type, e.emit(Opcode::FPExt, doubles, value));
    if (bits >= floatBits || !convertsVectors(e, value.getType()))
      return {};
    return e.resize(e.emit(opcode, withLaneBits(type, floatBits), value), bits);
  }
  if (unsigned wideBits = std::max<unsigned>(llvm::PowerOf2Ceil(bits), 32); wideBits != bits)
    return e.resize(e.emit(opcode, withLaneBits(type, wideBits), value), bits);
  if (bits == 32)
    return {};

  if (opcode == Opcode::FPToSI) {
    Value magnitude = e.emit(Opcode::FPToUI, type, e.emit(Opcode::FAbs, value));
    return e.applySign(magnitude, e.resize(e.signMask(e.getBits(value)), bits, true));
  }
  // The high half has no more significant bits than the float, so each step is exact.
  Type real = value.getType();
  int halfBits = static_cast<int>(bits / 2);
  Type half = withLaneBits(type, halfBits);
  const llvm::fltSemantics &semantics = cast<FloatType>(real).getFloatSemantics();
  if (halfBits > APFloat::semanticsMaxExponent(semantics))
    return e.resize(e.emit(opcode, half, value), bits);
  auto scale = [&](Value factor, int exponent) {
    APFloat power = scalbn(APFloat::getOne(semantics), exponent, APFloat::rmTowardZero);
    return e.emit(Opcode::FMul, {factor, e.real(real, power)});
  };
  Value high = e.emit(opcode, half, scale(value, -halfBits));
  Value taken = scale(e.emit(Opcode::UIToFP, real, high), halfBits);
  Value low = e.resize(e.emit(opcode, half, e.emit(Opcode::FSub, {value, taken})), bits);
  return e.bitOr(e.shl(e.resize(high, bits), halfBits), low);
}

Value convertSaturating(Emitter &e, bool isSigned, Value value, Type type) {
  Opcode opcode = isSigned ? Opcode::FPToSISat : Opcode::FPToUISat;
  unsigned bits = getLaneBits(type), floatBits = getLaneBits(value.getType());
  if (floatBits == 16)
    return e.emit(opcode, type, e.convertFloat(value, e.getBuilder().getF32Type()));
  unsigned wideBits = isa<VectorType>(type) ? floatBits : bits < 32 ? 32 : 64;
  if (bits < wideBits && e.getRules().supports({opcode, e.getBuilder().getIntegerType(wideBits),
                                                getElementTypeOrSelf(value)})) {
    Value wide = e.emit(opcode, withLaneBits(type, wideBits), value);
    auto limit = [&](Opcode bound, int64_t at) {
      wide = e.emit(bound, {wide, e.integer(wide.getType(), at)});
    };
    if (isSigned) {
      limit(Opcode::SMin, llvm::maxIntN(bits));
      limit(Opcode::SMax, llvm::minIntN(bits));
    } else {
      limit(Opcode::UMin, llvm::maxIntN(bits + 1));
    }
    return e.resize(wide, bits);
  }
  if (isa<VectorType>(type))
    return {};

  const llvm::fltSemantics &semantics =
      cast<FloatType>(getElementTypeOrSelf(value)).getFloatSemantics();
  Value result = e.emit(isSigned ? Opcode::FPToSI : Opcode::FPToUI, type, value);
  auto clamp = [&](FloatPredicate isBeyond, const APInt &limit) {
    APFloat bound(semantics);
    bound.convertFromAPInt(limit, isSigned, APFloat::rmTowardZero);
    Value condition = e.compare(isBeyond, value, e.real(value.getType(), bound));
    result = e.select(condition, e.integer(type, limit), result);
  };
  clamp(FloatPredicate::ogt, isSigned ? APInt::getSignedMaxValue(bits) : APInt::getMaxValue(bits));
  clamp(FloatPredicate::ult, isSigned ? APInt::getSignedMinValue(bits) : APInt::getZero(bits));
  if (!isSigned)
    return result;
  return e.select(e.compare(FloatPredicate::uno, value, value), e.integer(type, 0), result);
}

Value extendFloat(Emitter &e, Value value, Type type) {
  Type single = e.getBuilder().getF32Type(), from = getElementTypeOrSelf(value);
  Type to = getElementTypeOrSelf(type);
  if (from.isBF16())
    return e.convertFloat(
        e.bitcast(e.shl(e.resize(e.getBits(value), 32), 16), withLaneType(type, single)), to);
  return from.isF16() && !to.isF32() ? e.convertFloat(e.convertFloat(value, single), to) : nullptr;
}

/// Narrows a float to `f32`, choosing the neighbour with an odd last bit when it is not exact. A
/// second rounding to a narrower type then gives what one alone would.
Value roundToOdd(Emitter &e, Value value) {
  Value nearest = e.convertFloat(value, e.getBuilder().getF32Type());
  Value back = e.emit(Opcode::FAbs, e.convertFloat(nearest, getElementTypeOrSelf(value)));
  Value magnitude = e.emit(Opcode::FAbs, value);
  Value wentUp = e.resize(e.compare(FloatPredicate::ogt, back, magnitude), 32);
  Value isInexact = e.resize(e.compare(FloatPredicate::one, back, magnitude), 32);
  return e.bitcast(e.bitOr(e.sub(e.getBits(nearest), wentUp), isInexact), nearest.getType());
}

Value truncateFloat(Emitter &e, Value value, Type type) {
  Type to = getElementTypeOrSelf(type);
  if (getLaneBits(type) != 16)
    return {};
  if (getLaneBits(value.getType()) > 32)
    return e.convertFloat(roundToOdd(e, value), to);
  if (!to.isBF16())
    return {};
  Value bits = e.getBits(value);
  Value bias = e.add(e.bitAnd(e.lshr(bits, 16), 1), 0x7fff);
  Value rounded = e.add(bits, bias);
  Value quiet = e.bitOr(bits, 0x400000);
  Value chosen = e.select(e.compare(FloatPredicate::uno, value, value), quiet, rounded);
  return e.bitcast(e.resize(e.lshr(chosen, 16), 16), type);
}

} // namespace

Value expandConversion(Opcode opcode, Operation *op, Emitter &e) {
  if (op->getNumOperands() != 1)
    return {};
  Value value = op->getOperand(0);
  Type type = op->getResult(0).getType();
  bool isVector = isa<VectorType>(type);
  switch (opcode) {
  case Opcode::Trunc:
  case Opcode::ZExt:
  case Opcode::SExt:
    return resizeInSteps(e, opcode, value, getLaneBits(type));
  case Opcode::PtrToInt: {
    if (isVector)
      return {};
    Type whole = withLaneBits(type, e.getLayout().getSizeInBits(value.getType()));
    return whole == type ? nullptr : e.resize(e.emit(opcode, whole, value), getLaneBits(type));
  }
  case Opcode::IntToPtr: {
    if (isVector)
      return {};
    Value whole = e.resize(value, e.getLayout().getSizeInBits(type));
    return whole == value ? nullptr : e.emit(opcode, type, whole);
  }
  case Opcode::SIToFP:
  case Opcode::UIToFP:
    return convertFromInteger(e, opcode, value, type);
  case Opcode::FPToSI:
  case Opcode::FPToUI:
    return convertToInteger(e, opcode, value, type);
  case Opcode::FPToSISat:
  case Opcode::FPToUISat:
    return convertSaturating(e, opcode == Opcode::FPToSISat, value, type);
  case Opcode::LRint:
  case Opcode::LLRint:
    return e.emit(Opcode::FPToSI, type, e.emit(Opcode::Rint, value));
  case Opcode::LRound:
  case Opcode::LLRound:
    return e.emit(Opcode::FPToSI, type, e.emit(Opcode::Round, value));
  case Opcode::FPExt:
    return extendFloat(e, value, type);
  case Opcode::FPTrunc:
    return truncateFloat(e, value, type);
  default:
    return {};
  }
}

} // namespace lathe::prepare
