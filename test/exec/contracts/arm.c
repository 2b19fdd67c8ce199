// Contracts that can be met. llc's code gives the reference, and GCC builds the file too.

// DEFINE: %{run} = %{run-arm} %s --cflag=-I%S/../../.. --small-budget gpr=24,vector=16
// RUN: %{run}
// RUN: %{run} --cflag=-O3 --lathe-flag=-O0
// RUN: %{gcc-a64} -I%S/../../.. -Wall -Wno-unknown-pragmas -Werror %s -o %t && %{qemu-a64} %t
// RUN: %{clang-a32} -I%S/../../.. -O2 -S -emit-llvm %s -o - | %{lathe-llc-a32} | FileCheck %s --check-prefixes=CHECK,A32
// RUN: %{clang-a64} -I%S/../../.. -O2 -S -emit-llvm %s -o - | %{lathe-llc-a64} | FileCheck %s --check-prefixes=CHECK,A64

#include "contracts/Contracts.h"

int printf(const char *, ...);

#ifdef __aarch64__
#define VECTOR "v20"
#define CORE "x9"
#define SAVED "x21"
#else
#define VECTOR "q12"
#define CORE "r5"
#define SAVED "r7"
#endif
#define EACH(i, count) _Pragma("unroll") for (int i = 0; i < count; ++i)
#define FUNCTION __attribute__((noinline)) unsigned

typedef unsigned Lanes __attribute__((vector_size(16)));

// CHECK-LABEL: pins:
// A32-DAG:     vadd.i32 q12, {{.*}}q12
// A32-DAG:     mul r5, {{.*}}r5
// A64-DAG:     add v20.4s, {{.*}}v20.4s
// A64-DAG:     mul w9, {{.*}}w9
FUNCTION pins(const Lanes *data, unsigned count) {
  LATHE_NO_SPILL_IN_FUNCTION();
  Lanes sums = {1, 2, 3, 4};
  unsigned power = 1;
#pragma nounroll
  for (unsigned i = 0; i < count; ++i) {
    LATHE_NO_COPY_IN_LOOP();
    sums += data[i];
    power *= count;
    LATHE_PIN(sums, VECTOR);
    LATHE_PIN(power, CORE);
  }
  return sums[0] * sums[1] + sums[2] * sums[3] + power;
}

// CHECK-LABEL: across_calls:
// CHECK:       bl pins
// A32:         add r7, {{.*}}r7
// A64:         add w21, {{.*}}w21
FUNCTION across_calls(const Lanes *data, unsigned count) {
  unsigned sum = 0;
#pragma nounroll
  for (unsigned i = 0; i < count; ++i) {
    LATHE_NO_SPILL_IN_LOOP();
    sum += pins(data, i);
    LATHE_PIN(sum, SAVED);
  }
  return sum;
}

// The old value is another variable, which the pin leaves alone.
FUNCTION previous(const unsigned *data, unsigned count) {
  unsigned sum = 0, last = 0;
#pragma nounroll
  for (unsigned i = 0; i < count; ++i) {
    unsigned now = data[i];
    LATHE_PIN(now, CORE);
    sum += now * last;
    last = now;
  }
  return sum;
}

FUNCTION idle_values(volatile unsigned *data, unsigned count) {
  unsigned idle[32], late[3], x = count;
  EACH(i, 3) late[i] = data[i + 5];
  EACH(i, 32) idle[i] = data[i];
  EACH(i, 32) x += idle[i] * idle[31 - i];
#pragma nounroll
  for (unsigned round = count; round != 0; --round) {
    LATHE_NO_SPILL_IN_LOOP();
#pragma nounroll
    for (unsigned turn = round; turn != 0; --turn)
      x = x * x + turn;
    EACH(i, 3) x = x * 3 ^ late[i];
  }
  EACH(i, 32) data[i] = idle[i] ^ x;
  return x;
}

int main(void) {
  static union {
    Lanes lanes[8];
    unsigned words[32];
  } data;
  for (volatile unsigned i = 0; i < 32; ++i)
    data.words[i] = i * i + 7;
  printf("%u\n", pins(data.lanes, 8));
  printf("%u\n", across_calls(data.lanes, 8));
  printf("%u\n", previous(data.words, 32));
  printf("%u\n", idle_values(data.words, 5));
  printf("%u\n", previous(data.words, 31));
  return 0;
}
