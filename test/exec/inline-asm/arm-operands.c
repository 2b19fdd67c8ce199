// Operands that GCC takes and llc may not, and text for Thumb.
// RUN: %{run-arm} %s --no-llc --target a64 | FileCheck %s --check-prefixes=CHECK,A64
// RUN: %{run-arm} %s --no-llc --target a32 --cflag=-mthumb | FileCheck %s --check-prefixes=CHECK,A32

#include "Inputs/arm.h"

typedef long long i64x4 __attribute__((vector_size(32)));
typedef long long i64x2 __attribute__((vector_size(16)));

// No core register holds these, so they go to the stack.
// CHECK: memory 14 10
OPAQUE void memory(i64x4 *wide, i64x2 narrow) {
  long first, second;
  __asm__("ldr %0, %2\nldr %1, %3" : "=&r"(first), "=r"(second) : "g"(*wide * 2), "rm"(narrow * 2));
  printf("memory %ld %ld\n", first, second);
}

// CHECK: a private string
OPAQUE void symbol(void) {
  const int *entry;
  __asm__("adr %0, 1f\nb 2f\n1: .long %c1 - .\n2:" : "=r"(entry) : "i"("a private string\n"));
  printf((const char *)entry + *entry);
}

// CHECK: bytes 2 5
typedef char i8x4 __attribute__((vector_size(4)));
OPAQUE void bytes(i8x4 *p) {
  __asm__("add %0, %0, %1" : "+r"(p[0]) : "r"(p[1]));
  printf("bytes %d %d\n", p[0][0], p[0][3]);
}

#ifdef __aarch64__
// A64: 3 -9 same 0 1
OPAQUE void others(long number) {
  unsigned __int128 wide = (unsigned __int128)2 << 64 | (unsigned long)(8 - number);
  short narrow = number;
  const char *pointer = "same";
  int isAbove;
  __asm__("adds %0, %0, #1\nadc %H0, %H0, xzr" : "+r"(wide) : : "cc");
  __asm__("sqneg %h0, %h0" : "+w"(narrow));
  __asm__("mov %S0.16b, %S0.16b" : "+w"(pointer));
  __asm__("fcmp %d1, %2" : "=@ccgt"(isAbove) : "w"((double)number), "Y"(0.0));
  __asm__("str %1, %0" : "=Q"(number) : "z"(0L));
  printf("%ld %d %s %ld %d\n", (long)(wide >> 64), narrow, pointer, number, isAbove);
  // A64: 2.5
  long double copy;
  __asm__("mov %0.16b, %2.16b" : "=w"(copy), "+w"(wide) : "w"(number + 2.5L));
  printf("%.1Lf\n", copy);
}
#else
// A32: -2 18.0 7
OPAQUE void others(long number) {
  register float twice __asm__("d3") = number;
  long high;
  __asm__("vadd.f32 s6, s6, s6" : "+t"(twice));
  float result = twice;
  __asm__("cbz %0, 1f\norn %0, %0, #1\nand.w %0, %0, #-2\n1:" : "+l"(number));
  __asm__("mov %0, %R1" : "=r"(high) : "i"(0x700000001LL));
  printf("%ld %.1f %ld\n", number, result, high);
}
#endif

int main(void) {
  i64x4 wide = {7, 8, 9, 10};
  memory(&wide, (i64x2){5, 6});
  symbol();
  bytes((i8x4[]){{1, 2, 3, 4}, {1, 1, 1, 1}});
  others(9);
}
