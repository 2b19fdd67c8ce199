// RUN: %{run-arm} %s --driver %S/Inputs/driver.c

// Structure loads and stores, single lanes and table lookups.

#include "Inputs/types.h"

// After arithmetic on a void pointer, clang would still claim the array's alignment.
#define BYTES(offset) ((const void *)(in->integers[0] + (offset)))
#define SOURCE BYTES(0)
// X(q, suffix, vector type without _t, scalar type, last lane)
#define SHAPES(X, n)                                                                               \
  X(, u8, uint8x8, uint8_t, 7, n)                                                                  \
  X(, u16, uint16x4, uint16_t, 3, n)                                                               \
  X(q, u16, uint16x8, uint16_t, 7, n)                                                              \
  X(, f32, float32x2, float, 1, n)                                                                 \
  X(q, f32, float32x4, float, 3, n)                                                                \
  X(q, u32, uint32x4, uint32_t, 3, n)
#define ALL_SHAPES(X, n)                                                                           \
  SHAPES(X, n) X(q, u8, uint8x16, uint8_t, 15, n) X(, u64, uint64x1, uint64_t, 0, n)

#define STRUCTURE(q, s, V, E, last, n)                                                             \
  CASE(vld##n##q##_##s(SOURCE))                                                                    \
  CASE(vld##n##q##_dup_##s(SOURCE))                                                                \
  CASE(vld1##q##_##s##_x##n(SOURCE))                                                               \
  STATEMENT(vst##n##q##_##s(out, B(V##x##n##_t)))                                                  \
  STATEMENT(vst1##q##_##s##_x##n(out, B(V##x##n##_t)))
#define STRUCTURE_LANE(q, s, V, E, last, n)                                                        \
  CASE(vld##n##q##_lane_##s(SOURCE, B(V##x##n##_t), last))                                         \
  CASE(vld##n##q##_lane_##s(SOURCE, B(V##x##n##_t), 0))                                            \
  STATEMENT(vst##n##q##_lane_##s(out, B(V##x##n##_t), last))
ALL_SHAPES(STRUCTURE, 2)
ALL_SHAPES(STRUCTURE, 3)
ALL_SHAPES(STRUCTURE, 4)
SHAPES(STRUCTURE_LANE, 2)
SHAPES(STRUCTURE_LANE, 3)
SHAPES(STRUCTURE_LANE, 4)

#define LANES(q, s, V, E, last, n)                                                                 \
  CASE(vld1##q##_dup_##s(SOURCE))                                                                  \
  CASE(vld1##q##_lane_##s(SOURCE, B(V##_t), last))                                                 \
  CASE(vdup##q##_n_##s(FA(E) + 1))                                                                 \
  CASE(vdup##q##_n_##s(vget##q##_lane_##s(A(V##_t), last)))                                        \
  CASE(vset##q##_lane_##s(FA(E) + 1, B(V##_t), last))                                              \
  CASE(vset##q##_lane_##s(FA(E) + 1, B(V##_t), last / 2))                                          \
  CASE(vget##q##_lane_##s(FA(V##_t) + FB(V##_t), last))                                            \
  CASE(vget##q##_lane_##s(FA(V##_t) + FB(V##_t), 0))                                               \
  STATEMENT(vst1##q##_##s(out, vld1##q##_##s(BYTES(sizeof(E)))))                                   \
  STATEMENT(vst1##q##_lane_##s(out, B(V##_t), last))
ALL_SHAPES(LANES, )
LANES(q, u64, uint64x2, uint64_t, 1, )
CASE((int32_t)vgetq_lane_s8(vabsq_s8(A(int8x16_t)) ^ B(int8x16_t), 13))
CASE((uint32_t)vgetq_lane_u16(vabdq_u16(A(uint16x8_t), B(uint16x8_t)), 5))
CASE((int64_t)vget_lane_s16(vabs_s16(A(int16x4_t)) ^ B(int16x4_t), 3))
CASE((float32x4_t){FA(float) + 1, FB(float) + 1, FC(float) + 1, FA(float) + 1})
CASE((uint16x4_t){A(uint16_t), B(uint16_t), C(uint16_t), 7})

// The store comes between the load and its use.
STATEMENT(uint16_t *p = out; uint16_t old = p[0]; p[0] = A(uint16_t);
          vst1q_u16(p + 8, vdupq_n_u16(old)))

// Addresses: unaligned, below the base, and indexed.
typedef float __attribute__((aligned(1))) UnalignedFloat;
typedef double __attribute__((aligned(1))) UnalignedDouble;
STATEMENT(*(UnalignedFloat *)(out + 1) = -*(UnalignedFloat *)BYTES(3))
STATEMENT(*(UnalignedDouble *)(out + 1) = -*(UnalignedDouble *)BYTES(3))
CASE(in->floats[0][(A(int) & 7) + 2] + in->floats[1][A(int8_t) >> 5])
CASE(((const float32x4_t *)in->floats)[A(uint8_t) & 7] * 2)

CASE(vtbl1_u8(A(uint8x8_t), B(uint8x8_t) & 15))
CASE(vtbl2_u8(A(uint8x8x2_t), B(uint8x8_t) & 31))
CASE(vtbl3_u8(A(uint8x8x3_t), B(uint8x8_t) & 31))
CASE(vtbl4_u8(A(uint8x8x4_t), B(uint8x8_t) & 63))
CASE(vtbx1_u8(C(uint8x8_t), A(uint8x8_t), B(uint8x8_t) & 15))
CASE(vtbx2_u8(C(uint8x8_t), A(uint8x8x2_t), B(uint8x8_t) & 31))
CASE(vtbx3_u8(C(uint8x8_t), A(uint8x8x3_t), B(uint8x8_t) & 31))
CASE(vtbx4_u8(C(uint8x8_t), A(uint8x8x4_t), B(uint8x8_t) & 63))
#ifdef __aarch64__
CASE(vqtbl1q_u8(A(uint8x16_t), B(uint8x16_t) & 31))
CASE(vqtbl3_u8(A(uint8x16x3_t), B(uint8x8_t) & 63))
CASE(vqtbl4q_u8(A(uint8x16x4_t), B(uint8x16_t) & 127))
CASE(vqtbx3q_u8(C(uint8x16_t), A(uint8x16x3_t), B(uint8x16_t) & 63))
CASE(vqtbx4q_u8(C(uint8x16_t), A(uint8x16x4_t), B(uint8x16_t) & 127))
CASE(vld3q_u64(SOURCE))
CASE(vld2q_lane_u8(SOURCE, B(uint8x16x2_t), 15))
#endif
