// Floating-point arithmetic that has one right answer, with literals and uniform operands.
//
// DEFINE: %{run} = %{run-gpu} %s --kernel floats --arg 'f64[4096]=0' --arg 'f64[128]=random' \
// DEFINE:   --cflag=-cl-fp32-correctly-rounded-divide-sqrt --cflag=-ffp-contract=off
// RUN: %{run} --cflag=-DT=float
// RUN: %{run} --cpu gfx900 --cflag=-DT=float
// RUN: %{run} --cflag=-DT=double
// RUN: %{run} --cpu gfx900 --cflag=-DT=double
// RUN: %{run} --cflag=-DT=half --rtol 1e-3
// RUN: %{run} --cpu gfx900 --cflag=-DT=half --rtol 1e-3

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL FP_CONTRACT OFF
#define PUT(value) *(out += 64) = (double)(value)

#define OPERATIONS(x, y)                                                                           \
  {                                                                                                \
    T a = x, b = y;                                                                                \
    PUT(a + b);                                                                                    \
    PUT((T)3.25 - a);                                                                              \
    PUT(-a * __builtin_elementwise_abs(b));                                                        \
    PUT(a / b);                                                                                    \
    PUT(__builtin_elementwise_sqrt(__builtin_elementwise_abs(a)));                                 \
    PUT(__builtin_elementwise_fma(a, b, (T)1.75));                                                 \
    PUT(__builtin_elementwise_fma(a, (T)0.3, b));                                                  \
    PUT(__builtin_elementwise_fma(a, (T)0.3, (T)7.5));                                             \
    PUT(__builtin_elementwise_max(a, b));                                                          \
    PUT(__builtin_elementwise_floor(a));                                                           \
    PUT(__builtin_elementwise_round(a));                                                           \
    PUT(__builtin_elementwise_copysign(a, b));                                                     \
    PUT(a < (T)1.3 ? (T)12.5 : b);                                                                 \
    PUT((int)(a * 100));                                                                           \
    PUT((T)((long)(b * 1000) + 3));                                                                \
    PUT((T)(uchar)(int)a);                                                                         \
  }

kernel void floats(global double *restrict out, global const double *restrict in) {
  uint id = __builtin_amdgcn_workitem_id_x();
  out += id;
  OPERATIONS(in[id], in[id + 64])
  OPERATIONS(in[3], in[id])
  OPERATIONS(in[4], in[5])
}
