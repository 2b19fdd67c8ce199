// Integer functions that several families of instructions have in common.

#ifndef LATHE_TOOLS_LATHE_SIM_SEMANTICS_BITS_H
#define LATHE_TOOLS_LATHE_SIM_SEMANTICS_BITS_H

#include "tools/lathe-sim/semantics/Values.h"

#include "llvm/Support/MathExtras.h"

namespace lathe::sim {

template <typename T>
constexpr unsigned bitsIn = sizeof(T) * 8;

template <typename T>
T identity(T a) {
  return a;
}

template <typename T>
T shiftLeft(T a, U32 amount) {
  return a << amount % bitsIn<T>;
}

/// Arithmetic if T is signed.
template <typename T>
T shiftRight(T a, U32 amount) {
  return a >> amount % bitsIn<T>;
}

/// Sign-extends if T is signed.
template <typename T>
T extractField(T a, U32 offset, U32 width) {
  if (width == 0)
    return 0;
  unsigned spare = bitsIn<T> - std::min(width, bitsIn<T>);
  return static_cast<T>(static_cast<BitsOf<T>>(shiftRight(a, offset)) << spare) >> spare;
}

template <typename T>
T fieldMask(U32 width, U32 offset) {
  return shiftLeft<T>(shiftLeft<T>(1, width) - 1, offset);
}

template <typename T>
U32 lowestOne(T a) {
  return a ? llvm::countr_zero(a) : -1;
}

/// Counts the leading zeros or, if T is signed, the leading copies of the sign.
template <typename T>
U32 leadingRun(T a) {
  BitsOf<T> bits = a < 0 ? ~a : a;
  return bits ? llvm::countl_zero(bits) : -1;
}

template <typename T>
U32 multiplyHigh(T a, T b) {
  return I128{a} * b >> 32;
}

/// One step of the shift register behind `v_prng_b32`.
inline U32 nextRandom(U32 a) { return a << 1 ^ (a >> 31) * 197; }

inline Flagged<U32> addWithCarry(U32 a, U32 b, bool carry) {
  U64 sum = U64{a} + b + carry;
  return {llvm::Lo_32(sum), sum >> 32 != 0};
}

inline Flagged<U32> subtractWithBorrow(U32 a, U32 b, bool borrow) {
  return {a - b - borrow, U64{b} + borrow > a};
}

} // namespace lathe::sim

#endif // LATHE_TOOLS_LATHE_SIM_SEMANTICS_BITS_H
