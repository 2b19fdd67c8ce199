// Runs the functions case_0, case_1, ... on varied inputs, and prints a hash of each one's results.

#include "cases.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { kMaxCases = 4096, kRounds = 64 };

// `\@` counts the uses of the macro. Cases that do not exist are null.
extern const struct {
  void (*run)(void *, const Inputs *);
  const char *name;
} cases[kMaxCases];
__asm__(".pushsection .data\n"
        ".balign 8\n"
        "cases:\n"
        ".macro entry\n"
        ".weak case_\\@, name_\\@\n"
        ".dc.a case_\\@, name_\\@\n"
        ".endm\n"
        ".rept 4096\n"
        "entry\n"
        ".endr\n"
        ".popsection");

static uint32_t next(void) {
  static uint64_t state = 1;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return state >> 33;
}

// Small numbers and the ends of the signed range, in lanes of `size` bytes, among random ones.
static void fillIntegers(uint8_t *bytes, unsigned size) {
  for (unsigned at = 0; at < 64; at += size) {
    uint64_t lane = (uint64_t)next() << 40 ^ (uint64_t)next() << 20 ^ next();
    unsigned kind = next() % 4;
    if (kind == 0)
      lane = (int64_t)(next() % 5) - 2;
    else if (kind == 1)
      lane = next() % 2 ? (int64_t)(next() % 80) - 40 : (1ull << (size * 8 - 1)) - next() % 2;
    memcpy(bytes + at, &lane, size);
  }
}

static double makeFloat(void) {
  return next() % 3 ? ((int)(next() % 2000001) - 1000000) / 977.0 : ((int)(next() % 9) - 4) / 2.0;
}

static void fill(Inputs *in, unsigned round) {
  static const float kSpecial[] = {NAN, INFINITY, -INFINITY, -0.0f, 0.0f, 1.5f, -7.25f};
  for (unsigned operand = 0; operand < 3; ++operand) {
    fillIntegers(in->integers[operand], 1 << round % 4);
    for (unsigned lane = 0; lane < 16; ++lane) {
      in->floats[operand][lane] = makeFloat();
      in->doubles[operand][lane / 2] = makeFloat();
      in->special[operand][lane] = kSpecial[next() % 7];
    }
  }
}

int main(void) {
  static Inputs inputs[kRounds];
  for (unsigned round = 0; round < kRounds; ++round)
    fill(&inputs[round], round);
  for (unsigned index = 0; index < kMaxCases && cases[index].run; ++index) {
    uint32_t hash = 2166136261u;
    for (unsigned round = 0; round < kRounds; ++round) {
      _Alignas(16) uint8_t out[128];
      memset(out, 0x5a, sizeof out);
      cases[index].run(out, &inputs[round]);
      for (unsigned at = 0; at < sizeof out; ++at)
        hash = (hash ^ out[at]) * 16777619u;
    }
    printf("%08x %u %s\n", hash, index, cases[index].name);
  }
  return cases[kMaxCases - 1].run != NULL;
}
