// Calls that stay calls: in divergent code, recursive and indirect, with stack frames.
//
// DEFINE: %{chip} =
// DEFINE: %{flags} =
// DEFINE: %{check} = %{run-gpu} %s --cpu %{chip} %{flags} --grid 2,2 --block 35,2 \
// DEFINE:   --arg 'u32[280]=0' --arg 'u32[280]=random' --arg i32=3
// DEFINE: %{all} = %{check} --kernel control && %{check} --kernel frames \
// DEFINE:   && %{check} --kernel shared
// REDEFINE: %{chip} = gfx900
// RUN: %{all}
// REDEFINE: %{chip} = gfx90a
// RUN: %{check} --kernel frames
// REDEFINE: %{chip} = gfx942
// RUN: %{all}
// REDEFINE: %{flags} = --lathe-flag=-O0 --cflag=-O0
// RUN: %{all}

#include "gcn.h"
#pragma OPENCL EXTENSION __cl_clang_function_pointers : enable

#define CALLED __attribute__((noinline))

// Reads the work-item ids, the workgroup ids and the hidden arguments that its callers pass on.
CALLED uint position(void) {
  uint width = __builtin_amdgcn_workgroup_size_x();
  return local_x() + width * (local_y() + 2 * (group_x() + 2 * group_y()));
}

CALLED uint fibonacci(uint n) { return n < 2 ? n + position() : fibonacci(n - 1) * 3 + fibonacci(n - 2); }
CALLED uint is_odd(uint n);
CALLED uint is_even(uint n) { return n == 0 ? 1 : 5 * is_odd(n - 1) ^ n; }
CALLED uint is_odd(uint n) { return n == 0 ? 0 : 7 * is_even(n - 1) + n; }

CALLED uint twice(uint x) { return 2 * x; }
CALLED uint rotated(uint x) { return x << 5 | x >> 27; }
CALLED uint placed(uint x) { return x ^ position(); }
typedef uint (*Step)(uint);
Step steps[] = {twice, rotated, placed};

kernel void control(global uint *out, global const uint *in, uint n) {
  uint x = in[position()], sum = 0;
  if (x & 1)
    sum = fibonacci(x % 7);
  else
    sum = is_even(x % 5);
  for (uint i = 0; i < x % 4; ++i)
    sum += steps[(x >> 2 * i) % 3](sum + i);
  out[position()] = sum + steps[n - 2](x);
}

struct Record {
  uint words[20];
  uchar tag;
};

CALLED uint digest(struct Record record, uint at) {
  record.words[at % 20] ^= record.tag;
  return record.words[at % 20] + record.words[(at >> 5) % 20];
}

CALLED struct Record make(uint x) {
  struct Record record = {.tag = x};
  for (uint i = 0; i < 20; ++i)
    record.words[i] = x * i + twice(i);
  return record;
}

CALLED void fill(uint *words, uint count, uint x) {
  for (uint i = 0; i < count; ++i)
    words[i] = x + i * i;
}

CALLED uint aligned(uint x) {
  uint words[4] __attribute__((aligned(128)));
  fill(words, 4, x);
  return words[x % 4] + (uint)(size_t)words % 128;
}

// Its spills and saved registers lie beyond the reach of an offset.
CALLED uint large(uint x, uint n) {
  uint words[1100];
  fill(words + 1090, 10, x);
  uint a = twice(x), b = rotated(x);
  return (n > 2 ? words[1090 + x % 10] : a) + placed(a) * b;
}

CALLED uint dynamic(uint x) {
  uint count = x % 9 + 1;
  uint *words = __builtin_alloca(4 * count);
  fill(words, count, x);
  return aligned(x) + words[x % count];
}

kernel void frames(global uint *out, global const uint *in, uint n) {
  uint x = in[position()];
  struct Record record = make(x);
  uint sum = digest(record, x >> 3) + record.words[(x >> 3) % 20];
  out[position()] = sum + large(x, n) + dynamic(x);
}

CALLED uint neighbour(local uint *words, uint at) { return words[(at + 1) % 70]; }

kernel void shared(global uint *out, global const uint *in, uint n) {
  local uint words[70];
  uint at = position() % 70;
  words[at] = in[position()];
  sync_group();
  out[position()] = neighbour(words, at) + n;
}
