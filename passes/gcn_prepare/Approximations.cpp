// The hardware's `f32` approximations are good to one unit in the last place, but take and give no
// denormals.

#include "passes/gcn_prepare/Approximations.h"
#include "passes/prepare/Patterns.h"

#include "llvm/IR/IntrinsicsAMDGPU.h"

#include <cmath>

using namespace mlir;
namespace Intrinsic = llvm::Intrinsic;

namespace lathe::gcn {

namespace {

using prepare::Emitter;
using Code = prepare::Opcode;
using Predicate = Emitter::Predicate;
using FloatPredicate = Emitter::FloatPredicate;

constexpr double kLog2Of10 = 3.321928094887362348;

Value approximate(Emitter &e, Intrinsic::ID id, Value x) {
  return e.callIntrinsic(id, x.getType(), x);
}

Value scale(Emitter &e, Value x, double factor) {
  return e.emit(Code::FMul, {x, e.real(x.getType(), factor)});
}

Value compare(Emitter &e, FloatPredicate predicate, Value x, double bound) {
  return e.compare(predicate, x, e.real(x.getType(), bound));
}

Value choose(Emitter &e, Value condition, double ifTrue, double ifFalse) {
  Type type = e.getBuilder().getF32Type();
  Value first = e.real(type, ifTrue);
  return e.select(condition, first, e.real(type, ifFalse));
}

/// In 64 bits this is three multiply-adds of words, one of which may carry.
Value multiplyHigh(Emitter &e, Value a, Value b) {
  if (a.getType().isInteger(32))
    return e.multiplyHigh(a, b, /*isSigned=*/false);
  Value a0 = e.resize(a, 32), a1 = e.lshr(a, 32), b0 = e.resize(b, 32), b1 = e.lshr(b, 32);
  Value lowest = e.resize(e.multiplyHigh(a0, b0, /*isSigned=*/false), 64);
  Value first = e.add(e.mul(a1, e.resize(b0, 64)), lowest);
  Value second = e.add(e.mul(e.resize(a0, 64), b1), first);
  Value carry = e.shl(e.resize(e.compare(Predicate::ult, second, first), 64), 32);
  Value upper = e.bitOr(e.lshr(second, 32), carry);
  return e.add(e.mul(a1, b1), upper);
}

/// The divisor as an `f32`, rounded twice at most.
Value estimateDivisor(Emitter &e, Value divisor) {
  Type real = e.getBuilder().getF32Type();
  Value low = e.emit(Code::UIToFP, real, e.resize(divisor, 32));
  if (divisor.getType().isInteger(32))
    return low;
  Value high = e.emit(Code::UIToFP, real, e.resize(e.lshr(divisor, 32), 32));
  return e.emit(Code::Fma, {high, e.real(real, 0x1p32), low});
}

/// Finds 2^bits / divisor from below, to within 2. The quotient is then at most 2 too low.
Value divide(Emitter &e, Value dividend, Value divisor, bool wantsRemainder) {
  Type type = dividend.getType();
  int bits = static_cast<int>(type.getIntOrFloatBitWidth());
  Value estimate = approximate(e, Intrinsic::amdgcn_rcp, estimateDivisor(e, divisor));
  // The margin outweighs the errors of the conversion, the reciprocal and this product.
  Value inverse = e.emit(Code::FPToUI, type, scale(e, estimate, std::ldexp(1 - 0x1p-21, bits)));
  Value negated = e.negate(divisor);
  // Each of Newton's steps doubles the 20 bits that are right.
  for (int known = 20; known < bits; known *= 2)
    inverse = e.add(inverse, multiplyHigh(e, inverse, e.mul(negated, inverse)));

  Value quotient = multiplyHigh(e, dividend, inverse);
  Value remainder = e.sub(dividend, e.mul(quotient, divisor));
  for (int step = 0; step < 2; ++step) {
    Value isLow = e.compare(Predicate::uge, remainder, divisor);
    Value less = e.sub(remainder, divisor);
    quotient = e.select(isLow, e.add(quotient, 1), quotient);
    // A difference that wraps around is the larger.
    remainder =
        bits == 32 ? e.emit(Code::UMin, {remainder, less}) : e.select(isLow, less, remainder);
  }
  return wantsRemainder ? remainder : quotient;
}

Value exponential2(Emitter &e, Value x) {
  Value isTiny = compare(e, FloatPredicate::olt, x, -126);
  Value raised = e.emit(Code::FAdd, {x, choose(e, isTiny, 64, 0)});
  Value power = approximate(e, Intrinsic::amdgcn_exp2, raised);
  return e.emit(Code::FMul, {power, choose(e, isTiny, 0x1p-64, 1)});
}

Value logarithm2(Emitter &e, Value x) {
  Value isTiny = compare(e, FloatPredicate::olt, x, 0x1p-126);
  Value raised = e.emit(Code::FMul, {x, choose(e, isTiny, 0x1p32, 1)});
  Value logarithm = approximate(e, Intrinsic::amdgcn_log, raised);
  return e.emit(Code::FSub, {logarithm, choose(e, isTiny, 32, 0)});
}

/// `x * factor` as a rounded product and what the rounding lost.
std::pair<Value, Value> multiplyPrecisely(Emitter &e, Value x, double factor) {
  Type type = x.getType();
  double head = static_cast<float>(factor);
  Value product = scale(e, x, head);
  Value error = e.emit(Code::Fma, {x, e.real(type, head), e.emit(Code::FNeg, product)});
  return {product, e.emit(Code::Fma, {x, e.real(type, factor - head), error})};
}

Value exponential(Emitter &e, Value x, double log2OfBase, bool mayApproximate) {
  if (mayApproximate)
    return exponential2(e, scale(e, x, log2OfBase));
  auto [product, error] = multiplyPrecisely(e, x, log2OfBase);
  Value whole = e.emit(Code::Rint, product);
  Value fraction = e.emit(Code::FAdd, {e.emit(Code::FSub, {product, whole}), error});
  Value result = e.emit(Code::Ldexp, {approximate(e, Intrinsic::amdgcn_exp2, fraction),
                                      e.emit(Code::FPToSI, e.getBuilder().getI32Type(), whole)});
  Type type = x.getType();
  Value underflows = compare(e, FloatPredicate::olt, product, -160);
  result = e.select(underflows, e.real(type, 0.0), result);
  Value overflows = compare(e, FloatPredicate::ogt, product, 160);
  return e.select(overflows, e.real(type, INFINITY), result);
}

Value logarithm(Emitter &e, Value x, double log2OfBase, bool mayApproximate) {
  Value binary = logarithm2(e, x);
  if (mayApproximate)
    return scale(e, binary, 1 / log2OfBase);
  auto [product, error] = multiplyPrecisely(e, binary, 1 / log2OfBase);
  Value isFinite = compare(e, FloatPredicate::olt, e.emit(Code::FAbs, binary), INFINITY);
  return e.select(isFinite, e.emit(Code::FAdd, {product, error}), binary);
}

/// Only as precise as the product of the logarithm and the exponent.
Value power(Emitter &e, Value base, Value exponent) {
  Type type = base.getType();
  auto isWhole = [&](Value x) {
    return e.compare(FloatPredicate::oeq, e.emit(Code::FTrunc, x), x);
  };
  Value magnitude = e.emit(Code::FAbs, base);
  Value logarithm = logarithm2(e, magnitude);
  Value result = exponential2(e, e.emit(Code::FMul, {logarithm, exponent}));
  // Zero times anything is zero here.
  Value isZero = compare(e, FloatPredicate::oeq, exponent, 0);
  Value isOne = e.bitOr(isZero, compare(e, FloatPredicate::oeq, magnitude, 1));
  result = e.select(isOne, e.real(type, 1.0), result);

  Value isInteger = isWhole(exponent);
  Value isOdd = e.bitAnd(isInteger, e.bitXor(isWhole(scale(e, exponent, 0.5)), -1));
  result = e.select(isOdd, e.emit(Code::CopySign, {result, base}), result);
  Value isNegative = compare(e, FloatPredicate::olt, base, 0);
  isNegative = e.bitAnd(isNegative, compare(e, FloatPredicate::ogt, base, -INFINITY));
  return e.select(e.bitAnd(isNegative, e.bitXor(isInteger, -1)), e.real(type, NAN), result);
}

/// The instructions take turns, and only up to 256 of them.
Value trigonometric(Emitter &e, Intrinsic::ID id, Value x) {
  Value turns = scale(e, x, 0.5 * llvm::numbers::inv_pi);
  return approximate(e, id, e.emit(Code::FSub, {turns, e.emit(Code::Rint, turns)}));
}

} // namespace

Value expandByApproximation(Code opcode, Operation *op, Emitter &e) {
  Type type = op->getResult(0).getType();
  if ((opcode == Code::UDiv || opcode == Code::URem) && (type.isInteger(32) || type.isInteger(64)))
    return divide(e, op->getOperand(0), op->getOperand(1), opcode == Code::URem);
  if (!type.isF32())
    return {};
  Value x = op->getOperand(0);
  bool mayApproximate = prepare::hasFastmathFlags(op, LLVM::FastmathFlags::afn);
  switch (opcode) {
  case Code::Exp2:
    return exponential2(e, x);
  case Code::Exp:
    return exponential(e, x, llvm::numbers::log2e, mayApproximate);
  case Code::Exp10:
    return exponential(e, x, kLog2Of10, mayApproximate);
  case Code::Log2:
    return logarithm2(e, x);
  case Code::Log:
    return logarithm(e, x, llvm::numbers::log2e, mayApproximate);
  case Code::Log10:
    return logarithm(e, x, kLog2Of10, mayApproximate);
  case Code::Pow:
    return power(e, x, op->getOperand(1));
  case Code::Sin:
    return trigonometric(e, Intrinsic::amdgcn_sin, x);
  case Code::Cos:
    return trigonometric(e, Intrinsic::amdgcn_cos, x);
  default:
    return {};
  }
}

} // namespace lathe::gcn
