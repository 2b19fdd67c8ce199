// libgcc's unwinder walks through every kind of frame.
// RUN: %{run-arm} %s --no-llc --driver %S/Inputs/backtrace.c --driver=-funwind-tables \
// RUN:   --cflag=-fasynchronous-unwind-tables | FileCheck %s
// RUN: %{run-arm} %s --no-llc --driver %S/Inputs/backtrace.c --driver=-funwind-tables \
// RUN:   --cflag=-fasynchronous-unwind-tables --cflag=-g --cflag=-fno-omit-frame-pointer \
// RUN:   --cflag=-Xclang --cflag=-fstack-clash-protection | FileCheck %s
// RUN: %{run-arm} %s --no-llc --driver %S/Inputs/backtrace.c --target a64 \
// RUN:   --cflag=-fasynchronous-unwind-tables --cflag=-mbranch-protection=pac-ret+b-key+bti \
// RUN:   | FileCheck %s

// CHECK: {{^}} floats dynamic large variadic copied vectors fromMain main{{$}}

#include <stdarg.h>

typedef struct {
  int words[20];
} Large;

int innermost(void);

#define APART __attribute__((noinline))

static volatile int one = 1;
static volatile double half = 0.5;

APART void escape(void *pointer) { __asm__("" : : "r"(pointer) : "memory"); }

APART int floats(void) {
  double a = half, b = half, c = half;
  int d = one;
  return innermost() + d + (int)(a + b * c);
}

APART int sibling(void) {
  escape(0);
  return floats();
}

APART int dynamic(int size) {
  char array[size];
  int kept = one;
  escape(array);
  if (kept == 2)
    return 0;
  return sibling() + kept;
}

APART int large(void) {
  char array[21000];
  escape(array);
  return dynamic(one + 100) + one;
}

APART int variadic(int count, ...) {
  va_list list;
  va_start(list, count);
  int sum = large() + va_arg(list, int);
  va_end(list);
  return sum;
}

APART int copied(int first, Large large) { return variadic(first, large.words[one]) + one; }

#ifdef __aarch64__
__attribute__((aarch64_vector_pcs))
#endif
APART int vectors(int x) {
  return copied(x, (Large){{1, 2}}) + one;
}

APART int fromMain(int x) { return vectors(x) + one; }
