// Operations that work lane by lane: cuts them into the slices that the target has, and turns those
// on vectors of `i1` or of pointers into operations on their carriers.

#include "passes/prepare/Intrinsics.h"
#include "passes/prepare/Legalizer.h"

using namespace mlir;

namespace lathe::prepare {

/// No operation is tried on more lanes at once.
constexpr unsigned kMaxSliceLanes = 16;

static bool isComparison(Opcode opcode) { return opcode == Opcode::ICmp || opcode == Opcode::FCmp; }

/// The fewest lanes that cover `remaining`, else the most; zero if no vector will do.
unsigned Legalizer::chooseLaneCount(Opcode opcode, Operation *op, unsigned remaining) {
  unsigned best = 0;
  for (unsigned count = remaining == 1 ? 1 : 2; count <= kMaxSliceLanes && best < remaining;
       count *= 2) {
    auto slice = [&](Type type) {
      return isa<VectorType>(type) ? withLaneCount(type, count) : type;
    };
    Signature signature{opcode, slice(op->getResult(0).getType()),
                        slice(op->getOperand(0).getType())};
    auto fits = [&](Type type, bool mayBeMask) {
      return isLegal(type) || (mayBeMask && getForm(type) == Form::Mask);
    };
    if (fits(signature.result, isComparison(opcode)) &&
        fits(signature.operand, opcode == Opcode::Select) &&
        llvm::all_of(llvm::drop_begin(op->getOperandTypes()),
                     [&](Type type) { return isLegal(slice(type)); }) &&
        rules.supports(signature))
      best = count;
    // One lane is not worth the moves into and out of a longer vector.
    if (remaining == 1)
      break;
  }
  return best;
}

/// A copy of `op` with other types, which keeps its predicate and flags.
Operation *Legalizer::cloneOnto(Operation *op, Type result, ArrayRef<Value> operands) {
  Operation *copy = builder.insert(
      Operation::create(op->getLoc(), op->getName(), result, operands, op->getRawDictionaryAttrs(),
                        op->getPropertiesStorage(), /*successors=*/{}, /*numRegions=*/0));
  if (auto call = dyn_cast<LLVM::CallIntrinsicOp>(copy)) {
    call.setIntrin(llvm::Intrinsic::getBaseName(getIntrinsicId(call)));
    call.removeArgAttrsAttr();
    call.removeResAttrsAttr();
  }
  return copy;
}

Value Legalizer::computeLane(Operation *op, unsigned lane) {
  Values operands;
  for (Value operand : op->getOperands())
    operands.push_back(isa<VectorType>(operand.getType()) ? getLane(operand, lane) : operand);
  return finish(cloneOnto(op, getElementTypeOrSelf(op->getResult(0)), operands));
}

Value Legalizer::scalarize(Operation *op) {
  Type type = op->getResult(0).getType();
  Values scalars;
  for (unsigned lane : llvm::seq(getLaneCount(type)))
    scalars.push_back(computeLane(op, lane));
  return buildVector(type, scalars);
}

/// A comparison gives its carrier.
Value Legalizer::computeSlice(Opcode opcode, Operation *op, unsigned first, unsigned count) {
  VectorType result = withLaneCount(op->getResult(0).getType(), count);
  Values operands;
  bool hasMask = false;
  for (Value operand : op->getOperands()) {
    if (getForm(operand.getType()) == Form::Mask) {
      hasMask = true;
      Value carrier = getSlice(getCarrier(operand, getLaneBits(result)), first, count);
      if (std::optional<APInt> known = matchInteger(carrier))
        return getSlice(op->getOperand(known->isZero() ? 2 : 1), first, count);
      auto extension = carrier.getDefiningOp<LLVM::SExtOp>();
      operand = extension && getLaneBits(extension.getArg().getType()) == 1
                    ? extension.getArg()
                    : keep(create(Opcode::Trunc, withLaneBits(result, 1), carrier));
    } else if (isa<VectorType>(operand.getType())) {
      operand = getSlice(operand, first, count);
    }
    operands.push_back(operand);
  }
  Operation *slice = cloneOnto(op, result, operands);
  if (isComparison(opcode))
    return keep(create(Opcode::SExt, withLaneBits(result, getLaneBits(operands[0].getType())),
                       keep(slice)));
  return hasMask ? keep(slice) : finish(slice);
}

Value Legalizer::lowerLanewise(Opcode opcode, Operation *op) {
  Type type = op->getResult(0).getType();
  unsigned total = getLaneCount(type);
  if (chooseLaneCount(opcode, op, total) == 0 ||
      (isComparison(opcode) && !rules.accepts(opcode, op))) {
    Value expanded = rules.hasVectorUnit() && total > 1 ? expand(opcode, op) : nullptr;
    return expanded ? expanded : scalarize(op);
  }

  Type computed =
      isComparison(opcode) ? withLaneBits(type, getLaneBits(op->getOperand(0).getType())) : type;
  Lanes lanes;
  while (lanes.size() < total) {
    unsigned first = lanes.size();
    unsigned count = chooseLaneCount(opcode, op, total - first);
    Value piece = count != 0 ? computeSlice(opcode, op, first, count) : computeLane(op, first);
    if (isComparison(opcode))
      piece = resize(piece, getLaneBits(computed), /*isSigned=*/true);
    lanes.append(getLanes(piece));
  }
  lanes.truncate(total);
  Value result = fromLanes(computed, lanes);
  return isComparison(opcode) ? fromCarrier(result) : result;
}

/// A mask has this carrier if no comparison made it, or where it crosses an edge.
VectorType Legalizer::getCarrierType(VectorType type) {
  unsigned bits = getForm(type) == Form::Addresses
                      ? layout.getSizeInBits(type.getElementType())
                      : std::clamp<unsigned>(128 / llvm::PowerOf2Ceil(getLaneCount(type)), 8, 32);
  return cast<VectorType>(withLaneBits(type, bits));
}

Value Legalizer::toCarrierLane(Value scalar, Type carrier) {
  Type lane = getElementTypeOrSelf(carrier);
  if (scalar.getType().isInteger(1))
    return resize(scalar, getLaneBits(lane), /*isSigned=*/true);
  if (auto cast = scalar.getDefiningOp<LLVM::IntToPtrOp>())
    return cast.getArg();
  return isUndefined(scalar) ? poison(lane) : emit(Opcode::PtrToInt, lane, scalar);
}

/// Returns null unless `op` works on masks and has a form on their carriers.
Value Legalizer::lowerOnCarriers(Opcode opcode, Operation *op) {
  if (op->getNumOperands() == 0)
    return {};
  Type type = op->getResult(0).getType();
  Value last = op->getOperands().back();
  if (opcode == Opcode::Trunc && getForm(type) == Form::Mask) {
    Value wide = isLegal(getElementTypeOrSelf(last)) ? last : resize(last, 32);
    return fromCarrier(signMask(shl(wide, getLaneBits(wide.getType()) - 1)));
  }
  if (getForm(last.getType()) != Form::Mask)
    return {};

  Value first = op->getOperand(opcode == Opcode::Select ? 1 : 0);
  if (getForm(first.getType()) != Form::Mask)
    return {};
  // A constant takes any width at no cost.
  Value model =
      isa_and_present<LLVM::ConstantOp, LLVM::ZeroOp>(first.getDefiningOp()) ? last : first;
  unsigned bits = getLaneBits(getCarrier(model).getType());
  switch (opcode) {
  case Opcode::And:
  case Opcode::Or:
  case Opcode::XOr:
    return fromCarrier(emit(opcode, {getCarrier(first, bits), getCarrier(last, bits)}));
  case Opcode::Select: {
    Value ifTrue = getCarrier(first, bits);
    return fromCarrier(select(op->getOperand(0), ifTrue, getCarrier(last, bits)));
  }
  case Opcode::SExt:
    return getCarrier(first, getLaneBits(type));
  case Opcode::ZExt:
    // The narrower side has the fewer registers.
    if (bits < getLaneBits(type))
      return resize(bitAnd(getCarrier(first), 1), getLaneBits(type));
    return bitAnd(getCarrier(first, getLaneBits(type)), 1);
  case Opcode::ReduceAdd:
  case Opcode::ReduceXOr:
    return resize(emit(Opcode::ReduceAdd, builder.getIntegerType(bits), getCarrier(first)), 1);
  case Opcode::ReduceAnd:
    return resize(emit(Opcode::ReduceUMin, builder.getIntegerType(bits), getCarrier(first)), 1);
  case Opcode::ReduceOr:
    return resize(emit(Opcode::ReduceUMax, builder.getIntegerType(bits), getCarrier(first)), 1);
  default:
    return {};
  }
}

Value Legalizer::computeAddresses(LLVM::GEPOp gep) {
  VectorType type = getCarrierType(cast<VectorType>(gep.getType()));
  Address address = layout.decompose(gep);
  Value sum = isa<VectorType>(address.base.getType())
                  ? getCarrier(address.base)
                  : splat(type, toCarrierLane(address.base, type));
  for (auto [index, scale] : address.terms) {
    Value wide = resize(index, getLaneBits(type), /*isSigned=*/true);
    Value bytes = llvm::isPowerOf2_64(scale) ? shl(wide, llvm::Log2_64(scale)) : mul(wide, scale);
    sum = add(sum, isa<VectorType>(bytes.getType()) ? bytes : splat(type, bytes));
  }
  return add(sum, address.offset);
}

/// Returns null unless `op` works on vectors of pointers and has a form on their carriers.
Value Legalizer::lowerOnAddresses(Opcode opcode, Operation *op) {
  Type type = op->getResult(0).getType();
  if (getForm(type) != Form::Addresses && getForm(op->getOperand(0).getType()) != Form::Addresses)
    return {};
  auto carrierOf = [&](unsigned operand) { return getCarrier(op->getOperand(operand)); };
  switch (opcode) {
  case Opcode::GEP:
    return join(type, computeAddresses(cast<LLVM::GEPOp>(op)));
  case Opcode::IntToPtr:
    return join(type, resize(op->getOperand(0), layout.getSizeInBits(getElementTypeOrSelf(type))));
  case Opcode::PtrToInt:
    return resize(carrierOf(0), getLaneBits(type));
  case Opcode::ICmp:
    return compare(cast<LLVM::ICmpOp>(op).getPredicate(), carrierOf(0), carrierOf(1));
  case Opcode::Select:
    return join(type, select(op->getOperand(0), carrierOf(1), carrierOf(2)));
  default:
    return {};
  }
}

} // namespace lathe::prepare
