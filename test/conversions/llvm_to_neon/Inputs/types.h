// Lists of NEON types. Each calls X with its own further arguments.

#include "cases.h"

#include <arm_neon.h>

// X(q, suffix, type, bits, ...)
#define SIGNED8(X, ...) X(, s8, int8x8_t, 8, __VA_ARGS__) X(q, s8, int8x16_t, 8, __VA_ARGS__)
#define SIGNED16(X, ...) X(, s16, int16x4_t, 16, __VA_ARGS__) X(q, s16, int16x8_t, 16, __VA_ARGS__)
#define SIGNED32(X, ...) X(, s32, int32x2_t, 32, __VA_ARGS__) X(q, s32, int32x4_t, 32, __VA_ARGS__)
#define SIGNED64(X, ...) X(, s64, int64x1_t, 64, __VA_ARGS__) X(q, s64, int64x2_t, 64, __VA_ARGS__)
#define SIGNED(X, ...) SIGNED8(X, __VA_ARGS__) SIGNED16(X, __VA_ARGS__) SIGNED32(X, __VA_ARGS__)
#define UNSIGNED(X, ...)                                                                           \
  X(q, u8, uint8x16_t, 8, __VA_ARGS__)                                                             \
  X(, u16, uint16x4_t, 16, __VA_ARGS__) X(q, u32, uint32x4_t, 32, __VA_ARGS__)
#define INTEGERS(X, ...) SIGNED(X, __VA_ARGS__) UNSIGNED(X, __VA_ARGS__)
#define WITH64(X, ...)                                                                             \
  INTEGERS(X, __VA_ARGS__) SIGNED64(X, __VA_ARGS__) X(q, u64, uint64x2_t, 64, __VA_ARGS__)
#define FLOATS(X, ...)                                                                             \
  X(, f32, float32x2_t, 32, __VA_ARGS__) X(q, f32, float32x4_t, 32, __VA_ARGS__)

// X(narrow suffix, wide suffix, narrow type, both halves, wide type, narrow bits, ...)
#define SIGNED_PAIRS16(X, ...)                                                                     \
  X(s16, s32, int16x4_t, int16x8_t, int32x4_t, 16, __VA_ARGS__)                                    \
  X(s32, s64, int32x2_t, int32x4_t, int64x2_t, 32, __VA_ARGS__)
#define SIGNED_PAIRS(X, ...)                                                                       \
  X(s8, s16, int8x8_t, int8x16_t, int16x8_t, 8, __VA_ARGS__) SIGNED_PAIRS16(X, __VA_ARGS__)
#define UNSIGNED_PAIRS16(X, ...)                                                                   \
  X(u16, u32, uint16x4_t, uint16x8_t, uint32x4_t, 16, __VA_ARGS__)                                 \
  X(u32, u64, uint32x2_t, uint32x4_t, uint64x2_t, 32, __VA_ARGS__)
#define PAIRS(X, ...)                                                                              \
  SIGNED_PAIRS(X, __VA_ARGS__)                                                                     \
  X(u8, u16, uint8x8_t, uint8x16_t, uint16x8_t, 8, __VA_ARGS__) UNSIGNED_PAIRS16(X, __VA_ARGS__)

#define LAST(type) (sizeof(type) / sizeof(((type){0})[0]) - 1)
