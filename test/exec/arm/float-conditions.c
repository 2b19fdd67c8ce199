// Each predicate, on operands that include NaNs, as a value and as a branch.
// RUN: %{run-arm} %s --driver %S/Inputs/digest.c | FileCheck %s
// CHECK: unordered_u64

#include "Inputs/digest.h"

static volatile u32 trace;
static float asFloat(u32 bits) { return ((union { u32 bits; float value; }){bits}).value; }
static double asDouble(u64 bits) { return ((union { u64 bits; double value; }){bits}).value; }

#define BOTH(T, name, test, X, convert)                                                            \
  X(T, name, test(convert(a), convert(b)))                                                         \
  X(T, not_##name, !test(convert(a), convert(b)))                                                  \
  X(T, if_##name, (trace = 0, test(convert(a), convert(b)) ? (void)(trace = 1) : (void)0, trace))
#define EQUAL(x, y) (x == y)
#define FOR_TYPE(X, T, convert)                                                                    \
  BOTH(T, equal, EQUAL, X, convert)                                                                \
  BOTH(T, less, __builtin_isless, X, convert)                                                      \
  BOTH(T, less_equal, __builtin_islessequal, X, convert)                                           \
  BOTH(T, greater, __builtin_isgreater, X, convert)                                                \
  BOTH(T, greater_equal, __builtin_isgreaterequal, X, convert)                                     \
  BOTH(T, less_greater, __builtin_islessgreater, X, convert)                                       \
  BOTH(T, unordered, __builtin_isunordered, X, convert)
#define CASES(X) FOR_TYPE(X, u32, asFloat) FOR_TYPE(X, u64, asDouble)

CASES(DEFINE_CASE)

int main(void) { CASES(RUN_CASE) }
