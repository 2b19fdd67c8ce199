// `asm goto`, and named and system registers.
// RUN: %{run-arm} %s | FileCheck %s
// RUN: %{run-arm} %s --cflag=-O0 --lathe-flag=-O0 --no-llc | FileCheck %s
// CHECK: exits 101 202 33

#include "Inputs/arm.h"

#ifdef __aarch64__
#define B(condition) "b." #condition " "
#else
#define B(condition) "b" #condition " "
#endif

OPAQUE long leave(long x, long *p) {
  long doubled;
  __asm__ goto("add %0, %2, %2\nstr %2, %1\ncmp %2, #1\n" B(lt) "%l[low]\n" B(eq) "%l4"
               : "=&r"(doubled), "=m"(*p)
               : "r"(x)
               : "cc"
               : low, one);
  return doubled + 23 + *p - x;
low:
  return doubled + 101;
one:
  return doubled + 200;
}

OPAQUE long loop(long left) {
  long sum = 0;
again:
  sum += left;
  __asm__ goto("subs %0, %0, #1\n" B(ne) "%l[again]" : "+r"(left) : : "cc" : again);
  __asm__ goto("b %l0" : : : : done);
  return -1;
done:
  return sum;
}

register unsigned long stack __asm__("sp");

OPAQUE void registers(void) {
  volatile char local = 0;
  SHOW((unsigned long)&local - stack < 256);
  register unsigned long named __asm__("sp");
  __asm__("" : "=r"(named));
  SHOW(named == stack);
#ifdef __aarch64__
  SHOW(__builtin_arm_rsrp("tpidr_el0") == __builtin_thread_pointer());
  SHOW(__builtin_arm_rsrp("3:3:13:0:2") == __builtin_thread_pointer());
  __builtin_arm_wsr64("fpcr", 1 << 22);
  SHOW(__builtin_arm_rsr64("fpcr"));
  __builtin_arm_wsr64("fpcr", 0);
#else
  SHOW(__builtin_arm_rsrp("cp15:0:c13:c0:3") == __builtin_thread_pointer());
  __builtin_arm_wsr("fpscr", 1 << 22);
  SHOW(__builtin_arm_rsr("fpscr"));
  __builtin_arm_wsr("fpscr", 0);
#endif
}

int main(void) {
  long memory;
  printf("exits %ld %ld %ld\n", leave(0, &memory), leave(1, &memory), leave(5, &memory));
  SHOW(loop(10));
  registers();
}
