// Checks `matmul` against the definition. The numbers are whole, so the sums are exact.

#include <stdio.h>

enum { kM = 32, kK = 24, kN = 64 };

void matmul(float a[kM][kK], float b[kK][kN], float c[kM][kN]);

int main(void) {
  static float a[kM][kK], b[kK][kN], c[kM][kN];
  for (int i = 0; i < kM * kK; ++i)
    a[i / kK][i % kK] = i % 13 - 6;
  for (int i = 0; i < kK * kN; ++i)
    b[i / kN][i % kN] = i % 7 - 2;
  for (int i = 0; i < kM * kN; ++i)
    c[i / kN][i % kN] = i;
  matmul(a, b, c);

  int wrong = 0;
  for (int i = 0; i < kM * kN; ++i) {
    float sum = i;
    for (int k = 0; k < kK; ++k)
      sum += a[i / kN][k] * b[k][i % kN];
    wrong += c[i / kN][i % kN] != sum;
  }
  printf("%d sums, %d wrong\n", kM * kN, wrong);
  return wrong != 0;
}
