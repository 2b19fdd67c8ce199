// Lathe's code calls GCC's, which is Thumb on ARMv7, and is called by it.
// RUN: %{run-arm} %s --driver %S/Inputs/calls.c | FileCheck %s

// CHECK:      narrow -52
// CHECK-NEXT: pairs 25769803771
// CHECK-NEXT: many -50
// CHECK-NEXT: gaps 36.25
// CHECK-NEXT: spilled 222
// CHECK-NEXT: homogeneous 16 -2
// CHECK-NEXT: split 5 12 -2
// CHECK-NEXT: late 57 90
// CHECK-NEXT: indirect 7 -7
// CHECK-NEXT: vectors 47 86
// CHECK:      apply 32

#define SELF lathe_
#define OTHER gcc_
#include "Inputs/calls.h"

int apply(int (*function)(int), int a, int b) { return function(a) + function(b) + a + b; }
