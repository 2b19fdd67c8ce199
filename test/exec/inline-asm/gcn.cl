// Every kind of operand, against llc.
//
// DEFINE: %{run} = %{run-gpu} %s --arg 'u32[1024]=random' --arg i32=12345
// RUN: %{run} --kernel classes
// RUN: %{run} --kernel classes --cpu gfx900
// RUN: %{run} --kernel constants
// RUN: %{run} --kernel named
// RUN: %{run} --kernel clobbers
// RUN: %{run} --kernel control
// RUN: %{run} --kernel accumulators
// RUN: %{run} --kernel accumulators --cpu gfx908

typedef unsigned u32;
typedef unsigned long u64;
typedef u32 u32x4 __attribute__((ext_vector_type(4)));
#define LANE __builtin_amdgcn_workitem_id_x()
#define AT(row) data[(row) * 64 + LANE]

kernel void classes(global u32 *data, u32 n) {
  u32 a = AT(0), b = AT(1), sum, difference, scalar;
  // Both inputs die here, and the first output must take the place of neither.
  __asm__("v_add_u32 %0, %2, %3\nv_sub_u32 %1, %2, %3" : "=&v"(sum), "=v"(difference) : "v"(a), "v"(b));
  AT(0) = sum;
  AT(1) = difference;
  __asm__("s_lshl_b32 %0, %1, 3" : "=s"(scalar) : "s"(n) : "scc");
  // The tied input lives on.
  u32 tied = sum;
  __asm__("v_xor_b32 %0, %1, %0" : "+v"(tied) : "s"(scalar));
  AT(2) = tied - sum;
  u64 wide = (u64)sum << 32 | n;
  __asm__("v_lshrrev_b64 %0, 7, %0" : "+v"(wide));
  AT(3) = wide;
  u32x4 four;
  __asm__ volatile("global_load_dwordx4 %0, %1, off\ns_waitcnt vmcnt(0)"
                   : "=&v"(four)
                   : "v"(data + 512 + 4 * LANE)
                   : "memory");
  AT(4) = four.x + four.y * four.w - four.z;
  float real = (float)(n + LANE);
  __asm__("v_mul_f32 %0, %0, %1" : "+v"(real) : "v"(3.5f));
  AT(5) = real;
}

kernel void constants(global u32 *data, u32 n) {
  u32 x = AT(0);
  __asm__("v_add_u32 %0, %1, %0\nv_xor_b32 %0, %2, %0\nv_add_u32 %0, %n3, %0\nv_add_u32 %0, %c4, %0"
          : "+v"(x)
          : "I"(-7), "C"(0xdeadbeef), "n"(1000), "J"(-30000));
  float real = x >> 20;
  __asm__("v_mul_f32 %0, %1, %0" : "+v"(real) : "A"(-4.0f));
  __asm__("v_add_u32 %0, %1, %0\nv_add_u32 %0, %2, %0" : "+v"(x) : "ri"(n), "ri"(99));
  AT(0) = x;
  AT(1) = (int)real;
}

kernel void named(global u32 *data, u32 n) {
  u32 first = AT(0), second = AT(1);
  __asm__("v_add_u32 v0, v0, v77\nv_sub_u32 v77, s90, v77"
          : "+{v0}"(first), "+{v77}"(second)
          : "{s90}"(n));
  // The same registers, with the values exchanged.
  u32 third = second;
  __asm__("v_sub_u32 v0, v0, v77" : "+{v0}"(third) : "{v77}"(first));
  AT(0) = first;
  AT(1) = second;
  AT(2) = third;
}

kernel void clobbers(global u32 *data, u32 n) {
  u32 a = AT(0), b = AT(1);
  __asm__ volatile("v_mov_b32 v0, 0\nv_mov_b32 v1, 0\nv_mov_b32 v2, 0\nv_mov_b32 v3, 0\n"
                   "s_mov_b64 s[0:1], 0\ns_mov_b64 s[2:3], 0\ns_mov_b64 s[4:5], 0\n"
                   "s_mov_b64 vcc, 0\ns_cmp_eq_u32 0, 1\nv_add_u32 %0, %0, %1"
                   : "+v"(a)
                   : "v"(b)
                   : "v0", "v1", "v2", "v3", "s0", "s1", "s2", "s3", "s4", "s5", "vcc", "scc");
  AT(0) = n > 5 ? a + n : b;
}

static u32 triple(u32 x) {
  u32 left;
  __asm__("s_mov_b32 %1, 3\n.Lagain%=:\nv_add_u32 %0, %0, %0\ns_sub_u32 %1, %1, 1\n"
          "s_cmp_lg_u32 %1, 0\ns_cbranch_scc1 .Lagain%="
          : "+v"(x), "=s"(left)
          :
          : "scc");
  return x + left;
}

kernel void control(global u32 *data, u32 n) {
  u32 x = AT(0);
  // A scalar output is uniform, so it can count a loop and be a scalar input again.
  for (u32 left = n & 7 | 2; left != 0;) {
    __asm__("s_sub_u32 %0, %0, 1" : "+s"(left) : : "scc");
    x = x & 16 ? triple(x) + left : x * 5 + 1;
  }
  AT(0) = triple(x);
}

#ifndef __gfx900__
kernel void accumulators(global u32 *data, u32 n) {
  u32 kept, x = AT(0);
  __asm__("v_accvgpr_write_b32 %0, %1\ns_nop 4" : "=a"(kept) : "v"(x));
  __asm__("s_nop 4\nv_accvgpr_read_b32 %0, %1" : "=v"(x) : "a"(kept));
  AT(1) = x + n;
  AT(2) = kept;
}
#endif
