// Constants: one instruction if an immediate form fits, else a core register or a load.

#include "conversions/llvm_to_neon/VectorSelector.h"

#include "passes/prepare/Patterns.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::neon;

static uint64_t getLowBits(uint64_t value, unsigned bits) {
  return value & llvm::maskTrailingOnes<uint64_t>(bits);
}

/// Fills 64 bits with the low `bits` of `value`.
static uint64_t repeat(uint64_t value, unsigned bits) {
  value = getLowBits(value, bits);
  for (; bits < 64; bits *= 2)
    value |= value << bits;
  return value;
}

std::optional<SmallVector<uint64_t, 16>> neon::matchLanes(Value value) {
  std::optional<Shape> shape = Shape::find(value.getType());
  if (shape && value.getDefiningOp<LLVM::ZeroOp>())
    return SmallVector<uint64_t, 16>(shape->lanes, 0);
  auto constant = value.getDefiningOp<LLVM::ConstantOp>();
  if (!shape || !constant)
    return std::nullopt;
  SmallVector<uint64_t, 16> lanes;
  if (auto scalar = dyn_cast<FloatAttr>(constant.getValue())) {
    lanes.assign(shape->lanes, scalar.getValue().bitcastToAPInt().getZExtValue());
  } else if (auto floats = dyn_cast<DenseFPElementsAttr>(constant.getValue())) {
    for (const APFloat &lane : floats)
      lanes.push_back(lane.bitcastToAPInt().getZExtValue());
  } else if (auto integers = dyn_cast<DenseIntElementsAttr>(constant.getValue())) {
    for (const APInt &lane : integers)
      lanes.push_back(lane.sextOrTrunc(shape->bits).getZExtValue());
  }
  if (lanes.size() != shape->lanes)
    return std::nullopt;
  return lanes;
}

std::optional<int64_t> neon::matchSplat(Value value) {
  std::optional<APInt> number = prepare::matchInteger(value);
  return number ? number->trySExtValue() : std::nullopt;
}

/// The field of `fmov_imm` that gives this f32 or f64.
static std::optional<unsigned> findFloatByte(uint64_t value, unsigned bits) {
  unsigned fraction = bits == 32 ? 23 : 52;
  auto byte =
      static_cast<unsigned>((value >> (bits - 1) & 1) << 7 | (value >> (fraction - 4) & 127));
  double number = expandFloatByte(byte);
  uint64_t expanded = bits == 32 ? llvm::bit_cast<uint32_t>(static_cast<float>(number))
                                 : llvm::bit_cast<uint64_t>(number);
  return expanded == getLowBits(value, bits) ? std::optional(byte) : std::nullopt;
}

/// The field of `movi_mask` that gives this pattern.
static std::optional<unsigned> findMaskByte(uint64_t pattern) {
  unsigned mask = 0;
  for (unsigned index = 0; index < 8; ++index) {
    uint64_t byte = pattern >> index * 8 & 0xff;
    if (byte != 0 && byte != 0xff)
      return std::nullopt;
    mask |= (byte & 1) << index;
  }
  return mask;
}

namespace {
struct ShiftedByte {
  unsigned bits, byte, shift;
};
} // namespace

/// Finds lanes of at least `minBits` in which `pattern` is one shifted byte, above zeros or ones.
static std::optional<ShiftedByte> findShiftedByte(uint64_t pattern, unsigned minBits,
                                                  bool aboveOnes = false) {
  for (unsigned bits = minBits; bits <= 32; bits *= 2) {
    for (unsigned shift = aboveOnes ? 8 : 0; shift < (aboveOnes ? 24 : bits); shift += 8) {
      uint64_t byte = pattern >> shift & 0xff;
      uint64_t below = aboveOnes ? llvm::maskTrailingOnes<uint64_t>(shift) : 0;
      if (repeat(byte << shift | below, bits) == pattern)
        return ShiftedByte{bits, static_cast<unsigned>(byte), shift};
    }
  }
  return std::nullopt;
}

