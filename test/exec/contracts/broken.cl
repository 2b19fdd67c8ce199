// Contracts that cannot be met.

// DEFINE: %{case} =
// DEFINE: %{level} = 2
// DEFINE: %{fails} = %{clang-gcn} -I%S/../../.. -O%{level} -g -S -emit-llvm -D%{case} %s -o %t.ll \
// DEFINE:   && not %{lathe-llc-gcn} %t.ll -o %t.s 2>&1 | FileCheck %s --check-prefix=%{case}

#include "contracts/Contracts.h"

#define LANE __builtin_amdgcn_workitem_id_x()
#define EACH(i, count) _Pragma("unroll") for (int i = 0; i < count; ++i)

#ifdef CALLEE
__attribute__((noinline)) static void hungry(void) { __asm__ volatile("" ::: "v99"); }
#endif

kernel void broken(global volatile uint16 *data, uint count) {
// REDEFINE: %{case} = SPILL
// RUN: %{fails}
#ifdef SPILL
  LATHE_MIN_OCCUPANCY(8);
  uint16 a = data[LANE], b = data[LANE], c = data[LANE], d = data[LANE], e = data[LANE];
  do {
    // SPILL: broken.cl:[[@LINE+1]]:5: error: cannot keep this loop free of spills: it needs {{8[01]}} 'vgpr' registers, {{[0-9]+}} more than the {{[0-9]+}} that it may use, at an occupancy of 8
    LATHE_NO_SPILL_IN_LOOP();
    // SPILL: note: registers run out here
    // SPILL: broken.cl:[[@LINE+1]]:{{.*}} note: live there: 16 'vgpr' registers for
    a += b, b ^= c, c += d, d ^= e, e += a;
  } while (--count);
  data[LANE] = a + b + c + d + e;
#endif

// Nothing is left of the loop, and its contract passes to the function.
// REDEFINE: %{case} = UNROLLED
// RUN: %{fails}
#ifdef UNROLLED
  LATHE_MIN_OCCUPANCY(8);
  uint16 values[5];
  EACH(i, 5) {
    // UNROLLED: broken.cl:[[@LINE+2]]:5: error: cannot keep this function free of spills
    // UNROLLED: note: this contract is in no loop, so it covers the function
    LATHE_NO_SPILL_IN_LOOP();
    values[i] = data[LANE];
  }
  EACH(i, 5) data[LANE] = values[i];
#endif

// REDEFINE: %{case} = COPY
// RUN: %{fails}
#ifdef COPY
  uint x = LANE;
  do {
    // COPY: broken.cl:[[@LINE+1]]:5: error: cannot keep this loop free of copies: it copies 2 'vgpr' registers
    LATHE_NO_COPY_IN_LOOP();
    // COPY: note: the first goes from v{{[45]}} to v{{[45]}}, here
    LATHE_PIN(x, "v4");
    LATHE_PIN(x, "v5");
  } while (--count);
  data[LANE].x = x;
#endif

// REDEFINE: %{case} = PINS
// RUN: %{fails}
#ifdef PINS
  uint2 pair = data[LANE].xy;
  uint one = LANE;
  LATHE_PIN(pair, "v[4:5]");
  // PINS: broken.cl:[[@LINE+2]]:3: error: cannot put a value in v5: it needs v5, to which a live value is pinned
  // PINS: broken.cl:[[@LINE-2]]:3: note: the pinned value is defined here
  LATHE_PIN(one, "v5");
  data[LANE].xy = pair + one;
#endif

// REDEFINE: %{case} = LANES
// RUN: %{fails}
#ifdef LANES
  uint x = LANE;
  // LANES: broken.cl:[[@LINE+1]]:3: error: cannot pin a value that may differ between lanes to SGPRs
  LATHE_PIN(x, "s8");
  data[0].x = x;
#endif

// REDEFINE: %{case} = HIGH
// RUN: %{fails}
#ifdef HIGH
  // HIGH: error: cannot reach an occupancy of 8: the function uses 71 'vgpr' registers, 7 too many, which leaves 7
  // HIGH: note: this value is in v70
  // HIGH: note: the most are live here
  LATHE_MIN_OCCUPANCY(8);
  uint x = data[LANE].x;
  LATHE_PIN(x, "v70");
  data[LANE].y = x;
#endif

// REDEFINE: %{case} = CHIP
// RUN: %{fails}
#ifdef CHIP
  // CHIP: error: cannot reach an occupancy of 9: a SIMD of gfx942 holds at most 8 waves
  LATHE_MIN_OCCUPANCY(9);
#endif

// REDEFINE: %{case} = LDS
// RUN: %{fails}
#ifdef LDS
  // LDS: error: cannot reach an occupancy of 4: a workgroup has 20000 bytes of LDS, 3616 too many, which leaves 3
  LATHE_MIN_OCCUPANCY(4);
  local volatile uint shared[5000];
  shared[count] = 1;
#endif

// REDEFINE: %{case} = CALLEE
// RUN: %{fails}
#ifdef CALLEE
  // CALLEE: error: cannot reach an occupancy of 8: with its callees and its spill code, the function uses 100 vector registers, 36 too many
  LATHE_MIN_OCCUPANCY(8);
  hungry();
#endif

// REDEFINE: %{case} = ZERO
// RUN: %{fails}
#ifdef ZERO
  // ZERO: broken.cl:[[@LINE+1]]:3: error: an occupancy must be a positive number of waves
  LATHE_MIN_OCCUPANCY(0);
#endif
}

// Unoptimised, the kernel only calls the function that has the contracts.
// REDEFINE: %{level} = 0
// REDEFINE: %{case} = SPILL
// RUN: %{fails}
// REDEFINE: %{case} = LDS
// RUN: %{fails}
