// Kernel inputs, LDS, barriers, fences, atomics and vectors.
//
// DEFINE: %{run} = %{run-gpu} %s --arg 'u32[4096]=random'
// RUN: %{run} --kernel inputs --grid 2,3,2 --block 4,2,3 --arg i32=-3 --arg i64=81985529216486895
// RUN: %{run} --cpu gfx900 --kernel inputs --grid 2,3,2 --block 4,2,3 --arg i32=-3 --arg i64=81985529216
// RUN: %{run} --kernel exchange --block 128
// RUN: %{run} --cpu gfx900 --kernel exchange --block 128
// RUN: %{run} --kernel atomics --block 128 --grid 2
// RUN: %{run} --cpu gfx900 --kernel atomics --block 128 --grid 2
// RUN: %{run} --kernel vectors
// RUN: %{run} --cpu gfx900 --kernel vectors
// RUN: %{run} --kernel lanes
// RUN: %{run} --cpu gfx900 --kernel lanes

static void synchronize(void) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

kernel void inputs(global uint *out, int small, long wide) {
  uint item = (__builtin_amdgcn_workitem_id_z() * __builtin_amdgcn_workgroup_size_y() +
               __builtin_amdgcn_workitem_id_y()) *
                  __builtin_amdgcn_workgroup_size_x() +
              __builtin_amdgcn_workitem_id_x();
  uint group = (__builtin_amdgcn_workgroup_id_z() * 3 + __builtin_amdgcn_workgroup_id_y()) * 2 +
               __builtin_amdgcn_workgroup_id_x();
  constant ushort *packet = (constant ushort *)__builtin_amdgcn_dispatch_ptr();
  constant uint *hidden = (constant uint *)__builtin_amdgcn_implicitarg_ptr();
  out += (group * 24 + item) * 4;
  out[0] = __builtin_amdgcn_grid_size_x() + 100 * __builtin_amdgcn_grid_size_z();
  out[1] = packet[2 + item % 3];
  out[2] = hidden[0] + 10 * hidden[1];
  out[3] = (wide >> item) + small;
}

kernel void exchange(global uint *data) {
  local uint words[2048];
  local ulong pairs[256];
  uint id = __builtin_amdgcn_workitem_id_x();
  for (uint row = 0; row < 16; ++row)
    words[id + 128 * row] = data[id + 128 * row];
  pairs[id] = data[id] * 0x100000003UL;
  pairs[id + 128] = id;
  synchronize();
  local uint *near = words + id;
  data[id] = near[1] - near[7] * near[64] + (near[1280] ^ near[1601]) * near[1603];
  data[id + 128] = (pairs[id + 1] - pairs[id + 100]) >> 9;
  data[id + 256] = ((local uchar *)words)[id + 5] + ((local short *)words)[3 * id];
  synchronize();
  // The second read must see the write between the two.
  near = words + 4 * id;
  uint before = near[0];
  near[before & 1] = 5;
  data[id + 384] = before - near[1];
}

kernel void atomics(global uint *data) {
  local uint total;
  uint id = __builtin_amdgcn_workitem_id_x();
  if (id == 0)
    total = 0;
  synchronize();
  uint own = data[id + 1024];
  __atomic_fetch_add(&total, own, __ATOMIC_RELAXED);
  __atomic_fetch_max(data + (own & 7), own, __ATOMIC_SEQ_CST);
  __atomic_fetch_add((global ulong *)data + 8, own, __ATOMIC_ACQ_REL);
  synchronize();
  global uint *slot = data + 2048 + id + 128 * __builtin_amdgcn_workgroup_id_x();
  uint expected = *slot & ~1U;
  __atomic_compare_exchange_n(slot, &expected, total, false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
  slot[512] = expected;
}

kernel void vectors(global uint4 *data) {
  uint id = __builtin_amdgcn_workitem_id_x();
  uint4 a = data[id], b = data[id + 64];
  ushort8 halves = __builtin_astype(a, ushort8);
  uchar16 bytes = __builtin_astype(b, uchar16);
  data[id + 128] = a.wzyx * b + 1000;
  data[id + 192] = __builtin_astype(halves * halves.s10325476 + (ushort8)300, uint4);
  data[id + 256] = __builtin_astype(bytes.sfedcba9876543210 + (bytes >> (uchar16)3), uint4);
  a[id & 3] = b[a.x & 3];
  data[id + 320] = a > b ? a : b - 1;
}

kernel void lanes(global uint *data) {
  uint id = __builtin_amdgcn_workitem_id_x();
  uint own = data[id];
  data[id + 64] = __builtin_amdgcn_ds_bpermute(4 * (63 - id), own);
  data[id + 128] = __builtin_amdgcn_update_dpp(7U, own, 0x111, 15, 15, false);
  data[id + 192] = __builtin_amdgcn_readlane(own, 17);
  if (own & 4) {
    data[id + 256] = __builtin_amdgcn_readfirstlane(own);
    data[id + 320] = __builtin_amdgcn_ballot_w64(own & 8) >> 13;
  }
}
