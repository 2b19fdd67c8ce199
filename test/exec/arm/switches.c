// Jump tables and computed goto.
// RUN: %{run-arm} %s --driver %S/Inputs/digest.c --work %t | FileCheck %s
// RUN: llvm-objdump -d %t/armv7a/lathe-llc/*.o | FileCheck %s --check-prefix=A32
// RUN: llvm-objdump -d %t/aarch64/lathe-llc/*.o | FileCheck %s --check-prefix=A64
// RUN: %{run-arm} %s --driver %S/Inputs/digest.c --cflag=-O0 --lathe-flag=-O0 | FileCheck %s
// CHECK: interpret_u32
// A32: add pc, pc, r{{[0-9]+}}, lsl #2
// A64: br x

#include "Inputs/digest.h"

volatile u32 effect;

#define EIGHT(n)                                                                                   \
  case (n): r += effect;                                                                           \
  case (n) + 1: r ^= 5; break;                                                                     \
  case (n) + 2: case (n) + 9: effect = r; r = 77; break;                                           \
  case (n) + 3: r *= r; break;                                                                     \
  case (n) + 5: continue;                                                                          \
  case (n) + 6: r -= i; effect = 1; break;                                                         \
  case (n) + 7: r <<= 3; break;                                                                    \
  case (n) + 11 ... (n) + 14: r = ~r; break;

// Tries the values around `a`, and those around each group of cases.
#define SWEEP(T, centre, cases)                                                                    \
  ({                                                                                               \
    u64 r = b;                                                                                     \
    for (int i = -20; i < 140; ++i) {                                                              \
      switch ((T)(i & 1 ? a + i / 2 : (centre) + i / 2)) {                                         \
        cases default : r += 3;                                                                    \
      }                                                                                            \
      r = r * 3 + 1;                                                                               \
    }                                                                                              \
    r;                                                                                             \
  })

static u32 interpret(u64 program, u32 value) {
  static const void *labels[] = {&&add, &&triple, &&skip, &&rotate, &&negate, &&mix, &&far, &&add};
  static const int distances[] = {&&stop - &&add, &&triple - &&add, &&mix - &&add, 0};
  u32 other = 1;
#define NEXT goto *(program >>= 3, program ? labels[program & 7] : &&stop)
  NEXT;
add:
  value += other++;
  NEXT;
triple:
  value *= 3;
  NEXT;
skip:
  program >>= 3;
  NEXT;
rotate:
  value = value << 5 | value >> 27;
  NEXT;
negate:
  value = -value;
  NEXT;
mix:
  other ^= value;
  NEXT;
far:
  goto *(&&add + distances[value & 3]);
stop:
  return value + other;
}

#define CASES(X)                                                                                   \
  X(u32, from_zero, SWEEP(u32, 0, EIGHT(0)))                                                       \
  X(i8, around_zero, SWEEP(i8, -7, EIGHT(-7)))                                                     \
  X(u8, around_sign, SWEEP(u8, 120, EIGHT(120) EIGHT(140)))                                        \
  X(i16, groups, SWEEP(i16, a & 2 ? 990 : 0, EIGHT(3) EIGHT(1000) case 500 : r = 9; break;))       \
  X(i32, at_the_ends, SWEEP(u32, 0x7fffffe0u, EIGHT(0x7ffffff1u) EIGHT(0x80000000u)))              \
  X(u64, wide, SWEEP(u64, 0xfffffff8ull, EIGHT(0xfffffffaull) EIGHT(0)))                           \
  X(u32, interpret, interpret(wideA, b))
CASES(DEFINE_CASE)

int main(void) { CASES(RUN_CASE) }
