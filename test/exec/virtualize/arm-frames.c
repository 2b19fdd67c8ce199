// Old frames stay valid beside new spills: arguments on the stack in both directions, variable
// arguments, large and aligned frames, and objects of dynamic size.
//
// RUN: %S/Inputs/again.py llc %{run-arm} %s > /dev/null
// RUN: %S/Inputs/again.py llc %{run-arm} %s --cflag=-O0 > /dev/null
// RUN: %S/Inputs/again.py llc %{run-arm} %s --cflag=-fno-omit-frame-pointer > /dev/null
// RUN: %S/Inputs/again.py lathe %{run-arm} %s > /dev/null

#include <stdarg.h>

int printf(const char *, ...);

#define APART __attribute__((noinline))

struct Big {
  unsigned words[11];
};

APART unsigned sum(const unsigned *words, int count) {
  unsigned total = 0;
  while (count-- > 0)
    total = total * 31 + *words++;
  return total;
}

APART unsigned many(unsigned a, unsigned b, unsigned c, unsigned d, unsigned e, unsigned f,
                    unsigned g, unsigned h, unsigned i, unsigned j, unsigned k) {
  unsigned all[] = {k, j, i, h, g, f, e, d, c, b, a};
  return sum(all, 11) + a * k + b * j + c * i + d * h + e * g + f;
}

APART unsigned forward(unsigned a, unsigned b, unsigned c, unsigned d, unsigned e, unsigned f,
                       unsigned g, unsigned h, unsigned i, unsigned j, unsigned k) {
  return many(b, c, d, e, f, g, h, i, j, k, many(k, j, i, h, g, f, e, d, c, b, a));
}

APART unsigned variadic_leaf(int count, ...) {
  va_list list;
  va_start(list, count);
  unsigned total = 0;
  while (count-- > 0)
    total = total * 7 + va_arg(list, unsigned);
  va_end(list);
  return total;
}

APART unsigned variadic(int count, ...) {
  va_list list;
  va_start(list, count);
  unsigned total = 0;
  while (count-- > 0)
    total = total * 5 + sum(&total, 1) + (unsigned)va_arg(list, double) + va_arg(list, unsigned);
  va_end(list);
  return total;
}

APART unsigned by_value(unsigned x, struct Big big) { return sum(big.words, 11) + x; }

APART unsigned leaf(unsigned x) {
  volatile unsigned table[32];
  for (int i = 0; i < 32; ++i)
    table[i] = x * i;
  return table[x % 32] + table[31];
}

APART unsigned large(unsigned a, unsigned b, unsigned c, unsigned d, unsigned e, unsigned f,
                     unsigned g, unsigned h, unsigned i) {
  unsigned table[3000];
  for (int n = 0; n < 3000; ++n)
    table[n] = n * a + b;
  return sum(table, 3000) + many(a, b, c, d, e, f, g, h, i, table[e], table[2999]) + i;
}

APART unsigned aligned(unsigned a, unsigned b, unsigned c, unsigned d, unsigned e) {
  _Alignas(256) unsigned table[] = {a, b, c, d, e};
  volatile unsigned long address = (unsigned long)table;
  return sum(table, 5) + address % 256 + e;
}

APART unsigned dynamic(int count, unsigned x) {
  unsigned total = x;
  for (int round = 1; round < 4; ++round) {
    unsigned table[count * round];
    for (int n = 0; n < count * round; ++n)
      table[n] = total + n;
    total += many(x, 1, 2, 3, 4, 5, 6, 7, 8, 9, total) + sum(table, count * round);
  }
  return total;
}

int main(void) {
  struct Big big = {{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}};
  printf("%u\n", forward(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11));
  printf("%u\n", variadic_leaf(10, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10));
  printf("%u\n", variadic(9, 1., 2, 3., 4, 5., 6, 7., 8, 9., 10, 11., 12, 13., 14, 15., 16, 17., 18));
  printf("%u %u\n", by_value(5, big), leaf(77));
  printf("%u\n", large(1, 2, 3, 4, 5, 6, 7, 8, 9));
  printf("%u %u\n", aligned(5, 4, 3, 2, 1), dynamic(5, 9));
}
