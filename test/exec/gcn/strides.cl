// Loops whose addresses get pointers of their own.
//
// DEFINE: %{run} = %{run-gpu} %s --arg 'u32[8192]=random' --arg 'u32[64]=0' --arg i32=70 --arg i32=9
// RUN: %{run} --kernel rows_by_columns
// RUN: %{run} --cpu gfx900 --kernel rows_by_columns
// RUN: %{run} --kernel uneven_and_backward
// RUN: %{run} --cpu gfx900 --kernel uneven_and_backward
// RUN: %{clang-gcn} -O2 -S -emit-llvm %s -o - | %{lathe-llc-gcn} -o - | FileCheck %s

// CHECK-LABEL: {{^}}rows_by_columns:
// CHECK:       s_cbranch
// CHECK:       .LBB0_2:
// CHECK-NOT:   {{_mul_i32|v_mad_i64}}
// CHECK:       s_cbranch_{{.*}} .LBB0_2
kernel void rows_by_columns(global const uint *in, global uint *out, int width, int count) {
  int id = __builtin_amdgcn_workitem_id_x();
  uint sum = 0;
#pragma clang loop vectorize(disable) interleave(disable) unroll(disable)
  for (int i = 0; i < count; ++i)
    sum += in[id * count + i] ^ in[i * width + id];
  out[id] = sum;
}

kernel void uneven_and_backward(global uint *in, global uint *out, int width, int count) {
  int id = __builtin_amdgcn_workitem_id_x(), i = 0;
  uint sum = 0;
#pragma clang loop vectorize(disable) interleave(disable) unroll(disable)
  for (; i < id % count && sum % 5 != 4; ++i) {
    sum += in[4000 - i * width - id] + in[i * width];
    in[5000 + i * width + id] = sum;
  }
  out[id] = sum + i;
}
