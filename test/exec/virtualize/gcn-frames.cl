// Old frames stay valid beside new spills: variables, arguments on the stack, an aligned frame and
// objects of dynamic size.
//
// DEFINE: %{check} = %{run-gpu} %s --kernel k --block 50 --arg 'u32[64]=random' --arg i32=5
// RUN: %S/Inputs/again.py llc %{check} > /dev/null
// RUN: %S/Inputs/again.py lathe %{check} > /dev/null
// RUN: %S/Inputs/again.py lathe %{check} --cpu gfx900 > /dev/null
//
// Before gfx942, llc's address of a dynamic object is 64 times too high.
// RUN: %S/Inputs/again.py llc %{check} --cpu gfx900 --cflag=-DSTATIC > /dev/null

typedef uint uint16 __attribute__((ext_vector_type(16)));
#define APART static __attribute__((noinline))

APART uint leaf(uint x, uint n) {
  uint table[40];
  for (uint i = 0; i < 40; ++i)
    table[i] = x * i + n;
  return table[x % 40] ^ table[n % 40];
}

APART uint many(uint16 a, uint16 b, uint16 c) {
  uint sum = 0;
  for (int i = 0; i < 16; ++i)
    sum = sum * 31 + a[i] * b[15 - i] + c[i];
  return sum & 1 ? leaf(sum, c[15]) + c[3] : sum;
}

APART uint pick(volatile __private uint *table, uint i) { return table[i]; }

APART uint aligned(uint x) {
  __attribute__((aligned(128))) uint table[8];
  for (uint i = 0; i < 8; ++i)
    table[i] = x + i * i;
  volatile uint address = (uint)(__private uint *)table;
  return pick(table, x % 8) + address % 128;
}

APART uint dynamic(uint x, uint n) {
#ifdef STATIC
  uint table[8];
#else
  __private uint *table = __builtin_alloca(4 * n);
#endif
  for (uint i = 0; i < n; ++i)
    table[i] = x ^ i;
  return leaf(x, n) + pick(table, x % n);
}

__kernel void k(__global uint *data, uint n) {
  uint id = __builtin_amdgcn_workitem_id_x(), x = data[id], own[8];
  uint16 a, b, c;
  for (int i = 0; i < 16; ++i) {
    a[i] = x + i;
    b[i] = x * i;
    c[i] = x >> i;
    own[i / 2] = x - i;
  }
  if (x & 2)
    x = many(a, b, c) + aligned(x);
  data[id] = x + a[7] + c[9] + dynamic(x, n) + pick(own, id % 8);
}
