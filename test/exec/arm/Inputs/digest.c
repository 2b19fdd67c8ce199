#include "digest.h"

#include <stdio.h>

static const u64 values[] = {
    0, 1, 2, 3, 7, 8, 31, 32, 33, 63, 0x7f, 0x80, 0xff, 0x100, 0x101, 0xfff, 0x1000, 0x1001,
    0x7fff, 0x8000, 0xffff, 0x7fffffff, 0x80000000, 0xffffffff, 0x100000000, 0x100000001,
    0x7fffffffffffffff, 0x8000000000000000, -1, -2, -0x80, -0x1000, -0x1001, 0x123456789abcdef0,
    0xfedcba9876543211, 0x7ff8000000000000, 0x3ff000003f800000, 0x7fc00000};

void digest(const char *name, u64 (*function)(u64, u64)) {
  enum { count = sizeof values / sizeof *values };
  u64 hash = 0;
  for (int i = 0; i < count * count; ++i) {
    hash = (hash ^ function(values[i / count], values[i % count])) * 0x9e3779b97f4a7c15;
    hash ^= hash >> 29;
  }
  printf("%s %016llx\n", name, (unsigned long long)hash);
}
