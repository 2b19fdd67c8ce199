// RUN: %{clang-a64} -march=armv8.6-a+fp16+fp16fml+aes+sha2 -O2 -S -emit-llvm %s -o - \
// RUN:   | %{lathe-llc-a64} | FileCheck %s

// The forms that selection chooses for the optional extensions. test/exec/neon checks the values.

#include <arm_neon.h>

// CHECK-LABEL: unsigned_lane:
// CHECK-NEXT: sudot v0.4s, v1.16b, v2.4b[3]
int32x4_t unsigned_lane(int32x4_t acc, int8x16_t a, uint8x16_t b) {
  return vsudotq_laneq_s32(acc, a, b, 3);
}

// The first factor of a complex product cannot be a lane.
// CHECK-LABEL: lane_comes_first:
// CHECK-NEXT: dup
// CHECK-NEXT: fcmla v0.4s, v{{[0-9]+}}.4s, v2.4s, #90
float32x4_t lane_comes_first(float32x4_t acc, float64x2_t a, float32x4_t b) {
  return vcmlaq_rot90_f32(acc, (float32x4_t)vdupq_laneq_f64(a, 1), b);
}

// CHECK-LABEL: high_polynomials:
// CHECK-NEXT: pmull2 v0.1q, v0.2d, v1.2d
// CHECK-NEXT: ret
uint8x16_t high_polynomials(poly64x2_t a, poly64x2_t b) {
  return vreinterpretq_u8_p128(vmull_high_p64(a, b));
}

// CHECK-LABEL: stays_in_the_bank:
// CHECK-NEXT: sha1h s[[#E:]], s0
// CHECK-NEXT: sha1c q0, s[[#E]], v1.4s
uint32x4_t stays_in_the_bank(uint32x4_t state, uint32x4_t words) {
  return vsha1cq_u32(state, vsha1h_u32(state[0]), words);
}

// CHECK-LABEL: narrows_twice:
// CHECK-NEXT: fcvtn v0.4h, v0.4s
// CHECK-NEXT: fcvtn2 v0.8h, v1.4s
float16x8_t narrows_twice(float32x4_t a, float32x4_t b) {
  return vcvt_high_f16_f32(vcvt_f16_f32(a), b);
}

// CHECK-LABEL: generic_halves:
// CHECK-NEXT: fmla v0.8h, v1.8h, v2.h[5]
float16x8_t generic_halves(float16x8_t acc, float16x8_t a, float16x8_t b) {
#pragma clang fp contract(fast)
  return acc + a * vdupq_laneq_f16(b, 5);
}
