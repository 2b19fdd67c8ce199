#ifndef LATHE_PASSES_SCHEDULE_LIMITS_H
#define LATHE_PASSES_SCHEDULE_LIMITS_H

#include "passes/analysis/Liveness.h"

namespace lathe::mach {

/// The units by which `pressure` is above `limit`, in all banks together.
inline unsigned getExcess(const Pressure &pressure, const Pressure &limit) {
  unsigned excess = 0;
  for (unsigned bank = 0; bank < kMaxBanks; ++bank)
    excess += pressure[bank] - std::min(pressure[bank], limit[bank]);
  return excess;
}

/// What registers cost one function.
class Limits {
public:
  Limits(FuncOp func, const TargetInfo &target);

  /// The occupancy once what exceeds the budget is spilled.
  unsigned getWaves(const Pressure &peak) const;
  /// The most units, within the budget, that leave as many waves as `peak` does.
  Pressure getCeiling(const Pressure &peak) const;
  /// The same, less the registers that the function would have to start saving for its caller.
  Pressure getFreeCeiling(const Pressure &peak) const;
  /// Whether fewer registers would gain nothing.
  bool isIdeal(const Pressure &peak) const {
    return getExcess(peak, budget) == 0 && getWaves(peak) == mostWaves;
  }

  const TargetInfo &target;
  Pressure budget = {};

private:
  FuncOp func;
  /// The units of the budget that need no saving.
  Pressure unsaved = {};
  unsigned mostWaves;
};

} // namespace lathe::mach

#endif
