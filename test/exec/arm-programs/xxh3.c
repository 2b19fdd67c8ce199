// Hashes inputs of every class of length with XXH3, at once and in pieces, with its NEON code.
// RUN: python3 %S/Inputs/compare_with_gcc.py %s | FileCheck %s
// CHECK: empty 2d06800538d394c2

#define XXH_INLINE_ALL
#include <stdio.h>
#include <xxhash.h>

_Static_assert(XXH_VECTOR == XXH_NEON, "the NEON code is not in use");

static unsigned char data[70000];

int main(void) {
  unsigned noise = 1;
  for (size_t i = 0; i < sizeof data; ++i)
    data[i] = (noise = noise * 1664525 + 1013904223) >> 24;
  printf("empty %016llx\n", (unsigned long long)XXH3_64bits(data, 0));
  for (size_t size = 1; size < sizeof data; size += 1 + size / 4) {
    const unsigned char *start = data + size % 7;
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_64bits_reset_withSeed(&state, size);
    for (size_t at = 0; at < size; at += 333)
      XXH3_64bits_update(&state, start + at, size - at < 333 ? size - at : 333);
    XXH128_hash_t wide = XXH3_128bits_withSeed(start, size, size % 3);
    unsigned long long hashes[] = {XXH3_64bits(start, size), XXH3_64bits_digest(&state),
                                   wide.low64,               wide.high64,
                                   XXH64(start, size, 5),    XXH32(start, size, 5)};
    printf("%zu", size);
    for (int i = 0; i < 6; ++i)
      printf(" %llx", hashes[i]);
    printf("\n");
  }
}
