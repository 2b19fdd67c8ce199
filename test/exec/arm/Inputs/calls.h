// Both compilers build these functions, each under its own prefix SELF, and call the OTHER's.

#include <arm_neon.h>
#include <stdint.h>

int printf(const char *, ...);

typedef struct {
  float x, y, z;
} Floats;
typedef struct {
  double x, y;
} Doubles;
typedef struct {
  int32_t a, b, c;
} Words;
typedef struct {
  int64_t a, b;
} Longs;
typedef struct {
  int32_t list[12];
} Large;
typedef struct {
  float32x4_t a, b;
} Vectors;

#define FUNCTIONS(X)                                                                               \
  X(int8_t, narrow, (int8_t a, uint8_t b, int16_t c, _Bool d), (-3, 200, -300, 1),                 \
    return a + b / 8 + c / 4 + d, "%d", r)                                                         \
  X(int64_t, pairs, (int a, int64_t b, int c, int64_t d), (1, 0x200000003, 4, -5),                 \
    return a + b * 3 + c * 5 + d * 7, "%lld", (long long)r)                                        \
  X(int, many, (int a, int b, int c, int d, int e, int f, int g, int h, int8_t i, int j),          \
    (1, 2, 3, 4, 5, 6, 7, 8, -9, 10), return a - b + c * d - e + f * g - h + i * j, "%d", r)       \
  X(double, gaps, (float a, double b, float c, int d), (1.5f, 2.25, 4, 8),                         \
    return a + b * 3 + c * 5 + d, "%g", r)                                                         \
  X(float, spilled,                                                                                \
    (double a, double b, double c, double d, double e, double f, double g, Floats h, float i,      \
     double j),                                                                                    \
    (1, 2, 3, 4, 5, 6, 7, (Floats){8, 9, 10}, 11, 12),                                             \
    return a + b + c + d + e + f + g + h.x * h.y - h.z + i * j, "%g", r)                           \
  X(Doubles, homogeneous, (Floats a, Doubles b), ((Floats){1, 2, 3}, (Doubles){4, 5}),             \
    return ((Doubles){a.x + a.z * b.y, a.y - b.x}), "%g %g", r.x, r.y)                             \
  X(Words, split, (int a, Words b, Longs c), (1, (Words){2, 3, 4}, (Longs){5, 6}),                 \
    return ((Words){a + b.c, b.a * c.b, b.b - c.a}), "%d %d %d", r.a, r.b, r.c)                    \
  X(Longs, late, (long a, long b, long c, long d, long e, long f, long g, Longs h, long i),        \
    (1, 2, 3, 4, 5, 6, 7, (Longs){8, 9}, 10), return ((Longs){a + g * h.a, h.b * i}), "%d %d",     \
    (int)r.a, (int)r.b)                                                                            \
  X(Large, indirect, (int a), (7), return ((Large){{a, [11] = -a}}), "%d %d", r.list[0],           \
    r.list[11])                                                                                    \
  X(float32x4_t, vectors, (float32x2_t a, Vectors b, float c),                                     \
    ((float32x2_t){1, 2}, (Vectors){{3, 4, 5, 6}, {7, 8, 9, 10}}, 11),                             \
    return b.a * c + b.b * a[1], "%g %g", r[0], r[3])

#define JOIN2(a, b) a##b
#define JOIN(a, b) JOIN2(a, b)
#define DEFINE(Result, name, parameters, arguments, body, format, ...)                             \
  CONVENTION Result JOIN(SELF, name) parameters { body; }                                          \
  CONVENTION Result JOIN(OTHER, name) parameters;                                                  \
  __attribute__((noinline)) void JOIN(SELF, call_##name)(void) {                                   \
    Result r = JOIN(OTHER, name) arguments;                                                        \
    printf(#name " " format "\n", __VA_ARGS__);                                                    \
  }
#define CALL(Result, name, ...) JOIN(SELF, call_##name)();

#define CONVENTION
FUNCTIONS(DEFINE)

// Again with floats in core registers.
#ifdef __arm__
#undef CONVENTION
#define CONVENTION __attribute__((pcs("aapcs")))
#endif
#define DEFINE_SOFT(Result, name, ...) DEFINE(Result, soft_##name, __VA_ARGS__)
#define CALL_SOFT(Result, name, ...) CALL(Result, soft_##name, )
FUNCTIONS(DEFINE_SOFT)

void JOIN(SELF, run)(void) { FUNCTIONS(CALL) FUNCTIONS(CALL_SOFT) }
