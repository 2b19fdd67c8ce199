// Checks the functions that write_spills.py makes.

#include <stdio.h>
#include <string.h>

static _Alignas(16) unsigned words[OUTPUT / 2 + 2];
static unsigned runs, wrong;

static void runAll(void);

static void run(void (*function)(unsigned *)) {
  for (unsigned word = 0; word < sizeof words / 4; ++word)
    words[word] = 0x89abcdef * (word + 1);
  function(words);
  ++runs;
  // Z and C, from comparing a register with itself.
  wrong += words[OUTPUT / 2] >> 28 != 6;
}

static void expect(int function, int place, int origin, int bytes) {
  if (memcmp((char *)words + OUTPUT + place, (char *)words + origin, bytes) == 0)
    return;
  printf("f%d: the register at %d is not that from %d\n", function, place, origin);
  ++wrong;
}

int main(void) {
  runAll();
  printf("%u functions, %u wrong\n", runs, wrong);
  return wrong != 0;
}
