// RUN: %{run-arm} %s | FileCheck %s
// RUN: not %{run-arm} %s --driver %S/Inputs/print-own-path.c 2>&1 | FileCheck %s --check-prefix=DIFFER
// RUN: not %{run-arm} %s --cflag=-DSILENT 2>&1 | FileCheck %s --check-prefix=SILENT

// The harness runs both targets, and fails if the two builds differ or print nothing.
// CHECK-COUNT-2: sum 42
// DIFFER: error: the outputs differ on armv7a
// SILENT: error: the program prints nothing

#include <stdio.h>

int main(int argc, char **argv) {
#ifndef SILENT
  printf("sum %d\n", argc + 41);
#endif
  return 0;
}
