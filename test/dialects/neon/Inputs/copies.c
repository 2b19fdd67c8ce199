// Checks the function that write_copies.py makes.

#include <stdio.h>

void copy_all(unsigned (*words)[8]);

int main(void) {
  static unsigned words[128][8];
  for (unsigned copy = 0; copy < 128; ++copy)
    for (unsigned unit = 0; unit < 8; ++unit)
      words[copy][unit] = 0x89abcdef * (unit + 1);
  copy_all(words);

  unsigned copy = 0, wrong = 0;
  for (unsigned swaps = 0; swaps < 2; ++swaps) {
    for (unsigned to = 0; to < 8; ++to) {
      for (unsigned from = 0; from < 8; ++from) {
        if (swaps && to == from)
          continue;
        for (unsigned unit = 0; unit < 8; ++unit) {
          unsigned origin = unit == to ? from : swaps && unit == from ? to : unit;
          wrong += words[copy][unit] != 0x89abcdef * (origin + 1);
        }
        ++copy;
      }
    }
  }
  printf("%u copies, %u wrong\n", copy, wrong);
  return wrong != 0;
}
