// A software-pipelined product. Chains of small products keep their registers, and loads for the
// next round wait until the factors that they replace have been read.
//
// RUN: %{run-gpu} %s --kernel pipelined --block 256 --arg 'f32[16384]=0' \
// RUN:   --arg 'f16[24576]=random' --arg i32=3 > /dev/null
// RUN: %{clang-gcn} -O2 -S -emit-llvm %s -o - | %{lathe-llc-gcn} -o - | FileCheck %s

// CHECK:     s_barrier
// CHECK-NOT: v_mov
// CHECK:     ds_write
// CHECK-NOT: {{v_mov|ds_write|global_load}}
// CHECK:     v_mfma
// CHECK-NOT: {{v_mov|ds_write|v_mfma}}
// CHECK:     global_load
// CHECK-NOT: v_mov
// CHECK:     s_cbranch

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define EACH(count) _Pragma("unroll") for (int j = 0; j < count; ++j)
#define GROUP(classes, size) __builtin_amdgcn_sched_group_barrier(classes, size, 0);

static void synchronize() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

__attribute__((reqd_work_group_size(256, 1, 1))) kernel void
pipelined(global float4 *restrict out, global const half8 *restrict in, int rounds) {
  local half8 tile[1024];
  uint id = __builtin_amdgcn_workitem_id_x();
  float4 sums[16];
  half8 next[4], factors[8];
  EACH(16) sums[j] = 0;
  EACH(4) next[j] = in[id + 256 * j];
  EACH(8) factors[j] = in[id + 256 * j + 9];
#pragma nounroll
  for (int i = 0; i < rounds; ++i) {
    synchronize();
    EACH(4) tile[id + 256 * j] = next[j];
    EACH(4) next[j] = in[i * 1024 + id + 256 * j];
    EACH(16) {
      half8 a = factors[j % 4], b = factors[4 + j / 4];
      sums[j] = __builtin_amdgcn_mfma_f32_16x16x16f16(a.lo, b.lo, sums[j], 0, 0, 0);
      sums[j] = __builtin_amdgcn_mfma_f32_16x16x16f16(a.hi, b.hi, sums[j], 0, 0, 0);
    }
    synchronize();
    EACH(8) factors[j] = tile[(id ^ 5) + 100 * j];
    EACH(4) { GROUP(0x200, 1) GROUP(0x8, 1) GROUP(0x20, 1) GROUP(0x8, 3) }
    EACH(8) { GROUP(0x100, 1) GROUP(0x8, 2) }
    __builtin_amdgcn_sched_barrier(0);
  }
  EACH(16) out[id + 256 * j] = sums[j];
}
