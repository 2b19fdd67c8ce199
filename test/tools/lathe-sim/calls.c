// LLVM's code for calls, the stack, and addresses that the loader fills in, against the host.
//
// RUN: clang-22 -O1 %s -o %t.host && %t.host > %t.expected
//
// DEFINE: %{flags} =
// DEFINE: %{check} = clang-22 --target=amdgcn-amd-amdhsa -nogpulib -fvisibility=default -fPIC \
// DEFINE:     %{flags} -c %s -o %t.o && ld.lld -shared %t.o -o %t.hsaco \
// DEFINE:   && head -c 400 /dev/zero > %t.out \
// DEFINE:   && lathe-sim %t.hsaco --kernel k --grid 1 --block 100 --arg buf:%t.out --arg i32:3 2>&1 | count 0 \
// DEFINE:   && cmp %t.out %t.expected
//
// REDEFINE: %{flags} = -mcpu=gfx900 -O2
// RUN: %{check}
// REDEFINE: %{flags} = -mcpu=gfx90a -O0
// RUN: %{check}
// REDEFINE: %{flags} = -mcpu=gfx942 -O2 -mllvm -amdgpu-kernarg-preload-count=2
// RUN: %{check}
// REDEFINE: %{flags} = -mcpu=gfx950 -O0
// RUN: %{check}

#define OUTLINE __attribute__((noinline))

int table[4] = {11, 22, 33, 44};
int *pointers[2] = {&table[1], &table[3]};

OUTLINE int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
OUTLINE static int lookUp(int n) { return *pointers[n & 1] + table[n & 3]; }

OUTLINE int sumOfSquares(int n) {
  volatile int squares[n + 1];
  for (int i = 0; i <= n; ++i)
    squares[i] = i * i;
  return squares[n] + squares[n / 2] + lookUp(n);
}

int (*functions[3])(int) = {fibonacci, lookUp, sumOfSquares};

#ifdef __AMDGCN__
__attribute__((amdgpu_kernel)) void k(__attribute__((address_space(1))) int *out, int count) {
  int i = __builtin_amdgcn_workitem_id_x();
  out[i] = functions[i % count](i % 8);
}
#else
#include <stdio.h>

int main(void) {
  for (int i = 0; i < 100; ++i) {
    int result = functions[i % 3](i % 8);
    fwrite(&result, sizeof result, 1, stdout);
  }
}
#endif
