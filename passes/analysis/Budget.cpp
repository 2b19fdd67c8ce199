#include "passes/analysis/Budget.h"

using namespace mlir;
using namespace lathe::mach;

Budget::Budget(FuncOp func, const TargetInfo &target) {
  for (auto [index, bank] : llvm::enumerate(target.getBanks())) {
    uint64_t registers = target.getRegisterBudget(func, index).value_or(bank.numUnits);
    for (Operation *op = func; op; op = op->getParentOp())
      if (auto limits = op->getAttrOfType<DictionaryAttr>(kMaxRegistersAttrName))
        if (auto limit = limits.getAs<IntegerAttr>(bank.name))
          registers = limit.getValue().getLimitedValue(registers);

    llvm::BitVector &set = sets.emplace_back(bank.numUnits);
    ArrayRef<uint16_t> order = bank.order;
    for (unsigned unit : order.drop_back(bank.numUnbudgeted))
      set.set(unit);
    uint64_t units = registers * bank.unitsPerRegister;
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
