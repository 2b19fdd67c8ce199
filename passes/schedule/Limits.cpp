#include "passes/schedule/Limits.h"

#include "passes/analysis/Budget.h"

using namespace mlir;
using namespace lathe::mach;

Limits::Limits(FuncOp func, const TargetInfo &target) : target(target), func(func) {
  bool returns =
      llvm::any_of(func.getBody(), [](Block &block) { return isa<ReturnOp>(block.back()); });
  Budget units(func, target);
  for (unsigned bank = 0; bank < target.getBanks().size(); ++bank) {
    budget[bank] = units.size(bank);
    auto isUnsaved = [&](unsigned unit) { return !target.isPreservedByCall(bank, unit); };
    unsaved[bank] = returns ? llvm::count_if(units.getOrder(bank), isUnsaved) : budget[bank];
  }
  mostWaves = getWaves({});
}

unsigned Limits::getWaves(const Pressure &peak) const {
  Pressure used;
  for (unsigned bank = 0; bank < kMaxBanks; ++bank)
    used[bank] = std::min(peak[bank], budget[bank]);
  return target.getOccupancy(func, used);
}

Pressure Limits::getCeiling(const Pressure &peak) const {
  unsigned waves = getWaves(peak);
  Pressure ceiling = peak;
  // Where banks share a file, the earlier one gets what is spare.
  for (unsigned bank = 0; bank < kMaxBanks; ++bank) {
    unsigned low = std::min(peak[bank], budget[bank]);
    for (unsigned high = budget[bank]; low < high;) {
      ceiling[bank] = (low + high + 1) / 2;
      if (getWaves(ceiling) >= waves)
        low = ceiling[bank];
      else
        high = ceiling[bank] - 1;
    }
    ceiling[bank] = low;
  }
  return ceiling;
}

Pressure Limits::getFreeCeiling(const Pressure &peak) const {
  Pressure ceiling = getCeiling(peak);
  for (unsigned bank = 0; bank < kMaxBanks; ++bank)
    ceiling[bank] = std::min(ceiling[bank], std::max(peak[bank], unsaved[bank]));
  return ceiling;
}
