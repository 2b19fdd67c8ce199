// Expansions of the operations that count or rearrange bits. Other widths are brought to 32 bits,
// where a target is most likely to have an instruction.

#include "passes/prepare/Expansions.h"
#include "passes/prepare/LegalityRules.h"
#include "passes/prepare/Patterns.h"

using namespace mlir;

namespace lathe::prepare {

namespace {

using Predicate = Emitter::Predicate;

bool supports(Emitter &e, Opcode opcode, Type type) {
  return e.getRules().supports({opcode, type, type});
}

Value apply(Emitter &e, Opcode opcode, Value value) {
  if (opcode == Opcode::Ctlz || opcode == Opcode::Cttz)
    return e.emit(opcode, {value, e.boolean(false)});
  return e.emit(opcode, value);
}

Value repeatByte(Emitter &e, Type type, uint8_t byte) {
  return e.integer(type, APInt::getSplat(getLaneBits(type), APInt(8, byte)));
}

Value funnelShift(Emitter &e, bool isLeft, Value high, Value low, Value amount) {
  Type type = high.getType();
  unsigned bits = getLaneBits(type);
  if (bits == 1)
    return isLeft ? high : low;
  bool hasRight = (bits == 32 || bits == 64) && supports(e, Opcode::Fshr, type);
  if (std::optional<APInt> known = matchInteger(amount)) {
    int64_t count = known->urem(bits);
    if (count == 0)
      return isLeft ? high : low;
    int64_t right = isLeft ? bits - count : count;
    if (isLeft && hasRight)
      return e.emit(Opcode::Fshr, {high, low, e.integer(type, right)});
    Value upper = e.shl(high, bits - right);
    return e.bitOr(upper, e.lshr(low, right));
  }
  if (isLeft && hasRight && high == low)
    return e.emit(Opcode::Fshr, {high, low, e.negate(amount)});

  // The opposite shift is made in two steps, as one by the whole width would be poison.
  Value count = e.emit(Opcode::URem, {amount, e.integer(type, bits)});
  Value rest = e.sub(e.integer(type, bits - 1), count);
  Value upper = isLeft ? e.shl(high, count) : e.shl(e.shl(high, 1), rest);
  return e.bitOr(upper, isLeft ? e.lshr(e.lshr(low, 1), rest) : e.lshr(low, count));
}

Value byWidening(Emitter &e, Opcode opcode, Value value, unsigned wideBits) {
  unsigned bits = getLaneBits(value.getType());
  Value wide = e.resize(value, wideBits);
  if (opcode == Opcode::Cttz)
    wide = e.bitOr(wide, e.integer(wide.getType(), APInt::getOneBitSet(wideBits, bits)));
  Value result = apply(e, opcode, wide);
  if (opcode == Opcode::Ctlz)
    result = e.sub(result, wideBits - bits);
  if (opcode == Opcode::Bswap || opcode == Opcode::BitReverse)
    result = e.lshr(result, wideBits - bits);
  return e.resize(result, bits);
}

Value byHalves(Emitter &e, Opcode opcode, Value value) {
  unsigned bits = getLaneBits(value.getType()), half = bits / 2;
  Value low = e.resize(value, half), high = e.resize(e.lshr(value, half), half);
  Value ofLow = apply(e, opcode, low), ofHigh = apply(e, opcode, high);
  if (opcode == Opcode::Bswap || opcode == Opcode::BitReverse) {
    Value upper = e.shl(e.resize(ofLow, bits), half);
    return e.bitOr(upper, e.resize(ofHigh, bits));
  }
  if (opcode == Opcode::Ctpop)
    return e.resize(e.add(ofLow, ofHigh), bits);
  bool fromTop = opcode == Opcode::Ctlz;
  Value beyond = e.add(fromTop ? ofLow : ofHigh, half);
  Value isEmpty = e.compare(Predicate::eq, fromTop ? high : low, 0);
  return e.resize(e.select(isEmpty, beyond, fromTop ? ofHigh : ofLow), bits);
}

Type getByteVector(Emitter &e, Type type) {
  return VectorType::get(getLaneCount(type) * getLaneBits(type) / 8, e.getBuilder().getI8Type());
}

/// Exchanges the neighbouring groups of `size` bits.
Value swapGroups(Emitter &e, Value value, unsigned size) {
  Value mask = e.integer(value.getType(), APInt::getSplat(getLaneBits(value.getType()),
                                                          APInt::getLowBitsSet(2 * size, size)));
  Value up = e.shl(e.bitAnd(value, mask), size);
  return e.bitOr(up, e.bitAnd(e.lshr(value, size), mask));
}

Value reverseBytes(Emitter &e, Value value) {
  Type type = value.getType();
  unsigned bits = getLaneBits(type);
  if (!isa<VectorType>(type)) {
    for (unsigned size = 8; size < bits; size *= 2)
      value = swapGroups(e, value, size);
    return value;
  }
  Type bytes = getByteVector(e, type);
  SmallVector<int32_t> mask;
  for (unsigned byte = 0; byte < getLaneCount(bytes); ++byte)
    mask.push_back(static_cast<int32_t>(byte ^ (bits / 8 - 1)));
  return e.bitcast(e.shuffle(e.bitcast(value, bytes), mask), type);
}

Value reverseBits(Emitter &e, Value value) {
  Type type = value.getType();
  if (getLaneBits(type) > 8) {
    value = e.emit(Opcode::Bswap, value);
    if (isa<VectorType>(type))
      return e.bitcast(e.emit(Opcode::BitReverse, e.bitcast(value, getByteVector(e, type))), type);
  }
  for (unsigned size : {1, 2, 4})
    value = swapGroups(e, value, size);
  return value;
}

Value countOnes(Emitter &e, Value value) {
  Type type = value.getType();
  unsigned bits = getLaneBits(type);
  if (isa<VectorType>(type) && bits > 8) {
    Type halves = VectorType::get(2 * getLaneCount(type), e.getBuilder().getIntegerType(bits / 2));
    value = e.bitcast(e.emit(Opcode::Ctpop, e.bitcast(value, halves)), type);
    Value low = e.bitAnd(value, e.integer(type, APInt::getLowBitsSet(bits, bits / 2)));
    return e.add(low, e.lshr(value, bits / 2));
  }
  value = e.sub(value, e.bitAnd(e.lshr(value, 1), repeatByte(e, type, 0x55)));
  Value pairs = repeatByte(e, type, 0x33);
  Value even = e.bitAnd(value, pairs);
  value = e.add(even, e.bitAnd(e.lshr(value, 2), pairs));
  value = e.add(value, e.lshr(value, 4));
  value = e.bitAnd(value, repeatByte(e, type, 0x0f));
  return e.lshr(e.mul(value, repeatByte(e, type, 1)), bits - 8);
}

Value countZeros(Emitter &e, Opcode opcode, Value value) {
  Type type = value.getType();
  if (opcode == Opcode::Ctlz) {
    for (unsigned size = 1; size < getLaneBits(type); size *= 2)
      value = e.bitOr(value, e.lshr(value, size));
    return e.emit(Opcode::Ctpop, e.bitXor(value, -1));
  }
  if (supports(e, Opcode::BitReverse, type) && supports(e, Opcode::Ctlz, type))
    return apply(e, Opcode::Ctlz, e.emit(Opcode::BitReverse, value));
  Value inverted = e.bitXor(value, -1);
  Value below = e.bitAnd(inverted, e.sub(value, 1));
  if (supports(e, Opcode::Ctpop, type) || !supports(e, Opcode::Ctlz, type))
    return e.emit(Opcode::Ctpop, below);
  return e.sub(e.integer(type, getLaneBits(type)), apply(e, Opcode::Ctlz, below));
}

Value expandUnary(Emitter &e, Opcode opcode, Value value) {
  Type type = value.getType();
  unsigned bits = getLaneBits(type);
  bool isVector = isa<VectorType>(type);
  unsigned wideBits = std::max<unsigned>(llvm::PowerOf2Ceil(bits), isVector ? 8 : 32);
  if (wideBits != bits)
    return byWidening(e, opcode, value, wideBits);
  // A target with 64-bit instructions is better served by the sequences below.
  bool isWhole = isVector || (opcode != Opcode::Ctlz && supports(e, Opcode::Ctlz, type));
  if (bits > 64 || (bits == 64 && !isWhole))
    return byHalves(e, opcode, value);
  if (opcode == Opcode::Bswap)
    return reverseBytes(e, value);
  if (opcode == Opcode::BitReverse)
    return reverseBits(e, value);
  return opcode == Opcode::Ctpop ? countOnes(e, value) : countZeros(e, opcode, value);
}

} // namespace

Value expandBits(Opcode opcode, Operation *op, Emitter &e) {
  switch (opcode) {
  case Opcode::Fshl:
  case Opcode::Fshr:
    return funnelShift(e, opcode == Opcode::Fshl, op->getOperand(0), op->getOperand(1),
                       op->getOperand(2));
  case Opcode::Bswap:
  case Opcode::BitReverse:
  case Opcode::Ctpop:
  case Opcode::Ctlz:
  case Opcode::Cttz:
    return expandUnary(e, opcode, op->getOperand(0));
  default:
    return {};
  }
}

} // namespace lathe::prepare
