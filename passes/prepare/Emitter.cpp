#include "passes/prepare/Emitter.h"

#include "mlir/IR/TypeUtilities.h"
#include "passes/prepare/Intrinsics.h"
#include "passes/prepare/LegalityRules.h"
#include "passes/prepare/Patterns.h"

using namespace mlir;

namespace lathe::prepare {

unsigned getLaneBits(Type type) {
  // MLIR's own way looks up two interfaces.
  if (auto vector = dyn_cast<VectorType>(type))
    type = vector.getElementType();
  if (isa<Float32Type, Float64Type>(type))
    return isa<Float32Type>(type) ? 32 : 64;
  return type.getIntOrFloatBitWidth();
}

unsigned getLaneCount(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.getNumElements() : 1;
}

Type withLaneType(Type type, Type lane) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? VectorType::get(vector.getShape(), lane) : lane;
}

Type withLaneBits(Type type, unsigned bits) {
  return withLaneType(type, IntegerType::get(type.getContext(), bits));
}

Value Emitter::integer(Type type, const APInt &value) {
  if (auto vector = dyn_cast<VectorType>(type))
    return constant(type, DenseElementsAttr::get(vector, value));
  return constant(type, IntegerAttr::get(type, value));
}

Value Emitter::integer(Type type, int64_t value) {
  return integer(type, APInt(64, value).sextOrTrunc(getLaneBits(type)));
}

Value Emitter::integers(Type type, function_ref<uint64_t(unsigned)> getLane) {
  auto lanes = llvm::map_to_vector(llvm::seq(getLaneCount(type)), [&](unsigned lane) {
    return APInt(64, getLane(lane)).zextOrTrunc(getLaneBits(type));
  });
  return constant(type, DenseElementsAttr::get(cast<VectorType>(type), lanes));
}

Value Emitter::real(Type type, const APFloat &value) {
  APFloat rounded = value;
  bool losesInfo = false;
  rounded.convert(cast<FloatType>(getElementTypeOrSelf(type)).getFloatSemantics(),
                  APFloat::rmNearestTiesToEven, &losesInfo);
  if (auto vector = dyn_cast<VectorType>(type))
    return constant(type, DenseElementsAttr::get(vector, rounded));
  return constant(type, FloatAttr::get(type, rounded));
}

Value Emitter::real(Type type, double value) { return real(type, APFloat(value)); }

Operation *Emitter::create(Opcode opcode, Type result, ArrayRef<Value> operands) {
  if (llvm::Intrinsic::ID id = getIntrinsicId(opcode))
    return createIntrinsic(builder, builder.getLoc(), id, result, operands);
  OperationState state(builder.getLoc(), getInstructionName(opcode), operands, result);
  return builder.OpBuilder::create(state);
}

Value Emitter::emit(Opcode opcode, Type result, ArrayRef<Value> operands) {
  if (Value folded = fold(opcode, result, operands))
    return folded;
  return finish(create(opcode, result, operands));
}

Value Emitter::callIntrinsic(llvm::Intrinsic::ID id, Type result, ArrayRef<Value> operands) {
  return finish(createIntrinsic(builder, builder.getLoc(), id, result, operands));
}

Value Emitter::fold(Opcode opcode, Type result, ArrayRef<Value> operands) {
  if (operands.size() == 2)
    return foldBinary(opcode, operands[0], operands[1]);
  std::optional<APInt> first = matchInteger(operands.front());
  if (!first)
    return {};
  switch (opcode) {
  case Opcode::Trunc:
  case Opcode::ZExt:
    return integer(result, first->zextOrTrunc(getLaneBits(result)));
  case Opcode::SExt:
    return integer(result, first->sext(getLaneBits(result)));
  case Opcode::Select:
    return operands[first->isZero() ? 2 : 1];
  default:
    return {};
  }
}

static std::optional<APInt> evaluate(Opcode opcode, const APInt &a, const APInt &b) {
  switch (opcode) {
  case Opcode::Add:
    return a + b;
  case Opcode::Sub:
    return a - b;
  case Opcode::Mul:
    return a * b;
  case Opcode::And:
    return a & b;
  case Opcode::Or:
    return a | b;
  case Opcode::XOr:
    return a ^ b;
  case Opcode::Shl:
    return a.shl(b);
  case Opcode::LShr:
    return a.lshr(b);
  case Opcode::AShr:
    return a.ashr(b);
  default:
    return std::nullopt;
  }
}

