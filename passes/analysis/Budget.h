#ifndef LATHE_PASSES_ANALYSIS_BUDGET_H
#define LATHE_PASSES_ANALYSIS_BUDGET_H

#include "dialects/mach/TargetInfo.h"
#include "llvm/ADT/BitVector.h"

namespace lathe::mach {

/// The units that a function may use: the target's, less what `mach.max_registers` takes away.
class Budget {
public:
  Budget(FuncOp func, const TargetInfo &target);

  /// The preferred units come first.
  llvm::ArrayRef<uint16_t> getOrder(unsigned bank) const { return orders[bank]; }
  unsigned size(unsigned bank) const { return orders[bank].size(); }
  /// In the way that `mach.max_registers` counts.
  unsigned getRegisters(unsigned bank) const { return registers[bank]; }
  /// One more than the highest unit that a value can be given, by a fixed operand too.
  unsigned getExtent(unsigned bank) const { return sets[bank].size(); }
  bool contains(unsigned bank, int unit) const {
    return unit >= 0 && static_cast<unsigned>(unit) < sets[bank].size() && sets[bank][unit] != 0;
  }
  /// How many of the units keep their values across a call.
  unsigned countPreserved(unsigned bank) const;

private:
  const TargetInfo *target;
  std::vector<std::vector<uint16_t>> orders;
  std::vector<std::vector<uint8_t>> sets;
  llvm::SmallVector<unsigned, kMaxBanks> registers;
};

} // namespace lathe::mach

#endif
