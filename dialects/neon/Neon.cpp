#include "dialects/neon/Neon.h"
#include "dialects/bytecode/Version.h"

#include <cmath>

#include "dialects/neon/Table.cpp.inc"

using namespace mlir;
using namespace lathe;
using namespace lathe::neon;

MLIR_DEFINE_EXPLICIT_TYPE_ID(lathe::neon::NeonDialect)

NeonDialect::NeonDialect(MLIRContext *context)
    : Dialect(getDialectNamespace(), context, TypeID::get<NeonDialect>()) {
  context->loadDialect<mach::MachDialect>();
  mach::registerInstructions(*this, table);
  addBytecodeVersion(*this);
}

ArrayRef<mach::FormRef> neon::getCopyInstructions() {
  static const mach::FormRef kCopies[] = {
      {Opcode::mov, Variant::b128},  {Opcode::mov, Variant::b64},  {Opcode::mov, Variant::b32},
      {Opcode::swap, Variant::b128}, {Opcode::swap, Variant::b64}, {Opcode::swap, Variant::b32}};
  return kCopies;
}

/// Whether a core operand is assigned to a register that this position cannot encode.
static bool isUnencodable(mach::RegType type, StringRef operand, const mach::TargetInfo &target) {
  auto unit = static_cast<unsigned>(type.getFirst());
  if (target.has(arm::Feature::a32))
    return unit == arm::kA32StackPointer && operand == "step";
  if (unit == arm::kA64StackPointer)
    return operand != "base";
  return unit == arm::kA64ZeroRegister && (operand == "base" || operand == "step");
}

LogicalResult neon::verifyInstruction(mach::InstOp inst, const mach::TargetInfo &target,
                                      mach::Stage) {
  for (auto [desc, value] : llvm::zip(inst.getForm().operands, inst.getSources())) {
    auto type = dyn_cast<mach::RegType>(value.getType());
    if (type && type.isAssigned() && target.getBank(type) == arm::Bank::gpr &&
        isUnencodable(type, desc.name, target))
      return inst->emitOpError() << "cannot take " << target.getRegisterName(type) << " as '"
                                 << desc.name << "'";
  }
  return success();
}

double neon::expandFloatByte(unsigned byte) {
  int exponent = static_cast<int>((byte >> 4 & 7) ^ 4) - 3;
  double magnitude = std::ldexp(16 + (byte & 15), exponent - 4);
  return (byte & 128) != 0 ? -magnitude : magnitude;
}
