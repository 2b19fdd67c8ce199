// Functions that name their own features or CPU compile and assemble, beside others that lack them.

// RUN: %{run-arm} %s | FileCheck %s
// RUN: %{run-arm} %s --target a64 --cflag=-O0 --lathe-flag=-O0 --no-llc | FileCheck %s
// RUN: %{clang-a32} -O2 -S -emit-llvm %s -o %t.a32.ll
// RUN: %{lathe-llc-a32} %t.a32.ll -o - | FileCheck %s --check-prefix=A32
// RUN: %{clang-a64} -O2 -S -emit-llvm %s -o %t.a64.ll
// RUN: %{lathe-llc-a64} %t.a64.ll -o - | FileCheck %s --check-prefix=A64

// The object still says that it needs only ARMv7.
// RUN: %{lathe-llc-a32} %t.a32.ll -filetype=obj -o %t.o
// RUN: llvm-readobj-22 -A %t.o | FileCheck %s --check-prefix=ATTRIBUTES
// ATTRIBUTES: TagName: CPU_arch
// ATTRIBUTES-NEXT: Description: ARM v7

// RUN: %{lathe-llc-a64} %t.a64.ll -stop-after=llvm-to-a64 -o %t.mlir
// RUN: %{lathe-llc-a64} %t.mlir -start-after=llvm-to-a64 -o - | FileCheck %s --check-prefix=A64

#include <arm_neon.h>

int printf(const char *, ...);

#ifdef __aarch64__
#define WITH(a32, a64) __attribute__((noinline, target(a64)))
#else
#define WITH(a32, a64) __attribute__((noinline, target(a32)))
#endif

// A32-LABEL: dot:
// A32: vudot.u8
// A64-LABEL: dot:
// A64: udot
WITH("v8.2a,dotprod", "dotprod") uint32x4_t dot(uint8x16_t a) {
  return vdotq_u32(vdupq_n_u32(1), a, a);
}

// A32-LABEL: native_halves:
// A32: vadd.f16
// A64-LABEL: native_halves:
// A64: fadd {{v[0-9]+}}.4h
WITH("v8.2a,fp-armv8,fp-armv8d16,fp-armv8d16sp,fp-armv8sp,fullfp16", "cpu=cortex-a76") float32x4_t native_halves(float32x4_t a) {
  return vcvt_f32_f16(vadd_f16(vcvt_f16_f32(a), vcvt_f16_f32(a * a)));
}

// A64-LABEL: plain_halves:
// A64-NOT: fadd h
// A64: .size
__attribute__((noinline)) _Float16 plain_halves(_Float16 a, _Float16 b) { return a + b; }

WITH("v8.2a,dotprod", "i8mm") int32x4_t in_assembly(int32x4_t acc, int8x16_t a) {
#ifdef __aarch64__
  __asm__("smmla %0.4s, %1.16b, %1.16b" : "+w"(acc) : "w"(a));
  return acc / 2;
#else
  __asm__("vsdot.s8 %q0, %q1, %q1" : "+w"(acc) : "w"(a));
  return acc;
#endif
}

// CHECK: 37 12 3 36
int main(void) {
  volatile int three = 3;
  printf("%u %g %g %d\n", dot(vdupq_n_u8(three))[2], native_halves(vdupq_n_f32(three))[1],
         (double)plain_halves(three, 0), in_assembly(vdupq_n_s32(0), vdupq_n_s8(three))[3]);
  return 0;
}
