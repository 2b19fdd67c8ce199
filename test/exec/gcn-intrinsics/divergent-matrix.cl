// Matrix instructions under conditions that only the compiler takes to diverge, with hints to the
// scheduler. The last run has room for AGPRs and too few VGPRs.
//
// DEFINE: %{run} = %{run-gpu} %s --kernel by_wave --block 128 --arg 'f32[8192]=random' \
// DEFINE:   --arg 'f32[1024]=random' > /dev/null
// RUN: %{run} --cpu gfx908
// RUN: %{run} --cpu gfx90a --tight vgpr=32,agpr=48,sgpr=32
// RUN: %{run} --cpu gfx942 --tight vgpr=32,agpr=48,sgpr=32
// RUN: %{clang-gcn} -O2 -S -emit-llvm %s -o - \
// RUN:   | %{lathe-llc-gcn} --max-registers=vgpr=32,agpr=48 -o - | FileCheck %s

// CHECK:     v_mfma_f32_32x32x2_f32 a[
// CHECK:     ; group of 1 in classes 8, pipeline 0
// CHECK-NOT: scratch_

__attribute__((reqd_work_group_size(128, 1, 1))) kernel void by_wave(global float16 *sums,
                                                                     global const float *in) {
  uint id = __builtin_amdgcn_workitem_id_x();
  uint wave = id / 64;
  float16 first = sums[id], second = 1.0f, third = 0;
#pragma nounroll
  for (uint i = 0; i < 2 + wave; ++i) {
    float a = in[i * 128 + id], b = in[i * 128 + id + 512];
    first = __builtin_amdgcn_mfma_f32_32x32x2f32(a, b, first, 0, 0, 0);
    third = __builtin_amdgcn_mfma_f32_32x32x2f32(b, b, third, 0, 0, 0);
    __builtin_amdgcn_sched_group_barrier(0x20, 2, 0);
    __builtin_amdgcn_sched_group_barrier(0x8, 1, 0);
    __builtin_amdgcn_sched_barrier(0x6);
    second *= 0.5f;
    if (wave != i) {
      __builtin_amdgcn_iglp_opt(0);
      __builtin_amdgcn_s_setprio(1);
      second = __builtin_amdgcn_mfma_f32_32x32x2f32(b, a, second, 0, 0, 0);
      __builtin_amdgcn_s_setprio(0);
    }
  }
  sums[id] = first;
  sums[id + 128] = second;
  sums[id + 256] = third + __builtin_amdgcn_mfma_f32_32x32x2f32(in[id], 3, (float16)2, 0, 0, 0);
}
