// The scalar intrinsics of arm_acle.h, and the builtins that are single instructions.
// RUN: %{run-arm} %s --driver %S/Inputs/digest.c --target a32 --cflag=-march=armv8-a+crc \
// RUN:   | FileCheck %s
// RUN: %{run-arm} %s --driver %S/Inputs/digest.c --target a64 --cflag=-march=armv8-a+crc \
// RUN:   | FileCheck %s
// CHECK: exclusive_u64

#include "Inputs/digest.h"
#include <arm_acle.h>

#define EXCLUSIVE(X, T)                                                                            \
  X(T, exclusive, ({                                                                               \
      static T cell;                                                                               \
      cell = a;                                                                                    \
      while (__builtin_arm_strex((T)(__builtin_arm_ldrex(&cell) + b), &cell))                      \
        ;                                                                                          \
      __builtin_arm_clrex();                                                                       \
      cell;                                                                                        \
    }))
#define BINARY(X, name) X(u32, name, __##name(a, b))
#define TERNARY(X, name) X(u32, name, __##name(a, b, wideA >> 20))
#define LONG(X, name) X(u32, name, __##name(a, b, wideA * wideB))
#define LANES(X, name)                                                                             \
  BINARY(X, q##name) BINARY(X, uq##name) BINARY(X, sh##name) BINARY(X, uh##name)                   \
  X(u32, s##name, ({ u32 sum = __s##name(a, b); sum + __sel(a, ~b); }))                            \
  X(u32, u##name, ({ u32 sum = __u##name(a, b); sum + __sel(a, ~b); }))
#define HALVES(X, name) BINARY(X, smul##name) TERNARY(X, smla##name)
#define DUAL(X, sign, x) BINARY(X, smu##sign##d##x) TERNARY(X, sml##sign##d##x) LONG(X, sml##sign##ld##x)

#ifdef __aarch64__
#define OWN_CASES(X)                                                                               \
  X(u64, counter, __builtin_readcyclecounter() != 0)                                               \
  X(u64, prefetch, (__pldx(1, 2, 1, &effect), __plix(1, 0, &effect), a))
#else
#define OWN_CASES(X)                                                                               \
  BINARY(X, qadd) BINARY(X, qsub) BINARY(X, sxtab16) BINARY(X, uxtab16) BINARY(X, usad8)           \
  TERNARY(X, usada8) LANES(X, add8) LANES(X, sub8) LANES(X, add16) LANES(X, sub16) LANES(X, asx)   \
  LANES(X, sax) HALVES(X, bb) HALVES(X, bt) HALVES(X, tb) HALVES(X, tt) HALVES(X, wb)              \
  HALVES(X, wt) DUAL(X, a, ) DUAL(X, a, x) DUAL(X, s, ) DUAL(X, s, x)                              \
  X(u32, saturate, __ssat(a, 1) + __ssat(a, 32) * 3 + __usat(b, 0) + __usat(b, 31) * 5)            \
  X(u32, saturate16, __ssat16(a, 9) + __usat16(b, 15) * 3 + __sxtb16(a) * 5 + __uxtb16(b))
#endif

int effect;

#define CASES(X)                                                                                   \
  BINARY(X, crc32b) BINARY(X, crc32h) BINARY(X, crc32w) BINARY(X, crc32cb) BINARY(X, crc32ch)      \
  BINARY(X, crc32cw) OWN_CASES(X)                                                                  \
  X(u64, crc32d, __crc32d(a, b) + 3 * __crc32cd(b, a))                                             \
  X(u64, bits, __cls(a) + 64 * __clsll(b) + __rbitll(a) + __rev16(b) + __ror(a, b))                \
  X(u32, hints, (__builtin_prefetch(&effect + 4), __builtin_prefetch((void *)(long)a, 1, 0),       \
                 __dmb(11), __dsb(15), __isb(15), __yield(), __nop(),                              \
                 __builtin___clear_cache((char *)&effect, (char *)(&effect + 1)), a))              \
  EXCLUSIVE(X, u8) EXCLUSIVE(X, i16) EXCLUSIVE(X, u32) EXCLUSIVE(X, u64)
CASES(DEFINE_CASE)

int main(void) { CASES(RUN_CASE) }
