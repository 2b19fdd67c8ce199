// The C++ types in which the meaning of an instruction is written. An opcode takes its operand
// types from the signature of its function.

#ifndef LATHE_TOOLS_LATHE_SIM_SEMANTICS_VALUES_H
#define LATHE_TOOLS_LATHE_SIM_SEMANTICS_VALUES_H

#include "tools/lathe-sim/Instruction.h"

#include "llvm/ADT/bit.h"

namespace lathe::sim {

using U16 = uint16_t;
using I16 = int16_t;
using U32 = uint32_t;
using I32 = int32_t;
using U64 = uint64_t;
using I64 = int64_t;
using I128 = __int128;

/// An IEEE binary16. Arithmetic on it is done in `double`, which is exact enough that rounding the
/// result once more, in the host's rounding mode, gives the right answer.
struct Half {
  Half() = default;
  Half(double value);
  operator double() const;
  static Half towardZero(double value);

  uint16_t bits;
};

struct HalfPair {
  Half low, high;
};

/// The high half of an f32.
struct Bfloat {
  operator double() const { return llvm::bit_cast<float>(uint32_t{bits} << 16); }

  uint16_t bits;
};

struct BfloatPair {
  Bfloat low, high;
};

/// Rounds to nearest even, once.
Bfloat toBfloat(double value);

struct LaneNumber {
  uint32_t value;
};

struct TruthTable {
  uint32_t value;
};

/// A result and a carry, borrow or other flag.
template <typename T>
struct Flagged {
  T value;
  bool flag;
};

/// An integer result before it wraps or, with `clamp`, saturates to T.
template <typename T>
struct Exact {
  Exact(I128 value) : value(value) {}
  I128 value;
};

template <typename T>
using BitsOf =
    std::conditional_t<sizeof(T) == 8, U64, std::conditional_t<sizeof(T) == 4, U32, U16>>;

template <typename T>
uint64_t toBits(T value) {
  return llvm::bit_cast<BitsOf<T>>(value);
}

template <typename T>
T fromBits(uint64_t bits) {
  if constexpr (std::is_same_v<T, bool>)
    return bits & 1;
  else
    return llvm::bit_cast<T>(static_cast<BitsOf<T>>(bits));
}

template <typename T>
constexpr Type typeOf = sizeof(T) == 8   ? Type::U64
                        : sizeof(T) == 4 ? Type::U32
                                         : Type::U16;
template <>
inline constexpr Type typeOf<I64> = Type::I64;
template <>
inline constexpr Type typeOf<Half> = Type::F16;
template <>
inline constexpr Type typeOf<HalfPair> = Type::F16x2;
template <>
inline constexpr Type typeOf<Bfloat> = Type::Bf16;
template <>
inline constexpr Type typeOf<BfloatPair> = Type::Bf16x2;
template <>
inline constexpr Type typeOf<float> = Type::F32;
template <>
inline constexpr Type typeOf<double> = Type::F64;
template <>
inline constexpr Type typeOf<bool> = Type::Flag;
template <>
inline constexpr Type typeOf<LaneNumber> = Type::LaneNumber;
template <>
inline constexpr Type typeOf<TruthTable> = Type::TruthTable;

constexpr bool isFloat(Type type) {
  return type == Type::F16 || type == Type::F32 || type == Type::F64;
}

constexpr unsigned bitWidth(Type type) {
  if (type == Type::U16 || type == Type::F16 || type == Type::Bf16)
    return 16;
  return type == Type::U64 || type == Type::I64 || type == Type::F64 ? 64 : 32;
}

/// The bit masks of a floating-point type.
struct FloatFormat {
  constexpr explicit FloatFormat(Type type)
      : fractionBits(type == Type::F16   ? 10
                     : type == Type::F32 ? 23
                                         : 52),
        sign(1ULL << (bitWidth(type) - 1)), fraction((1ULL << fractionBits) - 1),
        exponent(sign - 1 - fraction), quiet(1ULL << (fractionBits - 1)) {}

  bool isNan(uint64_t bits) const { return (bits & (sign - 1)) > exponent; }
  bool isSignaling(uint64_t bits) const { return isNan(bits) && !(bits & quiet); }
  uint64_t flush(uint64_t bits) const { return bits & exponent ? bits : bits & sign; }
  int biasedExponent(uint64_t bits) const { return (bits & exponent) >> fractionBits; }
  uint64_t one() const { return exponent >> 1 & exponent; }

  unsigned fractionBits;
  uint64_t sign, fraction, exponent, quiet;
};

template <typename T>
constexpr FloatFormat formatOf{typeOf<T>};

/// The operands and results of one instruction, for all lanes. A scalar one uses lane 0.
struct LaneValues {
  using Column = std::array<uint64_t, waveSize>;

  uint64_t lanes;
  bool saturate;
  std::array<Column, 4> sources;
  Column results;
  uint64_t flags;
  /// Whether no document gives the result of some lane.
  bool isUnsettled = false;
};

} // namespace lathe::sim

#endif // LATHE_TOOLS_LATHE_SIM_SEMANTICS_VALUES_H
