#include "dialects/mach/InstOp.h"

using namespace mlir;
using namespace lathe::mach;

MLIR_DEFINE_EXPLICIT_TYPE_ID(lathe::mach::InstOp)
MLIR_DEFINE_EXPLICIT_TYPE_ID(lathe::mach::InstProperties)

void InstProperties::reset(FormRef to) {
  variant = to;
  fields.fill(0);
  for (auto [value, desc] : llvm::zip(fields, to.form->fields))
    value = desc.defaultValue;
}

bool InstProperties::operator==(const InstProperties &other) const {
  return variant.form == other.variant.form && fields == other.fields &&
         successorOperands == other.successorOperands && access == other.access &&
         object == other.object && implicitUses == other.implicitUses &&
         implicitDefs == other.implicitDefs;
}

void InstOp::setFieldById(unsigned id, int32_t value) {
  int index = getForm().findField(id);
  if (index < 0)
    llvm::reportFatalInternalError(getRow().name + " was given a field that it does not have");
  getFields()[index] = value;
}

bool InstOp::isMove() {
  return has(Flag::IsMove) && hasDefaultFields() && !hasImplicitRegisters() &&
         haveSameShape((*this)->getOperand(0).getType(), (*this)->getResult(0).getType());
}
