// Each CASE is a function that stores the value of an expression. driver.c runs them all.

#include <stdint.h>

// Three operands of each kind, as large as the largest structure of vectors.
typedef struct {
  _Alignas(16) uint8_t integers[3][64];
  // Finite, and neither tiny nor beyond the range of an int32_t.
  float floats[3][16];
  double doubles[3][8];
  // Those, and NaNs and infinities.
  float special[3][16];
} Inputs;

#define DEFINE_CASE(number, text, ...)                                                             \
  const char name_##number[] = text;                                                               \
  void case_##number(void *out, const Inputs *in) { __VA_ARGS__; }
#define NUMBERED_CASE(number, text, ...) DEFINE_CASE(number, text, __VA_ARGS__)

// A statement that writes up to 128 bytes at `out`.
#define STATEMENT(...) NUMBERED_CASE(__COUNTER__, #__VA_ARGS__, __VA_ARGS__)
#define CASE(...)                                                                                  \
  NUMBERED_CASE(__COUNTER__, #__VA_ARGS__, *(__typeof__(__VA_ARGS__) *)out = __VA_ARGS__)

#define OPERAND(kind, index, type) (*(type *)in->kind[index])
#define A(type) OPERAND(integers, 0, type)
#define B(type) OPERAND(integers, 1, type)
#define C(type) OPERAND(integers, 2, type)
#define FA(type) OPERAND(floats, 0, type)
#define FB(type) OPERAND(floats, 1, type)
#define FC(type) OPERAND(floats, 2, type)
#define DA(type) OPERAND(doubles, 0, type)
#define DB(type) OPERAND(doubles, 1, type)
#define DC(type) OPERAND(doubles, 2, type)
#define NA(type) OPERAND(special, 0, type)
#define NB(type) OPERAND(special, 1, type)
