// Contracts that cannot be met on Arm, with and without optimisation.

// DEFINE: %{case} =
// DEFINE: %{flags} = -I%S/../../.. -g -S -emit-llvm -D%{case} %s -o %t.ll
// DEFINE: %{check} = %t.ll -o %t.s 2>&1 | FileCheck %s --check-prefix=%{case}
// DEFINE: %{fails} = %{clang-a32} -O2 %{flags} && not %{lathe-llc-a32} %{check} \
// DEFINE:   && %{clang-a64} -O3 %{flags} && not %{lathe-llc-a64} %{check} \
// DEFINE:   && %{clang-a64} -O0 %{flags} && not %{lathe-llc-a64} -O0 %{check}

#include "contracts/Contracts.h"

#ifdef __aarch64__
#define SCRATCH "x2"
#else
#define SCRATCH "r2"
#endif
#define FOUR(F, n) F(n##0) F(n##1) F(n##2) F(n##3)
#define SIXTEEN(F, n) FOUR(F, n##0) FOUR(F, n##1) FOUR(F, n##2) FOUR(F, n##3)
#define LOAD(x) unsigned x = *data;
#define STORE(x) *data = x;

void other(void);

void broken(volatile unsigned *data, unsigned count) {
// REDEFINE: %{case} = FUNCTION
// RUN: %{fails}
#ifdef FUNCTION
  // FUNCTION: error: cannot keep this function free of spills: it needs 33 'gpr' registers, {{[0-9]+}} more than the {{[0-9]+}} that it may use
  // FUNCTION: note: registers run out here
  // FUNCTION: broken.c:[[@LINE+2]]:11: note: live there: 16 'gpr' registers for 16 values made here
  LATHE_NO_SPILL_IN_FUNCTION();
  SIXTEEN(LOAD, a)
  SIXTEEN(LOAD, b)
  SIXTEEN(STORE, a) SIXTEEN(STORE, b)
#endif

// REDEFINE: %{case} = CALL
// RUN: %{fails}
#ifdef CALL
  SIXTEEN(LOAD, a)
  do {
    // CALL: broken.c:[[@LINE+2]]:5: error: cannot keep this loop free of spills: it needs 18 'gpr' registers, {{[0-9]+}} more than the {{[0-9]+}} that a call leaves it
    // CALL: broken.c:[[@LINE+2]]:5: note: registers run out here
    LATHE_NO_SPILL_IN_LOOP();
    other();
    SIXTEEN(STORE, a)
  } while (--count);
#endif

// REDEFINE: %{case} = COPY
// RUN: %{fails}
#ifdef COPY
  unsigned a = *data, b = *data;
  do {
    // COPY: broken.c:[[@LINE+2]]:5: error: cannot keep this loop free of copies: it copies {{[23]}} 'gpr' registers
    // COPY: note: live there:
    LATHE_NO_COPY_IN_LOOP();
    unsigned old = *data = a;
    a = b;
    b = old;
  } while (--count);
#endif

// The pin holds round the loop, and so across the call.
// REDEFINE: %{case} = PIN
// RUN: %{fails}
#ifdef PIN
  unsigned sum = 0;
  do {
    // PIN: broken.c:[[@LINE+1]]:5: error: this call overwrites {{[rx]}}2, to which a live value is pinned
    other();
    sum += *data;
    LATHE_PIN(sum, SCRATCH);
  } while (--count);
  *data = sum;
#endif

// REDEFINE: %{case} = WAVES
// RUN: %{fails}
#ifdef WAVES
  // WAVES: error: cannot reach an occupancy of 2: {{.*}}-linux-{{.*}} has no waves
  LATHE_MIN_OCCUPANCY(2);
#endif
}
