// Expansions of integer division.

#include "passes/prepare/Expansions.h"
#include "passes/prepare/LegalityRules.h"
#include "passes/prepare/Patterns.h"
#include "llvm/Support/DivisionByConstantInfo.h"

using namespace mlir;

namespace lathe::prepare {

namespace {

Value divideByPowerOfTwo(Emitter &e, Value dividend, const APInt &divisor, bool isSigned) {
  if (!isSigned)
    return e.lshr(dividend, divisor.logBase2());
  unsigned shift = divisor.abs().logBase2();
  Value quotient = dividend;
  if (shift != 0) {
    Value bias = e.lshr(e.signMask(dividend), divisor.getBitWidth() - shift);
    quotient = e.ashr(e.add(dividend, bias), shift);
  }
  return divisor.isNegative() ? e.negate(quotient) : quotient;
}

/// Multiplies by the divisor's inverse, which needs a remainder of zero.
Value divideExactly(Emitter &e, Value dividend, const APInt &divisor, bool isSigned) {
  unsigned shift = divisor.countr_zero();
  APInt odd = isSigned ? divisor.ashr(shift) : divisor.lshr(shift);
  Value shifted = isSigned ? e.ashr(dividend, shift) : e.lshr(dividend, shift);
  return e.mul(shifted, e.integer(dividend.getType(), odd.multiplicativeInverse()));
}

Value divideByReciprocal(Emitter &e, Value dividend, const APInt &divisor, bool isSigned) {
  Type type = dividend.getType();
  if (!isSigned) {
    auto info = llvm::UnsignedDivisionByConstantInfo::get(divisor);
    Value shifted = e.lshr(dividend, info.PreShift);
    Value quotient = e.multiplyHigh(shifted, e.integer(type, info.Magic), false);
    if (info.IsAdd)
      quotient = e.add(e.lshr(e.sub(dividend, quotient), 1), quotient);
    return e.lshr(quotient, info.PostShift);
  }
  auto info = llvm::SignedDivisionByConstantInfo::get(divisor);
  Value quotient = e.multiplyHigh(dividend, e.integer(type, info.Magic), true);
  if (divisor.isNegative() != info.Magic.isNegative())
    quotient = divisor.isNegative() ? e.sub(quotient, dividend) : e.add(quotient, dividend);
  quotient = e.ashr(quotient, info.ShiftAmount);
  return e.add(quotient, e.lshr(quotient, divisor.getBitWidth() - 1));
}

/// A quotient of such narrow integers is never so near a whole number that `f32` would round to it.
Value divideAsFloats(Emitter &e, bool isSigned, Value dividend, Value divisor) {
  Type reals = withLaneType(dividend.getType(), e.getBuilder().getF32Type());
  Value a = e.emit(isSigned ? Opcode::SIToFP : Opcode::UIToFP, reals, dividend);
  Value b = e.emit(isSigned ? Opcode::SIToFP : Opcode::UIToFP, reals, divisor);
  return e.emit(isSigned ? Opcode::FPToSI : Opcode::FPToUI, dividend.getType(),
                e.emit(Opcode::FDiv, {a, b}));
}

} // namespace

Value simplifyDivision(Opcode opcode, Operation *op, Emitter &e) {
  bool isRemainder = opcode == Opcode::URem || opcode == Opcode::SRem;
  if (!isRemainder && opcode != Opcode::UDiv && opcode != Opcode::SDiv)
    return {};
  bool isSigned = opcode == Opcode::SDiv || opcode == Opcode::SRem;
  Value dividend = op->getOperand(0), divisor = op->getOperand(1);
  Type type = dividend.getType();
  std::optional<APInt> known = matchInteger(divisor);
  if (known && known->isZero())
    return e.poison(type);

  if (isRemainder) {
    if (!isSigned && known && known->isPowerOf2())
      return e.bitAnd(dividend, e.integer(type, *known - 1));
    Value quotient = e.emit(isSigned ? Opcode::SDiv : Opcode::UDiv, {dividend, divisor});
    return e.sub(dividend, e.mul(quotient, divisor));
  }
  // Without a vector unit, each lane is better divided alone.
  if (!known || (isa<VectorType>(type) && !e.getRules().hasVectorUnit()))
    return {};
  if (cast<LLVM::ExactFlagInterface>(op).getIsExact())
    return divideExactly(e, dividend, *known, isSigned);
  if ((isSigned ? known->abs() : *known).isPowerOf2())
    return divideByPowerOfTwo(e, dividend, *known, isSigned);
  if (isa<VectorType>(type) && getLaneBits(type) > 32)
    return {};
  return divideByReciprocal(e, dividend, *known, isSigned);
}

Value expandDivision(Opcode opcode, Operation *op, Emitter &e) {
  Type type = op->getResult(0).getType();
  if (opcode != Opcode::UDiv && opcode != Opcode::SDiv)
    return {};
  bool isSigned = opcode == Opcode::SDiv;
  Value dividend = op->getOperand(0), divisor = op->getOperand(1);
  unsigned bits = getLaneBits(type);
  if (isa<VectorType>(type)) {
    Type word = e.getBuilder().getI32Type();
    bool savesCalls = (bits == 8 || bits == 16) && !e.getRules().supports({opcode, word, word});
    return savesCalls ? divideAsFloats(e, isSigned, dividend, divisor) : nullptr;
  }
  if (unsigned wideBits = std::max<unsigned>(llvm::PowerOf2Ceil(bits), 32); wideBits != bits) {
    Value wide = e.resize(dividend, wideBits, isSigned);
    return e.resize(e.emit(opcode, {wide, e.resize(divisor, wideBits, isSigned)}), bits);
  }
  // prepare-expand-long-division has taken the widths that no target divides.
  if (!isSigned)
    return {};
  Value dividendSign = e.signMask(dividend), divisorSign = e.signMask(divisor);
  Value quotient = e.emit(Opcode::UDiv,
                          {e.applySign(dividend, dividendSign), e.applySign(divisor, divisorSign)});
  return e.applySign(quotient, e.bitXor(dividendSign, divisorSign));
}

} // namespace lathe::prepare
