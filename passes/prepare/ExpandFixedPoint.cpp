// Expansions of fixed-point arithmetic, which is exact at twice the width.

#include "passes/prepare/Expansions.h"
#include "passes/prepare/Patterns.h"

using namespace mlir;

namespace lathe::prepare {

/// Rounds towards negative infinity, as LLVM's back ends do.
static Value divideDown(Emitter &e, Value dividend, Value divisor) {
  Value quotient = e.emit(Opcode::SDiv, {dividend, divisor});
  Value isInexact = e.compare(Emitter::Predicate::ne, e.mul(quotient, divisor), dividend);
  return e.select(isInexact, e.add(quotient, e.signMask(e.bitXor(dividend, divisor))), quotient);
}

Value expandFixedPoint(Opcode opcode, Operation *op, Emitter &e) {
  using O = Opcode;
  bool multiplies =
      llvm::is_contained({O::SMulFix, O::UMulFix, O::SMulFixSat, O::UMulFixSat}, opcode);
  if (!multiplies &&
      !llvm::is_contained({O::SDivFix, O::UDivFix, O::SDivFixSat, O::UDivFixSat}, opcode))
    return {};
  bool isSigned =
      llvm::is_contained({O::SMulFix, O::SMulFixSat, O::SDivFix, O::SDivFixSat}, opcode);
  unsigned bits = getLaneBits(op->getResult(0).getType());
  auto scale = static_cast<int64_t>(matchInteger(op->getOperand(2))->getLimitedValue(bits));
  Value a = e.resize(op->getOperand(0), 2 * bits, isSigned);
  Value b = e.resize(op->getOperand(1), 2 * bits, isSigned);
  Value exact = multiplies ? e.emit(isSigned ? O::AShr : O::LShr,
                                    {e.mul(a, b), e.integer(a.getType(), scale)})
                : isSigned ? divideDown(e, e.shl(a, scale), b)
                           : e.emit(O::UDiv, {e.shl(a, scale), b});
  auto limit = [&](Opcode bound, const APInt &value) {
    exact = e.emit(bound, {exact, e.integer(a.getType(), value)});
  };
  if (opcode == O::UMulFixSat || opcode == O::UDivFixSat) {
    limit(O::UMin, APInt::getMaxValue(bits).zext(2 * bits));
  } else if (opcode == O::SMulFixSat || opcode == O::SDivFixSat) {
    limit(O::SMin, APInt::getSignedMaxValue(bits).sext(2 * bits));
    limit(O::SMax, APInt::getSignedMinValue(bits).sext(2 * bits));
  }
  return e.resize(exact, bits);
}

} // namespace lathe::prepare
