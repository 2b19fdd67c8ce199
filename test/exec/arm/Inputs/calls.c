#define SELF gcc_
#define OTHER lathe_
#include "calls.h"

void lathe_run(void);
int apply(int (*function)(int), int a, int b);

static int square(int x) { return x * x; }

int main(void) {
  lathe_run();
  gcc_run();
  printf("apply %d\n", apply(square, 3, 4));
}
