// Runs the same C on the host and, compiled by LLVM, on the simulator. Between them the chips and
// the two kinds of operand make LLVM use most of the arithmetic that it knows.
//
// RUN: clang-22 -O1 -ffp-contract=off %s -lm -o %t.host
// RUN: %t.host %t.inputs %t.results
//
// DEFINE: %{chip} =
// DEFINE: %{check} = clang-22 --target=amdgcn-amd-amdhsa -mcpu=%{chip} -nogpulib -O2 \
// DEFINE:     -ffp-contract=off -fno-math-errno -c %s -o %t.o && ld.lld -shared %t.o -o %t.hsaco \
// DEFINE:   && cp %t.results %t.lanes && cp %t.results %t.waves \
// DEFINE:   && lathe-sim %t.hsaco --kernel per_lane --grid 64 --block 64 --arg buf:%t.inputs --arg buf:%t.lanes \
// DEFINE:   && lathe-sim %t.hsaco --kernel per_wave --grid 256 --block 1 --arg buf:%t.inputs --arg buf:%t.waves \
// DEFINE:   && %t.host %t.lanes 4096 compare && %t.host %t.waves 256 compare
//
// REDEFINE: %{chip} = gfx900
// RUN: %{check}
// REDEFINE: %{chip} = gfx942
// RUN: %{check}
// REDEFINE: %{chip} = gfx950
// RUN: %{check}

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long u64;
typedef signed char i8;
typedef _Float16 half;
typedef short i16x2 __attribute__((ext_vector_type(2)));
typedef u16 u16x2 __attribute__((ext_vector_type(2)));
typedef half f16x2 __attribute__((ext_vector_type(2)));
typedef float f32x2 __attribute__((ext_vector_type(2)));

#define EACH(name) __builtin_elementwise_##name
#define COMPARISONS ((a < b) | (a <= c) << 1 | (b > c) << 2 | (b >= a) << 3 | (a == c) << 4 | (b != c) << 5)
#define NONZERO(T, x) ((x) == 0 || (x) == (T)-1 ? 3 : (x))

#define INTEGER(X, T, BITS)                                                                        \
  X(T, T, a + (u64)b) X(T, T, a - (u64)b) X(T, T, (u64)a * b + c) X(T, T, a / NONZERO(T, b))       \
  X(T, T, a % NONZERO(T, b)) X(T, T, a / 7) X(T, T, (u64)a << (b & BITS - 1))                      \
  X(T, T, a >> (b & BITS - 1)) X(T, T, (a & b) | (~a & c)) X(T, T, ~(a ^ b) | c)                   \
  X(T, T, EACH(min)(a, EACH(min)(b, c))) X(T, T, EACH(max)(a, b)) X(T, T, EACH(add_sat)(a, b))     \
  X(T, T, EACH(sub_sat)(a, b)) X(T, T, a >> 3 & 15) X(T, u32, COMPARISONS) X(T, float, a)          \
  X(T, double, a) X(T, long, a)

#define BITS(X, T)                                                                                 \
  X(T, u32, __builtin_clzg(a, 99)) X(T, u32, __builtin_ctzg(a, 99)) X(T, T, EACH(bitreverse)(a))   \
  X(T, u32, __builtin_popcountg(a)) X(T, T, EACH(fshl)(a, b, c))

#define REAL(X, T)                                                                                 \
  X(T, T, a + b) X(T, T, a - b) X(T, T, a * b) X(T, T, a / b) X(T, T, -EACH(abs)(a) * b)           \
  X(T, T, EACH(sqrt)(a)) X(T, T, EACH(floor)(a)) X(T, T, EACH(ceil)(a)) X(T, T, EACH(trunc)(a))    \
  X(T, T, EACH(rint)(a)) X(T, T, EACH(round)(a)) X(T, T, EACH(copysign)(a, b))                     \
  X(T, T, EACH(minimum)(a, b)) X(T, u32, COMPARISONS) X(T, u32, __builtin_isfpclass(a, 0x296))     \
  X(T, float, a) X(T, double, a) X(T, half, a) X(T, int, a > -6e4 && a < 6e4 ? a : 0)              \
  X(T, u64, a >= 0 && a < 1e19 ? a : 0)

#define PAIRS(X, T)                                                                                \
  X(T, T, a + b.yx) X(T, T, a - b) X(T, T, a.xx * b + c) X(T, T, a >> (b & 15))                    \
  X(T, T, EACH(max)(a, b)) X(T, T, EACH(add_sat)(a, b))

