// NaNs and the order of floats, which arithmetic, conversions and atomics have in common.

#ifndef LATHE_TOOLS_LATHE_SIM_SEMANTICS_FLOATORDER_H
#define LATHE_TOOLS_LATHE_SIM_SEMANTICS_FLOATORDER_H

#include "tools/lathe-sim/semantics/Values.h"

#include <cmath>

namespace lathe::sim {

template <typename T>
bool isNan(T a) {
  return formatOf<T>.isNan(toBits(a));
}

template <typename T>
T quieten(T a) {
  return fromBits<T>(toBits(a) | formatOf<T>.quiet);
}

/// IEEE 754-2008 `minNum` and `maxNum`, with -0 below +0.
template <typename T, bool IsMax>
T selectNumber(T a, T b) {
  for (T operand : {a, b})
    if (formatOf<T>.isSignaling(toBits(operand)))
      return quieten(operand);
  if (isNan(a) || isNan(b))
    return isNan(a) ? b : a;
  bool isBelow = a == b ? std::signbit(double{a}) : a < b;
  return isBelow == IsMax ? b : a;
}

} // namespace lathe::sim

#endif // LATHE_TOOLS_LATHE_SIM_SEMANTICS_FLOATORDER_H
