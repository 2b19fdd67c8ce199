// Every matrix instruction, on each chip that has it. On gfx908 the sums must be in AGPRs.
//
// DEFINE: %{run} = %{run-gpu} %s --kernel matrix --arg 'u32[3072]=0' --arg 'i32[512]=random:-3:3' \
// DEFINE:   --arg i32=3
// RUN: %{run} --cpu gfx908 --tight vgpr=56,sgpr=32
// RUN: %{run} --cpu gfx90a --tight vgpr=80,sgpr=32
// RUN: %{run} --cpu gfx942 --tight vgpr=80,sgpr=32
// RUN: %{run} --cpu gfx950 --tight vgpr=80,sgpr=32

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

typedef float float32 __attribute__((ext_vector_type(32)));
typedef int int32 __attribute__((ext_vector_type(32)));

// Small integers keep every sum exact. The loop carries the sum from block to block.
#define CHECK(name, Sum, count, factor)                                                            \
  {                                                                                                \
    Sum sum = 0;                                                                                   \
    sum[1] = x;                                                                                    \
    _Pragma("nounroll") for (int i = 0; i < rounds; ++i) sum =                                     \
        __builtin_amdgcn_mfma_##name(factor, factor, sum, 0, 0, 0);                                \
    uint hash = 0;                                                                                 \
    _Pragma("unroll") for (int i = 0; i < count; ++i) hash = hash * 31 + (int)sum[i];              \
    *out = hash;                                                                                   \
    out += 64;                                                                                     \
  }

__attribute__((reqd_work_group_size(64, 1, 1))) kernel void
matrix(global uint *out, global const int4 *in, int rounds) {
  int id = __builtin_amdgcn_workitem_id_x();
  out += id;
  int4 four = in[id];
  int x = four.x;
  float single = four.y;
  half4 halves = (half4)(four.x, four.y, four.z, four.w);
  short4 brains = (short4)(as_int(single) >> 16, 0x3f80, as_int((float)x) >> 16, 0x4000);
  int bytes = x * 0x01020304 + id;

  CHECK(f32_4x4x1f32, float4, 4, single)
  CHECK(f32_16x16x1f32, float16, 16, single)
  CHECK(f32_16x16x4f32, float4, 4, single)
  CHECK(f32_32x32x1f32, float32, 32, single)
  CHECK(f32_32x32x2f32, float16, 16, single)
  CHECK(f32_4x4x4f16, float4, 4, halves)
  CHECK(f32_16x16x4f16, float16, 16, halves)
  CHECK(f32_16x16x16f16, float4, 4, halves)
  CHECK(f32_32x32x4f16, float32, 32, halves)
  CHECK(f32_32x32x8f16, float16, 16, halves)
  CHECK(i32_4x4x4i8, int4, 4, bytes)
  CHECK(i32_16x16x4i8, int16, 16, bytes)
  CHECK(i32_32x32x4i8, int32, 32, bytes)
#if defined(__gfx908__) || defined(__gfx90a__)
  CHECK(f32_4x4x2bf16, float4, 4, brains.lo)
  CHECK(f32_16x16x2bf16, float16, 16, brains.lo)
  CHECK(f32_16x16x8bf16, float4, 4, brains.lo)
  CHECK(f32_32x32x2bf16, float32, 32, brains.lo)
  CHECK(f32_32x32x4bf16, float16, 16, brains.lo)
  CHECK(i32_16x16x16i8, int4, 4, bytes)
  CHECK(i32_32x32x8i8, int16, 16, bytes)
#else
  CHECK(i32_16x16x32_i8, int4, 4, (long)bytes * bytes)
  CHECK(i32_32x32x16_i8, int16, 16, (long)bytes * bytes)
#endif
#ifndef __gfx908__
  CHECK(f32_4x4x4bf16_1k, float4, 4, brains)
  CHECK(f32_16x16x4bf16_1k, float16, 16, brains)
  CHECK(f32_16x16x16bf16_1k, float4, 4, brains)
  CHECK(f32_32x32x4bf16_1k, float32, 32, brains)
  CHECK(f32_32x32x8bf16_1k, float16, 16, brains)
  CHECK(f64_16x16x4f64, double4, 4, single)
  *out = __builtin_amdgcn_mfma_f64_4x4x4f64(single, single, x, 0, 0, 0);
#endif
}
