#include "tools/lathe-sim/semantics/Elements.h"

#include "tools/lathe-sim/semantics/Values.h"

#include "llvm/ADT/APFloat.h"

#include <cmath>

using namespace llvm;

namespace lathe::sim {

/// In the order of `Element`.
constexpr std::pair<StringLiteral, uint8_t> elements[] = {
    {"f64", 64}, {"f32", 32}, {"xf32", 32}, {"f16", 16}, {"bf16", 16}, {"i8", 8},
    {"fp8", 8},  {"bf8", 8},  {"fp6", 6},   {"bf6", 6},  {"fp4", 4},
};

unsigned bitsOf(Element element) { return elements[static_cast<unsigned>(element)].second; }
StringRef nameOf(Element element) { return elements[static_cast<unsigned>(element)].first; }

static const fltSemantics &semanticsOf(Element element, bool isOcp) {
  switch (element) {
  case Element::F32:
    return APFloat::IEEEsingle();
  case Element::F16:
    return APFloat::IEEEhalf();
  case Element::Bf16:
    return APFloat::BFloat();
  case Element::Fp8:
    return isOcp ? APFloat::Float8E4M3FN() : APFloat::Float8E4M3FNUZ();
  case Element::Bf8:
    return isOcp ? APFloat::Float8E5M2() : APFloat::Float8E5M2FNUZ();
  case Element::Fp6:
    return APFloat::Float6E2M3FN();
  case Element::Bf6:
    return APFloat::Float6E3M2FN();
  case Element::Fp4:
    return APFloat::Float4E2M1FN();
  default:
    llvm_unreachable("nothing converts to this element");
  }
}

/// The values of a format of at most 8 bits, for each byte that has the element in its low bits.
static const std::vector<double> &valuesOf(Element element, bool isOcp) {
  static std::array<std::array<std::vector<double>, 2>, std::size(elements)> tables;
  std::vector<double> &values = tables[static_cast<unsigned>(element)][isOcp];
  for (unsigned bits = bitsOf(element); values.size() < 256;)
    values.push_back(APFloat(semanticsOf(element, isOcp), APInt(bits, values.size() % (1U << bits)))
                         .convertToDouble());
  return values;
}

double decodeElement(uint64_t bits, Element element, bool isOcp) {
  switch (element) {
  case Element::F64:
    return fromBits<double>(bits);
  case Element::F32:
    return fromBits<float>(bits);
  case Element::Xf32: // Only ten bits of the fraction count.
    return fromBits<float>(bits & ~maskTrailingOnes<U64>(13));
  case Element::F16:
    return fromBits<Half>(bits);
  case Element::Bf16:
    return fromBits<Bfloat>(bits);
  case Element::I8:
    return SignExtend32<8>(bits);
  default:
    return valuesOf(element, isOcp)[bits & 0xff];
  }
}

std::optional<uint32_t> encodeElement(double value, Element element, bool isOcp, bool saturates) {
  const fltSemantics &format = semanticsOf(element, isOcp);
  unsigned bits = bitsOf(element);
  if (bits < 8 && std::isnan(value))
    return std::nullopt;
  if (bits < 8 || (saturates && (bits == 8 || (element == Element::F16 && std::isfinite(value))))) {
    double largest = APFloat::getLargest(format).convertToDouble();
    value = std::clamp(value, -largest, largest);
  }
  APFloat number(value);
  bool isInexact = false;
  number.convert(format, APFloat::rmNearestTiesToEven, &isInexact);
  return number.bitcastToAPInt().getZExtValue();
}

double roundStochastically(double value, uint32_t seed, Element from, Element to, bool isOcp) {
  if (value == 0 || !std::isfinite(value))
    return value;
  const fltSemantics &format = semanticsOf(to, isOcp);
  int precision = static_cast<int>(APFloat::semanticsPrecision(format));
  int dropped = static_cast<int>(APFloat::semanticsPrecision(semanticsOf(from, isOcp))) - precision;
  int lastBit = std::max(std::ilogb(value), APFloat::semanticsMinExponent(format)) - precision + 1;
  double steps =
      std::ldexp(std::fabs(value), -lastBit) + std::ldexp(seed >> (32 - dropped), -dropped);
  return std::copysign(std::ldexp(std::floor(steps), lastBit), value);
}

} // namespace lathe::sim
