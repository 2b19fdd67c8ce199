// Bitcasts, loads and stores: the ops for which the place of each bit matters. The first lane and
// the lowest bits come first, as every target is little-endian.

#include "passes/prepare/Attributes.h"
#include "passes/prepare/Legalizer.h"

using namespace mlir;

namespace lathe::prepare {

/// Lane `i` has only bit `i` set.
static Value getLaneWeights(Emitter &e, Type type) {
  return e.integers(type, [](unsigned lane) { return uint64_t(1) << lane; });
}

/// The bits of any vector as one integer, by shifts.
Value Legalizer::packBits(Value vector) {
  Type type = vector.getType();
  unsigned count = getLaneCount(type), laneBits = getLaneBits(type), total = count * laneBits;
  Value bits = integer(builder.getIntegerType(total), 0);
  if (getForm(type) == Form::Mask) {
    Value carrier = getCarrier(vector);
    unsigned width = getLaneBits(carrier.getType());
    for (unsigned first = 0; first < count; first += width) {
      Value group = subvector(carrier, first, std::min(width, count - first));
      Value terms = bitAnd(group, getLaneWeights(*this, group.getType()));
      Value sum = emit(Opcode::ReduceAdd, builder.getIntegerType(width), terms);
      bits = bitOr(bits, shl(resize(sum, total), first));
    }
    return bits;
  }
  for (unsigned lane = 0; lane < count; ++lane)
    if (Value scalar = getLane(vector, lane); !isUndefined(scalar))
      bits = bitOr(bits, shl(resize(getBits(scalar), total), lane * laneBits));
  return bits;
}

Value Legalizer::unpackBits(Value bits, VectorType type) {
  unsigned laneBits = getLaneBits(type);
  if (getForm(type) == Form::Mask) {
    VectorType carrier = getCarrierType(type);
    unsigned width = getLaneBits(carrier), count = getLaneCount(type);
    Values groups;
    for (unsigned first = 0; first < count; first += width) {
      Type group = withLaneCount(carrier, std::min(width, count - first));
      Value spread = splat(group, resize(lshr(bits, first), width));
      groups.push_back(bitAnd(spread, getLaneWeights(*this, group)));
    }
    return compare(Predicate::ne, shuffle(groups, llvm::to_vector(llvm::seq<int32_t>(count))), 0);
  }
  Values scalars;
  for (unsigned lane = 0; lane < getLaneCount(type); ++lane)
    scalars.push_back(
        bitcast(resize(lshr(bits, lane * laneBits), laneBits), type.getElementType()));
  return buildVector(type, scalars);
}

/// A bitcast of each lane alone.
Value Legalizer::castLanes(Value vector, Type lane) {
  Values scalars;
  for (unsigned index = 0; index < getLaneCount(vector.getType()); ++index)
    scalars.push_back(bitcast(getLane(vector, index), lane));
  return buildVector(withLaneType(vector.getType(), lane), scalars);
}

/// Reads a vector of legal scalars as `count` of the legal scalar `lane`, padding or dropping bits
/// at the end. Returns null if no legal vectors join the two.
Value Legalizer::repack(Value vector, Type lane, unsigned count) {
  VectorType type = withLaneCount(lane, count);
  Type from = getElementTypeOrSelf(vector);
  if (from == lane)
    return fromLanes(type, getLanes(vector, 0, count));
  unsigned fromBits = getLaneBits(from), toBits = getLaneBits(lane);
  auto getPieceType = [&](Type scalar, unsigned bits) -> Type {
    return bits == getLaneBits(scalar) ? scalar : withLaneCount(scalar, bits / getLaneBits(scalar));
  };

  Lanes lanes;
  while (lanes.size() < count) {
    unsigned done = lanes.size() * toBits, size = 0;
    for (unsigned bits = std::max(fromBits, toBits);
         bits <= kMaxAccessBits && size < count * toBits - done; bits *= 2)
      if (isLegal(getPieceType(from, bits)) && isLegal(getPieceType(lane, bits)))
        size = bits;
    if (size == 0)
      return {};
    Value piece = size == fromBits ? getLane(vector, done / fromBits)
                                   : getSlice(vector, done / fromBits, size / fromBits);
    lanes.append(getLanes(bitcast(piece, getPieceType(lane, size))));
  }
  lanes.truncate(count);
  return fromLanes(type, lanes);
}

Value Legalizer::lowerBitcast(Value value, Type type) {
  Type from = value.getType();
  if (from == type)
    return value;
  Type fromLane = getElementTypeOrSelf(from), toLane = getElementTypeOrSelf(type);
  auto vector = dyn_cast<VectorType>(type);
  if (getLaneCount(from) == 1 && isa<VectorType>(from))
    return bitcast(getLane(value, 0), type);
  if (vector && getLaneCount(type) == 1)
    return buildVector(type, bitcast(value, toLane));
  if (fromLane.isF128())
    return bitcast(
        from.isF128() ? getCarrier(value) : castLanes(value, builder.getIntegerType(128)), type);
  if (toLane.isF128())
    return vector ? castLanes(bitcast(value, withLaneBits(type, 128)), toLane)
                  : join(type, bitcast(value, rules.getQuadCarrier(builder)));

  // Lanes that are whole words, and a lone integer, are a vector of their words.
  auto isMadeOfWords = [&](Type whole, Type lane) {
    return !lane.isInteger(1) &&
           (isLegal(lane) || !isa<VectorType>(whole) || getLaneBits(lane) % 64 == 0);
  };
  if (isMadeOfWords(from, fromLane) && isMadeOfWords(type, toLane)) {
    Value source = value;
    if (!isa<VectorType>(from) || !isLegal(fromLane)) {
      Values words;
      for (unsigned lane = 0; lane < getLaneCount(from); ++lane)
        words.append(
            getWords(isa<VectorType>(from) ? getLane(value, lane) : value, Extension::Any));
      source = buildVector(withLaneCount(words.front().getType(), words.size()), words);
    }
    unsigned wordsPerLane = llvm::divideCeil(getLaneBits(toLane), 64);
    if (Value packed = repack(source, getWordType(toLane), getLaneCount(type) * wordsPerLane)) {
      if (packed.getType() == type)
        return packed;
      Values scalars;
      for (unsigned lane = 0; lane < getLaneCount(type); ++lane) {
        Values words;
        for (unsigned word = 0; word < wordsPerLane; ++word)
          words.push_back(getLane(packed, lane * wordsPerLane + word));
        scalars.push_back(fromWords(toLane, words));
      }
      return vector ? buildVector(type, scalars) : scalars.front();
    }
  }

  if (getForm(builder.getIntegerType(layout.getSizeInBits(type))) == Form::Unsupported)
    return refuse(&*builder.getInsertionPoint());
  Value bits = isa<VectorType>(from) ? packBits(value) : getBits(value);
  return vector ? unpackBits(bits, vector) : bitcast(bits, type);
}

bool Legalizer::isLegalAccess(Type type) {
  return isLegal(type) && !type.isInteger(1) &&
         (!isa<VectorType>(type) || layout.getSizeInBits(type) <= kMaxAccessBits);
}

Type Legalizer::getIntegerAccess(Type type, std::optional<uint64_t> alignment) {
  if (!isa<FloatType>(type) || !isLegal(type))
    return {};
  unsigned bits = getLaneBits(type);
  return rules.accessesAsInteger(bits, alignment.value_or(bits / 8)) ? withLaneBits(type, bits)
                                                                     : nullptr;
}

/// The next access to a vector, which touches nothing beyond its `remaining` lanes: a legal vector,
/// an integer that holds several lanes, or one lane.
Type Legalizer::getAccessType(Type lane, unsigned remaining) {
  if (!lane.isIntOrFloat() || !isLegal(lane))
    return lane;
  unsigned most = std::min(remaining, kMaxAccessBits / getLaneBits(lane));
  for (unsigned count = most; count > 1; --count)
    if (isLegal(withLaneCount(lane, count)))
      return withLaneCount(lane, count);
  unsigned count = llvm::bit_floor(most);
  bool hasVectors = isLegal(withLaneCount(lane, 64 / getLaneBits(lane)));
  return count > 1 && hasVectors ? builder.getIntegerType(count * getLaneBits(lane)) : lane;
}

template <typename AccessOp>
static void narrowAccess(AccessOp access, Value address, uint64_t wholeAlignment, uint64_t offset) {
  access.getAddrMutable().assign(address);
  access.setAlignment(llvm::MinAlign(access.getAlignment().value_or(wholeAlignment), offset));
}

/// Repeats the load or store `op` for a legal piece, which keeps what is known of the memory.
Value Legalizer::accessPiece(Operation *op, Type type, Value stored, uint64_t offset) {
  Value whole = stored ? op->getOperand(0) : op->getResult(0);
  uint64_t alignment = layout.getAlignment(whole.getType());
  Value address = op->getOperands().back();
  if (offset != 0)
    address = keep(LLVM::GEPOp::create(builder, address.getType(), builder.getI8Type(), address,
                                       ArrayRef<LLVM::GEPArg>(static_cast<int32_t>(offset)),
                                       LLVM::GEPNoWrapFlags::inbounds | LLVM::GEPNoWrapFlags::nuw));
  Operation *piece = builder.clone(*op);
  if (stored) {
    piece->setOperand(0, stored);
    narrowAccess(cast<LLVM::StoreOp>(piece), address, alignment, offset);
  } else {
    piece->getResult(0).setType(type);
    piece->removeDiscardableAttr(kRangeAttrName);
    narrowAccess(cast<LLVM::LoadOp>(piece), address, alignment, offset);
  }
  return finish(piece);
}

/// The bytes in the next access to an integer.
static unsigned getAccessBytes(unsigned remaining) {
  return std::min(llvm::bit_floor(remaining), 8U);
}

Value Legalizer::loadPieces(Operation *op, Type type, uint64_t offset) {
  if (isLegalAccess(type))
    return accessPiece(op, type, nullptr, offset);
  if (getForm(type) == Form::Addresses)
    return join(type, loadPieces(op, getCarrierType(cast<VectorType>(type)), offset));
  if (getForm(type) == Form::Quad)
    return join(type, loadPieces(op, rules.getQuadCarrier(builder), offset));
  if (getForm(type) == Form::Members) {
    Values members;
    for (unsigned index = 0; index < getMemberCount(type); ++index)
      members.push_back(
          loadPieces(op, getMemberType(type, index), offset + layout.getMemberOffset(type, index)));
    return join(type, members);
  }
  unsigned bits = layout.getSizeInBits(type);
  if (isa<IntegerType>(type)) {
    unsigned bytes = llvm::divideCeil(bits, 8);
    Value sum = integer(builder.getIntegerType(8 * bytes), 0);
    for (unsigned done = 0; done < bytes; done += getAccessBytes(bytes - done)) {
      Type piece = builder.getIntegerType(8 * getAccessBytes(bytes - done));
      sum = bitOr(sum, shl(resize(loadPieces(op, piece, offset + done), 8 * bytes), 8 * done));
    }
    return resize(sum, bits);
  }

  Type lane = getElementTypeOrSelf(type);
  unsigned laneBits = layout.getSizeInBits(lane);
  if (laneBits % 8 != 0)
    return bitcast(loadPieces(op, builder.getIntegerType(bits), offset), type);
  Lanes lanes;
  while (lanes.size() < getLaneCount(type)) {
    Type access = getAccessType(lane, getLaneCount(type) - lanes.size());
    Value piece = loadPieces(op, access, offset + lanes.size() * laneBits / 8);
    if (getElementTypeOrSelf(access) != lane)
      piece = bitcast(piece, withLaneCount(lane, getLaneBits(access) / laneBits));
    lanes.append(getLanes(piece));
  }
  return fromLanes(type, lanes);
}

void Legalizer::storePieces(Operation *op, Value value, uint64_t offset) {
  Type type = value.getType();
  if (isLegalAccess(type)) {
    accessPiece(op, type, value, offset);
    return;
  }
  if (getForm(type) == Form::Quad || getForm(type) == Form::Addresses)
    return storePieces(op, getCarrier(value), offset);
  if (getForm(type) == Form::Members) {
    for (auto [index, member] : llvm::enumerate(findRecord(value)->values))
      storePieces(op, member, offset + layout.getMemberOffset(type, index));
    return;
  }
  unsigned bits = layout.getSizeInBits(type);
  if (isa<IntegerType>(type)) {
    unsigned bytes = llvm::divideCeil(bits, 8);
    Value whole = resize(value, 8 * bytes);
    for (unsigned done = 0; done < bytes; done += getAccessBytes(bytes - done))
      storePieces(op, resize(lshr(whole, 8 * done), 8 * getAccessBytes(bytes - done)),
                  offset + done);
    return;
  }

  Type lane = getElementTypeOrSelf(type);
  unsigned laneBits = layout.getSizeInBits(lane);
  if (laneBits % 8 != 0)
    return storePieces(op, bitcast(value, builder.getIntegerType(bits)), offset);
  for (unsigned first = 0, count = 0; first < getLaneCount(type); first += count) {
    Type access = getAccessType(lane, getLaneCount(type) - first);
    count = layout.getSizeInBits(access) / laneBits;
    Value piece = access == lane            ? getLane(value, first)
                  : isa<VectorType>(access) ? getSlice(value, first, count)
                                            : bitcast(subvector(value, first, count), access);
    storePieces(op, piece, offset + first * laneBits / 8);
  }
}

Value Legalizer::lowerLoad(LLVM::LoadOp op) {
  if (Type integer = getIntegerAccess(op.getType(), op.getAlignment()))
    return bitcast(accessPiece(op, integer, nullptr, 0), op.getType());
  if (isLegalAccess(op.getType()))
    return op;
  if (op.getOrdering() != LLVM::AtomicOrdering::not_atomic)
    return refuse(op);
  return loadPieces(op, op.getType(), 0);
}

void Legalizer::lowerStore(LLVM::StoreOp op) {
  if (Type integer = getIntegerAccess(op.getValue().getType(), op.getAlignment()))
    op.getValueMutable().assign(bitcast(op.getValue(), integer));
  if (isLegalAccess(op.getValue().getType())) {
    retain(op);
  } else if (op.getOrdering() != LLVM::AtomicOrdering::not_atomic) {
    refuse(op);
  } else {
    storePieces(op, op.getValue(), 0);
    op.erase();
  }
}

} // namespace lathe::prepare