Value VectorSelector::buildImmediate(uint64_t pattern, unsigned size) {
  if (std::optional<unsigned> mask = findMaskByte(pattern))
    return build(Opcode::movi_mask, Shape::filling(size, 64), {}, {{Field::byte, *mask}});

  static constexpr struct {
    Opcode opcode;
    unsigned minBits;
    bool inverts, aboveOnes;
  } kForms[] = {{Opcode::movi, 8, false, false},
                {Opcode::mvni, 16, true, false},
                {Opcode::movi_ones, 32, false, true},
                {Opcode::mvni_ones, 32, true, true}};
  for (const auto &form : kForms)
    if (auto found =
            findShiftedByte(form.inverts ? ~pattern : pattern, form.minBits, form.aboveOnes))
      return build(form.opcode, Shape::filling(size, found->bits), {},
                   {{Field::byte, found->byte}, {Field::shift, found->shift}});

  for (unsigned bits : {32, 64}) {
    Shape shape = {bits, size / bits, true};
    std::optional<unsigned> byte = findFloatByte(pattern, bits);
    if (byte && repeat(pattern, bits) == pattern && has(Opcode::fmov_imm, shape))
      return build(Opcode::fmov_imm, shape, {}, {{Field::byte, *byte}});
  }
  return {};
}

Value VectorSelector::buildLogicImmediate(Opcode opcode, Shape shape, Value operand,
                                          uint64_t lane) {
  std::optional<ShiftedByte> found = findShiftedByte(repeat(lane, shape.bits), 16);
  if (!found)
    return {};
  return build(opcode, Shape::filling(shape.size(), found->bits), {operand},
               {{Field::byte, found->byte}, {Field::shift, found->shift}});
}

Value VectorSelector::buildFloatConstant(unsigned bits, uint64_t value) {
  if (std::optional<unsigned> byte = bits >= 32 ? findFloatByte(value, bits) : std::nullopt)
    return build(Opcode::fmov_imm, {bits, 1, true}, {}, {{Field::byte, *byte}});
  if (isA64 || (bits == 64 && selector.target.has(arm::Feature::neon)))
    if (Value immediate = buildImmediate(repeat(value, bits), isA64 ? 128 : 64))
      return immediate;
  auto buildWord = [&](unsigned shift, unsigned width) {
    return selector.buildConstant(llvm::SignExtend64(value >> shift, width), width);
  };
  if (bits == 64 && !isA64)
    return moveFromCore({buildWord(0, 32), buildWord(32, 32)});
  unsigned width = std::max(bits, 32U);
  return builder.value({Opcode::fmov_from_gpr, getSizeVariant(width)}, buildWord(0, width));
}

Value VectorSelector::buildConstant(Shape shape, ArrayRef<uint64_t> lanes) {
  if (shape.isFloat && shape.lanes == 1)
    return buildFloatConstant(shape.bits, lanes.front());
  SmallVector<uint64_t, 2> words(shape.size() / 64, 0);
  for (auto [index, lane] : llvm::enumerate(lanes))
    words[index * shape.bits / 64] |= getLowBits(lane, shape.bits) << index * shape.bits % 64;

  if (uint64_t pattern = words.front(); pattern == words.back()) {
    // A whole register serves AArch64's high-half forms too.
    if (Value immediate = buildImmediate(pattern, isA64 ? 128 : shape.size()))
      return immediate;
    for (unsigned bits : {16, 32})
      if (repeat(pattern, bits) == pattern)
        return buildDup(Shape::filling(shape.size(), bits),
                        selector.buildConstant(llvm::SignExtend64(pattern, bits), bits));
  }

  SmallVector<uint8_t, 16> bytes;
  for (unsigned index = 0; index < shape.size() / 8; ++index)
    bytes.push_back(words[index / 8] >> index % 8 * 8);
  Value address = selector.buildConstantData(bytes, bytes.size());
  mach::InstOp load = builder.inst(shape.getForm(isA64 ? Opcode::ldr : Opcode::ld1), address);
  load.setAccess(mach::Access::Invariant);
  return load->getResult(0);
}

Value VectorSelector::selectConstant(Operation *op) {
  std::optional<SmallVector<uint64_t, 16>> lanes = matchLanes(op->getResult(0));
  if (!lanes)
    return refuse("its value is not a dense vector or a float");
  return buildConstant(Shape::of(op->getResult(0)), *lanes);
}
