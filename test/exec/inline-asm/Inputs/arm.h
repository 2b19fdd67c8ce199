int printf(const char *, ...);
#define OPAQUE __attribute__((noinline))
#define SHOW(value) printf("line %d: %lld\n", __LINE__, (long long)(value))

typedef short i16x8 __attribute__((vector_size(16)));
typedef float f32x4 __attribute__((vector_size(16)));

// Each inlined copy needs a label of its own.
static inline __attribute__((always_inline)) long countDown(long left) {
  long sum = 0;
  __asm__(".Lagain%=: add %0, %0, %1\nsubs %1, %1, #1\nbne .Lagain%="
          : "+r"(sum), "+r"(left)
          :
          : "cc");
  return sum;
}
