// The structural ops, other than `mach.func`.

#include "dialects/bytecode/Version.h"
#include "dialects/mach/TargetInfo.h"

using namespace mlir;
using namespace lathe::mach;

#define GET_OP_CLASSES
#include "dialects/mach/MachOps.cpp.inc"

void MachDialect::initialize() {
  registerTypesAndAttributes();
  lathe::addBytecodeVersion(*this);
  addOperations<
#define GET_OP_LIST
#include "dialects/mach/MachOps.cpp.inc"
      >();
}

static LogicalResult verifyShapes(Operation *op, StringRef what, TypeRange actual,
                                  TypeRange expected) {
  if (actual.size() != expected.size())
    return op->emitOpError("has ")
           << actual.size() << " " << what << "s, but needs " << expected.size();
  for (auto [index, have, want] : llvm::enumerate(actual, expected))
    if (!haveSameShape(have, want))
      return op->emitOpError() << what << " " << index << " is " << have
                               << ", which differs in bank or width from " << want;
  return success();
}

LogicalResult ReturnOp::verify() {
  return verifyShapes(*this, "operand", getOperandTypes(), getParentOp().getResultTypes());
}

LogicalResult CallOp::verify() {
  FunctionType signature = getSignature();
  if (failed(verifyShapes(*this, "argument", getArguments().getTypes(), signature.getInputs())))
    return failure();
  return verifyShapes(*this, "result", getResultTypes(), signature.getResults());
}

SuccessorOperands BranchOp::getSuccessorOperands(unsigned index) {
  return SuccessorOperands(getDestOperandsMutable());
}

bool BranchOp::areTypesCompatible(Type lhs, Type rhs) { return haveSameShape(lhs, rhs); }

SuccessorOperands TableBranchOp::getSuccessorOperands(unsigned) {
  return SuccessorOperands(MutableOperandRange(*this, 0, 0));
}

LogicalResult TableBranchOp::verify() {
  if (getEntries().empty())
    return emitOpError("needs an entry");
  for (int32_t entry : getEntries())
    if (static_cast<unsigned>(entry) >= getNumSuccessors())
      return emitOpError("has no successor ") << entry;
  return success();
}

LogicalResult YieldOp::verify() {
  Operation *parent = (*this)->getParentOp();
  auto regionOp = dyn_cast<MaskedRegionOpInterface>(parent);
  if (!regionOp)
    return emitOpError("must end a region that runs under a lane mask");
  if (Value saved = regionOp.getSavedMask();
      getRestore() && (!saved || !haveSameShape(saved.getType(), getRestore().getType())))
    return emitOpError("can restore only a mask that its op has saved");
  return verifyShapes(*this, "value", getValues().getTypes(), parent->getResultTypes());
}

void ImmOp::getAsmResultNames(OpAsmSetValueNameFn setName) {
  setName(getResult(), ("c" + Twine(getValue())).str());
}

void PhysRegOp::getAsmResultNames(OpAsmSetValueNameFn setName) {
  RegType type = getType();
  std::string name = (type.getBank().getValue() + Twine(type.getFirst())).str();
  if (type.getUnits() > 1)
    name += "-" + std::to_string(type.getFirst() + type.getUnits() - 1);
  setName(getResult(), name);
}

LogicalResult PhysRegOp::verify() {
  if (!getType().isAssigned())
    return emitOpError("needs an assigned register");
  return success();
}

LogicalResult PackOp::verify() {
  unsigned units = 0;
  for (Value part : getParts()) {
    RegType type = getRegType(part);
    if (type.getBank() != getType().getBank())
      return emitOpError("cannot put a part in bank ")
             << type.getBank() << " into a tuple in bank " << getType().getBank();
    units += type.getUnits();
  }
  if (units != getType().getUnits())
    return emitOpError("has parts of ")
           << units << " units for a tuple of " << getType().getUnits();
  return success();
}

LogicalResult ExtractOp::verify() {
  RegType source = getSource().getType();
  RegType result = getType();
  if (source.getBank() != result.getBank())
    return emitOpError("cannot view bank ") << source.getBank() << " as " << result.getBank();
  int64_t end = int64_t(getOffset()) + result.getUnits();
  if (getOffset() < 0 || end > source.getUnits())
    return emitOpError("reads units ")
           << getOffset() << " to " << end - 1 << " of a tuple of " << source.getUnits();
  if (result.isAssigned() &&
      (!source.isAssigned() || result.getFirst() != source.getFirst() + getOffset()))
    return emitOpError("is a view, so it cannot be assigned elsewhere than its source");
  return success();
}

LogicalResult ParallelCopyOp::verify() {
  return verifyShapes(*this, "result", getResultTypes(), getOperandTypes());
}

void ParallelCopyOp::getEffects(SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  getRegisterEffects(*this, effects);
}

static LogicalResult verifyTransfer(Operation *op, RegType reg, RegType slot) {
  if (!slot.isSlot() || slot.getRegisterBank() != reg.getBank() ||
      slot.getUnits() != reg.getUnits())
    return op->emitOpError("needs ") << reg.getUnits() << " units of '" << reg.getBank().getValue()
                                     << RegType::kSlotSuffix << "' for " << reg << ", not " << slot;
  return success();
}

LogicalResult SpillOp::verify() { return verifyTransfer(*this, getSource().getType(), getType()); }

void SpillOp::getEffects(SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  getRegisterEffects(*this, effects);
}

LogicalResult ReloadOp::verify() { return verifyTransfer(*this, getType(), getSource().getType()); }

void ReloadOp::getEffects(SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  getRegisterEffects(*this, effects);
}

LogicalResult MovedOp::verify() {
  if (!getType().isAssigned() || !getSource().getType().isAssigned())
    return emitOpError("needs assigned registers");
  return verifyShapes(*this, "result", getType(), getSource().getType());
}
