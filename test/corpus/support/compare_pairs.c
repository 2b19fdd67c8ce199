// Runs pairs of functions on the same inputs, and compares what they store. harness/pairs.py writes
// the table, and the file of inputs that the only argument names.

#include <stdio.h>
#include <string.h>

struct Format {
  int bytes;
  int fractionBits; // Zero for an integer.
};

struct Pair {
  const char *name;
  void (*expected)(const void *, void *);
  void (*actual)(const void *, void *);
  int firstInput, outputBytes;
  struct Format output;
  int mayFlush;
};

#include "pairs.inc"

typedef unsigned char Byte;

static _Alignas(16) Byte inputs[kInputBytes];

static int countBits(const Byte *lane, int first, int end) {
  int count = 0;
  for (int bit = first; bit < end; ++bit)
    count += lane[bit / 8] >> bit % 8 & 1;
  return count;
}

// Makes all NaNs alike, and where that is allowed all denormals and zeros.
static void normalize(Byte *data, const struct Pair *pair) {
  int bytes = pair->output.bytes, fraction = pair->output.fractionBits, sign = 8 * bytes - 1;
  for (Byte *lane = data; fraction != 0 && lane < data + pair->outputBytes; lane += bytes) {
    int exponentBits = countBits(lane, fraction, sign);
    if (exponentBits == sign - fraction && countBits(lane, 0, fraction) != 0)
      memset(lane, 0xff, bytes);
    if (exponentBits == 0 && pair->mayFlush)
      memset(lane, 0, bytes - 1);
  }
}

static void dump(const char *label, const Byte *data) {
  printf("  %-8s", label);
  for (int at = 0; at < 32; ++at)
    printf("%s%02x", at % 4 == 0 ? " " : "", data[at]);
  printf("\n");
}

static int agree(const struct Pair *pair) {
  static _Alignas(16) Byte expected[kOutputBytes + kSlot], actual[kOutputBytes + kSlot];
  // A store beyond the end of the result shows in the margin.
  int size = pair->outputBytes + 32;
  for (int round = 0; round < kRounds; ++round) {
    const Byte *in = inputs + pair->firstInput + round * kSlot;
    memset(expected, 1, size);
    memset(actual, 1, size);
    pair->expected(in, expected);
    pair->actual(in, actual);
    if (memcmp(expected, actual, size) == 0)
      continue;
    normalize(expected, pair);
    normalize(actual, pair);
    int at = 0;
    while (at < size && expected[at] == actual[at])
      ++at;
    if (at == size)
      continue;
    printf("%s differs at byte %d\n", pair->name, at);
    dump("first", in);
    dump("second", in + kSlot);
    dump("expected", expected + at / 32 * 32);
    dump("actual", actual + at / 32 * 32);
    fflush(stdout);
    return 0;
  }
  return 1;
}

int main(int argc, char **argv) {
  FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
  if (!file || fread(inputs, kInputBytes, 1, file) != 1)
    return 2;
  int count = sizeof pairs / sizeof *pairs, failures = 0;
  for (int index = 0; index < count; ++index)
    failures += !agree(&pairs[index]);
  printf("%d of %d operations differ\n", failures, count);
  return failures != 0;
}
