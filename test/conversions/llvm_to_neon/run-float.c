// RUN: %{run-arm} %s --driver %S/Inputs/driver.c

#include "Inputs/types.h"

#define UNARY(q, s, T, bits, f) CASE(f##q##_##s(FA(T)))
#define BINARY(q, s, T, bits, f) CASE(f##q##_##s(FA(T), FB(T)))
#define SPECIAL(q, s, T, bits, f)                                                                  \
  CASE(f##q##_##s(NA(T), NB(T))) CASE(f##q##_##s(NA(T), vdup##q##_n_##s(0)))
#define TERNARY(q, s, T, bits, f) CASE(f##q##_##s(FA(T), FB(T), FC(T)))
#define BY_LANE(q, s, T, bits, f)                                                                  \
  CASE(f##q##_lane_##s(FA(T), FB(T), FC(float32x2_t), 1))                                          \
  CASE(f##q##_n_##s(FA(T), FB(T), FC(float)))

FLOATS(BINARY, vadd)
FLOATS(BINARY, vsub)
FLOATS(BINARY, vmul)
FLOATS(BINARY, vabd)
FLOATS(BINARY, vrecps)
FLOATS(BINARY, vrsqrts)
FLOATS(UNARY, vneg)
FLOATS(UNARY, vabs)
FLOATS(UNARY, vrecpe)
FLOATS(UNARY, vrsqrte)
FLOATS(TERNARY, vmla)
FLOATS(TERNARY, vmls)
FLOATS(TERNARY, vfma)
FLOATS(TERNARY, vfms)
FLOATS(BY_LANE, vmla)
FLOATS(BY_LANE, vmls)
FLOATS(SPECIAL, vmax)
FLOATS(SPECIAL, vmin)
FLOATS(SPECIAL, vceq)
FLOATS(SPECIAL, vcge)
FLOATS(SPECIAL, vcgt)
FLOATS(SPECIAL, vcle)
FLOATS(SPECIAL, vclt)
FLOATS(SPECIAL, vcage)
FLOATS(SPECIAL, vcalt)
CASE(NA(float32x4_t) != NB(float32x4_t))
CASE(vbslq_f32(vcltq_f32(NA(float32x4_t), NB(float32x4_t)), FA(float32x4_t), FB(float32x4_t)))
CASE(vmulq_lane_f32(FA(float32x4_t), vget_high_f32(FB(float32x4_t)), 1))
CASE(vfmaq_n_f32(FA(float32x4_t), FB(float32x4_t), FC(float)))
CASE(vpadd_f32(FA(float32x2_t), FB(float32x2_t)))
CASE(vpmax_f32(FA(float32x2_t), FB(float32x2_t)))
CASE(vpmin_f32(FA(float32x2_t), FB(float32x2_t)))
CASE(FA(float32x4_t) / 3)
CASE(FA(float32x2_t) + 0.1328125f)

CASE(vcvtq_f32_s32(A(int32x4_t)))
CASE(vcvt_f32_u32(A(uint32x2_t)))
CASE(vcvtq_s32_f32(FA(float32x4_t)))
CASE(vcvt_u32_f32(vabs_f32(FA(float32x2_t))))
CASE(vcvtq_n_f32_s32(A(int32x4_t), 7))
CASE(vcvt_n_f32_u32(A(uint32x2_t), 32))
CASE(vcvtq_n_s32_f32(FA(float32x4_t), 24))
CASE(vcvt_n_u32_f32(FA(float32x2_t), 1))

#define SCALAR(T, X, Y, Z, f)                                                                      \
  CASE(X(T) + Y(T))                                                                                \
  CASE(X(T) - Y(T))                                                                                \
  CASE(X(T) * Y(T))                                                                                \
  CASE(X(T) / (Y(T) + 5000))                                                                       \
  CASE(X(T) * Y(T) + Z(T))                                                                         \
  CASE(Z(T) - X(T) * Y(T))                                                                         \
  CASE(X(T) * Y(T) - Z(T))                                                                         \
  CASE(-X(T))                                                                                      \
  CASE(__builtin_elementwise_sqrt(__builtin_fabs##f(X(T))))                                        \
  CASE(__builtin_fma##f(X(T), Y(T), Z(T)))                                                         \
  CASE(__builtin_fma##f(-X(T), Y(T), Z(T)))                                                        \
  CASE(__builtin_fma##f(X(T), Y(T), -Z(T)))                                                        \
  CASE(__builtin_fma##f(X(T), -Y(T), -Z(T)))                                                       \
  CASE(__builtin_floor##f(X(T)))                                                                   \
  CASE(__builtin_ceil##f(X(T)))                                                                    \
  CASE(__builtin_trunc##f(X(T)))                                                                   \
  CASE(__builtin_round##f(X(T)))                                                                   \
  CASE(__builtin_rint##f(X(T)))                                                                    \
  CASE(__builtin_nearbyint##f(X(T)))                                                               \
  CASE(X(T) < Y(T) ? X(T) + 1 : Y(T) + 2)                                                          \
  CASE(X(T) > 0 ? X(T) : 0)                                                                        \
  CASE(X(T) * (T)-31)                                                                              \
  CASE(X(T) * (T)0.1)                                                                              \
  CASE(X(T) * (T)-0.0)                                                                             \
  CASE((T)A(int32_t))                                                                              \
  CASE((T)A(uint32_t))                                                                             \
  CASE((T)A(int64_t))                                                                              \
  CASE((T)A(uint64_t))                                                                             \
  CASE((int32_t)X(T))                                                                              \
  CASE((int64_t)X(T))                                                                              \
  CASE((uint32_t)__builtin_fabs##f(X(T)))                                                          \
  CASE((uint64_t)__builtin_fabs##f(X(T)))
SCALAR(float, FA, FB, FC, f)
SCALAR(double, DA, DB, DC, )
CASE((double)FA(float))
CASE((float)DA(double))
CASE((float)(_Float16)FA(float))
CASE((_Float16)FA(float))

#ifdef __aarch64__
#define DOUBLES(f) CASE(f##q_f64(DA(float64x2_t), DB(float64x2_t)))
FLOATS(BINARY, vdiv)
FLOATS(BINARY, vmulx)
FLOATS(SPECIAL, vmaxnm)
FLOATS(SPECIAL, vminnm)
FLOATS(BINARY, vpmaxnm)
FLOATS(UNARY, vaddv)
FLOATS(UNARY, vmaxv)
FLOATS(UNARY, vminnmv)
FLOATS(UNARY, vrndn)
FLOATS(UNARY, vrnda)
FLOATS(BY_LANE, vfma)
FLOATS(BY_LANE, vfms)
DOUBLES(vadd)
DOUBLES(vmul)
DOUBLES(vpadd)
DOUBLES(vcgt)
CASE(vaddvq_f64(DA(float64x2_t)))
CASE(vfmaq_laneq_f64(DA(float64x2_t), DB(float64x2_t), DC(float64x2_t), 1))
CASE(vmuls_laneq_f32(FA(float), FB(float32x4_t), 3))
CASE(vcvtnq_s32_f32(FA(float32x4_t)))
CASE(vcvtaq_s32_f32(FA(float32x4_t)))
CASE(vcvtmq_u32_f32(FA(float32x4_t)))
CASE(vcvtpq_s64_f64(DA(float64x2_t)))
CASE(vcvtq_f64_s64(A(int64x2_t)))
CASE(vcvt_f64_f32(FA(float32x2_t)))
CASE(vcvt_high_f64_f32(FA(float32x4_t)))
CASE(vcvt_high_f32_f64(FA(float32x2_t), DA(float64x2_t)))
#endif
