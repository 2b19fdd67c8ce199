// DPP moves that are folded into their users, with all lanes and with some.
//
// RUN: %{run-gpu} %s --kernel scans --arg 'i32[512]=0' --arg 'i32[64]=random' > /dev/null
// RUN: %{run-gpu} %s --kernel scans --arg 'i32[512]=0' --arg 'i32[64]=random' --cpu gfx900 \
// RUN:   > /dev/null
// RUN: %{clang-gcn} -O2 -S -emit-llvm %s -o - | %{lathe-llc-gcn} -o - | FileCheck %s

// CHECK-DAG: v_add_u32_dpp {{.*}} row_bcast:31 row_mask:12
// CHECK-DAG: v_min_i32_dpp
// CHECK-DAG: v_add_f32_dpp

#define SCAN(x, identity, combine)                                                                 \
  x = combine(x, __builtin_amdgcn_update_dpp(identity, x, 0x111, 15, 15, false));                  \
  x = combine(x, __builtin_amdgcn_update_dpp(identity, x, 0x112, 15, 15, true));                   \
  x = combine(x, __builtin_amdgcn_update_dpp(identity, x, 0x114, 15, 14, false));                  \
  x = combine(x, __builtin_amdgcn_update_dpp(identity, x, 0x142, 10, 15, true));                   \
  x = combine(x, __builtin_amdgcn_update_dpp(identity, x, 0x143, 12, 15, false));
#define ADD(a, b) ((a) + (b))
#define SUBTRACT(a, b) ((a) - (b))

static void scan(global int *out, int x) {
  uint sum = x, difference = x;
  int least = x;
  float real = x;
  SCAN(sum, 0u, ADD)
  SCAN(difference, 0u, SUBTRACT)
  SCAN(least, INT_MAX, __builtin_elementwise_min)
  SCAN(real, -0.0f, ADD)
  out[0] = sum;
  out[64] = difference;
  out[128] = least;
  out[192] = as_int(real);
}

kernel void scans(global int *out, global const int *in) {
  uint id = __builtin_amdgcn_workitem_id_x();
  scan(out + id, in[id]);
  if (in[id] & 3)
    scan(out + 256 + id, in[id] >> 2);
}
