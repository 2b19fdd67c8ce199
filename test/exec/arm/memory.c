// Addressing forms, extending loads, stack objects and initialised data.
// RUN: %{run-arm} %s --driver %S/Inputs/digest.c | FileCheck %s
// CHECK: walk_u64
// CHECK: strings: one two wo 2.5 -3 1

#include "Inputs/digest.h"

int printf(const char *, ...);
#define OPAQUE __attribute__((noinline))

u64 memory[40000];
OPAQUE void *getMiddle(void) { return memory + 20000; }
OPAQUE void fill(u8 *bytes, u32 size, u32 seed) {
  for (u32 i = 0; i < size; i += 1 + i / 64)
    bytes[i] = seed = seed * 77 + 13;
}

struct Record {
  u8 tag;
  i16 small;
  i64 large;
  i32 list[5];
};

#define FOR_TYPE(X, T)                                                                             \
  X(T, offsets, ({                                                                                 \
      T *p = getMiddle();                                                                          \
      u64 old = (u64)p[-3] + p[255] * (u64)3 + p[4096] + p[-300];                                  \
      p[-3] = a, p[255] = b, p[4096] = a ^ b, p[-300] = 0;                                         \
      old;                                                                                         \
    }))                                                                                            \
  X(T, indices, ({                                                                                 \
      T *p = getMiddle();                                                                          \
      p[(i8)wideB] = a;                                                                            \
      (u64) p[(u8)wideA] + p[(i32)wideA >> 24] + p[(u32)wideB >> 25] + p[-(long)(wideB & 63)];     \
    }))                                                                                            \
  X(T, neighbours, ({                                                                              \
      T *p = getMiddle(), *q = p + (wideB & 1);                                                    \
      T first = p[0];                                                                              \
      q[0] = a;                                                                                    \
      T second = p[1];                                                                             \
      p[3] = first, p[2] = second;                                                                 \
      (u64) first * 3 + second;                                                                    \
    }))                                                                                            \
  X(T, walk, ({                                                                                    \
      T *p = getMiddle();                                                                          \
      u64 sum = 0;                                                                                 \
      _Pragma("clang loop vectorize(disable) unroll(disable)") for (u32 n = wideB & 7; n; --n)     \
          sum = sum * 5 + *p++;                                                                    \
      *p = a;                                                                                      \
      sum;                                                                                         \
    }))

#define CASES(X)                                                                                   \
  X(u32, records, ({                                                                               \
      struct Record *p = getMiddle();                                                              \
      p[a & 15].small = b, p[b & 15].list[a & 3] = a;                                              \
      p[b & 15].small + (u32)p[a & 15].list[b & 3] + p[a & 7].tag;                                 \
    }))                                                                                            \
  X(u32, large_frame, ({                                                                           \
      u8 small[20], large[70001];                                                                  \
      fill(small, sizeof small, a), fill(large, sizeof large, b);                                  \
      small[b % 20] + large[a & 63];                                                               \
    }))                                                                                            \
  X(u32, aligned_object, ({                                                                        \
      _Alignas(128) u8 object[40];                                                                 \
      u8 *volatile seen = object;                                                                  \
      fill(object, sizeof object, a);                                                              \
      object[b & 31] + ((uintptr_t)seen & 127);                                                    \
    }))                                                                                            \
  X(u32, atomics, ({                                                                               \
      u32 *p = getMiddle();                                                                        \
      u32 old = __atomic_load_n(p, __ATOMIC_ACQUIRE);                                              \
      __atomic_store_n(p, a, __ATOMIC_SEQ_CST);                                                    \
      old;                                                                                         \
    }))                                                                                            \
  FOR_TYPE(X, i8) FOR_TYPE(X, u8) FOR_TYPE(X, i16) FOR_TYPE(X, u16)                                \
  FOR_TYPE(X, i32) FOR_TYPE(X, u32) FOR_TYPE(X, u64)

CASES(DEFINE_CASE)

const char two[] = "two";
struct {
  char tag;
  const char *names[3];
  double number;
  short grid[2][2];
} data = {1, {"one", two, two + 1}, 2.5, {{1, 2}, {-3, 4}}};
extern int absent(void) __attribute__((weak));

int main(void) {
  CASES(RUN_CASE)
  printf("strings: %s %s %s %g %d %d\n", data.names[0], data.names[1], data.names[2], data.number,
         data.grid[1][0], absent == 0);
}
