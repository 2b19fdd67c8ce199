// RUN: %{run-arm} %s --driver %S/Inputs/driver.c

// The integer intrinsics that keep the width of their lanes.

#include "Inputs/types.h"

#define UNARY(q, s, T, bits, f) CASE(f##q##_##s(A(T)))
#define BINARY(q, s, T, bits, f) CASE(f##q##_##s(A(T), B(T)))
#define TERNARY(q, s, T, bits, f) CASE(f##q##_##s(A(T), B(T), C(T)))
#define WITH_ZERO(q, s, T, bits, f) CASE(f##q##_##s(A(T), vdup##q##_n_##s(0)))
#define LEFT(q, s, T, bits, f) CASE(f##q##_n_##s(A(T), bits - 3))
#define RIGHT(q, s, T, bits, f) CASE(f##q##_n_##s(A(T), 3)) CASE(f##q##_n_##s(A(T), bits))
#define INTO(q, s, T, bits, f) CASE(f##q##_n_##s(A(T), B(T), bits - 3))

WITH64(BINARY, vadd)
WITH64(BINARY, vsub)
WITH64(BINARY, vqadd)
WITH64(BINARY, vqsub)
INTEGERS(BINARY, vhadd)
INTEGERS(BINARY, vrhadd)
INTEGERS(BINARY, vhsub)
INTEGERS(BINARY, vmax)
INTEGERS(BINARY, vmin)
INTEGERS(BINARY, vabd)
INTEGERS(TERNARY, vaba)
SIGNED(BINARY, vmul)
SIGNED(TERNARY, vmla)
SIGNED(TERNARY, vmls)
SIGNED(UNARY, vneg)
SIGNED(UNARY, vabs)
SIGNED(UNARY, vqneg)
SIGNED(UNARY, vqabs)
SIGNED(UNARY, vcls)
SIGNED(UNARY, vclz)
SIGNED8(UNARY, vcnt)
CASE(vmulq_p8(A(poly8x16_t), B(poly8x16_t)))
CASE(vrecpeq_u32(A(uint32x4_t)))
CASE(vrsqrte_u32(A(uint32x2_t)))

SIGNED16(BINARY, vand)
SIGNED16(BINARY, vorr)
SIGNED16(BINARY, veor)
SIGNED16(BINARY, vbic)
SIGNED16(BINARY, vorn)
SIGNED16(UNARY, vmvn)
UNSIGNED(TERNARY, vbsl)

INTEGERS(BINARY, vceq)
INTEGERS(BINARY, vcge)
INTEGERS(BINARY, vcgt)
INTEGERS(BINARY, vcle)
INTEGERS(BINARY, vclt)
SIGNED(BINARY, vtst)
SIGNED16(WITH_ZERO, vceq)
SIGNED16(WITH_ZERO, vcge)
SIGNED16(WITH_ZERO, vcgt)
SIGNED16(WITH_ZERO, vcle)
SIGNED16(WITH_ZERO, vclt)

#define BY_VECTOR(f)                                                                               \
  SIGNED(BINARY, f)                                                                                \
  SIGNED64(BINARY, f)                                                                              \
  CASE(f##q_u8(A(uint8x16_t), B(int8x16_t)))                                                       \
  CASE(f##_u32(A(uint32x2_t), B(int32x2_t)))                                                       \
  CASE(f##q_u16(A(uint16x8_t), vdupq_n_s16(3)))                                                    \
  CASE(f##q_u16(A(uint16x8_t), vdupq_n_s16(-3)))                                                   \
  CASE(f##q_s16(A(int16x8_t), vdupq_n_s16(3)))                                                     \
  CASE(f##q_s16(A(int16x8_t), vdupq_n_s16(-16)))                                                   \
  CASE(f##q_s16(A(int16x8_t), vdupq_n_s16(17)))
BY_VECTOR(vshl)
BY_VECTOR(vrshl)
BY_VECTOR(vqshl)
BY_VECTOR(vqrshl)
WITH64(LEFT, vshl)
WITH64(LEFT, vqshl)
SIGNED(LEFT, vqshlu)
WITH64(RIGHT, vshr)
WITH64(RIGHT, vrshr)
WITH64(INTO, vsra)
WITH64(INTO, vrsra)
WITH64(INTO, vsli)
WITH64(INTO, vsri)

#define BY_LANE(f)                                                                                 \
  SIGNED16(BINARY, f)                                                                              \
  SIGNED32(BINARY, f)                                                                              \
  CASE(f##q_lane_s16(A(int16x8_t), B(int16x4_t), 3))                                               \
  CASE(f##_lane_s16(A(int16x4_t), vget_high_s16(B(int16x8_t)), 2))                                 \
  CASE(f##q_lane_s32(A(int32x4_t), B(int32x2_t), 1))                                               \
  CASE(f##q_n_s32(A(int32x4_t), B(int32_t)))
BY_LANE(vmul)
BY_LANE(vqdmulh)
BY_LANE(vqrdmulh)
CASE(vmlaq_lane_s16(A(int16x8_t), B(int16x8_t), C(int16x4_t), 1))
CASE(vmls_lane_s32(A(int32x2_t), B(int32x2_t), C(int32x2_t), 1))

#define PAIRWISE(s, w, N, Q, W, bits, f) CASE(f##_##s(A(N), B(N)))
PAIRS(PAIRWISE, vpadd)
PAIRS(PAIRWISE, vpmax)
PAIRS(PAIRWISE, vpmin)

#ifdef __aarch64__
SIGNED(UNARY, vaddv)
SIGNED64(UNARY, vabs)
SIGNED64(UNARY, vneg)
SIGNED64(BINARY, vcgt)
SIGNED64(BINARY, vtst)
INTEGERS(UNARY, vmaxv)
INTEGERS(UNARY, vminv)
INTEGERS(UNARY, vaddlv)
UNSIGNED(BINARY, vpadd)
UNSIGNED(BINARY, vpmax)
SIGNED8(UNARY, vrbit)
CASE(vaddvq_s64(A(int64x2_t)))
CASE(vuqaddq_s16(A(int16x8_t), B(uint16x8_t)))
CASE(vsqaddq_u16(A(uint16x8_t), B(int16x8_t)))
CASE(vqdmulhq_laneq_s16(A(int16x8_t), B(int16x8_t), 7))
#endif
