// An array that is written one word too far meets the guard before anything else.
// RUN: %{run-arm} %s --no-llc --cflag=-fstack-protector-strong | FileCheck %s
// RUN: %{run-arm} %s --no-llc --cflag=-fstack-protector --cflag=-O0 --lathe-flag=-O0 \
// RUN:   | FileCheck %s

// CHECK:      fixed: intact 1
// CHECK-NEXT: fixed: caught
// CHECK-NEXT: dynamic: intact 1
// CHECK-NEXT: dynamic: caught

#include <setjmp.h>
#include <stdio.h>
#include <string.h>

static jmp_buf caught;
static volatile unsigned excess;

void __stack_chk_fail(void) { longjmp(caught, 1); }

__attribute__((noinline)) void escape(void *pointer) { __asm__("" : : "r"(pointer) : "memory"); }

__attribute__((noinline)) int fixed(void) {
  char text[32];
  struct {
    long a, b, c, d, e, f, g, h, i, j, k;
  } larger = {1};
  escape(&larger);
  memset(text, 0x55, sizeof text + excess);
  escape(text);
  return larger.a;
}

static char *volatile end;

__attribute__((noinline)) int dynamic(void) {
  char above[16];
  char text[16 + excess];
  end = above + sizeof above + excess;
  escape(text);
  memset(end - excess, 0x55, excess);
  return 1;
}

static void try(const char *name, int (*function)(void)) {
  for (excess = 0; excess <= sizeof(long); excess += sizeof(long))
    if (setjmp(caught))
      printf("%s: caught\n", name);
    else
      printf("%s: intact %d\n", name, function());
}

int main(void) {
  try("fixed", fixed);
  try("dynamic", dynamic);
}
