// RUN: %{run-arm} %s --no-llc --cflag=-ffp-model=strict --cflag=-w \
// RUN:   --cflag=-Xclang --cflag=-fexperimental-strict-floating-point \
// RUN:   --cflag=-Xclang --cflag=-fexperimental-max-bitint-width=256 > %t
// RUN: head -n 9 %t | FileCheck %s --match-full-lines
// RUN: tail -n 9 %t | FileCheck %s --match-full-lines

// What llc gets wrong on one target at least, with the values that IEEE 754 gives.

#include <fenv.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define BITS(value) \
  ({ __auto_type copy = value; uint32_t bits = 0; memcpy(&bits, &copy, sizeof copy); bits; })
#define RAISED(value) (feclearexcept(FE_ALL_EXCEPT), (void)(value), fetestexcept(FE_ALL_EXCEPT))

static volatile int32_t zero = 0, odd = (1 << 24) + 1;
static volatile int64_t longOdd = -(1LL << 62) - 1, aboveTie = (1LL << 62) + (1LL << 54) + 1;
static volatile float third = 1.0f / 3, notANumber = __builtin_nanf("");
static volatile _BitInt(256) one = 1;

int main(void) {
  // CHECK:      0 4b800001 de800000 3556 2
  // CHECK-NEXT: 0 4b800000 de800001 3555 3
  // CHECK-NEXT: 0 4b800000 de800000 3555 0
  // CHECK-NEXT: 0 4b800000 de800000 3555 1
  const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST};
  for (int index = 0; index < 4; ++index) {
    fesetround(modes[index]);
    printf("%x %x %x %x %d\n", BITS((float)zero), BITS((float)odd), BITS((float)longOdd),
           BITS((_Float16)third), __builtin_flt_rounds());
  }

  // CHECK-NEXT: inexact 1
  printf("inexact %d\n", RAISED((int)third) == FE_INEXACT);
  // CHECK-NEXT: signalling 1
  printf("signalling %d\n", RAISED(notANumber < third) == FE_INVALID);
  // CHECK-NEXT: quiet 0
  printf("quiet %d\n", RAISED(__builtin_isless(notANumber, third)));
  // CHECK-NEXT: rounded once 5e81
  printf("rounded once %x\n", BITS((__bf16)aboveTie));
  // CHECK-NEXT: beyond the range ff800000
  printf("beyond the range %x\n", BITS((float)(-one << 200)));
}
