#include <stdio.h>

float mean(const float *values, int count);

int main(void) {
  float values[100];
  for (int i = 0; i < 100; ++i)
    values[i] = i;
  printf("%g\n", mean(values, 100));
}
