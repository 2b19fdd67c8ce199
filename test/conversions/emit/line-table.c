// With -g, each instruction has its source line, and the code stays as it was.
//
// DEFINE: %{clang} =
// DEFINE: %{lathe} =
// DEFINE: %{check} = %{clang} -O2 -g -S -emit-llvm %s -o - | %{lathe} -filetype=obj -o %t.o \
// DEFINE:   && llvm-dwarfdump-22 --verify --quiet %t.o \
// DEFINE:   && ld.lld-22 -shared %t.o -o %t.so && llvm-objdump -d -l %t.so | FileCheck %s \
// DEFINE:   && llvm-nm %t.so | sed -n "s/ . mix$//p" | sed s/^/0x/ | llvm-symbolizer-22 --obj=%t.so \
// DEFINE:   | FileCheck %s --check-prefix=START \
// DEFINE:   && %{clang} -O2 -S -emit-llvm %s -o - | %{lathe} -filetype=obj -o %t.plain.o \
// DEFINE:   && llvm-objdump -h %t.plain.o | not grep debug \
// DEFINE:   && llvm-objdump -s -j .text %t.o | tail -n +3 > %t.text \
// DEFINE:   && llvm-objdump -s -j .text %t.plain.o | tail -n +3 | diff - %t.text
// REDEFINE: %{clang} = %{clang-gcn}
// REDEFINE: %{lathe} = %{lathe-llc-gcn}
// RUN: %{check}
// REDEFINE: %{clang} = %{clang-a32}
// REDEFINE: %{lathe} = %{lathe-llc-a32}
// RUN: %{check}
// REDEFINE: %{clang} = %{clang-a64}
// REDEFINE: %{lathe} = %{lathe-llc-a64}
// RUN: %{check}

// CHECK:      line-table.c:[[#@LINE+2]]
// CHECK-NEXT: mul
static int product(int a, int b) { return a * b; }

// START:      mix
// START-NEXT: line-table.c:{{[1-9]}}
__attribute__((used)) int mix(int a, int b, int c) {
  int x = product(a, b);
  // CHECK:      line-table.c:[[#@LINE+2]]
  // CHECK-NEXT: {{xor|eor}}
  return x ^ c;
}
