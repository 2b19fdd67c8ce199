// Each kind of conditional branch crosses more than a mebibyte, forward and backward.
// RUN: %{run-arm} %s --no-llc | FileCheck %s
// CHECK: 1 0 1 0 1 0 5

int printf(const char *, ...);
#define OPAQUE __attribute__((noinline))
#define COUNT_AFAR(count) __asm__ volatile("b 1f\n.fill 270000, 4, 0\n1: add %0, %0, #1" : "+r"(count))

#define SKIPS(name, condition)                                                                     \
  OPAQUE long name(long x, long count) {                                                           \
    if (condition)                                                                                 \
      COUNT_AFAR(count);                                                                           \
    return count;                                                                                  \
  }
SKIPS(onBit, x & 8)
SKIPS(onZero, x != 0)
SKIPS(onOrder, x > 5)

OPAQUE long loops(long times, long count) {
#pragma nounroll
  while (times-- > 0)
    COUNT_AFAR(count);
  return count;
}

int main(void) {
  printf("%ld %ld %ld %ld %ld %ld %ld\n", onBit(8, 0), onBit(7, 0), onZero(3, 0), onZero(0, 0),
         onOrder(6, 0), onOrder(5, 0), loops(4, 1));
}
