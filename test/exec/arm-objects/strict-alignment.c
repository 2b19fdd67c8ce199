// With strict-align, a packed structure is accessed by bytes. qemu checks no alignment, so the
// instructions are checked too. long-calls leaves no `bl`.
// RUN: %{run-arm} %s --cflag=-mno-unaligned-access --target a64
// RUN: %{run-arm} %s --cflag=-mno-unaligned-access --cflag=-mlong-calls --target a32
// RUN: %{clang-a64} -O2 -mno-unaligned-access -S -emit-llvm %s -o - | %{lathe-llc-a64} -o - \
// RUN:   | FileCheck %s
// RUN: %{clang-a32} -O2 -mno-unaligned-access -mlong-calls -S -emit-llvm %s -o - \
// RUN:   | %{lathe-llc-a32} -o - | FileCheck %s --implicit-check-not='{{\sbl }}'

int printf(const char *, ...);

typedef int i32x4 __attribute__((vector_size(16)));
struct __attribute__((packed)) Record {
  char tag;
  short half;
  int word;
  long long wide;
  float real;
  double precise;
  const char *text;
  i32x4 lanes;
  char block[11];
};

// CHECK-LABEL: update:
// CHECK-NOT:   {{(ld|st)(u?rs?[hw]?|rd|p|1|1\.16|1\.32|1\.64) [^[]*\[[rx][0-9]}}
// CHECK:       .size update
__attribute__((noinline)) void update(struct Record *to, const struct Record *from) {
  to->half = from->half * 3;
  to->word = from->word * 5;
  to->wide = from->wide * 7;
  to->real = from->real + 1;
  to->precise = from->precise + 2;
  to->text = from->text + 1;
  to->lanes = from->lanes + from->lanes;
  __builtin_memcpy(to->block, from->block, sizeof to->block);
}

struct Record records[2] = {
    {1, -300, 0x1234567, -0x123456789abc, 1.5f, 0.1, " text", {1, -2, 3 << 20, 4}, "ten bytes."}};

int main(void) {
  struct Record *r = records + 1;
  update(r, records);
  printf("%d %x %llx %a %a %s %d %d %s\n", r->half, r->word, r->wide, r->real, r->precise, r->text,
         r->lanes[1], r->lanes[2], r->block);
}
