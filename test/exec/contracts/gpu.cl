// Contracts that can be met, at every level of optimisation. llc's code gives the reference.

// DEFINE: %{flags} =
// DEFINE: %{run} = %{run-gpu} %s --cflag=-I%S/../../.. %{flags} --arg 'u32[4096]=random' --arg i32=5
// RUN: %{run} --kernel pins
// RUN: %{run} --kernel matrix
// RUN: %{run} --kernel idle_values
// RUN: %{run} --kernel divergent_nest
// RUN: %{run} --kernel waves
// RUN: %{run} --kernel waves_of_a_callee --tight vgpr=64
// REDEFINE: %{flags} = --cflag=-O3 --lathe-flag=-O0 --cpu gfx90a
// RUN: %{run} --kernel pins
// RUN: %{run} --kernel idle_values

// RUN: %{clang-gcn} -I%S/../../.. -O3 -S -emit-llvm %s -o %t.ll
// RUN: %{lathe-llc-gcn} %t.ll --max-registers=vgpr=32,agpr=4 -o - | FileCheck %s --implicit-check-not=lathe:

#include "contracts/Contracts.h"

#define LANE __builtin_amdgcn_workitem_id_x()
#define KERNEL kernel __attribute__((reqd_work_group_size(64, 1, 1))) void
#define EACH(i, count) _Pragma("unroll") for (int i = 0; i < count; ++i)

// One pin stands before its loop, and one lies outside the budget.
// CHECK-LABEL: pins:
// CHECK-DAG:   s_mul_i32 s40, s40,
// CHECK-DAG:   v_xor_b32{{.*}} v50, {{.*}}v50
// CHECK-DAG:   v_add_u32{{.*}} v20, {{.*}}v20
// CHECK:       s_cbranch_scc
KERNEL pins(global uint *data, uint count) {
  uint sum = data[LANE], bits = 0, power = 1;
  LATHE_PIN(sum, "v20");
#pragma nounroll
  for (uint i = 0; i < count; ++i) {
    LATHE_NO_COPY_IN_LOOP();
    uint x = data[64 * i + LANE];
    sum += x;
    bits ^= x;
    power *= count;
    LATHE_PIN(bits, "v50");
    LATHE_PIN(power, "s40");
  }
  data[LANE] = sum * bits + power;
}

// The pin takes a chain of products to AGPRs.
// CHECK-LABEL: matrix:
// CHECK:       v_mfma_f32_16x16x4_f32 a[0:3], {{.*}}, a[0:3]
// CHECK-NOT:   v_accvgpr
// CHECK:       v_mfma_f32_16x16x4_f32 a[0:3], {{.*}}, a[0:3]
KERNEL matrix(global uint *data, uint count) {
  float4 sums = 1;
  LATHE_PIN(sums, "a[0:3]");
#pragma nounroll
  for (uint i = 0; i < count; ++i) {
    float x = data[64 * i + LANE] % 8;
    sums = __builtin_amdgcn_mfma_f32_16x16x4f32(x, 2, sums, 0, 0, 0);
    sums = __builtin_amdgcn_mfma_f32_16x16x4f32(3, x, sums, 0, 0, 0);
  }
  ((global float4 *)data)[LANE] = sums;
}

// What the loop does not read is spilled around it.
// CHECK-LABEL: idle_values:
// CHECK:       scratch_store
// CHECK:       [[LOOP:.LBB[0-9_]+]]:
// CHECK-NOT:   scratch_
// CHECK:       s_cbranch_scc{{.}} [[LOOP]]
// CHECK:       scratch_load
KERNEL idle_values(global volatile uint *data, uint count) {
  uint idle[40], busy[16];
  EACH(i, 40) idle[i] = data[64 * i + LANE];
  EACH(i, 16) busy[i] = data[i + LANE];
#pragma nounroll
  do {
    LATHE_NO_SPILL_IN_LOOP();
    EACH(i, 16) busy[i] = busy[i] * busy[(i + 1) % 16] + count;
  } while (--count);
  EACH(i, 40) data[64 * i + LANE] = idle[i] ^ busy[i % 16];
}

// The outer loop reads `late` only after the inner one, and it has been in a slot before.
KERNEL divergent_nest(global volatile uint *data, uint count) {
  uint idle[40], late[12], x = LANE;
  EACH(i, 12) late[i] = data[i + LANE];
  EACH(i, 40) idle[i] = data[64 * i + LANE];
  EACH(i, 40) x += idle[i] * idle[39 - i];
#pragma nounroll
  for (uint round = 0; round < count + LANE % 3; ++round) {
    LATHE_NO_SPILL_IN_LOOP();
    uint turn = 1 + round + LANE % 2;
#pragma nounroll
    do
      x = x * x + turn;
    while (--turn);
    EACH(i, 12) x = x * 3 ^ late[i];
  }
  EACH(i, 40) data[64 * i + LANE] = idle[i] ^ x;
}

// It would take over 64 registers if it could.
// RUN: %{lathe-llc-gcn} %t.ll -o - | FileCheck %s --check-prefix=WAVES
// WAVES-LABEL: .amdhsa_kernel waves{{$}}
// WAVES:       .amdhsa_next_free_vgpr {{6[0-4]$}}
KERNEL waves(global volatile uint *data, uint count) {
  LATHE_MIN_OCCUPANCY(8);
  uint values[80];
  EACH(i, 80) values[i] = data[32 * i + LANE];
  EACH(i, 64) data[64 * i + LANE] = values[79 - i] + values[i % 16] * count;
}

__attribute__((noinline)) static void reverse(global volatile uint *data, uint lane) {
  uint values[64];
  EACH(i, 64) values[i] = data[64 * i + lane];
  EACH(i, 64) data[64 * i + lane] = values[63 - i];
}

// WAVES-LABEL: .amdhsa_kernel waves_of_a_callee
// WAVES:       .amdhsa_next_free_vgpr {{6[0-4]$}}
KERNEL waves_of_a_callee(global uint *data, uint count) {
  LATHE_MIN_OCCUPANCY(8);
  reverse(data, LANE);
}
