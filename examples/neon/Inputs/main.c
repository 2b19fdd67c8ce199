// Checks `gray` against the formula.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { kPixels = 4096 };

void gray(uint8_t *out, const uint8_t *rgb, int pixels);

int main(void) {
  static uint8_t rgb[kPixels][3], out[kPixels + 1];
  for (int i = 0; i < kPixels; ++i)
    for (int channel = 0; channel < 3; ++channel)
      rgb[i][channel] = rand();
  gray(out, rgb[0], kPixels);

  int wrong = out[kPixels] != 0;
  for (int i = 0; i < kPixels; ++i)
    wrong += out[i] != (77 * rgb[i][0] + 150 * rgb[i][1] + 29 * rgb[i][2] + 128) >> 8;
  printf("%d pixels, %d wrong\n", kPixels, wrong);
  return wrong != 0;
}
