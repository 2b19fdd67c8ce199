// Constants of every kind in a function of more than 1 MiB, which llc cannot assemble.
// RUN: %{run-arm} %s --no-llc | FileCheck %s
// CHECK-COUNT-2: 12345678 7654321 5 40 3.703701

int printf(const char *, ...);
__asm__(".macro constant to, value\nldr \\to, =\\value\n.endm");

int variable = 3;
__thread int perThread = 20;
volatile double factor = 1.234567;

int main(void) {
  long first = 0, second = 0;
  double sum = 0;
  for (volatile int round = 0; round < 3; ++round) {
    __asm__ volatile("ldr %0, =0x12345678" : "=r"(first));
    sum += factor * 1.0000001;
    if (round & 1)
      continue;
    ++variable;
    perThread += 10;
    __asm__ volatile("constant %0, 0x7654321" : "=r"(second));
    __asm__ volatile("b 1f\n.space 1100000\n1:");
  }
  printf("%lx %lx %d %d %f\n", first, second, variable, perThread, sum);
}
