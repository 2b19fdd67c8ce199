// Floating-point arithmetic. The approximations (`v_rcp`, `v_exp` and so on) give
// the host's result, which is at least as accurate as the hardware's.

#include "tools/lathe-sim/semantics/FloatOrder.h"
#include "tools/lathe-sim/semantics/OpcodeTable.h"

#include "llvm/ADT/APFloat.h"

#include <cfenv>
#include <cmath>

using namespace llvm;

namespace lathe::sim {
namespace {

template <typename T>
T defaultNan() {
  return quieten(fromBits<T>(formatOf<T>.exponent));
}

template <typename T>
T flush(T a) {
  return fromBits<T>(formatOf<T>.flush(toBits(a)));
}

template <typename T>
int exponentOf(T a) {
  return formatOf<T>.biasedExponent(toBits(a));
}

template <typename T>
T fusedMultiplyAdd(T a, T b, T c) {
  if constexpr (std::is_same_v<T, Half>)
    return a * b + c;
  else
    return std::fma(a, b, c);
}

template <typename T>
T multiplyThenAdd(T a, T b, T c) {
  return flush<T>(a * b) + c;
}

/// Zero times anything is zero.
float legacyMultiply(float a, float b) { return a == 0 || b == 0 ? 0 : a * b; }

template <typename T, bool IsMax>
T selectNumberOfThree(T a, T b, T c) {
  return selectNumber<T, IsMax>(selectNumber<T, IsMax>(a, b), c);
}

/// IEEE 754-2019 `minimum` and `maximum`.
template <typename T, bool IsMax>
T selectOfThree(T a, T b, T c) {
  for (T operand : {a, b, c})
    if (isNan(operand))
      return quieten(operand);
  return selectNumberOfThree<T, IsMax>(a, b, c);
}

template <typename T>
T median(T a, T b, T c) {
  if (isNan(a) || isNan(b) || isNan(c))
    return selectNumberOfThree<T, false>(a, b, c);
  T low = selectNumber<T, false>(a, b), high = selectNumber<T, true>(a, b);
  return selectNumber<T, true>(low, selectNumber<T, false>(high, c));
}

template <typename T>
T fractionalPart(T a) {
  T result = a - std::floor(double{a});
  return result >= 1 ? fromBits<T>(formatOf<T>.one() - 1) : result;
}

template <typename T>
T mantissa(T a) {
  int exponent = 0;
  return std::frexp(double{a}, &exponent);
}

template <typename Result, typename T>
Result binaryExponent(T a) {
  return a == 0 || !std::isfinite(double{a}) ? 0 : std::ilogb(double{a}) + 1;
}

/// The sine of an angle in turns, exact at each quarter.
double sineOfTurns(double turns) {
  double reduced = std::remainder(turns, 1.0);
  if (std::fabs(reduced) > 0.25)
    reduced = std::copysign(0.5, reduced) - reduced;
  return std::sin(2 * numbers::pi * reduced);
}

double cosineOfTurns(double turns) { return sineOfTurns(std::remainder(turns, 1.0) + 0.25); }

constexpr unsigned twoOverPiBits = 1201;

/// The fraction of 2 / pi, from Machin's formula.
APInt computeTwoOverPi() {
  constexpr unsigned point = twoOverPiBits + 64, width = 2 * point + 2;
  auto arcCotangent = [](uint64_t x) {
    APInt sum(width, 0), power = APInt::getOneBitSet(width, point).udiv(x);
    for (uint64_t n = 1; !power.isZero(); n += 2, power = power.udiv(x * x))
      sum += n % 4 == 1 ? power.udiv(n) : -power.udiv(n);
    return sum;
  };
  APInt pi = arcCotangent(5) * 16 - arcCotangent(239) * 4;
  return APInt::getOneBitSet(width, point + twoOverPiBits + 1).udiv(pi).trunc(twoOverPiBits);
}

/// 53 bits of 2 / pi, counted from the first that matters when `angle` is reduced.
double segmentOfTwoOverPi(double angle, U32 segment) {
  static const APInt fraction = computeTwoOverPi();
  int exponent = exponentOf(angle);
  int skipped = static_cast<int>(segment % 32) * 53 + std::max(exponent - 1077, 0);
  U64 bits = fraction.shl(std::min<unsigned>(skipped, twoOverPiBits))
                 .extractBitsAsZExtValue(53, twoOverPiBits - 53);
  int scale = (exponent >= 1968 ? 128 : 0) - 53 - skipped;
  // Truncate what a denormal cannot hold.
  bits &= maskTrailingZeros<U64>(std::clamp(-1074 - scale, 0, 63));
  return std::ldexp(static_cast<double>(bits), scale);
}

template <typename Pair>
float dotPairs(Pair a, Pair b, float c) {
  return a.low * b.low + a.high * b.high + c;
}

/// Where a direction meets the cube around the origin.
struct CubePoint {
  float face, s, t, major;
};

CubePoint projectOnCube(float x, float y, float z) {
  if (std::fabs(z) >= std::fabs(x) && std::fabs(z) >= std::fabs(y))
    return z < 0 ? CubePoint{5, -x, -y, z} : CubePoint{4, x, -y, z};
  if (std::fabs(y) >= std::fabs(x))
    return y < 0 ? CubePoint{3, x, -z, y} : CubePoint{2, x, z, y};
  return x < 0 ? CubePoint{1, z, -y, x} : CubePoint{0, -z, -y, x};
}

RoundingMode hostRounding() {
  switch (std::fegetround()) {
  case FE_UPWARD:
    return RoundingMode::TowardPositive;
  case FE_DOWNWARD:
    return RoundingMode::TowardNegative;
  case FE_TOWARDZERO:
    return RoundingMode::TowardZero;
  default:
    return RoundingMode::NearestTiesToEven;
  }
}

/// The power of two by which the division steps move their operands out of harm's way.
template <typename T>
constexpr int divisionScale = sizeof(T) == 4 ? 64 : 128;

/// Scales `operand`, which is one of the other two, so that no step of the division meets a
/// denormal. The flag says that the quotient is then scaled too.
template <typename T>
Flagged<T> scaleForDivision(T operand, T denominator, T numerator) {
  constexpr T smallest = std::numeric_limits<T>::min();
  constexpr int hugeQuotient = sizeof(T) == 4 ? 96 : 768;
  constexpr int tinyNumerator = sizeof(T) == 4 ? 23 : 53;
  if (numerator == 0 || denominator == 0)
    return {defaultNan<T>(), false};

  T up = std::ldexp(operand, divisionScale<T>), down = std::ldexp(operand, -divisionScale<T>);
  bool isReciprocalTiny = std::fabs(denominator) > 1 / smallest;
  bool isQuotientTiny = std::fabs(numerator) < std::fabs(denominator) * smallest;
  if (exponentOf(numerator) - exponentOf(denominator) >= hugeQuotient)
    return {operand == denominator ? up : operand, true};
  if (std::fabs(denominator) < smallest)
    return {up, false};
  if (isReciprocalTiny && isQuotientTiny)
    return {operand == denominator ? down : operand, true};
  if (isReciprocalTiny)
    return {down, false};
  if (isQuotientTiny)
    return {operand == numerator ? up : operand, true};
  return {exponentOf(numerator) <= tinyNumerator ? up : operand, false};
}

/// The last step of a division, which undoes the scaling before it rounds.
template <typename T>
T finishDivision(T a, T b, T c, bool isScaled) {
  if (!isScaled)
    return std::fma(a, b, c);
  RoundingMode rounding = hostRounding();
  bool isInexact = false;
  auto widen = [&](T value) {
    APFloat wide(value);
    wide.convert(APFloat::IEEEquad(), rounding, &isInexact);
    return wide;
  };
  APFloat sum = widen(a);
  sum.fusedMultiplyAdd(widen(b), widen(c), rounding);
  sum = scalbn(sum, std::fabs(c) >= 1 ? divisionScale<T> : -divisionScale<T>, rounding);
  sum.convert(APFloat(c).getSemantics(), rounding, &isInexact);
  return fromBits<T>(sum.bitcastToAPInt().getZExtValue());
}

/// Replaces the quotient where the division steps cannot compute it.
template <typename T>
T fixUpDivision(T quotient, T denominator, T numerator) {
  if (isNan(numerator) || isNan(denominator))
    return quieten(isNan(numerator) ? numerator : denominator);
  double n = numerator, d = denominator;
  if (n == 0 || d == 0 || std::isinf(n) || std::isinf(d))
    return n / d;
  constexpr int underflow = sizeof(T) == 8 ? -1075 : -150;
  double magnitude = isNan(quotient) ? HUGE_VAL : std::fabs(double{quotient});
  if (exponentOf(numerator) - exponentOf(denominator) < underflow)
    magnitude = 0;
  return std::signbit(n) != std::signbit(d) ? -magnitude : magnitude;
}

// clang-format off
/// What all three widths have.
template <typename T>
void addArithmetic(OpcodeTable &t, StringRef type) {
  using Exponent = std::conditional_t<sizeof(T) == 2, I16, I32>;
  Flags keepsHalf = sizeof(T) == 2 ? KeepsOtherHalf : 0;
  auto plainAndPacked = [&](StringRef name, auto function, Flags flags) {
    t.add("v_" + name + "_" + type, function, flags);
    if (sizeof(T) < 8)
      t.add("v_pk_" + name + "_" + type, function, Packed | (flags & ~KeepsOtherHalf));
  };
  plainAndPacked("add", [](T a, T b) -> T { return a + b; }, 0);
  plainAndPacked("mul", [](T a, T b) -> T { return a * b; }, 0);
  plainAndPacked("fma", fusedMultiplyAdd<T>, sizeof(T) == 8 ? FusedF64 : keepsHalf);
  plainAndPacked("min", selectNumber<T, false>, SelectsOperand);
  plainAndPacked("max", selectNumber<T, true>, SelectsOperand);
  t.add("v_trunc_" + type, [](T a) -> T { return std::trunc(double{a}); });
  t.add("v_floor_" + type, [](T a) -> T { return std::floor(double{a}); });
  t.add("v_ceil_" + type, [](T a) -> T { return std::ceil(double{a}); });
  t.add("v_rndne_" + type, [](T a) -> T { return std::rint(double{a}); }, IgnoresRounding);
  t.add("v_fract_" + type, fractionalPart<T>);
  t.add("v_ldexp_" + type, [](T a, Exponent b) -> T { return std::ldexp(double{a}, b); });
  t.add("v_frexp_mant_" + type, mantissa<T>);
  t.add((sizeof(T) == 2 ? "v_frexp_exp_i16_" : "v_frexp_exp_i32_") + type, binaryExponent<Exponent, T>);
  t.add("v_div_fixup_" + type, fixUpDivision<T>, keepsHalf);

  Flags approximate = sizeof(T) == 4 ? Transcendental | FlushesDenormals : Transcendental;
  t.add("v_rcp_" + type, [](T a) -> T { return 1 / double{a}; }, approximate);
  t.add("v_rsq_" + type, [](T a) -> T { return 1 / std::sqrt(double{a}); }, approximate);
  t.add("v_sqrt_" + type, [](T a) -> T { return std::sqrt(double{a}); }, approximate);
}

/// What only f16 and f32 have.
template <typename T>
void addNarrowArithmetic(OpcodeTable &t, StringRef type) {
  Flags keepsHalf = sizeof(T) == 2 ? KeepsOtherHalf : 0;
  t.add("v_sub_" + type, [](T a, T b) -> T { return a - b; });
  t.add("v_subrev_" + type, [](T a, T b) -> T { return b - a; });
  for (StringRef name : {"v_mad_", "v_madmk_", "v_madak_"})
    t.add(name + type, multiplyThenAdd<T>, FlushesDenormals | keepsHalf);
  t.add("v_mac_" + type, multiplyThenAdd<T>, FlushesDenormals | keepsHalf | ReadsDestination);
  t.add("v_min3_" + type, selectNumberOfThree<T, false>, SelectsOperand | keepsHalf);
  t.add("v_max3_" + type, selectNumberOfThree<T, true>, SelectsOperand | keepsHalf);
  t.add("v_med3_" + type, median<T>, SelectsOperand | keepsHalf);

  Flags approximate = sizeof(T) == 4 ? Transcendental | FlushesDenormals : Transcendental;
  t.add("v_exp_" + type, [](T a) -> T { return std::exp2(double{a}); }, approximate);
  t.add("v_log_" + type, [](T a) -> T { return std::log2(double{a}); }, approximate);
  t.add("v_sin_" + type, [](T a) -> T { return sineOfTurns(a); }, Transcendental);
  t.add("v_cos_" + type, [](T a) -> T { return cosineOfTurns(a); }, Transcendental);
}

template <float (*MultiplyAdd)(float, float, float)>
void addMixedPrecision(OpcodeTable &t, StringRef prefix, Flags flags) {
  auto toHalf = [](float a, float b, float c) -> Half { return MultiplyAdd(a, b, c); };
  t.add(prefix + "_f32", MultiplyAdd, MixedPrecision | flags);
  t.add(prefix + "lo_f16", toHalf, MixedPrecision | KeepsOtherHalf);
  t.add(prefix + "hi_f16", toHalf, MixedPrecision | KeepsOtherHalf | WritesHighHalf);
}

} // namespace

void addFloatOpcodes(OpcodeTable &t) {
  addArithmetic<Half>(t, "f16");
  addArithmetic<float>(t, "f32");
  addArithmetic<double>(t, "f64");
  addNarrowArithmetic<Half>(t, "f16");
  addNarrowArithmetic<float>(t, "f32");
  addMixedPrecision<fusedMultiplyAdd<float>>(t, "v_fma_mix", 0);
  addMixedPrecision<multiplyThenAdd<float>>(t, "v_mad_mix", FlushesDenormals);

  t.add("v_fmac_f32", fusedMultiplyAdd<float>, ReadsDestination);
  t.add("v_fmac_f64", fusedMultiplyAdd<double>, ReadsDestination | FusedF64);
  t.add("v_fmamk_f32", fusedMultiplyAdd<float>);
  t.add("v_fmaak_f32", fusedMultiplyAdd<float>);
  t.add("v_fma_legacy_f16", fusedMultiplyAdd<Half>);
  t.add("v_mad_legacy_f16", multiplyThenAdd<Half>, FlushesDenormals);
  t.add("v_mul_legacy_f32", legacyMultiply);
  t.add("v_minimum3_f32", selectOfThree<float, false>);
  t.add("v_maximum3_f32", selectOfThree<float, true>);
  t.add("v_pk_minimum3_f16", selectOfThree<Half, false>, Packed);
  t.add("v_pk_maximum3_f16", selectOfThree<Half, true>, Packed);
  t.add("v_mad_legacy_f32", [](float a, float b, float c) { return flush(legacyMultiply(a, b)) + c; }, FlushesDenormals);
  t.add("v_pk_fmac_f16", fusedMultiplyAdd<Half>, Packed | ReadsDestination);
  t.add("v_dot2_f32_f16", dotPairs<HalfPair>, DotProduct | MultipliesPairs);
  t.add("v_dot2c_f32_f16", dotPairs<HalfPair>, DotProduct | ReadsDestination);
  t.add("v_dot2_f32_bf16", dotPairs<BfloatPair>, DotProduct | MultipliesPairs);
  t.add("v_dot2c_f32_bf16", dotPairs<BfloatPair>, DotProduct | ReadsDestination);
  t.add("v_cubeid_f32", [](float x, float y, float z) { return projectOnCube(x, y, z).face; });
  t.add("v_cubesc_f32", [](float x, float y, float z) { return projectOnCube(x, y, z).s; });
  t.add("v_cubetc_f32", [](float x, float y, float z) { return projectOnCube(x, y, z).t; });
  t.add("v_cubema_f32", [](float x, float y, float z) { return projectOnCube(x, y, z).major * 2; });
  t.add("v_rcp_iflag_f32", [](float a) { return 1 / a; }, Transcendental | FlushesDenormals);

  t.add("v_trig_preop_f64", segmentOfTwoOverPi, IgnoresRounding);
  t.add("v_div_scale_f32", scaleForDivision<float>);
  t.add("v_div_scale_f64", scaleForDivision<double>);
  t.add("v_div_fmas_f32", finishDivision<float>, ReadsVcc | KeepsDenormals);
  t.add("v_div_fmas_f64", finishDivision<double>, ReadsVcc | KeepsDenormals);
  t.add("v_div_fixup_legacy_f16", fixUpDivision<Half>);
}
// clang-format on

} // namespace lathe::sim
