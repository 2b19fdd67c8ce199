// Which ops read and write EXEC and MODE.

#include "dialects/gcn/Target.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;

/// The number of MODE among the hardware registers.
static constexpr int kModeId = 1;

/// How many units of EXEC the values name.
template <typename Values>
static unsigned countExecUnits(const Target &target, Values values) {
  unsigned units = 0;
  for (Value value : values)
    if (auto reg = dyn_cast<mach::RegType>(value.getType());
        reg && reg.getFirst() >= static_cast<int>(kExec) && target.getBank(reg) == Bank::sgpr)
      units = std::max(units, reg.getUnits());
  return units;
}

static bool accessesMode(mach::InstOp inst) {
  return inst.getForm().hasTrait(Trait::hardware_register) && inst.getField(Field::id) == kModeId;
}

/// Every instruction that rounds or flushes has a floating-point type in its name.
static bool usesFloats(mach::InstOp inst) {
  StringRef name = inst.getRow().getMnemonic();
  constexpr StringLiteral kTypes[] = {"f16", "f32", "f64"};
  return llvm::any_of(kTypes, [&](StringRef type) { return name.contains(type); });
}

mach::StateSet Target::getStateWrites(Operation *op) const {
  auto inst = dyn_cast<mach::InstOp>(op);
  if (!inst && !isa<mach::InlineAsmOp>(op))
    return 0;
  bool writesMode = inst && accessesMode(inst) && !inst.is(Opcode::s_getreg_b32);
  bool writesExec = llvm::any_of(llvm::seq(op->getNumResults()), [&](unsigned index) {
    return countExecUnits(*this, std::array{op->getResult(index)}) != 0;
  });
  return (writesExec ? kExecState : 0) | (writesMode ? kModeState : 0);
}

mach::StateSet Target::getStateReads(Operation *op) const {
  auto inst = dyn_cast<mach::InstOp>(op);
  if (!inst) {
    if (isa<mach::InlineAsmOp, mach::CallOp, mach::ReturnOp>(op))
      return kExecState | kModeState;
    return !mach::isName(op) && countExecUnits(*this, op->getOperands()) != 0 ? kExecState : 0;
  }
  const mach::Form &form = inst.getForm();
  bool readsExec = form.hasTrait(Trait::valu) || form.hasTrait(Trait::vmem) ||
                   form.hasTrait(Trait::ds) || countExecUnits(*this, op->getOperands()) != 0 ||
                   countExecUnits(*this, op->getResults()) == 1;
  bool readsMode = accessesMode(inst) || usesFloats(inst);
  return (readsExec ? kExecState : 0) | (readsMode ? kModeState : 0);
}
