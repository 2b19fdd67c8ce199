#include "passes/analysis/Budget.h"

using namespace mlir;
using namespace lathe::mach;

/// The lowest limit on a bank that the function and the modules around it state.
static std::optional<uint64_t> findLimit(FuncOp func, const BankInfo &bank) {
  std::optional<uint64_t> lowest;
  for (Operation *op = func; op; op = op->getParentOp())
    if (auto limits = op->getAttrOfType<DictionaryAttr>(kMaxRegistersAttrName))
      if (auto limit = limits.getAs<IntegerAttr>(bank.name))
        lowest = limit.getValue().getLimitedValue(lowest.value_or(bank.numUnits));
  return lowest;
}

Budget::Budget(FuncOp func, const TargetInfo &target) {
  for (auto [index, bank] : llvm::enumerate(target.getBanks())) {
    std::optional<uint64_t> limit = findLimit(func, bank);
    if (bank.holdsSlots()) {
      unsigned slots = registers.emplace_back(limit.value_or(0));
      sets.emplace_back(slots, true);
      llvm::append_range(orders.emplace_back(), llvm::seq<uint16_t>(slots));
      continue;
    }
    ArrayRef<uint16_t> order = bank.order;
    uint64_t all = llvm::divideCeil(order.size() - bank.numUnbudgeted, bank.unitsPerRegister);
    registers.push_back(std::min<uint64_t>(
        {all, limit.value_or(all), target.getRegisterBudget(func, index).value_or(all)}));

    llvm::BitVector &set = sets.emplace_back(bank.numUnits);
    for (unsigned unit : order.drop_back(bank.numUnbudgeted))
      set.set(unit);
    unsigned units = registers.back() * bank.unitsPerRegister;
    for (unsigned unit : set.set_bits()) {
      if (units == 0)
        set.reset(unit);
      else
        --units;
    }
    for (unsigned unit : order.take_back(bank.numUnbudgeted))
      set.set(unit);
    llvm::copy_if(order, std::back_inserter(orders.emplace_back()),
                  [&](unsigned unit) { return set[unit]; });
  }
}
