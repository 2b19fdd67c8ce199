// Every kind of constraint and modifier, against llc.
// RUN: %{run-arm} %s --target a64 | FileCheck %s
// RUN: %{run-arm} %s --target a64 --cflag=-O0 --lathe-flag=-O0 | FileCheck %s
// CHECK: several 14 4

#include "Inputs/arm.h"

long table[4] = {10, 20, 30, 40};

OPAQUE void registers(long a, long b) {
  long sum, difference;
  __asm__("add %0, %2, %3\nsub %1, %2, %3" : "=&r"(sum), "=r"(difference) : "r"(a), "r"(b));
  printf("several %ld %ld\n", sum, difference);
  int word = -a;
  __asm__("lsr %w0, %w0, %w1" : "+r"(word) : "r"((int)b));
  SHOW(word + a);
  register long first __asm__("x0") = b;
  register long second __asm__("x20") = a;
  register long link __asm__("x30") = a * b;
  __asm__("sub x0, x0, x20\nadd x30, x30, x0" : "+r"(first), "+r"(link) : "r"(second));
  long low = first, high = link;
  SHOW(low);
  SHOW(high);
  double real = a;
  __asm__("eor %0, %0, #1 << 63" : "+r"(real));
  SHOW(real);
  __asm__("add %d0, %d0, %d0" : "+w"(a));
  SHOW(a);
}

OPAQUE long clobbers(long a, long b, double c) {
  __asm__ volatile("mov x0, 0\nmov x1, 0\nmov x8, 0\nmov x19, 0\nmovi v0.2d, 0\nmovi v8.2d, 0\n"
                   "bl 1f\n1: cmp x0, 1\nadd %0, %0, %1"
                   : "+r"(a)
                   : "r"(b)
                   : "x0", "x1", "x8", "x19", "v0", "d8", "lr", "cc");
  return a * b + (long)c;
}

OPAQUE void constants(long x) {
  __asm__("add %0, %0, %1\nadd %0, %0, %n2\neor %0, %0, %3\norr %w0, %w0, %4"
          : "+r"(x)
          : "I"(4096), "J"(-9), "L"(0xff00ff00ff00ff00), "K"(0x0f0f0f0f));
  SHOW(x);
  __asm__("sub %0, %x1, %x2" : "=r"(x) : "rZ"(0L), "rZ"(x));
  SHOW(x);
  __asm__("mov %0, %1\nadd %0, %0, %2" : "=&r"(x) : "N"(0x123400000000L), "rI"(5000L));
  SHOW(x);
  long *address;
  __asm__("adrp %0, %1\nadd %0, %0, :lo12:%1" : "=r"(address) : "S"(&table[2]));
  SHOW(*address);
  __asm__("ldr %0, =0x123456789a" : "=r"(x));
  SHOW(x);
}

OPAQUE void memory(long *p, long x) {
  long local = x, scratch;
  __asm__("ldr %0, %2\nadd %0, %0, 1\nstr %0, %1" : "=&r"(scratch), "=m"(p[1]) : "m"(local));
  SHOW(p[1]);
  __asm__("ldar %0, %1\nadd %0, %0, %0\nstlr %0, %1" : "=&r"(scratch), "+Q"(*p));
  SHOW(*p);
  __asm__ volatile("str %1, %a0" : : "r"(p + 3), "r"(x) : "memory");
  SHOW(p[3]);
  x += 2;
  __asm__ volatile("" : "+r,m"(x) : : "memory");
  __asm__ volatile("" : "+rm"(x));
  SHOW(x);
}

OPAQUE void flags(long a, long b) {
  int less, equal;
  __asm__("cmp %2, %3" : "=@cclt"(less), "=@cceq"(equal) : "r"(a), "r"(b));
  SHOW(2 * less + equal);
}

OPAQUE void vectors(i16x8 a, float x) {
  i16x8 product;
  __asm__("mul %0.8h, %1.8h, %2.h[3]" : "=w"(product) : "w"(a), "x"(a + 1));
  SHOW(product[5]);
  __asm__("fadd %s0, %s0, %s0" : "+w"(x));
  SHOW(x);
  __asm__("str %q1, %0" : "=m"(a) : "w"(product));
  SHOW(a[7]);
}

int main(void) {
  registers(9, 5);
  SHOW(clobbers(3, 4, 5.0));
  constants(77);
  memory(table, 6);
  flags(1, 2);
  flags(2, 2);
  vectors((i16x8){1, 2, 3, 4, 5, 6, 7, 8}, 21.0f);
  SHOW(countDown(3) + countDown(4));
}
