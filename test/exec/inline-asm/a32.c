// Every kind of constraint and modifier, against llc.
// RUN: %{run-arm} %s --target a32 | FileCheck %s
// RUN: %{run-arm} %s --target a32 --cflag=-O0 --lathe-flag=-O0 | FileCheck %s
// CHECK: several 14 4

#include "Inputs/arm.h"

long long table[3] = {0x100000002, 20, 30};

OPAQUE void registers(long a, long b) {
  long sum, difference;
  __asm__("add %0, %2, %3\nsub %1, %2, %3" : "=&r"(sum), "=l"(difference) : "r"(a), "r"(b));
  printf("several %ld %ld\n", sum, difference);
  register long first __asm__("r0") = b;
  register long second __asm__("r7") = a;
  __asm__("sub r0, r0, r7" : "+r"(first) : "r"(second));
  long result = first;
  SHOW(result + b);
  float real = a;
  __asm__("eor %0, %0, #1 << 31" : "+r"(real));
  SHOW(real);
  __asm__("vcvt.f32.s32 %0, %1" : "=t"(real) : "t"(b));
  SHOW(real);
}

OPAQUE void pairs(int odd, long long *p, double real) {
  long long pair;
  __asm__("ldrd %0, %H0, %1" : "=r"(pair) : "Q"(*p));
  __asm__("adds %Q0, %Q0, %1\nadc %R0, %R0, #0" : "+r"(pair) : "r"(odd) : "cc");
  SHOW(pair);
  __asm__("eor %R0, %R0, #1 << 31" : "+r"(real));
  SHOW(real);
  __asm__("vadd.i64 %P0, %P0, %P0" : "+w"(pair));
  SHOW(pair);
}

OPAQUE long clobbers(long a, long b, double c) {
  __asm__ volatile("mov r0, #0\nmov r1, #0\nmov r4, #0\nvmov.i32 q0, #0\nvmov.i32 d8, #0\n"
                   "bl 1f\n1: cmp r0, #1\nadd %0, %0, %1"
                   : "+r"(a)
                   : "r"(b)
                   : "r0", "r1", "r4", "q0", "d8", "lr", "cc");
  return a * b + (long)c;
}

OPAQUE void constants(long x) {
  __asm__("add %0, %0, %1\nbic %0, %0, #%B2\nadd %0, %0, #%n3\nlsl %0, %0, #%c4"
          : "+r"(x)
          : "I"(0xff00), "K"(~3), "L"(-9), "M"(4));
  SHOW(x);
  __asm__("movw %0, #%L1\nadd %0, %0, %2" : "=&r"(x) : "i"(0x12345), "rI"(0x1001));
  SHOW(x);
  __asm__("ldr %0, =0x12345678" : "=r"(x));
  SHOW(x);
}

OPAQUE void memory(long *p, long x) {
  long local = x, scratch;
  __asm__("ldr %0, %2\nadd %0, %0, #1\nstr %0, %1" : "=&r"(scratch), "=m"(p[1]) : "m"(local));
  SHOW(p[1]);
  __asm__ volatile("str %1, %a0" : : "r"(p + 3), "r"(x) : "memory");
  SHOW(p[3]);
  float real;
  __asm__("vldr %0, %1\nvcvt.f32.s32 %0, %0" : "=t"(real) : "Uv"(p[1]));
  SHOW(real);
}

OPAQUE void vectors(i16x8 a, f32x4 b, float x) {
  i16x8 sum;
  __asm__("vadd.i16 %e0, %e1, %f1\nvmov %f0, %e1" : "=&w"(sum) : "w"(a));
  SHOW(sum[1] * sum[6]);
  __asm__("vmul.i16 %q0, %q0, %e1[1]" : "+w"(sum) : "x"(a));
  SHOW(sum[2]);
  __asm__("vmul.f32 %q0, %q0, %y1" : "+w"(b) : "t"(x));
  SHOW(b[3]);
}

int main(void) {
  registers(9, 5);
  pairs(-1, table, 8.0);
  SHOW(clobbers(3, 4, 5.0));
  constants(77);
  memory((long *)table, 6);
  vectors((i16x8){1, 2, 3, 4, 5, 6, 7, 8}, (f32x4){1, 2, 3, 4}, 21.0f);
  SHOW(countDown(3) + countDown(4));
}
