// The intrinsics that LLVM has dropped give the results, and the instructions, of today's.

// DEFINE: %{run} = %{run-arm} %s --target a32 --driver %S/Inputs/driver.c
// RUN: %{run} > %t.today
// RUN: %{run} --cflag=-DRETIRED --no-llc > %t.retired
// RUN: diff %t.today %t.retired
// RUN: %{clang-a32} -O2 -DRETIRED -I %{kernels}/../support -S -emit-llvm %s -o %t.ll
// RUN: FileCheck %s --check-prefix=IR < %t.ll
// RUN: %{lathe-llc-a32} %t.ll -o - | FileCheck %s

// IR: call {{.*}} @llvm.arm.neon.vshiftn.

#include "Inputs/types.h"

// Today's spelling, and then the old intrinsic's name and arguments.
#ifdef RETIRED
#define CALL(number, today, name, parameters, ...)                                                 \
  DEFINE_CASE(number, name,                                                                        \
              __typeof__(today) old_##number parameters __asm__("llvm.arm.neon." name);            \
              *(__typeof__(today) *)out = old_##number(__VA_ARGS__))
#else
#define CALL(number, today, name, ...) DEFINE_CASE(number, name, *(__typeof__(today) *)out = today)
#endif
#define NUMBERED(number, ...) CALL(number, __VA_ARGS__)
#define BOTH(...) NUMBERED(__COUNTER__, __VA_ARGS__)

// X(narrow suffix, wide suffix, narrow type, wide type, narrow bits, sign, LLVM's two types, name)
#define SIZES(X, sign, u, f)                                                                       \
  X(sign##8, sign##16, u##8x8_t, u##16x8_t, 8, #sign, ".v8i8", ".v8i16", f)                        \
  X(sign##16, sign##32, u##16x4_t, u##32x4_t, 16, #sign, ".v4i16", ".v4i32", f)                    \
  X(sign##32, sign##64, u##32x2_t, u##64x2_t, 32, #sign, ".v2i32", ".v2i64", f)
#define EACH(X, f) SIZES(X, s, int, f) SIZES(X, u, uint, f)

#define EXTEND(n, w, N, W, bits, s, ln, lw, f) BOTH(f##_##n(A(N)), #f s lw, (N), A(N))
#define LONG(n, w, N, W, bits, s, ln, lw, f) BOTH(f##_##n(A(N), B(N)), #f s lw, (N, N), A(N), B(N))
#define WIDE(n, w, N, W, bits, s, ln, lw, f) BOTH(f##_##n(A(W), B(N)), #f s lw, (W, N), A(W), B(N))
#define LONG_INTO(n, w, N, W, bits, s, ln, lw, f)                                                  \
  BOTH(f##_##n(C(W), A(N), B(N)), #f s lw, (W, N, N), C(W), A(N), B(N))
#define INTO(n, w, N, W, bits, s, ln, lw, f)                                                       \
  BOTH(f##_##n(C(N), A(N), B(N)), #f s ln, (N, N, N), C(N), A(N), B(N))
#define NARROW(n, w, N, W, bits, s, ln, lw, f) BOTH(f##_##w(A(W)), #f ln, (W), A(W))
#define HIGH(n, w, N, W, bits, s, ln, lw, f) BOTH(f##_##w(A(W), B(W)), #f ln, (W, W), A(W), B(W))
#define LEFT(n, w, N, W, bits, s, ln, lw, by)                                                      \
  BOTH(vshll_n_##n(A(N), by(bits)), "vshiftl" s lw, (N, N), A(N), vdup_n_##n(by(bits)))
#define RIGHT(n, w, N, W, bits, s, ln, lw, by)                                                     \
  BOTH(vshrn_n_##w(A(W), by(bits)), "vshiftn" ln, (W, W), A(W), vdupq_n_##w(-by(bits)))
#define LEAST(bits) 1
#define MOST(bits) (bits)

// CHECK: vmovl.u32
EACH(EXTEND, vmovl)
// CHECK: vaddl.u32
EACH(LONG, vaddl)
// CHECK: vsubl.u32
EACH(LONG, vsubl)
// CHECK: vabdl.u32
EACH(LONG, vabdl)
// CHECK: vaddw.u32
EACH(WIDE, vaddw)
// CHECK: vsubw.u32
EACH(WIDE, vsubw)
// CHECK: vmlal.u32
EACH(LONG_INTO, vmlal)
// CHECK: vmlsl.u32
EACH(LONG_INTO, vmlsl)
// CHECK: vabal.u32
EACH(LONG_INTO, vabal)
// CHECK: vaba.u32
EACH(INTO, vaba)
// CHECK: vmovn.i64
SIZES(NARROW, s, int, vmovn)
// CHECK: vaddhn.i64
SIZES(HIGH, s, int, vaddhn)
// CHECK: vsubhn.i64
SIZES(HIGH, s, int, vsubhn)
// CHECK: vshll.u32 {{.*}}#1
// CHECK: vshll.i32 {{.*}}#32
EACH(LEFT, LEAST)
EACH(LEFT, MOST)
// CHECK: vshrn.i64 {{.*}}#1
// CHECK: vshrn.i64 {{.*}}#32
SIZES(RIGHT, s, int, LEAST)
SIZES(RIGHT, s, int, MOST)
// CHECK: vqdmlal.s16
// CHECK: vqdmlsl.s32
LONG_INTO(s16, s32, int16x4_t, int32x4_t, 16, "", "", ".v4i32", vqdmlal)
LONG_INTO(s32, s64, int32x2_t, int64x2_t, 32, "", "", ".v2i64", vqdmlsl)

#define COMPARE(f, name, F) BOTH(f(NA(F), NB(F)), name, (F, F), NA(F), NB(F))
// CHECK: vacge.f32 d
// CHECK: vacgt.f32 q
COMPARE(vcage_f32, "vacged", float32x2_t)
COMPARE(vcageq_f32, "vacgeq", float32x4_t)
COMPARE(vcagt_f32, "vacgtd", float32x2_t)
COMPARE(vcagtq_f32, "vacgtq", float32x4_t)
