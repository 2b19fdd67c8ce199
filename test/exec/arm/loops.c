// Loops whose addresses and counts are rewritten, with bounds at the ends of their types.
// RUN: %{run-arm} %s --driver %S/Inputs/digest.c --cflag=-fno-unroll-loops --cflag=-fno-vectorize \
// RUN:   | FileCheck %s
// RUN: %{run-arm} %s --driver %S/Inputs/digest.c | FileCheck %s
// CHECK: vectors_u64

#include "Inputs/digest.h"

typedef u32 Vector __attribute__((vector_size(16), aligned(4)));

u32 words[8192];
u8 bytes[8192];
volatile u32 effect;

#define LOOP(header, ...)                                                                          \
  ({                                                                                               \
    u32 *w = words + 4096, sum = 0;                                                                \
    u8 *c = bytes + 4096;                                                                          \
    header { __VA_ARGS__; }                                                                        \
    sum + w[wideA & 31] + c[wideB & 31];                                                           \
  })
// A few steps from `a`, unless that wraps; then none.
#define NEAR(T) ((T)((u64)a + (wideB & 15)))
#define BELOW(T) (NEAR(T) > a + (T)0 && NEAR(T) < (T)((u64)NEAR(T) + 8))

#define FOR_TYPE(X, T)                                                                             \
  X(T, up, LOOP(for (T i = 0; i < (T)(b & 31); ++i), w[i] += c[3 * i + 1], c[i] ^= i))             \
  X(T, by_five, LOOP(for (T i = 0; i < (T)(b % 40); i += 5), sum = 3 * sum + w[2 * i], ++c[i]))    \
  X(T, down, LOOP(for (T i = b & 31; i > 0; --i), sum = 3 * sum + w[i], w[i - 1] += 7))            \
  X(T, strided, LOOP(for (T i = 0; i < (T)(b & 15); ++i), w[(long)i * (i8)a] += ++sum))            \
  X(T, rows, LOOP(for (T i = a & 3; i < (T)(b & 15); ++i), c[(i + 2) * (a & 63) + 5] += ++sum))    \
  X(T, once_at_least, LOOP(T i = a & 31; do, sum += effect++; } while ((i += 3) < (T)(b % 32)); {))\
  X(T, near_the_end, LOOP(if (BELOW(T)) for (T i = a; i < NEAR(T); i += 3), sum += effect++))      \
  X(T, wrapping, LOOP(for (T i = 0; i != (T)(b & 15); ++i), sum = 3 * sum + c[(u8)(i + a)]++))     \
  X(T, constant, LOOP(for (T i = 7; i < 100; i += 6), w[i] += c[i + 300]++, effect = sum))         \
  X(T, branching, LOOP(for (T i = 0; i < (T)(b & 31); ++i), if (c[i]++ & 1) effect = w[2 * i]++))  \
  X(T, vectors, LOOP(for (T i = 0; i < (T)(b & 7); ++i), Vector *v = (Vector *)(w + 12 * i);       \
                     v[0] += v[1] + 1, v[2] ^= v[64], v[64] += 3))

#define CASES(X) FOR_TYPE(X, i16) FOR_TYPE(X, i32) FOR_TYPE(X, u32) FOR_TYPE(X, i64) FOR_TYPE(X, u64)
CASES(DEFINE_CASE)

int main(void) { CASES(RUN_CASE) }
