#include <stdio.h>

extern const struct {
  const unsigned char *start;
  int size;
} pieces[];

int main(void) {
  for (int piece = 0; pieces[piece].start; ++piece) {
    for (int at = 0; at < pieces[piece].size; ++at)
      printf("%02x ", pieces[piece].start[at]);
    printf("\n");
  }
}
