#include <arm_neon.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
  float *allocated, *aligned;
  intptr_t offset, sizes[2], strides[2];
} Matrix;
typedef struct {
  float *allocated, *aligned;
  intptr_t offset, size, stride;
} Row;

void _mlir_ciface_row_sums(Matrix *in, Row *out);
void _mlir_ciface_transpose(Matrix *tile);
void _mlir_ciface_square(Matrix *tile, intptr_t n);
int power(int base, int exponent);
float limit(float x, float low, float high);
float functions(float x);
int products(int8x8_t a, int8x8_t b);
intptr_t above(intptr_t i);

int main(void) {
  float values[100], sums[5];
  for (int i = 0; i < 100; ++i)
    values[i] = i;
  _mlir_ciface_row_sums(&(Matrix){0, values, 11, {5, 7}, {10, 1}}, &(Row){0, sums, 0, 5, 1});
  int wrong = 0;
  for (int row = 0; row < 5; ++row)
    wrong += sums[row] != 7 * (11 + 10 * row) + 21;

  _mlir_ciface_transpose(&(Matrix){0, values, 0, {4, 4}, {4, 1}});
  for (int i = 0; i < 16; ++i)
    wrong += values[i] != i % 4 * 4 + i / 4;

  _mlir_ciface_square(&(Matrix){0, values, 0, {4, 4}, {4, 1}}, 3);
  for (int i = 0; i < 3; ++i)
    for (int j = 0; j < 3; ++j)
      wrong += values[4 * i + j] != i * 4 * j + (4 + i) * (4 * j + 1) + (8 + i) * (4 * j + 2);

  wrong += power(3, 13) != 1594323 || power(-1, -3) != -1 || power(5, -1) != 0 || power(0, 0) != 1;
  wrong += limit(5, 1, 2) != 2 || limit(0, 1, 2) != 1 || limit(1.5, 1, 2) != 1.5;
  volatile float tiny = 1e-9f;
  wrong += functions(tiny) != sinf(erff(expm1f(tiny)));
  wrong += products(vdup_n_s8(-100), vdup_n_s8(90)) != -72000;
  wrong += above(INTPTR_MAX - 1) != INTPTR_MAX;
  printf("%d wrong\n", wrong);
}
