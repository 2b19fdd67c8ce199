// C = A B in single precision on the matrix cores, with each wave making 64 by 64 of C. The
// matrices are in row order; their rows and columns are multiples of 64, and `depth` is even.

#include "contracts/Contracts.h"

#ifndef WAVES
#define WAVES 4
#endif

// Lanes 0 to 31 give one column of A and one row of B, and lanes 32 to 63 the next.
#define MULTIPLY_ADD(a, b, sums) __builtin_amdgcn_mfma_f32_32x32x2f32(a, b, sums, 0, 0, 0)

static void store_tile(global float *c, uint columns, float16 sums) {
#pragma unroll
  for (uint i = 0; i < 16; ++i)
    c[(i / 4 * 8 + i % 4) * columns] = sums[i];
}

kernel __attribute__((reqd_work_group_size(64, 1, 1))) void
gemm(global const float *a, global const float *b, global float *c, uint columns, uint depth) {
  LATHE_MIN_OCCUPANCY(WAVES);
  uint lane = __builtin_amdgcn_workitem_id_x() % 32, pair = __builtin_amdgcn_workitem_id_x() / 32;
  uint row = 64 * __builtin_amdgcn_workgroup_id_y(), column = 64 * __builtin_amdgcn_workgroup_id_x();
  a += (row + lane) * depth + pair;
  b += pair * columns + column + lane;

  float16 c00 = 0, c01 = 0, c10 = 0, c11 = 0;
  for (uint k = 0; k < depth; k += 2) {
    LATHE_NO_SPILL_IN_LOOP();
    LATHE_NO_COPY_IN_LOOP();
    float a0 = a[k], a1 = a[32 * depth + k];
    float b0 = b[k * columns], b1 = b[k * columns + 32];
    c00 = MULTIPLY_ADD(a0, b0, c00);
    c01 = MULTIPLY_ADD(a0, b1, c01);
    c10 = MULTIPLY_ADD(a1, b0, c10);
    c11 = MULTIPLY_ADD(a1, b1, c11);
    LATHE_PIN(c00, "a[0:15]");
    LATHE_PIN(c01, "a[16:31]");
    LATHE_PIN(c10, "a[32:47]");
    LATHE_PIN(c11, "a[48:63]");
  }

  c += (row + 4 * pair) * columns + column + lane;
  store_tile(c, columns, c00);
  store_tile(c + 32, columns, c01);
  store_tile(c + 32 * columns, columns, c10);
  store_tile(c + 32 * columns + 32, columns, c11);
}

// RUN: %{clang-gcn} -I%S/../.. -O3 -g -S -emit-llvm %s -o %t.ll
// RUN: %{lathe-llc-gcn} %t.ll -o - | FileCheck %s
// RUN: %{lathe-llc-gcn} %t.ll -filetype=hsaco -o %t.hsaco
// RUN: python3 %S/Inputs/run_gemm.py %t.hsaco | FileCheck %s --check-prefix=RESULT
// RESULT: 16384 sums, 0 wrong

// CHECK:     v_mfma_f32_32x32x2_f32 [[SUMS:a\[[0-9:]+\]]], v{{[0-9]+}}, v{{[0-9]+}}, [[SUMS]]
// CHECK-NOT: {{v_accvgpr|scratch_}}
// CHECK:     s_cbranch
// CHECK:     .agpr_count: 64
// CHECK:     .vgpr_spill_count: 0

// The accumulators alone take all that eight waves leave.
// RUN: %{clang-gcn} -I%S/../.. -O3 -g -S -emit-llvm -DWAVES=8 %s -o %t.ll
// RUN: not %{lathe-llc-gcn} %t.ll -o %t.s 2>&1 | FileCheck %s --check-prefix=EIGHT
// EIGHT: error: cannot reach an occupancy of 8: the function uses 64 'agpr' registers
