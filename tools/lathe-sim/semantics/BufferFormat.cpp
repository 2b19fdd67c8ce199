#include "tools/lathe-sim/semantics/BufferFormat.h"

#include "tools/lathe-sim/semantics/Transfer.h"
#include "tools/lathe-sim/semantics/Values.h"

#include "llvm/ADT/APInt.h"

#include <cmath>
#include <numeric>

using namespace llvm;

namespace lathe::sim {

/// By data format. The invalid ones and the packed floats have no row.
// clang-format off
constexpr std::array<std::array<uint8_t, 4>, 16> componentWidths = {{
    {}, {8}, {16}, {8, 8}, {32}, {16, 16}, {}, {}, {2, 10, 10, 10}, {10, 10, 10, 2},
    {8, 8, 8, 8}, {32, 32}, {16, 16, 16, 16}, {32, 32, 32}, {32, 32, 32, 32}, {},
}};
// clang-format on

/// A selector gives the constant 0 or 1, or from here on a component.
constexpr unsigned firstComponent = 4;

BufferFormat::BufferFormat(Wave &wave, const Instruction &inst, const BufferDescriptor &buffer)
    : wave(wave), inst(inst), access(inst.opcode->access),
      number(static_cast<Number>(inst.has(Typed) ? inst.firstWord >> 23 & 7 : buffer.numberFormat)),
      selectors(inst.has(Typed) ? 0 : buffer.selectors), isHalf(access.part != Access::Whole) {
  for (uint8_t bits :
       componentWidths[inst.has(Typed) ? inst.firstWord >> 19 & 15 : buffer.dataFormat]) {
    if (bits && inst.has(Typed))
      selectors |= (firstComponent + widths.size()) << 3 * widths.size();
    if (bits)
      widths.push_back(bits);
  }
  if (widths.empty() || number == Reserved ||
      (number == Float ? widths[0] < 16 : widths[0] == 32 && !isInteger()))
    wave.fail(Rule::Unsupported, "the simulator cannot convert this buffer format");

  bool isSettled = true;
  if (access.writes()) {
    for (unsigned component = 0; component < widths.size(); ++component)
      isSettled &=
          component < access.components && selector(component) == firstComponent + component;
  } else {
    for (unsigned component = 0; component < access.components; ++component)
      isSettled &= selector(component) < 2 || selector(component) - firstComponent < widths.size();
    // A missing fourth component is 0 according to the guides, and 1 in graphics.
    isSettled &= !inst.has(Typed) || access.components < 4 || widths.size() == 4;
  }
  if (!isSettled)
    wave.fail(Rule::Unsupported,
              "the components of the instruction and of the format do not match");
}

unsigned BufferFormat::size() const {
  return std::accumulate(widths.begin(), widths.end(), 0U) / 8;
}

/// The guides do not say whether an integer that is too wide wraps or saturates.
U32 BufferFormat::fitInteger(I64 value, unsigned bits) const {
  if (isSigned() ? !isIntN(bits, value) : !isUIntN(bits, value))
    wave.refuseOperands();
  return value & maskTrailingOnes<U32>(bits);
}

U32 BufferFormat::toRegister(U32 field, unsigned bits) const {
  I64 integer = isSigned() ? SignExtend64(field, bits) : field;
  if (isInteger())
    return fitInteger(integer, isHalf ? 16 : 32);
  if (number == Float && bits == (isHalf ? 16 : 32))
    return field;
  if (number == Float)
    return isHalf ? Half::towardZero(fromBits<float>(field)).bits
                  : toBits<float>(fromBits<Half>(field));
  auto value = static_cast<double>(integer);
  if (number <= Snorm)
    value = std::max(value / maskTrailingOnes<U32>(bits - isSigned()), -1.0);
  return isHalf ? toBits<Half>(value) : toBits<float>(value);
}

U32 BufferFormat::toField(U32 value, unsigned bits) const {
  if (isInteger())
    return fitInteger(isSigned() ? SignExtend64(value, isHalf ? 16 : 32) : value, bits);
  if (number == Float && bits == (isHalf ? 16 : 32))
    return value;
  double real = isHalf ? double{fromBits<Half>(value)} : fromBits<float>(value);
  if (number == Float) {
    if (bits == 16 && Half(real).bits != Half::towardZero(real).bits)
      wave.refuseOperands();
    return bits == 16 ? toBits<Half>(real) : toBits<float>(real);
  }
  if (number > Snorm)
    wave.fail(Rule::Unsupported, "scaled formats cannot be stored");
  real = std::isnan(real) ? 0 : std::clamp(real, isSigned() ? -1.0 : 0.0, 1.0);
  return fitInteger(std::llrint(real * maskTrailingOnes<U32>(bits - isSigned())), bits);
}

void BufferFormat::load(unsigned lane, const uint8_t *element) const {
  APInt packed(128, 0);
  for (unsigned byte = 0; element && byte < size(); ++byte)
    packed.insertBits(element[byte], 8 * byte, 8);
  U32 one = isInteger() ? 1 : FloatFormat(isHalf ? Type::F16 : Type::F32).one();
  std::array<U32, 4> values{};
  for (unsigned component = 0; component < access.components; ++component) {
    unsigned index = selector(component) - firstComponent;
    if (selector(component) < firstComponent) {
      values[component] = selector(component) ? one : 0;
      continue;
    }
    unsigned start = std::accumulate(widths.begin(), widths.begin() + index, 0U);
    values[component] =
        toRegister(packed.extractBitsAsZExtValue(widths[index], start), widths[index]);
  }

  unsigned result = inst.results[0].registers.first;
  for (unsigned component = 0; component < access.components; component += isHalf ? 2 : 1) {
    if (!isHalf)
      wave.write(result++, lane, values[component]);
    else if (component + 1 < access.components)
      wave.write(result++, lane, values[component] | values[component + 1] << 16);
    else
      loadHalf(wave, result, lane, access.part == Access::HighHalf, values[component]);
  }
}

void BufferFormat::store(unsigned lane, uint8_t *element) const {
  APInt packed(128, 0);
  unsigned start = 0, width = isHalf ? 16 : 32, position = access.part == Access::HighHalf ? 16 : 0;
  for (unsigned bits : widths) {
    unsigned data = inst.sources[DataSlot].registers.first + position / 32;
    U32 mask = maskTrailingOnes<U32>(width) << position % 32;
    checkStoredValue(wave, data, lane, mask);
    packed.insertBits(toField((wave.word(data, lane) & mask) >> position % 32, bits), start, bits);
    start += bits;
    position += width;
  }
  for (unsigned byte = 0; byte < size(); ++byte)
    element[byte] = packed.extractBitsAsZExtValue(8, 8 * byte);
}

} // namespace lathe::sim
