// Every integer operation at every width gives what llc's code gives.
// RUN: %{run-arm} %s --driver %S/Inputs/digest.c | FileCheck %s
// CHECK: add_i8
// CHECK: wide_constant_u64

#include "Inputs/digest.h"

#define FOR_TYPE(X, T)                                                                             \
  X(T, add, (T)((u64)a + b))                                                                       \
  X(T, sub, (T)((u64)a - b))                                                                       \
  X(T, neg, (T)(0 - (u64)a))                                                                       \
  X(T, from_constant, (T)(200 - (u64)a))                                                           \
  X(T, add_constant, (T)((u64)a + 0x12345) ^ (T)((u64)b - 0x1ff0))                                 \
  X(T, add_shifted, (T)(a + ((u64)b << 3)) ^ (T)((u64)(a >> 2) - b))                               \
  X(T, add_extended, wideA + b + ((u64)a << 2))                                                    \
  X(T, mul, (T)((u64)a * b))                                                                       \
  X(T, mul_constant, (T)((u64)a * 9) + (u64)(T)((u64)b * -77))                                     \
  X(T, mul_add, (T)((u64)a * b + (wideA >> 7)))                                                    \
  X(T, mul_sub, (T)((wideB >> 9) - (u64)a * b))                                                    \
  X(T, mul_wide, (u64)a * (u64)b)                                                                  \
  X(T, mul_wide_add, (u64)a * (u64)b + (wideA >> 3))                                               \
  X(T, div, b == 0 || b == (T)-1 ? 0 : (T)(a / b))                                                 \
  X(T, rem, b == 0 || b == (T)-1 ? 0 : (T)(a % b))                                                 \
  X(T, div_constant, (u64)(a / 7) + (b % 10) + (a / 16))                                           \
  X(T, logic, (T)((a & ~b) ^ (a | ~(T)(wideB >> 3))))                                              \
  X(T, masks, (T)((a & 0xfff0) | (b & 0x3ffff)) ^ (T)0xf0f0f0f0f0f0f0f0)                           \
  X(T, field, (a >> 3) & 15)                                                                       \
  X(T, shl, (T)((u64)a << (b & (bits - 1))))                                                       \
  X(T, shr, (T)(a >> (b & (bits - 1))))                                                            \
  X(T, shift_constant, (T)(a >> (bits - 3)) + (u64)(T)((u64)b << (bits - 5)) + (b >> 1))           \
  X(T, compare, (a < b) | (a == (T)(wideB >> 1)) << 1 | (a >= (T)(wideA >> 4)) << 2)               \
  X(T, compare_constant, (a > (T)0x1000) | (b < (T)0x1001) << 1 | (a == (T)-2) << 2)               \
  X(T, compare_high, (a < (T)0x100000000) | (b > (T)-0x1001) << 1)                                 \
  X(T, compare_mask, -(u64)((a & b) == 0))                                                         \
  X(T, minimum, a < b ? a : b)                                                                     \
  X(T, choose, a > b ? 5 : wideB ^ 0x55)                                                           \
  X(T, branch, branch(a != 0, a < 0, b & 64, a > b && b != 3, a == 1 || b > 100))                  \
  X(T, wide_constant, (T)(a ^ 0xffff1234ffff5678) + 0x1234000056780000)

#define CASES(X)                                                                                   \
  X(u32, rotate, __builtin_rotateright32(a, b) + (u64)__builtin_rotateleft32(b, 7))                \
  X(u64, rotate, __builtin_rotateright64(a, b) + __builtin_rotateleft64(b, 7))                     \
  X(u32, funnel, a << 5 | b >> 27)                                                                 \
  X(u32, count, (a ? __builtin_clz(a) : 32) + 64 * (b ? __builtin_ctz(b) : 32))                    \
  X(u64, count, (a ? __builtin_clzll(a) : 64) + 128 * __builtin_popcountll(b))                     \
  X(u32, reverse, __builtin_bswap32(a) ^ __builtin_bitreverse32(b))                                \
  X(u64, reverse, __builtin_bswap64(a) ^ __builtin_bitreverse64(b))                                \
  FOR_TYPE(X, i8) FOR_TYPE(X, u8) FOR_TYPE(X, i16) FOR_TYPE(X, u16)                                \
  FOR_TYPE(X, i32) FOR_TYPE(X, u32) FOR_TYPE(X, i64) FOR_TYPE(X, u64)

// Volatile accesses keep each condition a branch.
static volatile u32 trace;
#define step(condition, bit) ((condition) ? (void)(trace = trace | bit) : (void)0)
#define branch(a, b, c, d, e)                                                                      \
  (trace = 0, step(a, 1), step(b, 2), step(c, 4), step(d, 8), step(e, 16), trace)

CASES(DEFINE_CASE)

int main(void) { CASES(RUN_CASE) }
