// RUN: %{run-arm} %s --driver %S/Inputs/driver.c

// Parts of tuples that must be copied or spilled.

#include "Inputs/types.h"

#define AT(offset) ((const void *)((const char *)in + (offset)))
#define TRIPS (A(uint8_t) % 4)
#define SIX(X) X(0) X(1) X(2) X(3) X(4) X(5)

// Overwrites all that a callee may, including the high halves of v8 to v15.
__attribute__((noinline)) void churn(const Inputs *in) {
  static volatile uint8x16_t sink;
#define LOAD(i) uint8x16x4_t t##i = {{sink, sink, sink, sink}};
#define STORE(i) sink = t##i.val[0], sink = t##i.val[1], sink = t##i.val[2], sink = t##i.val[3];
  SIX(LOAD) LOAD(6) LOAD(7) SIX(STORE) STORE(6) STORE(7)
}

// Members change places, and one is repeated.
STATEMENT(uint8x16x3_t t = vld3q_u8(AT(0));
          vst3q_u8(out, ((uint8x16x3_t){{t.val[2], t.val[0], t.val[1]}}));
          vst4q_u8(out + 64, ((uint8x16x4_t){{t.val[1], t.val[1], t.val[2], t.val[0]}})))

// Halves of different members make a new tuple.
#define CROSS(t, i, j) vcombine_u16(vget_high_u16(t.val[i]), vget_low_u16(t.val[j]))
STATEMENT(uint16x8x4_t t = vld4q_u16(AT(0));
          vst3q_u16(out, ((uint16x8x3_t){{CROSS(t, 3, 0), CROSS(t, 0, 1), CROSS(t, 1, 1)}})))

// A tuple rotates in a loop, and a lane load changes it while the old one is still needed.
STATEMENT(uint32x4x3_t t = vld3q_u32(AT(0)), old = t; for (int n = TRIPS; n > 0; --n) {
  old = t;
  t = vld3q_lane_u32(AT(4 * n), ((uint32x4x3_t){{t.val[1], t.val[2], t.val[0]}}), 2);
} vst3q_u32(out, t);
          vst3q_u32(out + 64, old))

// One member, one half and one lane of each tuple live across a call.
#define TAKE(i) uint32x4x3_t t##i = vld3q_u32(AT(16 * i));
#define PARTS(i)                                                                                   \
  sum = sum * 3 + t##i.val[i % 3] +                                                                \
        vcombine_u32(vget_high_u32(t##i.val[(i + 1) % 3]),                                         \
                     vdup_lane_u32(vget_low_u32(t##i.val[(i + 2) % 3]), i % 2));
STATEMENT(SIX(TAKE) churn(in); uint32x4_t sum = {}; SIX(PARTS) vst1q_u32(out, sum))

// Twelve whole tuples live through a loop, which reads them by halves and rewrites one member.
#define TWELVE(X) SIX(X) X(6) X(7) X(8) X(9) X(10) X(11)
#define WHOLE(i) uint8x16x3_t t##i = vld3q_u8(AT(12 * i));
#define HALVES(i)                                                                                  \
  sum = vabal_u8(sum, vget_low_u8(t##i.val[i % 3]), vget_high_u8(t##i.val[(i + 1) % 3]));          \
  t##i.val[(i + 2) % 3] ^= vreinterpretq_u8_u16(sum);
#define WRITE(i) vst3q_u8(out + 7 * i, t##i);
STATEMENT(TWELVE(WHOLE) uint16x8_t sum = {};
          for (int n = TRIPS; n > 0; --n){TWELVE(HALVES)} TWELVE(WRITE))

// Floats of each size, and a vector that only one path defines, live across a call.
STATEMENT(float a = FA(float) * 3; double b = DA(double) * 3; float32x2_t c = FB(float32x2_t) * 3;
          float32x4x2_t d; int has = TRIPS; if (has) d = vld2q_f32(in->floats[2]); churn(in);
          *(float *)out = a; *(double *)(out + 8) = b; vst1_f32(out + 16, c);
          if (has) vst2q_f32(out + 32, d))
