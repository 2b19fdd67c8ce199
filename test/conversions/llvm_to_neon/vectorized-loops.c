// RUN: %{clang-a32} -O3 -fno-unroll-loops -S -emit-llvm %s -o - \
// RUN:   | %{lathe-llc-a32} | FileCheck %s --check-prefixes=CHECK,A32
// RUN: %{clang-a64} -O3 -fno-unroll-loops -march=armv8.2-a+dotprod -S -emit-llvm %s -o - \
// RUN:   | %{lathe-llc-a64} | FileCheck %s --check-prefixes=CHECK,A64

// What clang vectorises stays in vectors, with lanes no wider than they need be.
// test/exec/arm-operations checks the values.

#include <stdint.h>

// CHECK-LABEL: distances:
// CHECK-NOT:   {{uxtl|vmovl}}
// A32:         vabd.u8
// A64:         uabd {{.*}}.16b
// CHECK-NOT:   {{xtn|uzp|vmovn}}
void distances(uint8_t *restrict out, const uint8_t *a, const uint8_t *b) {
  for (int i = 0; i < 1024; ++i)
    out[i] = __builtin_abs(a[i] - b[i]);
}

// CHECK-LABEL: dot_product:
// A32:         vmlal.s16
// A64:         sdot
int dot_product(const int8_t *a, const int8_t *b) {
  int sum = 0;
  for (int i = 0; i < 1024; ++i)
    sum += a[i] * b[i];
  return sum;
}

// CHECK-LABEL: multiply_halves:
// A32:         vmlal.u32
// A64:         umlal {{.*}}.2d
void multiply_halves(uint64_t *restrict sums, const uint64_t *keys) {
  for (int i = 0; i < 1024; ++i)
    sums[i] += (keys[i] & 0xffffffff) * (keys[i] >> 32);
}

// CHECK-LABEL: advance_pointers:
// A32:         vadd.i32
// A64:         add {{.*}}.2d
void advance_pointers(char **pointers) {
  for (int i = 0; i < 1024; ++i)
    pointers[i] += 8;
}

// CHECK-LABEL: count_ones:
// A32:         vpaddl.u16
// A64:         uaddlp {{.*}}.4s
void count_ones(uint32_t *words) {
  for (int i = 0; i < 1024; ++i)
    words[i] = __builtin_popcount(words[i]);
}

// CHECK-LABEL: shift_and_clamp:
// A32:         vqshrn.s32
// A64:         sqshrn2
void shift_and_clamp(int16_t *restrict out, const int32_t *in) {
  for (int i = 0; i < 1024; ++i) {
    int32_t value = in[i] >> 4;
    out[i] = value < INT16_MIN ? INT16_MIN : value > INT16_MAX ? INT16_MAX : value;
  }
}

// CHECK-LABEL: widen_halves:
// A32:         vcvt.f32.f16 q
// A64:         fcvtl2
void widen_halves(float *restrict out, const _Float16 *in) {
  for (int i = 0; i < 1024; ++i)
    out[i] = in[i];
}
