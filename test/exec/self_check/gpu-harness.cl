// DEFINE: %{run} = %{run-gpu} %s --kernel add --block 4
// RUN: %{run} --arg 'i32[4]=10,20' --arg 'i32[4]=iota' --arg i32=1 | FileCheck %s
// RUN: not %{run} --arg 'i32[4]=random' --arg 'i32[4]=0' --arg i32=0 2>&1 | FileCheck %s --check-prefix=IDLE

// The harness fills and prints the buffers, and fails if the kernel changes none.
// CHECK:      arg0: 11 22 13 24
// CHECK-NEXT: arg1: 0 1 2 3
// IDLE: error: the kernel changes no buffer

#include "gcn.h"

kernel void add(global int *sum, global const int *x, int bias) {
  sum[local_x()] += x[local_x()] + bias;
}
