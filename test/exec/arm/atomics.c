// Every atomic operation at every size, with the neighbouring bytes watched, and from four threads.
// RUN: %{run-arm} %s --driver %S/Inputs/digest.c --cflag=-w | FileCheck %s
// RUN: %{run-arm} %s --driver %S/Inputs/digest.c --cflag=-w --cflag=-O0 --lathe-flag=-O0 \
// RUN:   --no-llc | FileCheck %s
// RUN: %{run-arm} %s --driver %S/Inputs/digest.c --cflag=-w --target a64 --work %t \
// RUN:   --cflag=-march=armv8.1-a | FileCheck %s
// RUN: llvm-objdump -d %t/aarch64/lathe-llc/*.o | FileCheck %s --check-prefix=LSE
// CHECK: compare_u64
// CHECK: counts: 128 14464 80000 80000 80000 80000.0 80000 80000
// LSE-DAG: ldaddalb
// LSE-DAG: casal
// LSE-DAG: ldsmax

#include "Inputs/digest.h"

int printf(const char *, ...);
int pthread_create(unsigned long *, const void *, void *(*)(void *), void *);
int pthread_join(unsigned long, void **);

#define RELAXED __ATOMIC_RELAXED
#define ACQUIRE __ATOMIC_ACQUIRE
#define RELEASE __ATOMIC_RELEASE
#define IN_ORDER __ATOMIC_SEQ_CST

_Alignas(16) u64 memory[6];

// `p` holds `a` at first. The result is mixed with all the memory around it.
#define WITH_CELL(T, offset, ...)                                                                  \
  ({                                                                                               \
    for (int i = 0; i < 6; ++i)                                                                    \
      memory[i] = ~wideB * (i + 1);                                                                \
    T *p = (T *)((char *)memory + (offset));                                                       \
    __builtin_memcpy(p, &a, sizeof a);                                                             \
    u64 mixed = (__VA_ARGS__);                                                                     \
    for (int i = 0; i < 6; ++i)                                                                    \
      mixed = mixed * 31 + memory[i];                                                              \
    mixed;                                                                                         \
  })
#define CELL(T, ...) WITH_CELL(T, 16 + (sizeof(T) < 16 ? sizeof(T) : 0), __VA_ARGS__)

#define FOR_TYPE(X, T)                                                                             \
  X(T, load, CELL(T, __atomic_load_n(p, ACQUIRE) + 3 * (u64)__atomic_load_n(p, RELAXED)))          \
  X(T, store, CELL(T, __atomic_store_n(p, b, IN_ORDER), 0))                                        \
  X(T, swap, CELL(T, __atomic_exchange_n(p, b, ACQUIRE)))                                          \
  X(T, add, CELL(T, __atomic_fetch_add(p, b, IN_ORDER)))                                           \
  X(T, sub, CELL(T, __atomic_sub_fetch(p, b, RELEASE)))                                            \
  X(T, and, CELL(T, __atomic_fetch_and(p, b, RELAXED)))                                            \
  X(T, or, CELL(T, __atomic_fetch_or(p, b, __ATOMIC_ACQ_REL)))                                     \
  X(T, xor, CELL(T, __atomic_fetch_xor(p, 5, RELAXED)))                                            \
  X(T, nand, CELL(T, __atomic_fetch_nand(p, b, IN_ORDER)))                                         \
  X(T, max, CELL(T, __atomic_fetch_max(p, b, RELAXED)))                                            \
  X(T, min, CELL(T, __atomic_fetch_min(p, b, IN_ORDER)))                                           \
  X(T, compare, CELL(T, __atomic_compare_exchange_n(p, &b, ~a, 0, IN_ORDER, ACQUIRE) + 2 * (u64)b))

typedef struct {
  u64 low, high;
} __attribute__((aligned(16))) Wide;
typedef u32 __attribute__((aligned(1))) Loose;

#define FLOATING(T, call)                                                                          \
  CELL(T, *p = (i16)wideA, (i64)(4 * call(p, (T)(i16)wideB / 4, IN_ORDER)))
#define WIDE(...)                                                                                  \
  CELL(Wide, ({                                                                                    \
         Wide x = {b, p->high ^ (a & 1)}, y = {~a, 7};                                             \
         int done = (__VA_ARGS__);                                                                 \
         x.low + 3 * x.high + done;                                                                \
       }))

#define CASES(X)                                                                                   \
  FOR_TYPE(X, i8)                                                                                  \
  FOR_TYPE(X, u8) FOR_TYPE(X, i16) FOR_TYPE(X, u32) FOR_TYPE(X, i64) FOR_TYPE(X, u64)              \
  X(u32, add_float, FLOATING(float, __atomic_fetch_add))                                           \
  X(u64, max_double, FLOATING(double, __atomic_fetch_max))                                         \
  X(u64, move_double, CELL(double, ({                                                              \
                             double x = (i16)b, y;                                                 \
                             __atomic_store(p, &x, RELEASE), __atomic_load(p, &y, ACQUIRE);        \
                             (i64) y;                                                              \
                           })))                                                                    \
  X(u64, load_wide, WIDE(__atomic_load(p, &x, ACQUIRE), 0))                                        \
  X(u64, store_wide, WIDE(__atomic_store(p, &y, RELEASE), 0))                                      \
  X(u64, swap_wide, WIDE(__atomic_exchange(p, &y, &x, IN_ORDER), 0))                               \
  X(u64, compare_wide, WIDE(__atomic_compare_exchange(p, &x, &y, 0, RELEASE, ACQUIRE)))            \
  X(u32, add_misaligned, WITH_CELL(Loose, 15, __atomic_fetch_add(p, b, IN_ORDER)))                 \
  X(u32, fences, (__atomic_thread_fence(ACQUIRE), __atomic_signal_fence(IN_ORDER),                 \
                  __atomic_thread_fence(IN_ORDER), a))
CASES(DEFINE_CASE)

struct {
  u8 byte;
  u16 half;
  u32 word, lock, guarded;
  float real;
  u64 pair;
  Wide wide;
} counts;

static void *count(void *unused) {
  for (int i = 0; i < 20000; ++i) {
    __atomic_fetch_add(&counts.byte, 1, RELAXED);
    __atomic_fetch_sub(&counts.half, 0xffff, RELAXED);
    __atomic_fetch_add(&counts.word, 1, RELAXED);
    __atomic_fetch_add(&counts.pair, 0x100000001, RELAXED);
    __atomic_fetch_add(&counts.real, 1, RELAXED);
    while (__atomic_exchange_n(&counts.lock, 1, ACQUIRE))
      ;
    ++counts.guarded;
    __atomic_store_n(&counts.lock, 0, RELEASE);
    Wide old = {0, 0}, new;
    do
      new = (Wide){old.high + 1, old.low + 1};
    while (!__atomic_compare_exchange(&counts.wide, &old, &new, 1, RELAXED, RELAXED));
  }
  return 0;
}

int main(void) {
  CASES(RUN_CASE)
  unsigned long threads[4];
  for (int i = 0; i < 4; ++i)
    pthread_create(&threads[i], 0, count, 0);
  for (int i = 0; i < 4; ++i)
    pthread_join(threads[i], 0);
  printf("counts: %d %d %u %u %u %.1f %u %u\n", counts.byte, counts.half, counts.word,
         counts.guarded, (u32)(counts.pair >> 32), counts.real, (u32)counts.wide.low,
         (u32)counts.wide.high);
}
