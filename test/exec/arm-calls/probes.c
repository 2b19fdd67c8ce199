// A frame that is larger than what is left of its stack must meet the guard page, not step over it.
// RUN: %{run-arm} %s --no-llc --driver %S/Inputs/guard-page.c \
// RUN:   --cflag=-Xclang --cflag=-fstack-clash-protection | FileCheck %s
// RUN: %{run-arm} %s --no-llc --driver %S/Inputs/guard-page.c | FileCheck %s --check-prefix=WITHOUT

// CHECK:        fixed 0 dynamic 0 nested 0 missed
// WITHOUT-NOT:  {{fixed|dynamic|nested}} 0
// WITHOUT:      missed

#define APART __attribute__((noinline))

static volatile unsigned size = 40000;

APART void fixed(void) {
  char array[40000];
  __asm__("" : : "r"(array));
  *(volatile char *)array = 0;
}

APART void dynamic(void) {
  char array[size];
  *(volatile char *)array = 0;
}

APART void descend(int depth) {
  char array[7000];
  __asm__("" : : "r"(array));
  if (depth != 0)
    descend(depth - 1);
  __asm__("" : : "r"(array));
}

APART void nested(void) { descend(5); }
