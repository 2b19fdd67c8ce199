// 64-bit integers on A32, as pairs of registers.

#include "conversions/llvm_to_arm/ScalarSelector.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::arm;

ScalarSelector::Parts ScalarSelector::buildPairSum(Operation *op, bool subtracts) {
  for (unsigned side : {1, 0})
    if (LLVM::MulOp product = subtracts ? nullptr : matchProduct(op->getOperand(side)))
      for (bool isSigned : {false, true})
        if (Value a = matchWidened(product.getLhs(), isSigned))
          if (Value b = matchWidened(product.getRhs(), isSigned)) {
            Parts sum = getCoreParts(op->getOperand(1 - side));
            return Parts(emit(isSigned ? Role::smaddl : Role::umaddl, false,
                              {toRegister(a, false), toRegister(b, false), sum[0], sum[1]})
                             ->getResults());
          }
  Parts a = getParts(op->getOperand(0));
  Parts b = getParts(op->getOperand(1));
  for (unsigned word : {0, 1})
    if (!subtracts && mach::matchImm(a[word]))
      std::swap(a[word], b[word]);
  if (mach::matchImm(b[0]) == 0)
    return {a[0], buildAlu(subtracts ? Role::sub : Role::add, false, a[1], b[1])};
  mach::InstOp low = emitAlu(subtracts ? Role::subs : Role::adds, false, a[0], b[0]);
  mach::InstOp high =
      emitAlu(subtracts ? Role::sbc : Role::adc, false, a[1], b[1], low->getResult(1));
  return {low->getResult(0), high->getResult(0)};
}

ScalarSelector::Parts ScalarSelector::buildPairProduct(Operation *op) {
  Parts a = getParts(op->getOperand(0));
  Parts b = getParts(op->getOperand(1));
  a[0] = toRegister(a[0], false);
  b[0] = toRegister(b[0], false);
  Parts product(emit(Role::umull, false, {a[0], b[0]})->getResults());
  for (auto [low, high] : {std::pair(a[0], b[1]), std::pair(b[0], a[1])})
    if (mach::matchImm(high) != 0)
      product[1] = emitValue(Role::madd, false, {low, toRegister(high, false), product[1]});
  return product;
}

// In both shifts, bits move from `from` into `to`.

ScalarSelector::Parts ScalarSelector::buildPairShift(Parts pair, Shift shift, unsigned amount) {
  if (amount == 0)
    return pair;
  bool isLeft = shift == Shift::lsl;
  Value &from = pair[isLeft ? 0 : 1];
  Value &to = pair[isLeft ? 1 : 0];
  if (amount >= 32) {
    to = buildShift(shift, false, from, amount - 32);
    from = shift == Shift::asr ? buildShift(shift, false, from, 31) : builder.imm(0);
    return pair;
  }
  Shift back = isLeft ? Shift::lsr : Shift::lsl;
  to = buildShift(isLeft ? Shift::lsl : Shift::lsr, false, to, amount);
  if (mach::matchImm(to) == 0)
    to = buildShift(back, false, from, 32 - amount);
  else if (mach::matchImm(from) != 0)
    to = buildAlu(Role::orr, false, to, {from, back, 32 - amount});
  from = buildShift(shift, false, from, amount);
  return pair;
}

/// A shift by a register whose low byte is 32 or more leaves only zeros or sign bits.
ScalarSelector::Parts ScalarSelector::buildPairShift(Parts pair, Shift shift, Value amount) {
  bool isLeft = shift == Shift::lsl;
  Value &from = pair[isLeft ? 0 : 1];
  Value &to = pair[isLeft ? 1 : 0];
  auto move = [&](Role role, Value part, Value count) {
    return emitValue(role, false, {toRegister(part, false), count});
  };
  Role forward = isLeft ? Role::lsl : Role::lsr;
  Role own = shift == Shift::asr ? Role::asr : forward;
  Value crossing = move(isLeft ? Role::lsr : Role::lsl, from,
                        buildAlu(Role::rsb, false, amount, builder.imm(32)));
  Value near = buildAlu(Role::orr, false, move(forward, to, amount), crossing);
  mach::InstOp excess = emitAlu(Role::subs, false, amount, builder.imm(32));
  Value far = move(own, from, excess->getResult(0));
  to = buildChoice({excess->getResult(1), Cond::pl}, false, far, near);
  from = move(own, from, amount);
  return pair;
}

Condition ScalarSelector::comparePairs(const Comparison &comparison) {
  Parts a = getParts(comparison.lhs);
  Parts b = getParts(comparison.rhs);
  Cond code = comparison.code;
  if (code == Cond::eq || code == Cond::ne) {
    Value difference = buildAlu(Role::orr, false, buildAlu(Role::eor, false, a[0], b[0]),
                                buildAlu(Role::eor, false, a[1], b[1]));
    return {emitAlu(Role::cmp, false, difference, builder.imm(0))->getResult(0), code};
  }
  // A subtraction with borrow leaves Z for the high word alone, so use the codes that ignore it.
  if (llvm::is_contained({Cond::gt, Cond::le, Cond::hi, Cond::ls}, code)) {
    std::swap(a, b);
    code = exchange(code);
  }
  if (mach::matchImm(b[0]) == 0)
    return {emitAlu(Role::cmp, false, a[1], b[1])->getResult(0), code};
  Value borrow = emitAlu(Role::cmp, false, a[0], b[0])->getResult(0);
  return {emitAlu(Role::sbcs, false, a[1], b[1], borrow)->getResult(1), code};
}
