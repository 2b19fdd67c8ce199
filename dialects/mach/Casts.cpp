// The casts between ordinary values and registers. Selection checks that the sizes agree.

#include "dialects/mach/Mach.h"

using namespace mlir;
using namespace lathe::mach;

static LogicalResult verifyCast(Operation *op, Type value, RegType reg) {
  if (isa<RegType, ImmType>(value))
    return op->emitOpError("needs an ordinary type on one side, not ") << value;
  if (reg.isSlot())
    return op->emitOpError("needs registers, not slots");
  if (op->getParentOfType<FuncOp>())
    return op->emitOpError("cannot stand in a mach.func, which has no ordinary values");
  return success();
}

LogicalResult ToRegOp::verify() { return verifyCast(*this, getSource().getType(), getType()); }

void ToRegOp::getEffects(SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  getRegisterEffects(*this, effects);
}

LogicalResult FromRegOp::verify() {
  if (isa<BaseMemRefType>(getType()))
    return emitOpError("cannot make a memref");
  return verifyCast(*this, getType(), getSource().getType());
}

void FromRegOp::getEffects(SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  getRegisterEffects(*this, effects);
}
