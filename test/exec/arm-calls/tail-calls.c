// None of these chains of calls would fit the stack.
// RUN: %{run-arm} %s --no-llc | FileCheck %s --check-prefixes=CHECK,SIBLING
// RUN: %{run-arm} %s --no-llc --cflag=-O0 --lathe-flag=-O0 | FileCheck %s
// RUN: %{run-arm} %s --no-llc --cflag=-fstack-protector-all --cflag=-fno-omit-frame-pointer \
// RUN:   | FileCheck %s --check-prefixes=CHECK,SIBLING

#include <stdio.h>

#define APART __attribute__((noinline))
#define MUST __attribute__((musttail))
#define DEPTH 1100001

#define WORDS int n, int a, int b, int c, int d, int e, int f, int g, int h, int i, long long j
long long rotate(WORDS);
long long (*volatile next)(WORDS) = rotate;

APART long long rotate(WORDS) {
  if (n == 0)
    return a + 10 * b + 100 * h + 1000 * i + j;
  MUST return next(n - 1, b, c, d, e, f, g, h, i, a, j + 0x100000000);
}

#ifdef __arm__
typedef struct {
  int words[20];
} Large;

APART int exchange(int n, Large a, Large b) {
  if (n == 0)
    return a.words[0] + 10 * a.words[19] + 100 * b.words[0] + 1000 * b.words[19];
  MUST return exchange(n - 1, b, a);
}
#endif

APART double odd(int n, double sum);
APART double even(int n, double sum) { return n == 0 ? sum : odd(n - 1, sum + 1); }
APART double odd(int n, double sum) { return n == 0 ? -sum : even(n - 1, sum + 2); }

APART int first(int a, int b, int c, int d, int e, int f, int g, int h, int i, int j) {
  return a + i * j;
}
// There is no room for the arguments, so this one stays a call.
APART int widen(int a) { return first(a, 0, 0, 0, 0, 0, 0, 0, a, 3); }

int main(void) {
  // CHECK: rotate 4724468320570550
  printf("rotate %lld\n", rotate(DEPTH, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0));
#ifdef __arm__
  if (exchange(100001, (Large){{1, [19] = 2}}, (Large){{3, [19] = 4}}) != 2143)
    printf("exchange differs\n");
#endif
  // CHECK-NEXT: widen 20
  volatile int five = 5;
  printf("widen %d\n", widen(five));
#ifdef __OPTIMIZE__
  // SIBLING-NEXT: even -1650001
  printf("even %.0f\n", even(DEPTH, 0));
#endif
}
