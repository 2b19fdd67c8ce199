// C widens bytes to `int` before it computes. This does such arithmetic on the narrowest lanes that
// hold its exact result, and so in fewer registers:
//
//   sub(zext a, zext b) : 16 x i32     =>     sext(sub(zext a, zext b) : 16 x i16)

#include "passes/prepare/Expansions.h"
#include "passes/prepare/LegalityRules.h"
#include "passes/prepare/Patterns.h"

using namespace mlir;

namespace lathe::prepare {

namespace {

/// The lanes of which a vector is the extension.
struct Narrow {
  Value lanes;
  bool isSigned = false;

  explicit operator bool() const { return lanes != nullptr; }
  unsigned getBits() const { return getLaneBits(lanes.getType()); }
  Value resize(Emitter &e, unsigned bits) const { return e.resize(lanes, bits, isSigned); }
};

struct NarrowPair {
  Narrow a, b;

  explicit operator bool() const { return a && b; }
  unsigned getBits() const { return std::max(a.getBits(), b.getBits()); }
  bool isSigned() const { return a.isSigned || b.isSigned; }
};

Narrow findExtension(Emitter &e, Value value) {
  std::optional<Emitter::Origin> origin = e.findOrigin(value);
  if (!origin || (origin->opcode != Opcode::ZExt && origin->opcode != Opcode::SExt))
    return {};
  bool isSigned = origin->opcode == Opcode::SExt;
  Narrow inner = findExtension(e, origin->lhs);
  return inner && (isSigned || !inner.isSigned) ? inner : Narrow{origin->lhs, isSigned};
}

/// The second may also be a constant that is an extension of the same kind as the first.
NarrowPair findExtensions(Emitter &e, Value lhs, Value rhs) {
  Narrow a = findExtension(e, lhs);
  std::optional<APInt> known = matchInteger(rhs);
  if (!a || !known)
    return {a, findExtension(e, rhs)};
  if (!(a.isSigned ? known->isSignedIntN(a.getBits()) : known->isIntN(a.getBits())))
    return {};
  return {a, {e.integer(a.lanes.getType(), known->trunc(a.getBits())), a.isSigned}};
}

/// The operands of `opcode`, if `value` extends its result and that is exact.
NarrowPair findOperands(Emitter &e, Value value, Opcode opcode) {
  Narrow exact = findExtension(e, value);
  std::optional<Emitter::Origin> origin = exact ? e.findOrigin(exact.lanes) : std::nullopt;
  if (!origin || origin->opcode != opcode)
    return {};
  NarrowPair pair = findExtensions(e, origin->lhs, origin->rhs);
  return pair && exact.isSigned == (pair.isSigned() || opcode == Opcode::Sub) ? pair : NarrowPair();
}

/// The low halves of 64-bit lanes whose high halves a mask or a shift has emptied.
Narrow findLowHalves(Emitter &e, Value value) {
  std::optional<Emitter::Origin> origin = e.findOrigin(value);
  std::optional<APInt> known = origin && origin->rhs ? matchInteger(origin->rhs) : std::nullopt;
  if (!known)
    return {};
  if (origin->opcode == Opcode::And && known->isIntN(32))
    return {e.resize(known->isMask(32) ? origin->lhs : value, 32), false};
  if ((origin->opcode == Opcode::LShr || origin->opcode == Opcode::AShr) && known->uge(32))
    return {e.resize(value, 32), origin->opcode == Opcode::AShr};
  return {};
}

/// Vector units multiply 64-bit lanes only as extensions.
Value multiplyHalves(Emitter &e, Value lhs, Value rhs) {
  Narrow a = findLowHalves(e, lhs), b = findLowHalves(e, rhs);
  if (!a && !b)
    return {};
  Value left = a ? a.resize(e, 64) : lhs, right = b ? b.resize(e, 64) : rhs;
  return findExtensions(e, left, right) ? e.mul(left, right) : nullptr;
}

Value computeNarrowly(Emitter &e, Opcode opcode, Value lhs, Value rhs) {
  unsigned bits = getLaneBits(lhs.getType());
  NarrowPair pair = findExtensions(e, lhs, rhs);
  if (!pair)
    return opcode == Opcode::Mul && bits == 64 ? multiplyHalves(e, lhs, rhs) : nullptr;
  unsigned exact = 2 * pair.getBits();
  // Operands that fill no register are extended in full anyway.
  if (exact >= bits || getLaneCount(lhs.getType()) * pair.getBits() < 64)
    return {};
  Value a = pair.a.resize(e, exact);
  return e.resize(e.emit(opcode, {a, pair.b.resize(e, exact)}), bits,
                  pair.isSigned() || opcode == Opcode::Sub);
}

Value takeDistance(Emitter &e, Value difference) {
  auto [a, b] = findOperands(e, difference, Opcode::Sub);
  if (!a || a.isSigned != b.isSigned || a.getBits() != b.getBits())
    return {};
  Value larger = e.emit(a.isSigned ? Opcode::SMax : Opcode::UMax, {a.lanes, b.lanes});
  Value smaller = e.emit(a.isSigned ? Opcode::SMin : Opcode::UMin, {a.lanes, b.lanes});
  return e.resize(e.sub(larger, smaller), getLaneBits(difference.getType()));
}

/// Adds all of `terms` to any lanes of `sums`, if they are bytes or products of bytes and the
/// target has a dot product for them.
Value addDotProducts(Emitter &e, Value sums, Value terms) {
  NarrowPair pair = findOperands(e, terms, Opcode::Mul);
  if (Narrow bytes = findExtension(e, terms); !pair && bytes)
    pair = {bytes, {e.integer(bytes.lanes.getType(), 1), bytes.isSigned}};
  unsigned count = getLaneCount(terms.getType()), bits = getLaneBits(terms.getType());
  unsigned step = count % 16 == 0 ? 16 : 8;
  if (!pair || pair.getBits() != 8 || bits < 32 || count % step != 0 ||
      step / 4 % getLaneCount(sums.getType()) != 0)
    return {};
  if (pair.a.isSigned)
    std::swap(pair.a, pair.b);
  llvm::Intrinsic::ID id = e.getRules().getDotProduct(pair.a.isSigned, pair.b.isSigned);
  if (id == llvm::Intrinsic::not_intrinsic)
    return {};

  Type type = VectorType::get(step / 4, e.getBuilder().getI32Type());
  Value total = sums.getType() == type ? sums : e.integer(type, 0);
  for (unsigned first = 0; first < count; first += step) {
    Value a = e.subvector(pair.a.lanes, first, step);
    total = e.callIntrinsic(id, type, {total, a, e.subvector(pair.b.lanes, first, step)});
  }
  if (sums.getType() == type)
    return total;
  return e.emit(Opcode::PartialReduceAdd, {sums, e.resize(total, bits, pair.isSigned())});
}

Value sumNarrowly(Emitter &e, Value terms, Type result) {
  if (findOperands(e, terms, Opcode::Mul)) {
    Type four = VectorType::get(getLaneCount(terms.getType()) == 8 ? 2 : 4, result);
    if (Value sums = addDotProducts(e, e.integer(four, 0), terms))
      return e.emit(Opcode::ReduceAdd, result, sums);
  }
  Narrow narrow = findExtension(e, terms);
  unsigned exact = narrow ? 2 * narrow.getBits() : 0;
  if (!narrow || exact >= getLaneBits(result) ||
      getLaneCount(terms.getType()) > 1U << narrow.getBits())
    return {};
  Value sum = e.emit(Opcode::ReduceAdd, withLaneBits(result, exact), narrow.resize(e, exact));
  return e.resize(sum, getLaneBits(result), narrow.isSigned);
}

} // namespace

Value narrowVectors(Opcode opcode, Operation *op, Emitter &e) {
  Type type = op->getResult(0).getType();
  switch (opcode) {
  case Opcode::Add:
  case Opcode::Sub:
  case Opcode::Mul:
    return computeNarrowly(e, opcode, op->getOperand(0), op->getOperand(1));
  case Opcode::Abs:
    return takeDistance(e, op->getOperand(0));
  case Opcode::Trunc: {
    Narrow narrow = findExtension(e, op->getOperand(0));
    return narrow ? narrow.resize(e, getLaneBits(type)) : nullptr;
  }
  case Opcode::ReduceAdd:
    return sumNarrowly(e, op->getOperand(0), type);
  case Opcode::PartialReduceAdd:
    return addDotProducts(e, op->getOperand(0), op->getOperand(1));
  default:
    return {};
  }
}

} // namespace lathe::prepare
