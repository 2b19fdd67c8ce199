// Conversions between floats and integers, and between floats of different widths.

#include "tools/lathe-sim/semantics/Bits.h"
#include "tools/lathe-sim/semantics/Elements.h"
#include "tools/lathe-sim/semantics/FloatOrder.h"
#include "tools/lathe-sim/semantics/OpcodeTable.h"

#include "llvm/ADT/APInt.h"

using namespace llvm;

namespace lathe::sim {
namespace {

/// Truncates and saturates; NaN gives zero.
template <typename Result, typename T>
Result toInteger(T a) {
  using Limits = std::numeric_limits<Result>;
  return isNan(a) ? 0 : static_cast<Result>(std::clamp<double>(a, Limits::min(), Limits::max()));
}

template <typename Result, typename T>
Result convert(T a) {
  return static_cast<double>(a);
}

template <unsigned Byte>
float byteToFloat(U32 a) {
  return a >> (8 * Byte) & 0xff;
}

/// Maps [0, 1], or [-1, 1] if the result is signed, onto the integers.
template <typename Result, typename T>
Result normalize(T a) {
  double unit = std::clamp<double>(a, std::is_signed_v<Result> ? -1 : 0, 1);
  return toInteger<Result>(std::rint(unit * std::numeric_limits<Result>::max()));
}

template <typename Result, typename T>
U32 normalizePair(T a, T b) {
  return toBits(normalize<Result>(a)) | toBits(normalize<Result>(b)) << 16;
}

/// The guides do not say whether this rounds or truncates.
std::optional<U32> insertByte(float a, U32 index, U32 old) {
  U32 byte = toInteger<uint8_t>(a), shift = index % 4 * 8;
  if (byte != toInteger<uint8_t>(std::rint(a)))
    return std::nullopt;
  return (old & ~(0xffU << shift)) | byte << shift;
}

// clang-format off
void addPlainConversions(OpcodeTable &t) {
  t.add("v_cvt_f32_f16", convert<float, Half>);
  t.add("v_cvt_f16_f32", convert<Half, float>);
  t.add("v_cvt_f64_f32", convert<double, float>);
  t.add("v_cvt_f32_f64", convert<float, double>, RoundsAsF64);
  t.add("v_cvt_f16_i16", convert<Half, I16>);
  t.add("v_cvt_f16_u16", convert<Half, U16>);
  t.add("v_cvt_f32_i32", convert<float, I32>);
  t.add("v_cvt_f32_u32", convert<float, U32>);
  t.add("v_cvt_f64_i32", convert<double, I32>);
  t.add("v_cvt_f64_u32", convert<double, U32>);
  t.add("v_cvt_i16_f16", toInteger<I16, Half>);
  t.add("v_cvt_u16_f16", toInteger<U16, Half>);
  t.add("v_cvt_i32_f32", toInteger<I32, float>);
  t.add("v_cvt_u32_f32", toInteger<U32, float>);
  t.add("v_cvt_i32_f64", toInteger<I32, double>);
  t.add("v_cvt_u32_f64", toInteger<U32, double>);
  t.add("v_cvt_flr_i32_f32", [](float a) { return toInteger<I32>(std::floor(a)); });
  t.add("v_cvt_rpi_i32_f32", [](float a) { return toInteger<I32>(std::floor(a + 0.5)); });
  t.add("v_cvt_f32_ubyte0", byteToFloat<0>);
  t.add("v_cvt_f32_ubyte1", byteToFloat<1>);
  t.add("v_cvt_f32_ubyte2", byteToFloat<2>);
  t.add("v_cvt_f32_ubyte3", byteToFloat<3>);
  t.add("v_cvt_off_f32_i4", [](U32 a) -> float { return SignExtend32<4>(a) / 16.0; });
  t.add("v_cvt_f32_bf16", [](Bfloat a) { return fromBits<float>(toBits(a) << 16); }, KeepsDenormals);
  t.add("v_cvt_pk_bf16_f32", [](float a, float b) { return BfloatPair{toBfloat(a), toBfloat(b)}; });
  t.add("v_cvt_pk_f16_f32", [](float a, float b) { return HalfPair{a, b}; });
  t.add("v_cvt_pkrtz_f16_f32", [](float a, float b) { return HalfPair{Half::towardZero(a), Half::towardZero(b)}; });
  t.add("v_pack_b32_f16", [](Half a, Half b) { return HalfPair{a, b}; });
  t.add("v_cvt_norm_i16_f16", normalize<I16, Half>);
  t.add("v_cvt_norm_u16_f16", normalize<U16, Half>);
  t.add("v_cvt_pknorm_i16_f16", normalizePair<I16, Half>);
  t.add("v_cvt_pknorm_u16_f16", normalizePair<U16, Half>);
  t.add("v_cvt_pknorm_i16_f32", normalizePair<I16, float>);
  t.add("v_cvt_pknorm_u16_f32", normalizePair<U16, float>);
  t.add("v_cvt_pk_u8_f32", insertByte);
  t.add("v_cvt_pkaccum_u8_f32", insertByte, ReadsDestination);
}
// clang-format on

template <Element From, bool IsOcp>
void addWideningOfBytes(OpcodeTable &t) {
  static constexpr auto widen = [](U32 a) -> float { return decodeElement(a, From, IsOcp); };
  t.add("v_cvt_f32_" + nameOf(From), widen, IgnoresRounding);
  t.add("v_cvt_pk_f32_" + nameOf(From),
        [](U32 a) { return toBits(widen(a)) | toBits(widen(a >> 8)) << 32; });
}

/// Returns the value of element `index`. Two sources take turns, and where a register holds more
/// than the instruction converts, `op_sel` chooses the part.
double readValue(Wave &wave, const Instruction &inst, unsigned lane, unsigned index) {
  const Conversion &conversion = inst.opcode->conversion;
  unsigned numSources = inst.opcode->sources.size() - conversion.isScaled - conversion.isStochastic;
  unsigned bits = bitsOf(conversion.from), count = conversion.count / numSources;
  unsigned part = inst.opSel % divideCeil(32, bits * count);
  const Operand &source = inst.sources[index % numSources];
  double value =
      decodeElement(readElement(wave, source, lane, part * count + index / numSources, bits),
                    conversion.from, wave.chip().hasOcpFloats());
  value = source.absolute ? std::fabs(value) : value;
  return source.negate ? -value : value;
}

void convertElements(Wave &wave, const Instruction &inst) {
  const Conversion &conversion = inst.opcode->conversion;
  RegisterRange result = inst.results[0].registers;
  unsigned bits = bitsOf(conversion.to), total = bits * conversion.count;
  unsigned start = total == 8 ? (inst.opSel >> 2) * 8 : total == 16 ? (inst.opSel >> 3) * 16 : 0;
  bool narrows = bits < bitsOf(conversion.from);
  bool isOcp = wave.chip().hasOcpFloats();
  for (unsigned lane : LanesOf{wave.exec()}) {
    U32 seed = wave.read(inst.sources[1], lane);
    int scale = 0;
    if (conversion.isScaled) {
      U64 factor = wave.read(inst.sources[inst.opcode->sources.size() - 1], lane);
      scale = formatOf<float>.biasedExponent(factor) - 127;
    }
    APInt packed(32 * result.count, wave.vector(result.first)[lane]);
    for (unsigned index = 0; index < conversion.count; ++index) {
      double value = std::ldexp(readValue(wave, inst, lane, index), narrows ? -scale : scale);
      if (conversion.isStochastic)
        value = roundStochastically(value, std::exchange(seed, nextRandom(seed)), conversion.from,
                                    conversion.to, isOcp);
      std::optional<U32> element =
          encodeElement(value, conversion.to, isOcp, wave.mode.saturatesF16());
      if (!element || scale == 128)
        wave.refuseOperands();
      packed.insertBits(element.value_or(0), start + index * bits, bits);
    }
    for (unsigned word = 0; word < result.count; ++word)
      wave.vector(result.first + word)[lane] = packed.extractBitsAsZExtValue(32, 32 * word);
  }
}

void addElementConversion(OpcodeTable &t, StringRef prefix, Conversion conversion,
                          unsigned numSources = 1) {
  SmallVector<Type> sources(numSources, conversion.from == Element::F16    ? Type::F16x2
                                        : conversion.from == Element::Bf16 ? Type::Bf16x2
                                                                           : Type::U32);
  if (conversion.isStochastic)
    sources.push_back(Type::U32);
  if (conversion.isScaled)
    sources.push_back(Type::F32);
  t.add(prefix + nameOf(conversion.to) + "_" + nameOf(conversion.from), Unit::Vector, {Type::U32},
        sources, convertElements)
      .conversion = conversion;
}

/// The names of the forms that no chip has are harmless: the disassembler never prints them.
void addScaledConversions(OpcodeTable &t, Element wide, Element narrow) {
  bool isF32 = wide == Element::F32;
  if (bitsOf(narrow) == 6) {
    addElementConversion(t, "v_cvt_scalef32_pk32_", {narrow, wide, 32, true});
    addElementConversion(t, isF32 ? "v_cvt_scalef32_2xpk16_" : "v_cvt_scalef32_pk32_",
                         {wide, narrow, 32, true}, isF32 ? 2 : 1);
    addElementConversion(t, "v_cvt_scalef32_sr_pk32_", {wide, narrow, 32, true, true});
    return;
  }
  addElementConversion(t, "v_cvt_scalef32_", {narrow, wide, 1, true});
  addElementConversion(t, "v_cvt_scalef32_pk_", {narrow, wide, 2, true});
  addElementConversion(t, "v_cvt_scalef32_pk_", {wide, narrow, 2, true}, isF32 ? 2 : 1);
  addElementConversion(t, "v_cvt_scalef32_sr_", {wide, narrow, 1, true, true});
  addElementConversion(t, "v_cvt_scalef32_sr_pk_", {wide, narrow, 2, true, true});
}

} // namespace

void addConversionOpcodes(OpcodeTable &t, const Chip &chip) {
  addPlainConversions(t);
  if (chip.hasOcpFloats()) {
    addWideningOfBytes<Element::Fp8, true>(t);
    addWideningOfBytes<Element::Bf8, true>(t);
  } else {
    addWideningOfBytes<Element::Fp8, false>(t);
    addWideningOfBytes<Element::Bf8, false>(t);
  }
  for (Element narrow : {Element::Fp8, Element::Bf8})
    addElementConversion(t, "v_cvt_pk_", {Element::F32, narrow, 2, false}, 2);
  for (Element narrow : {Element::F16, Element::Bf16, Element::Fp8, Element::Bf8})
    addElementConversion(t, "v_cvt_sr_", {Element::F32, narrow, 1, false, true});
  for (Element wide : {Element::F32, Element::F16, Element::Bf16})
    for (Element narrow : {Element::Fp8, Element::Bf8, Element::Fp6, Element::Bf6, Element::Fp4})
      addScaledConversions(t, wide, narrow);
}

} // namespace lathe::sim
