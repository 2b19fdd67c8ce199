// RUN: %{run-arm} %s --driver %S/Inputs/driver.c

// The intrinsics that widen or narrow, on whole D registers and on halves of Q registers.

#include "Inputs/types.h"

#define HIGH(s, value) vget_high_##s(value)
#define EXTEND(s, w, N, Q, W, bits, f) CASE(f##_##s(A(N))) CASE(f##_##s(HIGH(s, A(Q))))
#define LONG(s, w, N, Q, W, bits, f)                                                               \
  CASE(f##_##s(A(N), B(N))) CASE(f##_##s(HIGH(s, A(Q)), HIGH(s, B(Q))))
#define MIXED(s, w, N, Q, W, bits, f)                                                              \
  CASE(f##_##s(A(N), HIGH(s, B(Q)))) CASE(f##_##s(HIGH(s, A(Q)), vdup_n_##s(-77)))
#define WIDE(s, w, N, Q, W, bits, f) CASE(f##_##s(A(W), B(N))) CASE(f##_##s(A(W), HIGH(s, B(Q))))
#define LONG_INTO(s, w, N, Q, W, bits, f)                                                          \
  CASE(f##_##s(C(W), A(N), B(N))) CASE(f##_##s(C(W), HIGH(s, A(Q)), HIGH(s, B(Q))))
#define LANE(s, w, N, Q, W, bits, f)                                                               \
  CASE(f##_lane_##s(A(N), B(N), 1)) CASE(f##_lane_##s(HIGH(s, A(Q)), HIGH(s, B(Q)), 1))
#define LANE_INTO(s, w, N, Q, W, bits, f)                                                          \
  CASE(f##_lane_##s(C(W), A(N), B(N), 1)) CASE(f##_lane_##s(C(W), HIGH(s, A(Q)), B(N), 0))
#define SHIFT_LONG(s, w, N, Q, W, bits, f)                                                         \
  CASE(f##_n_##s(A(N), bits)) CASE(f##_n_##s(A(N), 1)) CASE(f##_n_##s(HIGH(s, A(Q)), bits - 1))
#define PAIRWISE(s, w, N, Q, W, bits, f)                                                           \
  CASE(vpaddl_##s(A(N))) CASE(vpaddlq_##s(A(Q))) CASE(vpadalq_##s(B(W), A(Q)))

PAIRS(EXTEND, vmovl)
PAIRS(LONG, vaddl)
PAIRS(LONG, vsubl)
PAIRS(LONG, vabdl)
PAIRS(LONG, vmull)
PAIRS(MIXED, vsubl)
PAIRS(MIXED, vmull)
PAIRS(WIDE, vaddw)
PAIRS(WIDE, vsubw)
PAIRS(LONG_INTO, vabal)
PAIRS(LONG_INTO, vmlal)
PAIRS(LONG_INTO, vmlsl)
PAIRS(SHIFT_LONG, vshll)
PAIRS(PAIRWISE, )
SIGNED_PAIRS16(LONG, vqdmull)
SIGNED_PAIRS16(LONG_INTO, vqdmlal)
SIGNED_PAIRS16(LONG_INTO, vqdmlsl)
SIGNED_PAIRS16(LANE, vmull)
SIGNED_PAIRS16(LANE, vqdmull)
SIGNED_PAIRS16(LANE_INTO, vmlal)
SIGNED_PAIRS16(LANE_INTO, vqdmlsl)
UNSIGNED_PAIRS16(LANE_INTO, vmlsl)
CASE(vmull_p8(A(poly8x8_t), B(poly8x8_t)))

#define NARROW(s, w, N, Q, W, bits, f)                                                             \
  CASE(f##_##w(A(W))) CASE(vcombine_##s(f##_##w(B(W)), f##_##w(A(W))))
#define HIGH_NARROW(s, w, N, Q, W, bits, f)                                                        \
  CASE(f##_##w(A(W), B(W))) CASE(vcombine_##s(C(N), f##_##w(A(W), B(W))))
#define SHIFT_NARROW(s, w, N, Q, W, bits, f)                                                       \
  CASE(f##_n_##w(A(W), bits)) CASE(vcombine_##s(C(N), f##_n_##w(A(W), 3)))

PAIRS(NARROW, vmovn)
PAIRS(NARROW, vqmovn)
SIGNED_PAIRS(NARROW, vqmovun)
SIGNED_PAIRS(HIGH_NARROW, vaddhn)
SIGNED_PAIRS(HIGH_NARROW, vraddhn)
SIGNED_PAIRS(HIGH_NARROW, vsubhn)
SIGNED_PAIRS(HIGH_NARROW, vrsubhn)
PAIRS(SHIFT_NARROW, vshrn)
PAIRS(SHIFT_NARROW, vrshrn)
PAIRS(SHIFT_NARROW, vqshrn)
PAIRS(SHIFT_NARROW, vqrshrn)
SIGNED_PAIRS(SHIFT_NARROW, vqshrun)
SIGNED_PAIRS(SHIFT_NARROW, vqrshrun)
