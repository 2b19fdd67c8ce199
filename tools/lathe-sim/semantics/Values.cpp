#include "tools/lathe-sim/semantics/Values.h"

#include "llvm/ADT/APFloat.h"

#include <cfenv>
#include <cmath>

namespace lathe::sim {

constexpr FloatFormat halfFormat = formatOf<Half>;
constexpr int minExponent = -14;
/// From the fraction of a half to that of a double.
constexpr unsigned payloadShift = 42;

static uint16_t encode(double value, double (*round)(double)) {
  uint16_t sign = std::signbit(value) ? halfFormat.sign : 0;
  if (std::isnan(value))
    return sign | halfFormat.exponent | halfFormat.quiet |
           (toBits(value) >> payloadShift & halfFormat.fraction);
  if (std::isinf(value))
    return sign | halfFormat.exponent;
  // This rounds to infinity or to the largest half, as any larger number does.
  double magnitude = std::min(std::fabs(value), 65535.0);
  int exponent = std::max(formatOf<double>.biasedExponent(toBits(magnitude)) - 1023, minExponent);
  // The significand's leading one, and a carry out of rounding, add to the exponent field.
  double significand = round(std::copysign(std::ldexp(magnitude, 10 - exponent), value));
  unsigned bits = ((exponent - minExponent) << 10) + static_cast<unsigned>(std::fabs(significand));
  if (bits == halfFormat.exponent)
    std::feraiseexcept(FE_OVERFLOW);
  return sign | bits;
}

Half::Half(double value) : bits(encode(value, std::rint)) {}

Half Half::towardZero(double value) { return fromBits<Half>(encode(value, std::trunc)); }

Half::operator double() const {
  uint64_t fraction = bits & halfFormat.fraction;
  uint64_t exponent = halfFormat.biasedExponent(bits);
  double magnitude = static_cast<double>(fraction) * 0x1p-24;
  if (exponent)
    magnitude = fromBits<double>((exponent == 31 ? 2047 : exponent - 15 + 1023) << 52 |
                                 fraction << payloadShift);
  return bits & halfFormat.sign ? -magnitude : magnitude;
}

Bfloat toBfloat(double value) {
  llvm::APFloat number(value);
  bool isInexact = false;
  number.convert(llvm::APFloat::BFloat(), llvm::APFloat::rmNearestTiesToEven, &isInexact);
  return fromBits<Bfloat>(number.bitcastToAPInt().getZExtValue());
}

} // namespace lathe::sim
