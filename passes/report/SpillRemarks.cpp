#include "passes/report/SpillRemarks.h"

#include "mlir/IR/Remarks.h"
#include "passes/analysis/Budget.h"
#include "passes/report/Demand.h"
#include "passes/report/Locations.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::mach;
using namespace lathe::report;

static void emitRemarks(FuncOp func, const TargetInfo &target, Demand &demand) {
  struct Stores {
    Value origin;
    unsigned units = 0;
  };
  Definitions definitions;
  // By the value's definition and bank.
  llvm::MapVector<std::pair<Value, unsigned>, Stores> values;
  walkOps(func.getBody(), [&](SpillOp spill) {
    Value source = spill.getSource();
    for (unsigned unit : llvm::seq<unsigned>(getRegType(source).getUnits()))
      if (Value definition = definitions.get(source, unit)) {
        Stores &stores = values[{definition, target.getBank(source)}];
        if (stores.units++ == 0)
          stores.origin = definitions.getOrigin(source, unit);
      }
  });

  Budget budget(func, target);
  // MLIR's streamers take no lock.
  static std::mutex mutex;
  std::scoped_lock lock(mutex);
  for (const auto &[key, stores] : values) {
    auto [definition, bank] = key;
    Cause cause = demand.explainEviction(stores.origin, bank, budget.size(bank));
    FileLineColLoc line = findLine(Definitions::locate(definition), func.getLoc());
    remark::missed(line ? Location(line) : func.getLoc(),
                   remark::RemarkOpts::name("Spill").category("spill").function(func.getSymName()))
        << remark::metric("Bank", target.getBanks()[bank].name)
        << remark::metric("Units", stores.units) << remark::metric("Reason", cause.explanation);
  }
}

LogicalResult report::withSpillRemarks(FuncOp func, const TargetInfo &target,
                                       function_ref<LogicalResult()> spill) {
  if (!func.getContext()->getRemarkEngine())
    return spill();
  Demand demand(func, target);
  LogicalResult result = spill();
  if (succeeded(result))
    emitRemarks(func, target, demand);
  dropTags(func);
  return result;
}
