// Vectors as lists of lanes, and the shuffles and inserts that make legal vectors of such lists.

#include "passes/prepare/Legalizer.h"

using namespace mlir;

namespace lathe::prepare {

/// The lane of a legal vector.
static Lane findLane(Value vector, unsigned index) {
  if (isUndefined(vector))
    return {};
  Type type = getElementTypeOrSelf(vector);
  if (vector.getDefiningOp<LLVM::ZeroOp>())
    return {nullptr, Lane::kScalar, Builder(type.getContext()).getZeroAttr(type)};
  if (auto constant = vector.getDefiningOp<LLVM::ConstantOp>())
    if (auto dense = dyn_cast<DenseElementsAttr>(constant.getValue());
        dense && dense.getElementType() == type)
      return {nullptr, Lane::kScalar, dense.getValues<Attribute>()[index]};
  return {vector, static_cast<int32_t>(index), nullptr};
}

Lane Lane::ofScalar(Value scalar) {
  Type type = scalar.getType();
  if (prepare::isUndefined(scalar))
    return {};
  if (std::optional<APInt> bits = matchInteger(scalar))
    return {nullptr, kScalar, IntegerAttr::get(type, *bits)};
  if (isa<FloatType>(type) && scalar.getDefiningOp<LLVM::ZeroOp>())
    return {nullptr, kScalar, FloatAttr::get(type, 0.0)};
  if (auto constant = scalar.getDefiningOp<LLVM::ConstantOp>())
    if (auto real = dyn_cast<FloatAttr>(constant.getValue()); real && real.getType() == type)
      return {nullptr, kScalar, real};
  if (auto extract = scalar.getDefiningOp<LLVM::ExtractElementOp>())
    if (std::optional<APInt> index = matchInteger(extract.getPosition()))
      return findLane(extract.getVector(), index->getZExtValue());
  return {scalar, kScalar, nullptr};
}

/// A scalar counts as a vector of one lane.
Lanes Legalizer::getLanes(Value vector, unsigned first, unsigned count) {
  Lanes lanes(count);
  Record *record = findRecord(vector);
  unsigned end = std::min(first + count, getLaneCount(vector.getType()));
  for (unsigned index = first; index < end; ++index) {
    Lane &lane = lanes[index - first];
    if (!isa<VectorType>(vector.getType()))
      lane = Lane::ofScalar(vector);
    else if (!record)
      lane = findLane(vector, index);
    else if (record->lanes.empty())
      lane = Lane::ofScalar(getLane(vector, index));
    else
      lane = record->lanes[index];
  }
  return lanes;
}

static bool isWholeVector(Type type, ArrayRef<Lane> lanes) {
  Value source = lanes.front().source;
  return source && source.getType() == type && llvm::all_of(llvm::enumerate(lanes), [&](auto lane) {
           return lane.value() == Lane{source, static_cast<int32_t>(lane.index()), nullptr};
         });
}

Value Legalizer::fromLanes(Type type, ArrayRef<Lane> lanes) {
  if (hasLaneCarrier(type)) {
    VectorType carrier = getCarrierType(cast<VectorType>(type));
    Values scalars;
    for (const Lane &lane : lanes)
      scalars.push_back(lane.isUndefined()
                            ? integer(carrier.getElementType(), 0)
                            : toCarrierLane(getScalar(lane, getElementTypeOrSelf(type)), carrier));
    return join(type, buildVector(carrier, scalars));
  }
  if (isWholeVector(type, lanes))
    return lanes.front().source;
  if (lanes.front().constant && llvm::all_equal(lanes))
    return constant(type, DenseElementsAttr::get(cast<VectorType>(type), lanes.front().constant));
  Record &record = createStandIn(type);
  record.lanes.assign(lanes.begin(), lanes.end());
  return record.standIn;
}

Value Legalizer::getScalar(const Lane &lane, Type type) {
  if (!lane.source)
    return constant(type, lane.constant);
  if (lane.isScalar())
    return lane.source;
  return keep(LLVM::ExtractElementOp::create(builder, lane.source,
                                             integer(builder.getI32Type(), lane.index)));
}

Value Legalizer::getLane(Value vector, unsigned index) {
  if (getForm(vector.getType()) == Form::Mask)
    return resize(getLane(getCarrier(vector), index), 1);
  if (getForm(vector.getType()) == Form::Addresses)
    return emit(Opcode::IntToPtr, getElementTypeOrSelf(vector), getLane(getCarrier(vector), index));
  return getScalar(getLanes(vector, index, 1).front(), getElementTypeOrSelf(vector));
}

Value Legalizer::buildVector(Type type, ArrayRef<Value> scalars) {
  return fromLanes(type, llvm::map_to_vector<16>(scalars, Lane::ofScalar));
}

Value Legalizer::shuffle(ArrayRef<Value> inputs, ArrayRef<int32_t> mask) {
  Type type = inputs.front().getType();
  if (hasLaneCarrier(type)) {
    unsigned bits = getLaneBits(getCarrier(inputs.front()).getType());
    auto carriers =
        llvm::map_to_vector(inputs, [&](Value input) { return getCarrier(input, bits); });
    return join(withLaneCount(type, mask.size()), shuffle(carriers, mask));
  }
  Lanes all, picked;
  for (Value input : inputs)
    all.append(getLanes(input));
  for (int32_t index : mask)
    picked.push_back(static_cast<size_t>(index) < all.size() ? all[index] : Lane());
  return fromLanes(withLaneCount(type, mask.size()), picked);
}

Value Legalizer::getSlice(Value vector, unsigned first, unsigned count) {
  VectorType type = withLaneCount(vector.getType(), count);
  Record *record = findRecord(vector);
  if (!record && type == vector.getType() && first == 0)
    return vector;
  Lanes lanes = getLanes(vector, first, count);
  if (!record)
    return gather(type, lanes);

  for (auto [start, slice] : record->slices)
    if (slice.getType() == type && start == first)
      return slice;
  // The slices of a splat are all alike.
  if (!record->slices.empty())
    if (auto [start, slice] = record->slices.back();
        slice.getType() == type && getLanes(vector, start, count) == lanes)
      return slice;
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPoint(vector.getDefiningOp());
  Value slice = gather(type, lanes);
  record->slices.emplace_back(first, slice);
  return slice;
}

static llvm::SmallSetVector<Value, 4> findSourceVectors(ArrayRef<Lane> lanes) {
  llvm::SmallSetVector<Value, 4> sources;
  for (const Lane &lane : lanes)
    if (lane.isInVector())
      sources.insert(lane.source);
  return sources;
}

/// Builds a legal vector: first its constants and the lanes of other vectors, then its scalars.
Value Legalizer::gather(VectorType type, ArrayRef<Lane> lanes) {
  auto insert = [&](Value vector, Value scalar, unsigned index) {
    return keep(LLVM::InsertElementOp::create(builder, vector, scalar,
                                              integer(builder.getI32Type(), index)));
  };
  auto scalars = llvm::make_filter_range(lanes, [](const Lane &lane) { return lane.isScalar(); });
  size_t scalarCount = llvm::range_size(scalars);
  bool onlyScalars =
      llvm::all_of(lanes, [](auto &lane) { return lane.isScalar() || lane.isUndefined(); });
  if (onlyScalars && scalarCount > 1 && llvm::all_equal(scalars))
    return createShuffle(insert(poison(type), scalars.begin()->source, 0), nullptr,
                         SmallVector<int32_t>(lanes.size(), 0));
  // Without a vector unit an insert rebuilds the whole tuple, so long chains are costly.
  if (!rules.hasVectorUnit() && scalarCount > 1 && (lanes.size() > 4 || getLaneBits(type) < 32))
    if (Value joined = gatherHalves(type, lanes))
      return joined;

  Lanes rest(lanes);
  auto firstConstant = llvm::find_if(lanes, [](const Lane &lane) { return lane.constant; });
  if (firstConstant != lanes.end()) {
    auto attributes = llvm::map_to_vector<16>(lanes, [&](const Lane &lane) {
      return lane.constant ? lane.constant : firstConstant->constant;
    });
    Value all = constant(type, DenseElementsAttr::get(type, attributes));
    for (auto [index, lane] : llvm::enumerate(rest))
      if (lane.constant)
        lane = {all, static_cast<int32_t>(index), nullptr};
  }
  Value vector = gatherFromVectors(type, rest);
  for (auto [index, lane] : llvm::enumerate(lanes))
    if (lane.isScalar())
      vector = insert(vector, lane.source, index);
  return vector;
}

/// Returns null if the halves are not legal.
Value Legalizer::gatherHalves(VectorType type, ArrayRef<Lane> lanes) {
  unsigned count = lanes.size() / 2;
  if (lanes.size() % 2 != 0 || !isLegal(withLaneCount(type, count)))
    return {};
  Value low = gather(withLaneCount(type, count), lanes.take_front(count));
  Value high = gather(withLaneCount(type, count), lanes.drop_front(count));
  return createShuffle(low, high, llvm::to_vector(llvm::seq<int32_t>(lanes.size())));
}

/// The vector that already has the lanes in their places, if there is one.
static Value findInPlace(Type type, ArrayRef<Lane> lanes) {
  Value source;
  for (auto [index, lane] : llvm::enumerate(lanes)) {
    if (!lane.isInVector())
      continue;
    if (lane.index != static_cast<int32_t>(index) || (source && source != lane.source))
      return {};
    source = lane.source;
  }
  return source && source.getType() == type ? source : nullptr;
}

/// The lanes that a shuffle took to make `lanes`.
static Lanes lookThrough(LLVM::ShuffleVectorOp shuffle, ArrayRef<Lane> lanes) {
  auto count = static_cast<int32_t>(getLaneCount(shuffle.getV1().getType()));
  return llvm::map_to_vector<16>(lanes, [&](const Lane &lane) -> Lane {
    int32_t index = lane.isInVector() ? shuffle.getMask()[lane.index] : -1;
    if (index < 0)
      return {};
    return {index < count ? shuffle.getV1() : shuffle.getV2(), index % count, nullptr};
  });
}

/// Leaves the lanes that are not in vectors undefined.
Value Legalizer::gatherFromVectors(VectorType type, ArrayRef<Lane> lanes) {
  auto sources = findSourceVectors(lanes);
  if (sources.empty())
    return poison(type);
  if (Value source = findInPlace(type, lanes))
    return source;
  if (auto inner = sources[0].getDefiningOp<LLVM::ShuffleVectorOp>(); inner && sources.size() == 1)
    if (Value source = findInPlace(type, lookThrough(inner, lanes)))
      return source;

  SmallVector<int32_t> mask(lanes.size(), -1);
  if (sources.size() <= 2 && sources.front().getType() == sources.back().getType()) {
    auto count = static_cast<int32_t>(getLaneCount(sources.front().getType()));
    for (auto [index, lane] : llvm::zip(mask, lanes))
      if (lane.isInVector())
        index = lane.index + (lane.source == sources.front() ? 0 : count);
    return createShuffle(sources.front(), sources.size() == 2 ? sources.back() : nullptr, mask);
  }

  Lanes first(lanes.size()), second(lanes.size());
  llvm::SmallDenseSet<Value> firstSources(sources.begin(), sources.begin() + sources.size() / 2);
  for (auto [index, lane] : llvm::enumerate(lanes))
    if (lane.isInVector())
      first[index] = lane;
  size_t half = lanes.size() / 2;
  if (!rules.hasVectorUnit() ||
      (findSourceVectors(lanes.take_front(half)).size() < sources.size() &&
       findSourceVectors(lanes.drop_front(half)).size() < sources.size()))
    if (Value joined = gatherHalves(type, first))
      return joined;

  // Blend what comes from one half of the sources with what comes from the other.
  for (auto [index, lane] : llvm::enumerate(lanes)) {
    if (!lane.isInVector())
      continue;
    bool isFirst = firstSources.contains(lane.source);
    mask[index] = static_cast<int32_t>(isFirst ? index : index + lanes.size());
    if (!isFirst)
      std::swap(first[index], second[index]);
  }
  Value firstVector = gatherFromVectors(type, first);
  return createShuffle(firstVector, gatherFromVectors(type, second), mask);
}

Value Legalizer::createShuffle(Value first, Value second, ArrayRef<int32_t> mask) {
  return keep(LLVM::ShuffleVectorOp::create(builder, first,
                                            second ? second : poison(first.getType()), mask));
}

Value Legalizer::lowerShuffle(LLVM::ShuffleVectorOp op) {
  if (!rules.hasVectorUnit() || !isLegal(op.getType()) || !isLegal(op.getV1().getType()))
    return shuffle({op.getV1(), op.getV2()}, op.getMask());
  // A shuffle may move nothing, or only take back out what another has joined.
  Lanes picked = lookThrough(op, getLanes(op.getResult()));
  if (Value source = findInPlace(op.getType(), picked))
    return source;
  auto sources = findSourceVectors(picked);
  if (auto inner =
          sources.size() == 1 ? sources[0].getDefiningOp<LLVM::ShuffleVectorOp>() : nullptr)
    if (Value source = findInPlace(op.getType(), lookThrough(inner, picked)))
      return source;
  return retain(op);
}

/// The slot has a power of two of lanes, so that no index reaches beyond it.
Value Legalizer::extractThroughMemory(Value vector, Value index) {
  constexpr unsigned kAlignment = 8;
  Type lane = getElementTypeOrSelf(vector);
  uint64_t laneBytes = layout.getSizeInBits(lane) / 8;
  auto count = static_cast<int64_t>(llvm::PowerOf2Ceil(getLaneCount(vector.getType())));
  Scratch &scratch = scratchSlots[count * laneBytes];
  if (!scratch.slot) {
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToStart(entry);
    Value size = keep(LLVM::ConstantOp::create(builder, builder.getI32Type(), count * laneBytes));
    scratch.slot = keep(LLVM::AllocaOp::create(builder, builder.getType<LLVM::LLVMPointerType>(),
                                               builder.getI8Type(), size, kAlignment));
  }
  Value slot = scratch.slot;
  if (scratch.vector != vector || scratch.block != builder.getBlock()) {
    scratch = {slot, vector, builder.getBlock()};
    finish(LLVM::StoreOp::create(builder, vector, slot, kAlignment));
  }
  Value address = finish(LLVM::GEPOp::create(
      builder, slot.getType(), LLVM::LLVMArrayType::get(builder.getI8Type(), laneBytes), slot,
      ValueRange(bitAnd(index, count - 1))));
  return finish(
      LLVM::LoadOp::create(builder, lane, address, llvm::MinAlign(kAlignment, laneBytes)));
}

Value Legalizer::lowerExtractElement(LLVM::ExtractElementOp op) {
  Value vector = op.getVector();
  unsigned count = getLaneCount(vector.getType());
  if (std::optional<APInt> index = matchInteger(op.getPosition())) {
    if (index->uge(count))
      return poison(op.getType());
    if (!findRecord(vector) && isLegal(op.getPosition().getType()))
      return op;
    return getLane(vector, index->getZExtValue());
  }

  Value index = resize(op.getPosition(), 32);
  if (rules.hasVectorUnit() && count > 2) {
    if (getForm(vector.getType()) == Form::Mask)
      return resize(extractThroughMemory(getCarrier(vector), index), 1);
    if (layout.getSizeInBits(op.getType()) % 8 == 0)
      return extractThroughMemory(vector, index);
  }
  // Each bit of the index halves the candidates.
  Values candidates;
  for (unsigned lane = 0; lane < count; ++lane)
    candidates.push_back(getLane(vector, lane));
  for (unsigned bit = 1; bit < count; bit *= 2) {
    Value isSet = compare(Predicate::ne, bitAnd(index, bit), 0);
    for (unsigned lane = 0; lane + bit < count; lane += 2 * bit)
      candidates[lane] = select(isSet, candidates[lane + bit], candidates[lane]);
  }
  return candidates.front();
}

Value Legalizer::lowerInsertElement(LLVM::InsertElementOp op) {
  Value vector = op.getVector(), scalar = op.getValue();
  Type type = op.getType();
  unsigned count = getLaneCount(type);
  if (hasLaneCarrier(type)) {
    Value carrier = getCarrier(vector);
    Value lane = toCarrierLane(scalar, carrier.getType());
    return join(type,
                finish(LLVM::InsertElementOp::create(builder, carrier, lane, op.getPosition())));
  }
  if (std::optional<APInt> index = matchInteger(op.getPosition())) {
    if (index->uge(count))
      return poison(type);
    if (rules.hasVectorUnit() && isLegal(type) && isLegal(op.getPosition().getType()))
      return retain(op);
    Lanes lanes = getLanes(vector);
    lanes[index->getZExtValue()] = Lane::ofScalar(scalar);
    return fromLanes(type, lanes);
  }

  // Indices as wide as the lanes give a mask that needs no narrowing.
  unsigned bits = layout.getSizeInBits(scalar.getType());
  if (!rules.hasVectorUnit() || (bits != 8 && bits != 16) || count > 1U << bits)
    bits = 32;
  Type indices = withLaneBits(type, bits);
  Value isChosen = compare(Predicate::eq, splat(indices, resize(op.getPosition(), bits)),
                           finish(create(Opcode::StepVector, indices, {})));
  return select(isChosen, splat(type, scalar), vector);
}

} // namespace lathe::prepare
