// Joined comparisons, and the choices that become conditional instructions.
// RUN: %{run-arm} %s --driver %S/Inputs/digest.c | FileCheck %s
// CHECK: signed_sum_u64

#include "Inputs/digest.h"

static u32 cell;
static volatile u32 trace;

#define JOIN(X, T, name, first, second)                                                            \
  X(T, and_##name, ((a first b) & ((T)(a >> 1) second(T)(b ^ 1))) ? wideA : wideB)                 \
  X(T, or_##name, (a first 7) | (b second 0x100 - 0x81))
#define AFTER(X, T, name, first)                                                                   \
  JOIN(X, T, name##_eq, first, ==)                                                                 \
  JOIN(X, T, name##_ne, first, !=)                                                                 \
  JOIN(X, T, name##_lt, first, <)                                                                  \
  JOIN(X, T, name##_ge, first, >=)                                                                 \
  JOIN(X, T, name##_gt, first, >)
#define JUNCTIONS(X, T)                                                                            \
  AFTER(X, T, eq, ==)                                                                              \
  AFTER(X, T, ne, !=)                                                                              \
  AFTER(X, T, lt, <)                                                                               \
  AFTER(X, T, le, <=)                                                                              \
  X(T, chain, ((a != 1) & (b != 2) & (a != b) | (wideA == 3)) & (wideB > 0) & ((u8)a != 7) ? a : b)
#define CHOICES(X, T)                                                                              \
  X(T, next, a < b ? (T)(b + 1) : a)                                                               \
  X(T, inverted, a == 3 ? b : (T)~a)                                                               \
  X(T, negated, a > b ? (T)-a : a)                                                                 \
  X(T, one, a > b ? 1 : b)                                                                         \
  X(T, all_ones, a > b ? a : (T)-1)                                                                \
  X(T, mask, (T) - (a <= b))                                                                       \
  X(T, count, (T)(b + (a == 7)))                                                                   \
  X(T, fresh, a > 8 ? b : (T)(b ^ a >> 2))                                                         \
  X(T, stored, (cell = 0, a > b ? (void)(trace = a) : (void)(cell = b), trace + cell))             \
  X(T, loaded, a & 1 ? trace : b)
#define FOR_TYPE(X, T) JUNCTIONS(X, T) CHOICES(X, T)
#define CASES(X)                                                                                   \
  FOR_TYPE(X, i8)                                                                                  \
  FOR_TYPE(X, i32)                                                                                 \
  FOR_TYPE(X, u32)                                                                                 \
  FOR_TYPE(X, u64)                                                                                 \
  X(u64, sum, a + (u64)(u32)a * (u32)b)                                                            \
  X(u64, signed_sum, (i64)(i32)a * (i16)b + b)

CASES(DEFINE_CASE)

int main(void) { CASES(RUN_CASE) }
