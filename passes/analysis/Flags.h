#ifndef LATHE_PASSES_ANALYSIS_FLAGS_H
#define LATHE_PASSES_ANALYSIS_FLAGS_H

#include "dialects/mach/TargetInfo.h"

namespace lathe::mach {

/// The bank of `value` if that is a flag bank.
inline std::optional<unsigned> getFlagBank(mlir::Value value, const TargetInfo &target) {
  auto type = mlir::dyn_cast<RegType>(value.getType());
  if (!type)
    return std::nullopt;
  unsigned bank = target.getBank(type);
  if (target.getBanks()[bank].kind != BankInfo::Kind::Flag)
    return std::nullopt;
  return bank;
}

/// A bit for each flag bank that `op` overwrites, whether or not it has a result there.
unsigned getOverwrittenFlags(mlir::Operation *op, const TargetInfo &target);

} // namespace lathe::mach

#endif
