// RUN: %{clang-a32} -O2 -ffp-contract=off -I %{kernels}/../support -S -emit-llvm %s -o - \
// RUN:   | %{lathe-llc-a32} | FileCheck %s --check-prefixes=CHECK,A32
// RUN: %{clang-a64} -O2 -ffp-contract=off -I %{kernels}/../support -S -emit-llvm %s -o - \
// RUN:   | %{lathe-llc-a64} | FileCheck %s --check-prefixes=CHECK,A64

// What selection folds, and what it leaves. The run-*.c tests check the values.

#include <arm_neon.h>

// CHECK-LABEL: high_halves:
// A32-NEXT: vmlal.u8 q0, d3, d5
// A64-NEXT: umlal2 v0.8h, v1.16b, v2.16b
uint16x8_t high_halves(uint16x8_t acc, uint8x16_t a, uint8x16_t b) {
  return vmlal_u8(acc, vget_high_u8(a), vget_high_u8(b));
}

// CHECK-LABEL: by_lane:
// A32-NEXT: vmls.i16 q0, q1, d5[3]
// A64-NEXT: mls v0.8h, v1.8h, v2.h[7]
int16x8_t by_lane(int16x8_t acc, int16x8_t a, int16x8_t b) {
  return vmlsq_lane_s16(acc, a, vget_high_s16(b), 3);
}

// CHECK-LABEL: by_scalar:
// A32-NEXT: vmul.f32 q0, q0, d2[1]
// A64-NEXT: fmul v0.4s, v0.4s, v2.s[0]
float32x4_t by_scalar(float32x4_t a, float unused, float b) { return vmulq_n_f32(a, b); }

// CHECK-LABEL: product_with_two_users:
// CHECK-NOT: mla
// CHECK: mul
// CHECK-NOT: {{mla|mul}}
// CHECK: .size
int32x4_t product_with_two_users(int32x4_t a, int32x4_t b, int32x4_t c) {
  return (a * b + c) ^ (a * b);
}

// CHECK-LABEL: rounds_twice:
// A32-NEXT: vmla.f32 q0, q1, q2
// A64-NEXT: fmul
// A64-NEXT: fadd
float32x4_t rounds_twice(float32x4_t acc, float32x4_t a, float32x4_t b) { return acc + a * b; }

// CHECK-LABEL: may_round_once:
// A32-NEXT: vmls.f32 q0, q1, q2
// A64-NEXT: fmls v0.4s, v1.4s, v2.4s
float32x4_t may_round_once(float32x4_t acc, float32x4_t a, float32x4_t b) {
#pragma clang fp contract(fast)
  return acc - a * b;
}

// A splat would take a Q register, and ARMv7's fused instruction has no by-lane form.
// CHECK-LABEL: accumulates_by_lane:
// A32-NEXT: vmla.f32 q0, q1, d4[1]
// A64-NEXT: fmla v0.4s, v1.4s, v2.s[1]
float32x4_t accumulates_by_lane(float32x4_t acc, float32x4_t a, float32x2_t b) {
#pragma clang fp contract(on)
  return acc + a * vdupq_lane_f32(b, 1);
}

// CHECK-LABEL: must_round_once:
// A32-NEXT: vfma.f32 q0, q1, q2
// A64-NEXT: fmla
float32x4_t must_round_once(float32x4_t acc, float32x4_t a, float32x4_t b) {
  return vfmaq_f32(acc, a, b);
}

// CHECK-LABEL: narrows_into_halves:
// A32-NEXT: vqrshrn.s16 d0, q0, #3
// A32-NEXT: vqrshrn.s16 d1, q1, #3
// A64-NEXT: sqrshrn v0.8b, v0.8h, #3
// A64-NEXT: sqrshrn2 v0.16b, v1.8h, #3
int8x16_t narrows_into_halves(int16x8_t a, int16x8_t b) {
  return vcombine_s8(vqrshrn_n_s16(a, 3), vqrshrn_n_s16(b, 3));
}

// CHECK-LABEL: rounding_average:
// A32-NEXT: vrhadd.u8
// A64-NEXT: urhadd
uint8x8_t rounding_average(uint8x8_t a, uint8x8_t b) {
  return vmovn_u16((vmovl_u8(a) + vmovl_u8(b) + 1) >> 1);
}

// CHECK-LABEL: clamps:
// A32-NEXT: vqmovun.s16 d0, q0
// A64-NEXT: sqxtun v0.8b, v0.8h
int8x8_t clamps(int16x8_t a) {
  return vmovn_s16(
      __builtin_elementwise_min(__builtin_elementwise_max(a, vdupq_n_s16(0)), vdupq_n_s16(255)));
}

// CHECK-LABEL: both_halves_of_a_zip:
// A32-NEXT: vzip.16 q0, q1
// A32-NEXT: vsub
// A64-DAG: zip1
// A64-DAG: zip2
int16x8_t both_halves_of_a_zip(int16x8_t a, int16x8_t b) {
  int16x8x2_t zipped = vzipq_s16(a, b);
  return zipped.val[0] - zipped.val[1];
}

// CHECK-LABEL: loads_and_spreads:
// A32-NEXT: vld1.16 {d0[], d1[]}, [r0:16]
// A64-NEXT: ld1r {v0.8h}, [x0]
int16x8_t loads_and_spreads(const int16_t *p) { return vdupq_n_s16(*p); }

// CHECK-LABEL: keeps_a_volatile_load:
// CHECK-NEXT: ldrh
// CHECK-NEXT: dup
int16x8_t keeps_a_volatile_load(const volatile int16_t *p) { return vdupq_n_s16(*p); }

// CHECK-LABEL: inverted_constant:
// A32-NEXT: vmvn.i32 q0, #0xab00
// A64-NEXT: mvni v0.4s, #171, lsl #8
uint32x4_t inverted_constant(void) { return vdupq_n_u32(~0xab00); }

// CHECK-LABEL: extends_a_lane:
// A32-NEXT: vmov.s16 r0, d1[1]
// A32-NEXT: bx lr
// A64-NEXT: smov w0, v0.h[5]
// A64-NEXT: ret
int extends_a_lane(int16x8_t a) { return a[5]; }

// CHECK-LABEL: stores_a_lane:
// A32-NEXT: vst1.16 {d1[1]}, [r0:16]
// A64-NEXT: st1 {v0.h}[5], [x0]
void stores_a_lane(uint16_t *p, uint16x8_t a) { vst1q_lane_u16(p, a, 5); }

// CHECK-LABEL: lanes_of_wide_registers:
// A32-NEXT: vst2.32 {d1[1], d3[1]}, [r0
// A64-NEXT: st2 {v0.s, v1.s}[3], [x0]
void lanes_of_wide_registers(uint32_t *p, uint32x4x2_t a) { vst2q_lane_u32(p, a, 3); }
