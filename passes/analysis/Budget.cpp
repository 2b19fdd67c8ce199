#include "passes/analysis/Budget.h"

using namespace mlir;
using namespace lathe::mach;

/// Applies the limits that the function and the modules around it state. Slots have none but these.
static void applyLimits(FuncOp func, ArrayRef<BankInfo> banks, MutableArrayRef<unsigned> counts) {
  unsigned limited = 0;
  for (Operation *op = func; op; op = op->getParentOp())
    if (auto limits =
            dyn_cast_or_null<DictionaryAttr>(op->getDiscardableAttr(kMaxRegistersAttrName)))
      for (auto [index, bank] : llvm::enumerate(banks))
        if (auto limit = limits.getAs<IntegerAttr>(bank.name)) {
          counts[index] = limit.getValue().getLimitedValue(counts[index]);
          limited |= 1U << index;
        }
  for (auto [index, bank] : llvm::enumerate(banks))
    if (bank.holdsSlots() && (limited >> index & 1) == 0)
      counts[index] = 0;
}

Budget::Budget(FuncOp func, const TargetInfo &target)
    : target(&target), orders(target.getBanks().size()), sets(orders.size()) {
  for (const BankInfo &bank : target.getBanks())
    registers.push_back(bank.holdsSlots() ? bank.numUnits
                                          : llvm::divideCeil(bank.order.size() - bank.numUnbudgeted,
                                                             bank.unitsPerRegister));
  applyLimits(func, target.getBanks(), registers);
  target.limitRegisters(func, registers);

  for (auto [bank, count, order, set] : llvm::zip(target.getBanks(), registers, orders, sets)) {
    set.resize(bank.holdsSlots() ? count : bank.numUnits, bank.holdsSlots() ? 1 : 0);
    if (bank.holdsSlots()) {
      llvm::append_range(order, llvm::seq<uint16_t>(count));
      continue;
    }
    uint8_t *isIn = set.data();
    ArrayRef<uint16_t> all = bank.order;
    for (unsigned unit : all.drop_back(bank.numUnbudgeted))
      isIn[unit] = 1;
    uint8_t *end = isIn;
    for (size_t left =
             std::min<size_t>(count * bank.unitsPerRegister, all.size() - bank.numUnbudgeted);
         left != 0;)
      left -= *end++;
    std::fill(end, isIn + set.size(), 0);
    for (unsigned unit : bank.getUnbudgeted())
      isIn[unit] = 1;
    order = bank.order;
    llvm::erase_if(order, [isIn](unsigned unit) { return isIn[unit] == 0; });
  }
}

unsigned Budget::countPreserved(unsigned bank) const {
  return llvm::count_if(orders[bank],
                        [&](unsigned unit) { return target->survivesCall(bank, unit); });
}
