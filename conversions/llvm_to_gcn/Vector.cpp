// Moves lanes between vectors. Lanes of 32 and 64 bits are units of a tuple, and cost nothing.
// Narrower ones are gathered byte by byte.

#include "conversions/llvm_to_gcn/Rules.h"
#include "passes/prepare/Patterns.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;
using O = Opcode;

namespace {
/// A byte of a register. It is undefined if `unit` is null.
struct Byte {
  Value unit;
  unsigned index = 0;
};
using Word = std::array<Byte, 4>;

/// A lane of a source value, which may be a scalar. It is undefined if `source` is null.
struct Lane {
  Value source;
  unsigned index = 0;
};
} // namespace

/// The shift to the left, in bytes, that brings each defined byte from `unit` to its place.
static std::optional<int> findShift(const Word &word, Value unit) {
  std::optional<int> shift;
  for (auto [place, byte] : llvm::enumerate(word)) {
    if (byte.unit != unit)
      continue;
    int distance = static_cast<int>(place) - static_cast<int>(byte.index);
    if (shift && *shift != distance)
      return std::nullopt;
    shift = distance;
  }
  return shift;
}

static Value shiftBytes(Emitter &emit, Value unit, int shift) {
  return emit.binary(shift < 0 ? IntOp::LShr : IntOp::Shl, unit, 8 * std::abs(shift));
}

static Value gatherOnSalu(Emitter &emit, const Word &word) {
  auto isHalf = [&](unsigned place) {
    return word[place].unit && word[place].unit == word[place + 1].unit &&
           word[place].index % 2 == 0 && word[place + 1].index == word[place].index + 1;
  };
  if (isHalf(0) && isHalf(2) && !(mach::matchImm(word[0].unit) && mach::matchImm(word[2].unit))) {
    Value low = shiftBytes(emit, word[0].unit, -static_cast<int>(word[0].index));
    return emit(word[2].index == 0 ? O::s_pack_ll_b32_b16 : O::s_pack_lh_b32_b16,
                {low, word[2].unit});
  }
  Value result = emit.word(0);
  for (auto [place, byte] : llvm::enumerate(word))
    if (byte.unit) {
      Value bits = emit.field(byte.unit, 8 * byte.index, 8, /*isSigned=*/false);
      result = emit.binary(IntOp::Or, result, shiftBytes(emit, bits, static_cast<int>(place)));
    }
  return result;
}

static Value gather(Emitter &emit, Word word) {
  SmallVector<Value, 4> units;
  for (const Byte &byte : word)
    if (byte.unit && !llvm::is_contained(units, byte.unit))
      units.push_back(byte.unit);
  if (units.empty())
    return emit.undef();
  if (std::optional<int> shift = findShift(word, units.front()); shift && units.size() == 1)
    return shiftBytes(emit, units.front(), *shift);
  if (emit.areScalar(units))
    return gatherOnSalu(emit, word);

  // Each v_perm_b32 merges one more register into the result.
  constexpr uint32_t kZeroByte = 0x0c;
  Value result = units.front();
  for (Value next : ArrayRef(units).drop_front(units.size() == 1 ? 0 : 1)) {
    uint32_t pattern = 0;
    for (auto [place, byte] : llvm::enumerate(word)) {
      uint32_t choice = byte.unit == result ? byte.index : byte.index + 4;
      pattern |= (byte.unit == result || byte.unit == next ? choice : kZeroByte) << (8 * place);
    }
    Value merged = emit(O::v_perm_b32, {next, result, emit.word(pattern)});
    for (auto [place, byte] : llvm::enumerate(word))
      if (byte.unit == result || byte.unit == next)
        byte = {merged, static_cast<unsigned>(place)};
    result = merged;
  }
  return result;
}

/// Looks through the insertions and extractions that made a narrow lane.
static Lane trace(Lane lane) {
  constexpr unsigned kMaxSteps = 32;
  for (unsigned step = 0; step < kMaxSteps && lane.source; ++step) {
    if (prepare::isUndefined(lane.source))
      return {};
    Operation *op = lane.source.getDefiningOp();
    if (!isa_and_present<LLVM::InsertElementOp, LLVM::ExtractElementOp>(op))
      break;
    // The op has been selected, so its index is a constant.
    std::optional<APInt> position = prepare::matchInteger(op->getOperands().back());
    unsigned index = position->getZExtValue();
    if (isa<LLVM::ExtractElementOp>(op))
      lane = {op->getOperand(0), index};
    else
      lane = index == lane.index ? Lane{op->getOperand(1), 0} : Lane{op->getOperand(0), lane.index};
  }
  return lane;
}

