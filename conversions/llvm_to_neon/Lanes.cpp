// Halves of vectors, single lanes and splats.
//
// On ARMv7 halves and 32-bit lanes are views and packs, which cost nothing where the allocator can
// place them. On AArch64 only the low half and the first lane are free.

#include "conversions/llvm_to_neon/VectorSelector.h"

#include "passes/prepare/Patterns.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::neon;

/// The index of an `extractelement` or `insertelement`, if it is a constant within the vector.
static std::optional<unsigned> matchIndex(Value vector, Value index) {
  std::optional<Shape> shape = Shape::find(vector.getType());
  std::optional<APInt> number = prepare::matchInteger(index);
  if (!shape || !number || number->uge(shape->lanes))
    return std::nullopt;
  return number->getZExtValue();
}

/// The vector and lane from which a scalar is extracted.
static std::optional<std::pair<Value, unsigned>> matchExtract(Value scalar) {
  auto extract = scalar.getDefiningOp<LLVM::ExtractElementOp>();
  std::optional<unsigned> lane =
      extract ? matchIndex(extract.getVector(), extract.getPosition()) : std::nullopt;
  if (!lane)
    return std::nullopt;
  return std::pair<Value, unsigned>(extract.getVector(), *lane);
}

Value VectorSelector::buildHalf(Value vector, bool high) {
  if (!isA64)
    return builder.extract(vector, high ? 2 : 0, 2);
  if (!high || findWhole(vector) == vector)
    return vector;
  return builder.value({Opcode::ext, Variant::b128}, {vector, vector}, {{Field::index, 8}});
}

Value VectorSelector::findWhole(Value half) {
  auto inst = half.getDefiningOp<mach::InstOp>();
  std::optional<Opcode> opcode = inst ? inst.getOpcode<Opcode>() : std::nullopt;
  if (!opcode)
    return {};
  if (opcode == Opcode::ext && inst.getField(Field::index) == 8)
    return inst->getOperand(0);
  bool isSplat =
      llvm::is_contained({Opcode::dup, Opcode::dup_lane, Opcode::ld1r, Opcode::movi, Opcode::mvni,
                          Opcode::movi_ones, Opcode::mvni_ones, Opcode::movi_mask},
                         *opcode) &&
      llvm::any_of(std::array{8U, 16U, 32U, 64U},
                   [&](unsigned bits) { return matchSplatOf(half, *opcode, bits); });
  return isSplat ? half : Value();
}

Value VectorSelector::buildConcat(Value low, Value high) {
  if (!isA64)
    return builder.pack({low, high});
  auto narrowing = high.getDefiningOp<mach::InstOp>();
  if (narrowing && narrowing.getForm().hasTrait(Trait::narrows) && high.use_empty() &&
      narrowing->getBlock() == builder.getBlock()) {
    Opcode opcode = *narrowing.getOpcode<Opcode>();
    Shape shape = {8, 8};
    while (shape.getForm(opcode).form != &narrowing.getForm())
      shape = Shape::filling(64, shape.bits * 2);
    shape.lanes *= 2;
    mach::InstOp first = mach::matchInst(low, Opcode::xtn);
    if (first && &first.getForm() == &narrowing.getForm() && opcode == Opcode::xtn)
      return build(Opcode::uzp1, shape, {first->getOperand(0), narrowing->getOperand(0)});
    Values operands = {low};
    llvm::append_range(operands, narrowing.getSources());
    return buildShift(*findRelative(opcode, "2"), shape, operands,
                      narrowing.getField(Field::shift));
  }
  static constexpr std::pair<Opcode, Shape> kConversions[] = {
      {Opcode::fcvtn, {32, 2, true}},
      {Opcode::fcvtn, {16, 4, true}},
      {Opcode::fcvtxn, {32, 2, true}},
      {Opcode::bfcvtn, {16, 4, true, true}}};
  if (narrowing && high.use_empty() && narrowing->getBlock() == builder.getBlock()) {
    for (auto [opcode, shape] : kConversions) {
      if (!matchForm(high, opcode, shape))
        continue;
      shape.lanes *= 2;
      return build(*findRelative(opcode, "2"), shape, {low, narrowing->getOperand(0)});
    }
  }
  return build(Opcode::zip1, {64, 2}, {low, high});
}

std::pair<Value, unsigned> VectorSelector::locateLane(Value vector, unsigned bits, unsigned lane) {
  if (isA64)
    return {vector, lane};
  unsigned offset = lane * bits;
  return {builder.extract(vector, offset / 32, getUnits(bits)), offset % 32 / bits};
}

Value VectorSelector::buildDupLane(Shape shape, Value vector, unsigned lane) {
  auto [operand, field] = locateLane(vector, shape.bits, lane);
  if (!isA64 && shape.bits == 64)
    return shape.lanes == 1 ? operand : builder.pack({operand, operand});
  return build(Opcode::dup_lane, Shape::filling(isA64 ? 128 : shape.size(), shape.bits), {operand},
               {{Field::lane, field}});
}

Value VectorSelector::buildDup(Shape shape, Value core) {
  return build(Opcode::dup, Shape::filling(isA64 ? 128 : shape.size(), shape.bits), {core});
}

Value VectorSelector::buildUnitInsert(Value vector, Value piece, unsigned offset) {
  unsigned step = mach::getRegType(piece).getUnits();
  Values parts;
  for (unsigned unit = 0; unit < mach::getRegType(vector).getUnits(); unit += step)
    parts.push_back(unit == offset ? piece : builder.extract(vector, unit, step));
  return builder.pack(parts);
}

