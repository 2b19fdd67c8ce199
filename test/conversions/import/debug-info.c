// RUN: %{clang-a64} -O2 -S -emit-llvm %s -o - | %{lathe-llc-a64} -o - | grep -P "^\t[a-z]" > %t.plain.s
// RUN: %{clang-a64} -O2 -c -emit-llvm -g %s -o - | %{lathe-llc-a64} -o - | grep -P "^\t[a-z]" > %t.debug.s
// RUN: diff %t.plain.s %t.debug.s
// RUN: %{clang-a64} -O2 -S -emit-llvm -g -DBAD %s -o - | not %{lathe-llc-a64} 2>&1 | FileCheck %s

// Debug information does not change the code, and it puts an error in the source.
int scale(int x) {
  int twice = x + x;
#ifdef BAD
  // CHECK: debug-info.c:[[#@LINE+2]]:3: error:
  // CHECK: (in function 'scale')
  __asm__("nonsense");
#endif
  return twice + 5;
}
