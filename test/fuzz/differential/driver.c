// Runs a generated program on Arm: the input comes from standard input, and the output goes to
// standard output. OUTPUT_SIZE and SCALARS are defined on the command line.

#include <unistd.h>

void run(char *output, const char *input, unsigned, unsigned long long);

static _Alignas(64) char input[1 << 16], output[OUTPUT_SIZE];

int main(void) {
  if (read(0, input, sizeof input) <= 0)
    return 1;
  run(output, input, SCALARS);
  return write(1, output, sizeof output) != sizeof output;
}