// Each row is the type of a, b and c, the type of the result, and the expression.
#define OPERATIONS(X)                                                                              \
  INTEGER(X, i8, 8) INTEGER(X, u8, 8) INTEGER(X, short, 16) INTEGER(X, u16, 16)                    \
  INTEGER(X, int, 32) INTEGER(X, u32, 32) INTEGER(X, long, 64) INTEGER(X, u64, 64)                 \
  BITS(X, u16) BITS(X, u32) BITS(X, u64) REAL(X, half) REAL(X, float) REAL(X, double)              \
  PAIRS(X, i16x2) PAIRS(X, u16x2) X(u32, u32, __builtin_bswap32(a)) X(int, long, (long)a * b + c)  \
  X(float, float, __builtin_fmaf(a, b, c)) X(double, double, __builtin_fma(a, b, c))               \
  X(double, double, __builtin_ldexp(a, (int)(in[1] % 200) - 100)) X(float, float, a * b + 10.0f)   \
  X(f16x2, half, (a.yx * b).y) X(f32x2, float, (a * b.yx).x + (a * b.yx).y)

#define COUNT(T, R, EXPRESSION) +1
enum { numOperations = 0 OPERATIONS(COUNT), numInputs = 4096 };

// Signs and payloads of NaNs differ between machines.
#define EVALUATE(T, R, EXPRESSION)                                                                 \
  {                                                                                                \
    T a, b, c;                                                                                     \
    __builtin_memcpy(&a, &in[0], sizeof a);                                                        \
    __builtin_memcpy(&b, &in[1], sizeof b);                                                        \
    __builtin_memcpy(&c, &in[2], sizeof c);                                                        \
    R r = (EXPRESSION);                                                                            \
    u64 bits = 0;                                                                                  \
    __builtin_memcpy(&bits, &r, sizeof r);                                                         \
    *out++ = _Generic(r, i16x2: 0, u16x2: 0, default: r != r) ? 0x7ff8 : bits;                     \
  }

static inline __attribute__((always_inline)) void evaluate(const u64 *operands, u64 *out) {
  const u64 in[] = {operands[0], operands[1], operands[2]};
  OPERATIONS(EVALUATE)
}

#ifdef __AMDGCN__

#define GLOBAL __attribute__((address_space(1)))
#define KERNEL __attribute__((amdgpu_kernel, visibility("protected"))) void

KERNEL per_lane(GLOBAL const u64 *in, GLOBAL u64 *out) {
  u32 i = __builtin_amdgcn_workgroup_id_x() * 64 + __builtin_amdgcn_workitem_id_x();
  evaluate((const u64 *)in + 3 * i, (u64 *)out + numOperations * i);
}

// Uniform operands get scalar instructions.
KERNEL per_wave(GLOBAL const u64 *in, GLOBAL u64 *out) {
  u32 i = __builtin_amdgcn_workgroup_id_x();
  evaluate((const u64 *)in + 3 * i, (u64 *)out + numOperations * i);
}

#else

#include <stdio.h>
#include <stdlib.h>

static u64 inputs[numInputs][3], results[numInputs][numOperations];

static u64 randomBits(void) {
  static u64 state = 1;
  state ^= state << 13, state ^= state >> 7, state ^= state << 17;
  return state;
}

// Often an edge of one of the types, in each 16 bits.
static u64 randomOperand(void) {
  static const u16 edges[] = {0, 0, 0, 1, 0x7f, 0x80, 0x3c00, 0x3f80, 0x3ff0, 0x7c00, 0x7f7f, 0x7f80,
                              0x7fef, 0x7ff0, 0x7fff, 0x8000, 0x10, 0xffff, 0xffff};
  if (randomBits() % 2)
    return randomBits();
  u64 bits = 0;
  for (int i = 0; i < 4; ++i)
    bits = bits << 16 | edges[randomBits() % (sizeof edges / sizeof *edges)];
  return bits;
}

static int save(const char *path, const void *data, size_t size) {
  FILE *file = fopen(path, "wb");
  return !file || fwrite(data, size, 1, file) != 1 || fclose(file);
}

// `INPUTS RESULTS` writes the inputs and blank results; `RESULTS ROWS compare` checks results.
int main(int argc, char **argv) {
  for (int i = 0; i < numInputs; ++i)
    for (int j = 0; j < 3; ++j)
      inputs[i][j] = randomOperand();
  if (argc == 3)
    return save(argv[1], inputs, sizeof inputs) || save(argv[2], results, sizeof results);

  FILE *file = fopen(argv[1], "rb");
  if (!file || fread(results, sizeof results, 1, file) != 1)
    return 1;
#define NAME(T, R, EXPRESSION) #T " -> " #R ": " #EXPRESSION,
  const char *names[] = {OPERATIONS(NAME)};
  int failed = 0, failures[numOperations] = {0};
  for (int i = 0; i < atoi(argv[2]); ++i) {
    u64 expected[numOperations];
    evaluate(inputs[i], expected);
    for (int k = 0; k < numOperations; ++k)
      if (results[i][k] != expected[k] && ++failed && ++failures[k] <= 3)
        printf("%s of %lx, %lx, %lx is %lx, not %lx\n", names[k], inputs[i][0], inputs[i][1],
               inputs[i][2], results[i][k], expected[k]);
  }
  return failed != 0;
}

#endif