static Value buildVector(GcnSelector &s, ArrayRef<Lane> lanes, unsigned laneWidth) {
  // One view of each unit, so that bytes of one register are seen to be so.
  llvm::SmallDenseMap<std::pair<Value, unsigned>, Value, 8> views;
  llvm::SmallDenseMap<Value, Value, 4> parts;
  auto getView = [&](Value source, unsigned index) {
    Value &part = parts[source];
    part = part ? part : s.get(source);
    Value &view = views[{source, index}];
    return view = view ? view : s.emit.unit(part, index);
  };

  SmallVector<Value, 8> units;
  if (laneWidth >= 32) {
    unsigned size = laneWidth / 32;
    for (const Lane &lane : lanes)
      for (unsigned index = 0; index < size; ++index)
        units.push_back(lane.source ? getView(lane.source, lane.index * size + index)
                                    : s.emit.undef());
    return s.emit.join(units);
  }
  unsigned size = laneWidth / 8;
  for (; !lanes.empty(); lanes = lanes.drop_front(4 / size)) {
    Word word;
    for (auto [place, byte] : llvm::enumerate(word)) {
      Lane lane = trace(lanes[place / size]);
      unsigned at = lane.index * size + place % size;
      if (lane.source)
        byte = {getView(lane.source, at / 4), at % 4};
    }
    units.push_back(gather(s.emit, word));
  }
  return s.emit.join(units);
}

static LogicalResult selectInsertion(GcnSelector &s, LLVM::InsertElementOp op) {
  VectorType type = op.getType();
  FailureOr<int64_t> index = getImmediate(op, 2, type.getNumElements() - 1);
  if (failed(index))
    return failure();
  // Only the units that hold the new lane change.
  unsigned width = type.getElementTypeBitWidth();
  unsigned lanesPerUnit = std::max(32 / width, 1U);
  unsigned first = llvm::alignDown(*index, lanesPerUnit);
  SmallVector<Lane, 4> lanes;
  for (unsigned lane = first; lane < first + lanesPerUnit; ++lane)
    lanes.push_back(lane == *index ? Lane{op.getValue(), 0} : Lane{op.getVector(), lane});
  SmallVector<Value, 4> units = s.emit.split(s.get(op.getVector()), s.getUnits(type));
  llvm::copy(s.emit.split(buildVector(s, lanes, width), llvm::divideCeil(width, 32)),
             units.begin() + first * width / 32);
  return s.define(op, s.emit.join(units));
}

static LogicalResult selectExtraction(GcnSelector &s, LLVM::ExtractElementOp op) {
  VectorType type = op.getVector().getType();
  FailureOr<int64_t> index = getImmediate(op, 1, type.getNumElements() - 1);
  if (failed(index))
    return failure();
  unsigned width = type.getElementTypeBitWidth();
  Lane lane = trace({op.getVector(), static_cast<unsigned>(*index)});
  if (!lane.source)
    return s.define(op, s.emit.undef(s.getUnits(op.getType())));
  unsigned offset = lane.index * width;
  Value value = s.emit.slice(s.get(lane.source), offset / 32, s.getUnits(op.getType()));
  if (offset % 32 == 0)
    return s.define(op, value);
  // A whole extraction costs the same as a shift, and saves the user's extension.
  bool isSigned = op->hasOneUse() && isa<LLVM::SExtOp>(*op->user_begin());
  return s.define(op, s.emit.field(value, offset % 32, width, isSigned));
}

Selected gcn::selectVector(GcnSelector &s, Operation *op) {
  if (isa<LLVM::BitcastOp>(op))
    return s.define(op, s.get(op->getOperand(0)));
  if (auto insertion = dyn_cast<LLVM::InsertElementOp>(op))
    return selectInsertion(s, insertion);
  if (auto extraction = dyn_cast<LLVM::ExtractElementOp>(op))
    return selectExtraction(s, extraction);
  auto shuffle = dyn_cast<LLVM::ShuffleVectorOp>(op);
  if (!shuffle)
    return std::nullopt;
  VectorType type = shuffle.getV1().getType();
  auto length = static_cast<unsigned>(type.getNumElements());
  SmallVector<Lane, 16> lanes;
  for (int32_t index : shuffle.getMask())
    lanes.push_back(index < 0 ? Lane() : Lane{op->getOperand(index / length), index % length});
  return s.define(op, buildVector(s, lanes, type.getElementTypeBitWidth()));
}
