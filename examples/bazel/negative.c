// Copies grey pixels from standard input to standard output, inverted.

#include "pixels.h"

#include <stdio.h>

int main(void) {
  uint8_t row[kRowLength] = {0};
  for (size_t count; (count = fread(row, 1, kRowLength, stdin));) {
    invert(row);
    fwrite(row, 1, count, stdout);
  }
  return ferror(stdin) || fflush(stdout);
}
