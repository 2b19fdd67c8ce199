// qemu checks landing pads in a program whose objects all have the property, so this one has no libc.
// DEFINE: %{build} = %{clang-a64} -O2 -ffreestanding -S -emit-llvm %s -o %t.ll
// DEFINE: %{link} = %{lathe-llc-a64} -filetype=obj %t.ll -o %t.o && ld.lld -static %t.o -o %t

// RUN: %{build} -mbranch-protection=standard && %{link}
// RUN: llvm-readelf --notes %t | FileCheck %s
// RUN: %{qemu-a64} %t
// CHECK: aarch64 feature: BTI, PAC, GCS

// RUN: %{build} -mbranch-protection=bti+pac-ret+leaf+b-key && %{link}
// RUN: %{qemu-a64} %t

// Without the pads the same program is stopped, and so is one that changes a signed address.
// RUN: %{build} && %{link} -z force-bti 2> /dev/null
// RUN: not --crash %{qemu-a64} %t
// RUN: %{build} -DDIVERT && %{link}
// RUN: %{qemu-a64} %t
// RUN: %{build} -DDIVERT -mbranch-protection=pac-ret && %{link}
// RUN: not --crash %{qemu-a64} %t

#define APART __attribute__((noinline))

static volatile int one = 1;
static long resumption[2];

APART void leave(int status) {
  register long x0 __asm__("x0") = status, x8 __asm__("x8") = 93;
  __asm__ volatile("svc 0" : : "r"(x0), "r"(x8));
}

__attribute__((naked, returns_twice)) int mark(long *place) {
  __asm__("mov x1, sp\nstp x30, x1, [x0]\nmov x0, 0\nret");
}
__attribute__((naked, noreturn)) void resume(long *place) {
  __asm__("ldp x2, x1, [x0]\nmov sp, x1\nmov x0, 1\nbr x2");
}

static int increment(int x) { return x + 1; }
static int (*volatile pointer)(int) = increment;

APART int jump(int x) { return pointer(x); }
APART int call(int x) { return pointer(x) + jump(x); }

APART int choose(int x) {
#define CASE(n)                                                                                    \
  case n:                                                                                          \
    return call(n * n) * one + n;
  switch (x) {
    CASE(0) CASE(1) CASE(2) CASE(3) CASE(4) CASE(5) CASE(6) CASE(7) CASE(8) CASE(9)
  }
  return 0;
}

APART int go(int x) {
  static void *const labels[] = {&&first, &&second};
  goto *labels[x];
first:
  return one;
second:
  return call(3);
}

APART int isUnsigned(void) { return (unsigned long)__builtin_return_address(0) >> 48 == 0; }

APART void divert(void);

// One forged address in 128 passes by chance, so this asks for several, each with another stack.
APART void succeed(void) {
  static int count;
  if (++count < 8)
    divert();
  leave(count != 8);
}

APART void divert(void) {
  ((void *volatile *)__builtin_frame_address(0))[1] = succeed;
  pointer(0);
  one = 1;
}

void _start(void) {
#ifdef DIVERT
  divert();
  leave(1);
#endif
  if (!mark(resumption))
    resume(resumption);
  leave(choose(3 * one) + go(one) + isUnsigned() != 23 + 8 + 1);
}
