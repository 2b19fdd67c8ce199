#include "passes/analysis/Flags.h"

using namespace mlir;
using namespace lathe::mach;

unsigned lathe::mach::getOverwrittenFlags(Operation *op, const TargetInfo &target) {
  auto inst = dyn_cast<InstOp>(op);
  if (!inst && !isa<InlineAsmOp>(op))
    return isa<CallOp>(op) || op->getNumRegions() != 0 ? ~0U : 0;
  unsigned banks = 0;
  if (inst)
    for (const OperandDesc &result : target.getForm(inst).results)
      if (result.optional)
        banks |= 1U << result.defaultBank;
  for (Value result : op->getResults())
    if (std::optional<unsigned> bank = getFlagBank(result, target))
      banks |= 1U << *bank;
  return banks;
}
