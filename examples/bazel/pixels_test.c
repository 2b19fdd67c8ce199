#include "pixels.h"

#include <stdio.h>

int main(void) {
  uint8_t row[kRowLength];
  for (int i = 0; i < kRowLength; ++i)
    row[i] = 4 * i;
  brighten(row, 100);
  invert(row);

  int wrong = 0;
  for (int i = 0; i < kRowLength; ++i)
    wrong += row[i] != (4 * i < 155 ? 155 - 4 * i : 0);
  printf("%d pixels are wrong\n", wrong);
  return wrong != 0;
}
