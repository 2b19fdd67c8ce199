// Frames of every size and kind, also with the attributes that change them.
// RUN: %{run-arm} %s | FileCheck %s
// RUN: %{run-arm} %s --no-llc --cflag=-O0 --lathe-flag=-O0 | FileCheck %s
// RUN: %{run-arm} %s --no-llc --cflag=-fstack-protector-all --cflag=-fno-omit-frame-pointer \
// RUN:   --cflag=-Xclang --cflag=-fstack-clash-protection | FileCheck %s

#include <alloca.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define APART __attribute__((noinline))

static volatile int one = 1;

APART unsigned fill(unsigned char *bytes, unsigned count, unsigned seed) {
  unsigned sum = 0;
  for (unsigned at = 0; at < count; at += 1 + count / 64)
    sum = sum * 31 + (bytes[at] = seed + at * 7);
  return sum;
}

APART unsigned digest(const unsigned char *bytes, unsigned count) {
  unsigned sum = 0;
  for (unsigned at = 0; at < count; at += 1 + count / 64)
    sum = sum * 31 + bytes[at];
  return sum;
}

APART long add(int count, ...) {
  va_list list;
  va_start(list, count);
  long sum = 0;
  while (count-- > 0)
    sum = sum * 3 + va_arg(list, int);
  va_end(list);
  return sum;
}

// Arguments on the stack, in both directions, must keep clear of the arrays.
APART int dynamic(int a, int b, int c, int d, int e, int f, int g, int h, int i, unsigned size) {
  unsigned char fixed[40];
  unsigned expected = fill(fixed, sizeof fixed, a), wrong = 0;
  unsigned char *kept = alloca(size);
  unsigned first = fill(kept, size, b);
  uintptr_t lowest = UINTPTR_MAX;
  for (unsigned round = 0; round < 1000; ++round) {
    unsigned char array[size + round % 7];
    unsigned sum = fill(array, sizeof array, round);
    wrong += add(11, a, b, c, d, e, f, g, h, i, a, b) != 132818 || digest(array, sizeof array) != sum;
    lowest = (uintptr_t)array < lowest ? (uintptr_t)array : lowest;
  }
  wrong += (uintptr_t)kept - lowest > size + 64;
  return wrong + (digest(kept, size) != first) + (digest(fixed, sizeof fixed) != expected);
}

APART int aligned(unsigned size) {
  _Alignas(256) unsigned char fixed[24];
  _Alignas(64) unsigned char array[size];
  unsigned char *page = __builtin_alloca_with_align(size, 8 * 4096);
  unsigned sums = fill(fixed, 24, 1) + fill(array, size, 2) + fill(page, size, 3);
  volatile uintptr_t addresses[] = {(uintptr_t)fixed, (uintptr_t)array, (uintptr_t)page};
  return addresses[0] % 256 + addresses[1] % 64 + addresses[2] % 4096 +
         (digest(fixed, 24) + digest(array, size) + digest(page, size) != sums);
}

typedef struct {
  unsigned char bytes[70001];
} Huge;

APART unsigned takeHuge(int before, Huge huge, int after) {
  return digest(huge.bytes, sizeof huge) + before + after + fill(huge.bytes, sizeof huge, 0) * 0;
}

APART int large(int a, int b, int c, int d, int e, int f, int g, int h, int i, double j) {
  unsigned char low[3 << 20], high[1234567];
  Huge huge;
  unsigned sums = fill(low, sizeof low, a) + fill(high, sizeof high, b);
  unsigned own = fill(huge.bytes, sizeof huge, c);
  return (takeHuge(h, huge, i) != own + 17) + (digest(huge.bytes, sizeof huge) != own) +
         (digest(low, sizeof low) + digest(high, sizeof high) != sums) + (j != 0.5);
}

static jmp_buf buffer;

APART void leave(int value) { longjmp(buffer, value); }

#define EACH(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14)

// What only the second return needs is dead on the first path, which wants slots of its own.
APART long twice(void) {
#define EARLY(n)                                                                                   \
  int early##n = one + n;                                                                          \
  double real##n = one * (n + 0.5);
  EACH(EARLY)
  if (setjmp(buffer)) {
#define SUM(n) +early##n *(n + 1) + (long)(real##n * 2)
    return 0 EACH(SUM);
  }
#define LATE(n)                                                                                    \
  int late##n = one - 99 * n;                                                                      \
  double other##n = one * -1e3 * n;
  EACH(LATE)
  add(0);
#define USE(n) add(2, late##n, (int)other##n);
  EACH(USE)
  leave(1);
  return -1;
}

APART void *getReturnAddress(void) { return __builtin_return_address(0); }
APART char *getFrameAddress(void) { return __builtin_frame_address(0); }
APART void *getOuterReturnAddress(void) { return __builtin_return_address(1); }

APART int addresses(unsigned size) {
  char *here = getReturnAddress(), *own = __builtin_frame_address(0), *inner = getFrameAddress();
  unsigned char array[size];
  fill(array, size, 0);
  return (here <= (char *)addresses || here > (char *)addresses + 1024) +
         (inner >= own || own - inner > 4096) +
         (getOuterReturnAddress() != __builtin_return_address(0));
}

__attribute__((naked)) int subtract(int a, int b) {
#ifdef __arm__
  __asm__("sub r0, r0, r1\nbx lr");
#else
  __asm__("sub w0, w0, w1\nret");
#endif
}

int main(void) {
  // CHECK: dynamic 0 0
  printf("dynamic %d %d\n", dynamic(one, 2, 3, 4, 5, 6, 7, 8, 9, 13 * one),
         dynamic(1, 2 * one, 3, 4, 5, 6, 7, 8, 9, 20000));
  // CHECK-NEXT: aligned 0 0
  printf("aligned %d %d\n", aligned(one), aligned(777 * one));
  // CHECK-NEXT: large 0
  printf("large %d\n", large(one, 2, 3, 4, 5, 6, 7, 8 * one, 9 * one, 0.5 * one));
  // CHECK-NEXT: twice 1465
  printf("twice %ld\n", twice());
  // CHECK-NEXT: addresses 0
  printf("addresses %d\n", addresses(one));
  // CHECK-NEXT: naked 5
  printf("naked %d\n", subtract(7, 2));
}
