// Runs each function on each round of the inputs, which it reads, and writes what they store.

#include <stdio.h>
#include <string.h>

extern void (*const functions[])(char *out, const char *in);

static _Alignas(64) char inputs[ROUNDS][INPUT_BYTES], outputs[ROUNDS][OUTPUT_BYTES];

int main(void) {
  if (fread(inputs, sizeof inputs, 1, stdin) != 1)
    return 1;
  for (int index = 0; functions[index]; ++index) {
    memset(outputs, 0x5a, sizeof outputs);
    for (int round = 0; round < ROUNDS; ++round)
      functions[index](outputs[round], inputs[round]);
    fwrite(outputs, sizeof outputs, 1, stdout);
  }
  return 0;
}
