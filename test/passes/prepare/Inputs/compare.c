// Runs each function before and after preparation on the same inputs, and compares what they store.

#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { kBytes = 1024, kRounds = 100 };

struct Format {
  int bytes;
  int fractionBits; // Zero for an integer.
};

struct Case {
  const char *name;
  void (*original)(const void *, void *);
  void (*prepared)(const void *, void *);
  struct Format input, output;
};

#include "cases.inc"

// What the prepared code of other targets calls.
float reciprocal(float x) { return 1 / x; }
int32_t __aeabi_idiv(int32_t a, int32_t b) { return a / b; }
uint32_t __aeabi_uidiv(uint32_t a, uint32_t b) { return a / b; }
int64_t __aeabi_ldivmod(int64_t a, int64_t b) { return a / b; }
uint64_t __aeabi_uldivmod(uint64_t a, uint64_t b) { return a / b; }

typedef unsigned __int128 Bits;

static uint64_t next(void) {
  static uint64_t state = 1;
  state = state * 6364136223846793005 + 1442695040888963407;
  return state >> 32;
}

static Bits lowBits(int count) { return count == 128 ? ~(Bits)0 : ((Bits)1 << count) - 1; }

static Bits pickInteger(int bits) {
  Bits any = (Bits)next() << 96 | (Bits)next() << 64 | next() << 32 | next();
  Bits power = (Bits)1 << next() % bits;
  Bits choices[] = {any, any,   any & (power - 1), any | -power,      0,
                    -1,  power, power - 1,         lowBits(bits) / 2, ~(lowBits(bits) / 2)};
  return choices[next() % 10] & lowBits(bits);
}

static Bits pick(struct Format format) {
  int bits = 8 * format.bytes, fractionBits = format.fractionBits;
  if (fractionBits == 0)
    return pickInteger(bits);
  Bits top = lowBits(bits - 1 - fractionBits), fraction = pickInteger(fractionBits);
  Bits exponents[] = {0, top, next(), top / 2 + next() % 4 - 1, top / 2 + next() % 70};
  Bits exponent = exponents[next() % 5] & top;
  // What a signalling NaN gives is often a matter of choice.
  if (exponent == top && fraction != 0)
    fraction |= (Bits)1 << (fractionBits - 1);
  return (Bits)(next() % 2) << (bits - 1) | exponent << fractionBits | fraction;
}

static void unifyNans(uint8_t *data, struct Format format) {
  Bits magnitude = lowBits(8 * format.bytes - 1);
  for (int at = 0; format.fractionBits != 0 && at < kBytes; at += format.bytes) {
    Bits value = 0;
    memcpy(&value, data + at, format.bytes);
    if ((value & magnitude) > (magnitude & ~lowBits(format.fractionBits)))
      memset(data + at, 0xff, format.bytes);
  }
}

static void dump(const char *label, const uint8_t *data) {
  printf("  %-8s", label);
  for (int at = 0; at < 32; ++at)
    printf("%s%02x", at % 4 == 0 ? " " : "", data[at]);
  printf("\n");
}

static int agrees(const struct Case *test) {
  static _Alignas(16) uint8_t in[kBytes], expected[kBytes], actual[kBytes];
  for (int round = 0; round < kRounds; ++round) {
    for (int slot = 0; slot < 768; slot += 256) {
      for (int at = 0; at < 128; at += test->input.bytes) {
        Bits value = pick(test->input);
        memcpy(in + slot + at, &value, test->input.bytes);
      }
    }
    memset(expected, 1, kBytes);
    memset(actual, 1, kBytes);
    test->original(in, expected);
    test->prepared(in, actual);
    if (memcmp(expected, actual, kBytes) == 0)
      continue;
    unifyNans(expected, test->output);
    unifyNans(actual, test->output);
    if (memcmp(expected, actual, kBytes) != 0) {
      printf("%s differs\n", test->name);
      dump("first", in);
      dump("second", in + 256);
      dump("expected", expected);
      dump("actual", actual);
      return 0;
    }
  }
  return 1;
}

int main(void) {
  int count = sizeof cases / sizeof *cases, failures = 0;
  for (int index = 0; index < count; ++index)
    failures += !agrees(&cases[index]);
  printf("%d of %d operations differ\n", failures, count);
  return failures != 0;
}