Value Emitter::foldBinary(Opcode opcode, Value lhs, Value rhs) {
  std::optional<APInt> left = matchInteger(lhs), right = matchInteger(rhs);
  if (left && right) {
    std::optional<APInt> result = evaluate(opcode, *left, *right);
    return result ? integer(lhs.getType(), *result) : nullptr;
  }
  bool isShift = opcode == Opcode::Shl || opcode == Opcode::LShr || opcode == Opcode::AShr;
  if (left && isShift)
    return left->isZero() ? lhs : nullptr;
  if (left && opcode != Opcode::Sub) {
    std::swap(lhs, rhs);
    std::swap(left, right);
  }
  if (!right)
    return {};
  if (opcode == Opcode::Mul || opcode == Opcode::And) {
    if (right->isZero())
      return rhs;
    return (opcode == Opcode::Mul ? right->isOne() : right->isAllOnes()) ? lhs : nullptr;
  }
  bool zeroIsNeutral =
      isShift || llvm::is_contained({Opcode::Add, Opcode::Sub, Opcode::Or, Opcode::XOr}, opcode);
  return zeroIsNeutral && right->isZero() ? lhs : nullptr;
}

Value Emitter::multiplyHigh(Value lhs, Value rhs, bool isSigned) {
  Type type = lhs.getType();
  unsigned bits = getLaneBits(type);
  if (bits == 64 && !(isa<IntegerType>(type) && rules.hasMultiplyHigh64()))
    return multiplyHighByHalves(lhs, rhs, isSigned);

  if (type.isInteger(32) || type.isInteger(64)) {
    // Nothing is folded, so that `matchMultiplyHigh` finds the whole pattern.
    Type wide = withLaneBits(type, 2 * bits);
    Opcode extension = isSigned ? Opcode::SExt : Opcode::ZExt;
    Value a = keep(create(extension, wide, lhs));
    Value b = keep(create(extension, wide, rhs));
    Value product = keep(create(Opcode::Mul, wide, {a, b}));
    Value amount = keep(LLVM::ConstantOp::create(builder, wide, APInt(2 * bits, bits)));
    return keep(create(Opcode::Trunc, type, keep(create(Opcode::LShr, wide, {product, amount}))));
  }
  unsigned wideBits = isa<VectorType>(type) ? 2 * bits : std::max(2 * bits, 32U);
  Value a = resize(lhs, wideBits, isSigned);
  Value b = resize(rhs, wideBits, isSigned);
  return resize(lshr(mul(a, b), bits), bits);
}

Value Emitter::multiplyHighByHalves(Value lhs, Value rhs, bool isSigned) {
  auto low = [&](Value value) { return resize(resize(value, 32), 64); };
  auto high = [&](Value value) { return low(lshr(value, 32)); };
  Value a0 = low(lhs), a1 = high(lhs), b0 = low(rhs), b1 = high(rhs);
  Value carry = lshr(mul(a0, b0), 32);
  Value first = add(mul(a1, b0), carry);
  Value firstLow = low(first);
  Value second = add(mul(a0, b1), firstLow);
  Value firstHigh = lshr(first, 32);
  Value result = add(mul(a1, b1), firstHigh);
  result = add(result, lshr(second, 32));
  if (!isSigned)
    return result;
  result = sub(result, bitAnd(signMask(lhs), rhs));
  return sub(result, bitAnd(signMask(rhs), lhs));
}

Value Emitter::compare(Predicate predicate, Value lhs, Operand rhs) {
  Value right = materialize(rhs, lhs.getType());
  return finish(LLVM::ICmpOp::create(builder, predicate, lhs, right));
}

Value Emitter::compare(FloatPredicate predicate, Value lhs, Value rhs) {
  return finish(LLVM::FCmpOp::create(builder, predicate, lhs, rhs));
}

Value Emitter::resize(Value value, unsigned bits, bool isSigned) {
  unsigned from = getLaneBits(value.getType());
  if (from == bits)
    return value;
  Opcode extension = isSigned ? Opcode::SExt : Opcode::ZExt;
  return emit(from > bits ? Opcode::Trunc : extension, withLaneBits(value.getType(), bits), value);
}

Value Emitter::convertFloat(Value value, Type lane) {
  Type type = withLaneType(value.getType(), lane);
  if (type == value.getType())
    return value;
  return emit(getLaneBits(value.getType()) > getLaneBits(lane) ? Opcode::FPTrunc : Opcode::FPExt,
              type, value);
}

Value Emitter::bitcast(Value value, Type type) {
  if (auto previous = value.getDefiningOp<LLVM::BitcastOp>())
    value = previous.getArg();
  return value.getType() == type ? value : finish(LLVM::BitcastOp::create(builder, type, value));
}

Value Emitter::advance(Value pointer, Value bytes) {
  return finish(LLVM::GEPOp::create(builder, pointer.getType(), builder.getI8Type(), pointer,
                                    ValueRange(bytes)));
}

Value Emitter::subvector(Value vector, unsigned first, unsigned count) {
  return shuffle(vector, llvm::to_vector(llvm::seq<int32_t>(first, first + count)));
}

Value Emitter::splat(Type type, Value scalar) {
  if (!isa<VectorType>(type))
    return scalar;
  return buildVector(type, SmallVector<Value>(getLaneCount(type), scalar));
}

} // namespace lathe::prepare
