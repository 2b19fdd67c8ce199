// The source of the a32 and a64 fixtures: a jump table, calls, a stack object, a global, vectors
// that live across a call and inline assembly.

typedef int Vector __attribute__((vector_size(16)));

extern int bias;
void fill(int *four, int seed);

int program(int choice, int x) {
  Vector a, b;
  fill((int *)&a, x);
  Vector squares = a * a;
  fill((int *)&b, choice);
  b += squares;
  long wide = x;
  __asm__("add %0, %0, %1" : "+r"(wide) : "r"((long)bias));
  x = wide;
  switch (choice) {
  case 0: return b[0] + x;
  case 1: return b[1] - x;
  case 2: return b[2] * x;
  case 3: return b[3] ^ x;
  case 4: return x << 3;
  case 5: return x | 64;
  case 6: return -x;
  case 7: return ~x;
  }
  return 0;
}
