// Runs `mix` on the words of the files A and B, and prints the bytes of its result.

#include <stdint.h>
#include <stdio.h>

enum { COUNT = 128 };

void mix(const uint32_t *a, const uint32_t *b, uint32_t *out);

static int load(const char *path, uint32_t *words) {
  FILE *file = fopen(path, "rb");
  return file && fread(words, sizeof(*words), COUNT, file) == COUNT;
}

int main(int argc, char **argv) {
  static uint32_t a[COUNT], b[COUNT], out[COUNT];
  if (argc != 3 || !load(argv[1], a) || !load(argv[2], b))
    return 1;
  mix(a, b, out);
  return fwrite(out, sizeof(*out), COUNT, stdout) != COUNT;
}
