// Code that each peephole rewrites, and code next to it that none may.
//
// DEFINE: %{run} = %{run-gpu} %s --block 64 --arg 'u32[4096]=0' --arg 'u32[1024]=random'
// RUN: %{run} --kernel parts
// RUN: %{run} --kernel parts --cpu gfx900
// RUN: %{run} --kernel fusions
// RUN: %{run} --kernel fusions --cpu gfx950
// RUN: %{run} --kernel accesses
// RUN: %{run} --kernel accesses --cpu gfx900

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define PUT(value) *(out += 64) = (uint)(value)
#define START                                                                                      \
  uint id = __builtin_amdgcn_workitem_id_x();                                                      \
  out += id;                                                                                       \
  uint n = 0, a, b, c
// Each case has values of its own, so that no extraction is shared.
#define NEXT n += 3, a = in[id * 7 + n], b = in[id * 5 + n + 200], c = in[id * 3 + n + 600]
#define AS(type, value) __builtin_astype(value, type)
#define TO(type, value) __builtin_convertvector(value, type)
#define MIN __builtin_elementwise_min
#define MAX __builtin_elementwise_max

// Two finite halves.
static half2 halves(uint bits) { return AS(half2, bits & 0xb7ffb7ffu); }

kernel void parts(global uint *out, global const uint *in) {
  START;
  NEXT, PUT((a >> 8 & 255) + (b >> 16));
  NEXT, PUT((char)(a >> 16) * (short)b);
  NEXT, PUT((a >> 24) << 2);
  NEXT, PUT(c - (char)a);
  NEXT, PUT((char)(a >> 8) < (int)(b & 255) ? c : b);
  NEXT, PUT(((int)(a << 8) >> 8) * ((int)(b << 8) >> 8));
  NEXT, PUT((a & 0xfffff) * (b & 0xffffff));
  NEXT, PUT(AS(uint, (float)(a >> 16 & 255)));
  NEXT, PUT(AS(uint, (float)(char)(a >> 8)));
  NEXT, PUT(a << 16 | b & 0xffff);
  NEXT, PUT(a << 8 | b & 0xffff);
  NEXT, PUT((a >> 8 & 0xff00) | (b & 0xff0000) | a >> 24);
  NEXT, PUT(AS(uint, TO(ushort2, AS(uchar4, a).s13)));
  NEXT, PUT(AS(uint, TO(short2, AS(char4, a).s02)));
  NEXT, PUT(AS(uint, TO(uchar4, AS(ushort4, (uint2)(a, b)) >> (ushort)3)));
  NEXT, PUT(AS(uint, (uchar4)(a, b >> 8, c >> 16, a >> 24)));
  NEXT, PUT(AS(uint, TO(half2, AS(ushort2, a))));
  NEXT, PUT(AS(uint, TO(half2, AS(short2, a))));
  NEXT, PUT(AS(uint, TO(short2, halves(a) * 900.0h)));
  NEXT, PUT(AS(uint, __builtin_elementwise_ceil(halves(a))));
  NEXT, PUT(AS(ushort, __builtin_fmaf16(halves(a).y, -halves(b).x, halves(c).y)));
  NEXT, PUT(AS(uint, __builtin_fmaf(halves(a).y, -(float)halves(b).x, (float)(c & 7))));
  NEXT;
  int4 signs = TO(int4, AS(char4, a)) * TO(int4, AS(char4, b));
  PUT(signs.x + c + signs.y + signs.z + signs.w);
  NEXT;
  uint4 plain = TO(uint4, AS(uchar4, a)) * TO(uint4, AS(uchar4, b));
  PUT(plain.x + plain.y + plain.z + plain.w);
  NEXT;
  int4 mixed = TO(int4, AS(char4, a)) * TO(int4, AS(uchar4, b));
  PUT(mixed.x + mixed.y + mixed.z + mixed.w);
}

kernel void fusions(global uint *out, global const uint *in) {
  uint uniform = in[1];
  START;
  NEXT, PUT((uniform << 3) + a);
  NEXT, PUT(a * b + 7);
  NEXT, PUT(a * b + (c ^ a));
  NEXT, PUT(a * 17);
  NEXT, PUT((a + 2) * uniform), PUT((a + 1) * uniform), PUT((a - 70) * uniform + b);
  NEXT, PUT(a + (b < c));
  NEXT, PUT(((a ^ b) & c) ^ b);
  NEXT, PUT(~a & b);
  NEXT, PUT((a | b) ^ c);
  NEXT, PUT((a ^ b) & c);
  NEXT, PUT(AS(uint, AS(ushort2, a) * AS(ushort2, b).yx + AS(ushort2, c).yy));
  NEXT, PUT(MIN(MAX((int)a >> 22, -100), 255));
  NEXT, PUT(MIN(MAX((int)a >> 22, 0), 255));
  NEXT, PUT(MAX(MIN(a >> 22, 700u), 9u));
  NEXT, PUT(AS(uint, __builtin_fminf(__builtin_fmaxf((int)a * 0x1p-30f, 0), 1)));
  NEXT, PUT(AS(uint, __builtin_fminf(__builtin_fmaxf((int)a * 0x1p-28f, -3), 6)));
  NEXT, PUT(AS(uint, __builtin_fmaf((int)a * 0x1p-30f, 1.7f, 0.3f)));
  NEXT, PUT(a > 0x71234567 ? 0x80000000 : b);
  NEXT, PUT(AS(long, (uint2)(a, b >> 30)) < 0x200000000L);
  NEXT, PUT(AS(ulong, (uint2)(a, b >> 30)) > 0x1ffffffffUL);
  NEXT, PUT(a % (b >> (c & 31) | 1));
  NEXT;
  if (!(a < b && c > uniform))
    PUT(uniform * 300 + 1000);
}

kernel void accesses(global uint *out, global const uint *in) {
  // Read through the scalar cache, and overwritten before it is used.
  uint old = out[4000];
  uint id = __builtin_amdgcn_workitem_id_x();
  out[4000] = 5;
  global const uint *from = in + 5 * id;
  global uint *to = out + 16 * id;
  uint a = from[2], b = from[0], c = from[1], d = from[3], e = from[4];
  to[1] = a + old, to[0] = b * c, to[3] = d - e, to[2] = a ^ e;
  // The store between two loads, and the load between two stores, may be of the same word.
  uint first = to[4];
  to[4 + (a & 1)] = b;
  uint second = to[5];
  to[8] = first + c;
  uint seen = to[8 + (b & 1)];
  to[9] = second;
  to[12] = seen;
  if (a & 2)
    to[14] = from[7];
  global const uchar *bytes = (global const uchar *)in + 9 * id;
  uint w = bytes[1], x = bytes[0], y = bytes[2], z = bytes[3], last = bytes[4];
  uint4 some = ((global const uint4 *)in)[id];
  global uchar *narrow = (global uchar *)(to + 10);
  narrow[0] = w + x, narrow[1] = y * z, narrow[3] = last - w, narrow[2] = some.x ^ some.y;
  global ushort *pair = (global ushort *)(to + 11);
  pair[1] = w * y + z, pair[0] = x - last;
  uint row = (d << 6) + (id & 15);
  to[15] = in[(row + 16) % 1024] + in[(row & 511) + 32];
}
