// Values as a whole: constants, aggregates, and the lists of legal parts in which a value crosses
// an edge or meets an op that keeps its type.

#include "passes/prepare/Carriers.h"
#include "passes/prepare/Intrinsics.h"
#include "passes/prepare/Legalizer.h"

using namespace mlir;

namespace lathe::prepare {

/// The attributes of each member or lane of a constant, or nothing if they cannot be read.
static std::optional<SmallVector<Attribute>> splitAttribute(Attribute value, Type type) {
  if (auto members = dyn_cast<ArrayAttr>(value))
    return llvm::to_vector(members.getValue());
  Builder builder(type.getContext());
  if (auto text = dyn_cast<StringAttr>(value))
    return llvm::map_to_vector(
        text.getValue(), [&](char byte) -> Attribute { return builder.getI8IntegerAttr(byte); });
  auto dense = dyn_cast<DenseElementsAttr>(value);
  if (!dense)
    return std::nullopt;
  auto scalars = llvm::to_vector(dense.getValues<Attribute>());
  if (isa<VectorType>(type))
    return scalars;
  if (getMemberCount(type) == 0 || getMemberType(type, 0).isIntOrFloat())
    return scalars;
  int64_t size = dense.getNumElements() / getMemberCount(type);
  SmallVector<Attribute> members;
  for (ArrayRef<Attribute> rest = scalars; !rest.empty(); rest = rest.drop_front(size))
    members.push_back(DenseElementsAttr::get(VectorType::get(size, dense.getElementType()),
                                             rest.take_front(size)));
  return members;
}

/// A constant of an illegal type is its own stand-in, so that it can still be matched.
Value Legalizer::lowerConstant(Operation *op) {
  Value result = op->getResult(0);
  Type type = result.getType();
  if (isLegal(type))
    return result;
  // An expansion may work at twice the width that the input may have.
  Form form = isa<IntegerType>(type) ? Form::Words : getForm(type);

  SmallVector<Attribute> attributes;
  if (auto written = dyn_cast<LLVM::ConstantOp>(op); written && !type.isIntOrFloat()) {
    std::optional<SmallVector<Attribute>> split = splitAttribute(written.getValue(), type);
    if (!split)
      return refuse(op);
    attributes = std::move(*split);
  }
  auto getPiece = [&](Type piece, unsigned index) {
    Attribute attribute = attributes.empty() ? nullptr : attributes[index];
    if (isUndefined(result) || isa_and_present<LLVM::UndefAttr, LLVM::PoisonAttr>(attribute))
      return poison(piece);
    if (attribute && !isa<LLVM::ZeroAttr>(attribute))
      return constant(piece, attribute);
    return visit(LLVM::ZeroOp::create(builder, piece));
  };

  Values values;
  Lanes lanes;
  if (form == Form::Members) {
    for (unsigned index = 0; index < getMemberCount(type); ++index)
      values.push_back(getPiece(getMemberType(type, index), index));
  } else if (form == Form::Words) {
    Type word = getWordType(type);
    std::optional<APInt> bits = matchInteger(result);
    for (unsigned low = 0; low < getLaneBits(type); low += getLaneBits(word))
      values.push_back(bits ? integer(word, bits->lshr(low).zextOrTrunc(getLaneBits(word)))
                            : poison(word));
  } else if (form == Form::Addresses) {
    values.push_back(getPiece(getCarrierType(cast<VectorType>(type)), 0));
  } else if (form == Form::Quad) {
    auto real = op->getAttrOfType<FloatAttr>("value");
    APInt bits = real ? real.getValue().bitcastToAPInt() : APInt::getZero(128);
    values.push_back(
        bitcast(integer(builder.getIntegerType(128), bits), rules.getQuadCarrier(builder)));
  } else if (form == Form::Mask) {
    VectorType carrier = getCarrierType(cast<VectorType>(type));
    SmallVector<APInt> bits(getLaneCount(type), APInt::getZero(getLaneBits(carrier)));
    for (auto [lane, attribute] : llvm::zip(bits, attributes))
      if (!cast<IntegerAttr>(attribute).getValue().isZero())
        lane.setAllBits();
    values.push_back(constant(carrier, DenseElementsAttr::get(carrier, bits)));
  } else if (attributes.empty()) {
    lanes.assign(getLaneCount(type), Lane::ofScalar(getPiece(getElementTypeOrSelf(type), 0)));
  } else {
    for (unsigned index = 0; index < getLaneCount(type); ++index)
      lanes.push_back(Lane::ofScalar(getPiece(getElementTypeOrSelf(type), index)));
  }
  Record &record = addRecord(result);
  record.values = values;
  record.lanes.assign(lanes);
  return result;
}

/// Whether later passes may conclude something about a legal value from how it is made. They take
/// flags such as `nuw` and ranges on trust, and what they conclude is false of frozen poison.
static bool invitesConclusions(Value value) {
  Type lane = getElementTypeOrSelf(value.getType());
  if (!lane.isInteger() || lane.isInteger(1))
    return false;
  Operation *op = value.getDefiningOp();
  return op ? !isa<LLVM::ConstantOp, LLVM::ZeroOp, LLVM::FreezeOp>(op)
            : !value.getParentBlock()->isEntryBlock();
}

/// A register holds one value, so what has none becomes zero. An `llvm.freeze` that stays emits
/// nothing, and only hides its operand.
Value Legalizer::lowerFreeze(Value value) {
  Type type = value.getType();
  if (isUndefined(value))
    return visit(LLVM::ZeroOp::create(builder, type));
  Record *record = findRecord(value);
  if (!record)
    return invitesConclusions(value) ? keep(LLVM::FreezeOp::create(builder, value)) : value;
  if (record->lanes.empty())
    return join(
        type, llvm::map_to_vector(record->values, [&](Value piece) { return lowerFreeze(piece); }));
  Lanes lanes(record->lanes.begin(), record->lanes.end());
  llvm::SmallDenseMap<Value, Value> frozen;
  for (Lane &lane : lanes) {
    if (lane.isUndefined()) {
      lane = Lane::ofScalar(lowerFreeze(poison(getElementTypeOrSelf(type))));
    } else if (lane.source) {
      Value &source = frozen[lane.source];
      lane.source = source = source ? source : lowerFreeze(lane.source);
    }
  }
  return fromLanes(type, lanes);
}

Value Legalizer::insertMember(Value aggregate, ArrayRef<int64_t> position, Value member) {
  if (position.empty())
    return member;
  Values members = findRecord(aggregate)->values;
  Value &changed = members[position.front()];
  changed = insertMember(changed, position.drop_front(), member);
  return join(aggregate.getType(), members);
}

/// The type of the part that starts at lane `first`.
Type Legalizer::getPartType(VectorType type, unsigned first, unsigned maxLanes) {
  unsigned remaining = type.getNumElements() - first;
  if (remaining <= maxLanes && isLegal(withLaneCount(type, remaining)))
    return withLaneCount(type, remaining);
  Type best = type.getElementType();
  for (unsigned count = 2; count <= maxLanes && remaining > 1; count *= 2) {
    if (!isLegal(withLaneCount(type, count)))
      continue;
    best = withLaneCount(type, count);
    if (count >= remaining)
      break;
  }
  return best;
}

void Legalizer::appendPartTypes(Type type, unsigned maxLanes, SmallVectorImpl<Type> &types) {
  Form form = getForm(type);
  auto vector = dyn_cast<VectorType>(type);
  if (form == Form::Members) {
    for (unsigned index = 0; index < getMemberCount(type); ++index)
      appendPartTypes(getMemberType(type, index), maxLanes, types);
  } else if (form == Form::Words) {
    types.append(llvm::divideCeil(getLaneBits(type), 64), getWordType(type));
  } else if (hasLaneCarrier(type)) {
    appendPartTypes(getCarrierType(vector), maxLanes, types);
  } else if (form == Form::Quad) {
    appendPartTypes(rules.getQuadCarrier(builder), maxLanes, types);
  } else if (!vector || (form == Form::Legal && getLaneCount(type) <= maxLanes)) {
    types.push_back(type);
  } else {
    for (unsigned first = 0; first < getLaneCount(type);) {
      Type part = getPartType(vector, first, maxLanes);
      appendPartTypes(part, maxLanes, types);
      first += getLaneCount(part);
    }
  }
}

void Legalizer::appendParts(Value value, unsigned maxLanes, SmallVectorImpl<Value> &parts) {
  Form form = getForm(value.getType());
  auto vector = dyn_cast<VectorType>(value.getType());
  if (form == Form::Members || form == Form::Words || form == Form::Quad) {
    for (Value piece : findRecord(value)->values)
      appendParts(piece, maxLanes, parts);
  } else if (hasLaneCarrier(value.getType())) {
    appendParts(getCarrier(value, getLaneBits(getCarrierType(vector))), maxLanes, parts);
  } else if (!vector) {
    parts.push_back(value);
  } else {
    for (unsigned first = 0; first < getLaneCount(vector);) {
      Type part = getPartType(vector, first, maxLanes);
      if (isa<VectorType>(part))
        parts.push_back(getSlice(value, first, getLaneCount(part)));
      else
        appendParts(getLane(value, first), maxLanes, parts);
      first += getLaneCount(part);
    }
  }
}

/// Makes a value from the front of `parts`, and drops what it used.
Value Legalizer::takeParts(Type type, unsigned maxLanes, ArrayRef<Value> &parts) {
  Form form = getForm(type);
  auto vector = dyn_cast<VectorType>(type);
  if (!parts.empty() && parts.front().getType() == type)
    return parts.consume_front();
  if (hasLaneCarrier(type))
    return join(type, takeParts(getCarrierType(vector), maxLanes, parts));
  Values pieces;
  if (form == Form::Members)
    for (unsigned index = 0; index < getMemberCount(type); ++index)
      pieces.push_back(takeParts(getMemberType(type, index), maxLanes, parts));
  if (form == Form::Quad)
    pieces.push_back(takeParts(rules.getQuadCarrier(builder), maxLanes, parts));
  if (form == Form::Words)
    for (unsigned low = 0; low < getLaneBits(type); low += 64)
      pieces.push_back(parts.consume_front());
  if (!vector)
    return join(type, pieces);

  Lanes lanes;
  while (lanes.size() < getLaneCount(type)) {
    Value part = takeParts(getPartType(vector, lanes.size(), maxLanes), maxLanes, parts);
    lanes.append(getLanes(part));
  }
  lanes.truncate(getLaneCount(type));
  return fromLanes(type, lanes);
}

void Legalizer::splitArguments(Block &block) {
  SmallVector<unsigned> limits;
  bool changes = false;
  for (BlockArgument argument : block.getArguments()) {
    Type type = argument.getType();
    std::optional<unsigned> limit;
    if (isa<VectorType>(type) && isLegal(type))
      limit = rules.getLanesPerArgument(argument);
    limits.push_back(limit.value_or(kMaxLegalLanes));
    changes |= !isLegal(type) || limits.back() < getLaneCount(type);
  }
  if (!changes)
    return;

  for (auto [index, limit] : llvm::enumerate(limits)) {
    BlockArgument argument = block.getArgument(index);
    SmallVector<Type> types;
    appendPartTypes(argument.getType(), limit, types);
    Values parts;
    for (Type type : types)
      parts.push_back(block.addArgument(type, argument.getLoc()));
    ArrayRef<Value> rest = parts;
    argument.replaceAllUsesWith(takeParts(argument.getType(), limit, rest));
  }
  block.eraseArguments(0, limits.size());
  splitBlocks[&block] = std::move(limits);
}

void Legalizer::splitSuccessorOperands(BranchOpInterface branch) {
  for (auto [index, successor] : llvm::enumerate(branch->getSuccessors())) {
    auto limits = splitBlocks.find(successor);
    if (limits == splitBlocks.end())
      continue;
    SuccessorOperands operands = branch.getSuccessorOperands(index);
    Values parts;
    for (auto [value, limit] : llvm::zip(operands.getForwardedOperands(), limits->second))
      appendParts(value, limit, parts);
    operands.getMutableForwardedOperands().assign(parts);
  }
}

/// Gives the users of a value that keeps its type a stand-in for it.
Value Legalizer::importValue(Value value) {
  Type type = value.getType();
  if (isLegal(type))
    return value;
  auto uses = llvm::to_vector(llvm::make_pointer_range(value.getUses()));
  Operation *op = value.getDefiningOp();
  Value standIn;
  if (getForm(type) == Form::Members &&
      isa_and_present<LLVM::CallIntrinsicOp, LLVM::InlineAsmOp, LLVM::AtomicCmpXchgOp>(op)) {
    Values members;
    for (int64_t index = 0; index < getMemberCount(type); ++index)
      members.push_back(importValue(keep(LLVM::ExtractValueOp::create(builder, value, index))));
    standIn = join(type, members);
  } else {
    SmallVector<Type> types;
    appendPartTypes(type, kMaxLegalLanes, types);
    Values parts;
    if (!types.empty()) {
      auto cast = UnrealizedConversionCastOp::create(builder, types, value);
      keep(cast);
      parts = cast.getResults();
    }
    ArrayRef<Value> rest = parts;
    standIn = takeParts(type, kMaxLegalLanes, rest);
  }
  for (OpOperand *use : uses)
    use->set(standIn);
  return standIn;
}

static bool keepsItsTypes(Operation *op) {
  return llvm::Intrinsic::isTargetIntrinsic(getIntrinsicId(op)) ||
         isa<LLVM::CallOp, LLVM::ReturnOp, LLVM::InlineAsmOp, LLVM::VaArgOp, LLVM::AtomicCmpXchgOp,
             UnrealizedConversionCastOp, mach::ToRegOp, mach::FromRegOp>(op);
}

/// Keeps an op that the legaliser does not understand.
Value Legalizer::lowerBoundary(Operation *op) {
  auto allLegal = [&](TypeRange types) {
    return llvm::all_of(types, [&](Type type) { return isLegal(type); });
  };
  if (op->getNumRegions() != 0)
    return refuse(op);
  if (allLegal(op->getOperandTypes()) && allLegal(op->getResultTypes()))
    return retain(op);
  if (!keepsItsTypes(op))
    return refuse(op);

  for (OpOperand &operand : op->getOpOperands()) {
    Type type = operand.get().getType();
    if (isLegal(type))
      continue;
    Values parts;
    appendParts(operand.get(), kMaxLegalLanes, parts);
    operand.set(parts.empty() ? keep(LLVM::PoisonOp::create(builder, type))
                              : keep(UnrealizedConversionCastOp::create(builder, type, parts)));
  }
  retain(op);
  builder.setInsertionPointAfter(op);
  Value result;
  for (Value value : op->getResults())
    result = importValue(value);
  return result;
}

} // namespace lathe::prepare
