// DEFINE: %{triple} =
// DEFINE: %{model} = pic
// DEFINE: %{check} = clang --target=%{triple} -O2 -f%{model} -S %s -o %t.s \
// DEFINE:     -mllvm -aarch64-min-jump-table-entries=4 && \
// DEFINE:   lathe-translate --import-asm -mtriple=%{triple} %t.s -o %t.mlir && \
// DEFINE:   FileCheck %s < %t.mlir && lathe-llc %t.mlir -filetype=obj -o %t.o && \
// DEFINE:   llvm-mc -triple=%{triple} -filetype=obj %t.s -o %t.original.o && \
// DEFINE:   llvm-objdump -s -j .text -j .rodata %t.o | tail -n +3 > %t.ours && \
// DEFINE:   llvm-objdump -s -j .text -j .rodata %t.original.o | tail -n +3 | diff - %t.ours

// REDEFINE: %{triple} = aarch64-linux-gnu
// RUN: %{check}
// REDEFINE: %{triple} = armv7a-linux-gnueabihf
// RUN: %{check}
// REDEFINE: %{model} = no-pic
// RUN: %{check}

// CHECK: mach.br_table {{.*}} [0, 1, 2, 3, 4{{.*}}]
void step(int op, int *stack) {
  switch (op) {
  case 0: stack[0] += stack[1]; break;
  case 1: stack[1] *= stack[2]; break;
  case 2: stack[2] ^= stack[3]; break;
  case 3: stack[3] <<= stack[4]; break;
  case 4: stack[4] -= 77; break;
  }
}
