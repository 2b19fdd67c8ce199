// A test lists its cases once, for DEFINE_CASE and RUN_CASE. The driver calls each on all pairs of
// edge values and prints a digest of the results.

#include <stdint.h>

typedef int8_t i8;
typedef int16_t i16;
typedef int32_t i32;
typedef int64_t i64;
typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;

void digest(const char *name, u64 (*function)(u64, u64));

// The operands `a` and `b` are truncated, so the rest of their registers holds rubbish.
#define DEFINE_CASE(type, name, ...)                                                               \
  u64 name##_##type(u64 wideA, u64 wideB) {                                                        \
    enum { bits = 8 * sizeof(type) };                                                              \
    type a = wideA, b = wideB;                                                                     \
    (void)a, (void)b;                                                                              \
    return (__VA_ARGS__);                                                                          \
  }
#define RUN_CASE(type, name, ...) digest(#name "_" #type, name##_##type);
