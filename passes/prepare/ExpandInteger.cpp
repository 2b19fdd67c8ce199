// Expansions of integer comparisons, saturation and overflow.

#include "passes/prepare/Expansions.h"

using namespace mlir;

namespace lathe::prepare {

namespace {

using Predicate = Emitter::Predicate;

struct Checked {
  Value result;
  Value overflows;
};

Checked multiplyChecked(Emitter &e, Value a, Value b, bool isSigned) {
  unsigned bits = getLaneBits(a.getType());
  if (bits == 32 || bits == 64) {
    Value low = e.mul(a, b);
    Value expected = isSigned ? e.signMask(low) : e.integer(a.getType(), 0);
    return {low, e.compare(Predicate::ne, e.multiplyHigh(a, b, isSigned), expected)};
  }
  Value wideA = e.resize(a, 2 * bits, isSigned);
  Value product = e.mul(wideA, e.resize(b, 2 * bits, isSigned));
  Value low = e.resize(product, bits);
  return {low, e.compare(Predicate::ne, product, e.resize(low, 2 * bits, isSigned))};
}

Checked computeChecked(Emitter &e, Opcode opcode, Value a, Value b) {
  if (opcode == Opcode::SMulOverflow || opcode == Opcode::UMulOverflow)
    return multiplyChecked(e, a, b, opcode == Opcode::SMulOverflow);
  bool adds = opcode == Opcode::SAddOverflow || opcode == Opcode::UAddOverflow;
  Value result = adds ? e.add(a, b) : e.sub(a, b);
  if (opcode == Opcode::UAddOverflow)
    return {result, e.compare(Predicate::ult, result, a)};
  if (opcode == Opcode::USubOverflow)
    return {result, e.compare(Predicate::ult, a, b)};
  // The sign changed, though the other operand could only move it away from zero.
  Value changed = e.bitXor(result, a);
  Value pushed = e.bitXor(adds ? result : a, b);
  return {result, e.compare(Predicate::slt, e.bitAnd(changed, pushed), 0)};
}

/// The signed limit on the side of zero that `value` is on.
Value getSignedLimit(Emitter &e, Value value) {
  Type type = value.getType();
  return e.bitXor(e.signMask(value), e.integer(type, APInt::getSignedMaxValue(getLaneBits(type))));
}

Value saturate(Emitter &e, Opcode opcode, Value a, Value b) {
  Type type = a.getType();
  switch (opcode) {
  case Opcode::UAddSat:
    return e.add(e.emit(Opcode::UMin, {a, e.bitXor(b, -1)}), b);
  case Opcode::USubSat:
    return e.sub(e.emit(Opcode::UMax, {a, b}), b);
  case Opcode::UShlSat: {
    Value shifted = e.shl(a, b);
    return e.select(e.compare(Predicate::eq, e.lshr(shifted, b), a), shifted, e.integer(type, -1));
  }
  case Opcode::SShlSat: {
    Value shifted = e.shl(a, b);
    Value fits = e.compare(Predicate::eq, e.ashr(shifted, b), a);
    return e.select(fits, shifted, getSignedLimit(e, a));
  }
  default:
    break;
  }
  bool adds = opcode == Opcode::SAddSat;
  if (unsigned bits = getLaneBits(type); bits < 32) {
    Value wideA = e.resize(a, 32, true);
    Value exact = e.emit(adds ? Opcode::Add : Opcode::Sub, {wideA, e.resize(b, 32, true)});
    exact = e.emit(Opcode::SMin, {exact, e.integer(exact.getType(), llvm::maxIntN(bits))});
    exact = e.emit(Opcode::SMax, {exact, e.integer(exact.getType(), llvm::minIntN(bits))});
    return e.resize(exact, bits);
  }
  Checked checked = computeChecked(e, adds ? Opcode::SAddOverflow : Opcode::SSubOverflow, a, b);
  return e.select(checked.overflows, getSignedLimit(e, a), checked.result);
}

bool isSigned(Predicate predicate) {
  return llvm::is_contained({Predicate::slt, Predicate::sle, Predicate::sgt, Predicate::sge},
                            predicate);
}

Value compareBooleans(Emitter &e, Predicate predicate, Value a, Value b) {
  if (predicate == Predicate::ne)
    return e.bitXor(a, b);
  if (predicate == Predicate::eq)
    return e.bitXor(e.bitXor(a, b), -1);
  Value wideA = e.resize(a, 32, isSigned(predicate));
  return e.compare(predicate, wideA, e.resize(b, 32, isSigned(predicate)));
}

Value expandBoolean(Emitter &e, Opcode opcode, Operation *op) {
  switch (opcode) {
  case Opcode::Add:
  case Opcode::Sub:
    return e.bitXor(op->getOperand(0), op->getOperand(1));
  case Opcode::Mul:
    return e.bitAnd(op->getOperand(0), op->getOperand(1));
  case Opcode::Shl:
  case Opcode::LShr:
  case Opcode::AShr:
    // Any amount but zero gives poison.
    return op->getOperand(0);
  case Opcode::ICmp:
    return compareBooleans(e, cast<LLVM::ICmpOp>(op).getPredicate(), op->getOperand(0),
                           op->getOperand(1));
  default:
    return {};
  }
}

} // namespace

Value expandInteger(Opcode opcode, Operation *op, Emitter &e) {
  if (op->getNumOperands() < 2)
    return {};
  Value a = op->getOperand(0), b = op->getOperand(1);
  Type type = op->getResult(0).getType();
  if (a.getType() == withLaneBits(a.getType(), 1))
    if (Value result = expandBoolean(e, opcode, op))
      return result;

  switch (opcode) {
  case Opcode::SMin:
    return e.select(e.compare(Predicate::slt, a, b), a, b);
  case Opcode::SMax:
    return e.select(e.compare(Predicate::sgt, a, b), a, b);
  case Opcode::UMin:
    return e.select(e.compare(Predicate::ult, a, b), a, b);
  case Opcode::UMax:
    return e.select(e.compare(Predicate::ugt, a, b), a, b);
  case Opcode::Abs: {
    Value negated = e.negate(a);
    if (isa<VectorType>(type) || getLaneBits(type) < 32)
      return e.emit(Opcode::SMax, {a, negated});
    return e.select(e.compare(Predicate::slt, a, 0), negated, a);
  }
  case Opcode::SCmp:
  case Opcode::UCmp: {
    bool isUnsigned = opcode == Opcode::UCmp;
    Value above =
        e.resize(e.compare(isUnsigned ? Predicate::ugt : Predicate::sgt, a, b), getLaneBits(type));
    Value isBelow = e.compare(isUnsigned ? Predicate::ult : Predicate::slt, a, b);
    return e.select(isBelow, e.integer(type, -1), above);
  }
  case Opcode::SAddSat:
  case Opcode::SSubSat:
  case Opcode::UAddSat:
  case Opcode::USubSat:
  case Opcode::SShlSat:
  case Opcode::UShlSat:
    return saturate(e, opcode, a, b);
  case Opcode::SAddOverflow:
  case Opcode::UAddOverflow:
  case Opcode::SSubOverflow:
  case Opcode::USubOverflow:
  case Opcode::SMulOverflow:
  case Opcode::UMulOverflow: {
    Checked checked = computeChecked(e, opcode, a, b);
    return e.buildAggregate(type, {checked.result, checked.overflows});
  }
  case Opcode::Clmul: {
    Value product = e.integer(type, 0);
    for (unsigned bit : llvm::seq(getLaneBits(type))) {
      Value term = e.shl(a, bit);
      product =
          e.bitXor(product, e.bitAnd(term, e.signMask(e.shl(b, getLaneBits(type) - 1 - bit))));
    }
    return product;
  }
  case Opcode::PtrMask: {
    if (isa<VectorType>(type))
      return {};
    Value address = e.emit(Opcode::PtrToInt, b.getType(), a);
    return e.advance(a, e.sub(e.bitAnd(address, b), address));
  }
  default:
    return {};
  }
}

} // namespace lathe::prepare
