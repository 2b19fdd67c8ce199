// RUN: %{run-arm} %s --driver %S/Inputs/driver.c

// Generic vector code, in the shapes that selection folds and in some that it must not.

#include "Inputs/types.h"

#define TO(T, value) __builtin_convertvector(value, T)
#define MIN __builtin_elementwise_min
#define MAX __builtin_elementwise_max

#define WIDENING(s, w, N, Q, W, bits, ...)                                                         \
  CASE(TO(W, A(N)) * TO(W, B(N)) + C(W))                                                           \
  CASE(TO(W, A(N)) * 100)                                                                          \
  CASE(TO(W, A(N)) * 200)                                                                          \
  CASE(TO(W, A(N)) * (W)(vdupq_n_##w(-3)))                                                         \
  CASE(100 - TO(W, A(N)))                                                                          \
  CASE(TO(W, A(N)) << (bits + 1))                                                                  \
  CASE(TO(N, (TO(W, A(N)) + TO(W, B(N))) >> 1))                                                    \
  CASE(TO(N, (TO(W, A(N)) + TO(W, B(N)) + 1) >> 1))                                                \
  CASE(TO(N, (TO(W, A(N)) + TO(W, B(N)) + 2) >> 1))                                                \
  CASE(TO(N, vaddq_##w(A(W), vdupq_n_##w(8)) >> 4))                                                \
  CASE(TO(N, vaddq_##w(A(W), vdupq_n_##w(4)) >> 4))                                                \
  CASE(TO(N, A(W) >> (bits + 1)))
PAIRS(WIDENING, )
CASE(TO(int16x8_t, A(int8x8_t)) * TO(int16x8_t, B(uint8x8_t)))
CASE(__builtin_elementwise_abs(TO(int16x8_t, A(uint8x8_t)) - TO(int16x8_t, B(uint8x8_t))))
CASE(__builtin_elementwise_abs(TO(int32x4_t, A(int16x4_t)) - TO(int32x4_t, B(int16x4_t))))
CASE(vabsq_s16(vsubq_s16(A(int16x8_t), B(int16x8_t))))

#define CLAMP(low, high) MIN(MAX(A(int16x8_t), vdupq_n_s16(low)), vdupq_n_s16(high))
CASE(TO(int8x8_t, CLAMP(-128, 127)))
CASE(TO(int8x8_t, CLAMP(-127, 127)))
CASE(TO(uint8x8_t, CLAMP(0, 255)))
CASE(TO(uint8x8_t, CLAMP(1, 255)))
CASE(TO(uint16x4_t, MIN(A(uint32x4_t), vdupq_n_u32(65535))))

#define BITWISE(q, s, T, bits, ...)                                                                \
  CASE(A(T) << (B(T) & (bits - 1)))                                                                \
  CASE(A(T) >> (B(T) & (bits - 1)))                                                                \
  CASE(vshl##q##_n_##s(A(T), 3) | B(T) >> (bits - 3))                                              \
  CASE(vshl##q##_n_##s(A(T), 4) | B(T) >> (bits - 3))                                              \
  CASE((A(T) & C(T)) | (B(T) & ~C(T)))                                                             \
  CASE(A(T) != B(T))                                                                               \
  CASE(A(T) != 0)
WITH64(BITWISE, )
CASE(A(int32x4_t) >> (int32x4_t){1, 31, 0, 7})
CASE(A(uint16x4_t) >> (uint16x4_t){1, 15, 0, 7})
CASE((A(uint32x4_t) + B(uint32x4_t)) & ~0xab00u)
CASE((A(uint16x4_t) + B(uint16x4_t)) | 0x1200)
CASE((A(uint64x2_t) + B(uint64x2_t)) | 0x1200)
CASE((A(uint8x16_t) + B(uint8x16_t)) & 0x7f)

#define SELECT(q, s, T, bits, ...)                                                                 \
  CASE(vbsl##q##_##s(vcgt##q##_##s(A(T), B(T)), C(T), B(T)))                                       \
  CASE(vbsl##q##_##s(~vceq##q##_##s(A(T), B(T)), C(T), B(T) + 1))                                  \
  CASE(vbsl##q##_##s(vcgt##q##_##s(A(T), B(T)), C(T), vdup##q##_n_##s(0)))                         \
  CASE(vbsl##q##_##s(vcgt##q##_##s(A(T), B(T)), vdup##q##_n_##s(0), C(T)))                         \
  CASE(vbsl##q##_##s(vcgt##q##_##s(A(T), B(T)), vdup##q##_n_##s(-1), C(T)))                        \
  STATEMENT(T a = A(T) + 1, b = B(T) - 1; *(T *)out = C(int) > 0 ? a : b)
UNSIGNED(SELECT, )

#define REDUCE(q, s, T, bits, ...)                                                                 \
  CASE(__builtin_reduce_add(A(T))) CASE(__builtin_reduce_max(A(T))) CASE(__builtin_reduce_min(A(T)))
WITH64(REDUCE, )

#define CONSTANT(value)                                                                            \
  CASE(vdup_n_u64(value) + A(uint64x1_t)) CASE(vdupq_n_u64(value) + A(uint64x2_t))
CONSTANT(0xff0000ffff00ff00)
CONSTANT(0x9191919191919191)
CONSTANT(0x0091009100910091)
CONSTANT(0x9100910091009100)
CONSTANT(0x91ff91ff91ff91ff)
CONSTANT(0x0091000000910000)
CONSTANT(0x9100000091000000)
CONSTANT(0xffff91ffffff91ff)
CONSTANT(0x000091ff000091ff)
CONSTANT(0x0091ffff0091ffff)
CONSTANT(0xffff9100ffff9100)
CONSTANT(0xff910000ff910000)
CONSTANT(0xc1f80000c1f80000)
CONSTANT(0x3fc1000000000000)
CONSTANT(0x9234923492349234)
CONSTANT(0x9234567892345678)
CONSTANT(0x0123456789abcdef)
CASE((uint32x4_t){1, 2, 3, 4} + A(uint32x4_t))
