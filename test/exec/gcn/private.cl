// Arrays that are indexed by a variable live in scratch memory.
//
// DEFINE: %{chip} =
// DEFINE: %{check} = %{run-gpu} %s --cpu %{chip} --block 70 --arg 'u32[70]=0' \
// DEFINE:   --arg 'u32[70]=random' --arg i32=3
// DEFINE: %{all} = %{check} --kernel widths && %{check} --kernel large \
// DEFINE:   && %{check} --kernel flat && %{check} --kernel spills
// REDEFINE: %{chip} = gfx900
// RUN: %{all}
// REDEFINE: %{chip} = gfx90a
// RUN: %{all}
// REDEFINE: %{chip} = gfx942
// RUN: %{all}

#define ID __builtin_amdgcn_workitem_id_x()

kernel void widths(global uint *out, global const uint *in, int n) {
  char bytes[13];
  ushort halves[9];
  ulong pairs[5];
  uint4 quads[4];
  uint x = in[ID];
  for (int i = 0; i < 13; ++i) {
    bytes[i] = x * (i + 3);
    halves[i % 9] = x >> i;
    pairs[i % 5] = (ulong)x * x + i;
    quads[i % 4] = (uint4)(x, i, x ^ i, x + i);
  }
  quads[n].z = 7;
  pairs[x % 5] += n;
  uint4 quad = quads[x >> 30];
  // The index may be negative where the sum is not.
  int before = (int)(x % 12) - n;
  out[ID] = (bytes + before)[3] + halves[x % 9] + (pairs[n] >> 20) + quad.x * quad.y + quad.z - quad.w;
}

// Offsets beyond what an instruction holds.
kernel void large(global uint *out, global const uint *in, int n) {
  volatile uint table[2500];
  uint x = in[ID];
  for (int i = 0; i < 2500; i += 100)
    table[i] = x + i;
  table[1100 + n] = 5;
  out[ID] = table[2400] + table[x % 25 * 100] + table[1103];
}

kernel void flat(global uint *out, global uint *in, int n) {
  uint own[4] = {1, 2, 3, ID};
  uint *either = in[ID] & 1 ? (uint *)&own[n] : (uint *)&in[ID];
  *either += 10;
  out[ID] = own[in[ID] >> 30];
}

// Spills come after the array, and so beyond the reach of an offset.
kernel void spills(global uint *out, global const uint *in, int n) {
  volatile uint table[1500];
  uint values[40];
#pragma unroll
  for (int i = 0; i < 40; ++i)
    values[i] = ((global const volatile uint *)in)[(ID + i) % 64];
  table[1490 + n] = values[0];
  uint sum = table[1493];
#pragma unroll
  for (int i = 0; i < 40; ++i)
    sum = sum * 3 + values[39 - i];
  out[ID] = sum;
}
