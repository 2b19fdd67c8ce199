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
  for (unsigned index = 0; index < op->getNumResults(); ++index)
    if (std::optional<unsigned> bank = getFlagBank(op->getResult(index), target))
      banks |= 1U << *bank;
  return banks;
}