Value VectorSelector::updateLane(Shape shape, Value vector, unsigned lane,
                                 function_ref<Value(Value, unsigned)> update) {
  if (isA64 || shape.size() == 64)
    return update(vector, lane);
  unsigned perHalf = shape.lanes / 2;
  bool high = lane >= perHalf;
  return buildUnitInsert(vector, update(buildHalf(vector, high), lane % perHalf), high ? 2 : 0);
}

/// On ARMv7 the lanes must have at least 32 bits.
Value VectorSelector::buildLaneInsert(unsigned bits, Value vector, unsigned lane, Value from,
                                      unsigned fromLane) {
  if (!isA64)
    return buildUnitInsert(vector, locateLane(from, bits, fromLane).first, lane * bits / 32);
  if (vector.getDefiningOp<mach::UndefOp>())
    return lane == fromLane ? from : buildDupLane({bits, 1}, from, fromLane);
  return builder.value(Shape{bits, 1}.getLaneForm(Opcode::ins_lane), {vector, from},
                       {{Field::lane, lane}, {Field::from, fromLane}});
}

VectorSelector::Values VectorSelector::buildLaneToCore(unsigned bits, Value vector, unsigned lane,
                                                       bool isSigned) {
  auto [operand, field] = locateLane(vector, bits, lane);
  if (!isA64 && bits >= 32)
    return moveToCore(operand);
  if (bits >= 32 && lane == 0)
    return {builder.value({Opcode::fmov_to_gpr, getSizeVariant(bits)}, operand)};
  Opcode opcode = bits >= 32 ? Opcode::mov_to_gpr : isSigned ? Opcode::smov : Opcode::umov;
  return {builder.value(Shape{bits, 1}.getLaneForm(opcode), operand, {{Field::lane, field}})};
}

/// A splat of the source vector's lane, if a scalar was just inserted there; else null.
Value VectorSelector::selectScalarSplat(Shape shape, Value vector, unsigned lane) {
  auto insert = vector.getDefiningOp<LLVM::InsertElementOp>();
  if (!insert || matchIndex(vector, insert.getPosition()) != lane)
    return {};
  Value scalar = insert.getValue();
  if (Value loaded = get(vector); matchSplatOf(loaded, Opcode::ld1r, shape.bits)) {
    if (Shape::of(vector).size() >= shape.size())
      return shape.size() == 64 ? buildHalf(loaded, /*high=*/false) : loaded;
    return buildDupLane(shape, loaded, 0);
  }
  if (std::optional<std::pair<Value, unsigned>> origin = matchExtract(scalar))
    return buildDupLane(shape, get(origin->first), origin->second);
  if (std::optional<int64_t> number = matchSplat(scalar))
    return buildConstant(shape, SmallVector<uint64_t, 16>(shape.lanes, *number));
  if (shape.isFloat)
    return buildDupLane(shape, get(scalar), 0);
  return isA64 || shape.bits < 64 ? buildDup(shape, selector.getCore(scalar)) : Value();
}

Value VectorSelector::selectInsert(LLVM::InsertElementOp op) {
  std::optional<unsigned> index = matchIndex(op.getVector(), op.getPosition());
  if (!index)
    return refuse("its index is not a constant within the vector");
  unsigned lane = *index;
  Shape shape = Shape::of(op.getVector());
  Value scalar = op.getValue();
  if (LLVM::LoadOp load = matchLoad(scalar))
    if (Value loaded = selectLaneLoad(op, load, lane))
      return loaded;

  Value vector = get(op.getVector());
  if (isA64 || shape.bits >= 32) {
    if (std::optional<std::pair<Value, unsigned>> origin = matchExtract(scalar))
      return buildLaneInsert(shape.bits, vector, lane, get(origin->first), origin->second);
    if (shape.isFloat)
      return buildLaneInsert(shape.bits, vector, lane, get(scalar), 0);
  }
  if (!isA64 && shape.bits == 64)
    return buildUnitInsert(vector, moveFromCore(selector.getCoreParts(scalar)), lane * 2);

  Value core = shape.isFloat ? moveToCore(get(scalar)).front() : selector.getCore(scalar);
  if (isA64 && lane == 0 && prepare::isUndefined(op.getVector()))
    return builder.value({Opcode::fmov_from_gpr, getSizeVariant(std::max(shape.bits, 32U))}, core);
  return updateLane(shape, vector, lane, [&](Value part, unsigned field) {
    return builder.value(shape.getLaneForm(Opcode::ins), {part, core}, {{Field::lane, field}});
  });
}

LogicalResult VectorSelector::selectExtract(LLVM::ExtractElementOp op) {
  std::optional<unsigned> lane = matchIndex(op.getVector(), op.getPosition());
  if (!lane)
    return Selector::refuse(op) << "its index is not a constant within the vector";
  Shape shape = Shape::of(op.getVector());
  Value vector = get(op.getVector());
  if (shape.isFloat) {
    auto [operand, field] = locateLane(vector, shape.bits, *lane);
    if (field == 0)
      return selector.define(op, operand);
    Value splat = buildDupLane(Shape::filling(64, shape.bits), vector, *lane);
    return selector.define(op, locateLane(splat, shape.bits, 0).first);
  }

  // The move extends a narrow lane to 32 bits, which may be all that a user does.
  auto extends = [](Operation *user, bool isSigned) {
    return (isSigned ? isa<LLVM::SExtOp>(user) : isa<LLVM::ZExtOp>(user)) &&
           user->getResult(0).getType().getIntOrFloatBitWidth() <= 32;
  };
  bool isSigned =
      llvm::any_of(op->getUsers(), [&](Operation *user) { return extends(user, true); });
  Values parts = buildLaneToCore(shape.bits, vector, *lane, isSigned);
  for (Operation *user : op->getUsers())
    if (extends(user, isSigned))
      selector.map(user->getResult(0), parts);
  return selector.define(op, parts);
}
