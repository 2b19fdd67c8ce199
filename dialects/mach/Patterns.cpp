#include "dialects/mach/Patterns.h"

using namespace mlir;
using namespace lathe::mach;

static bool isOrdinary(Type type) { return type && !isa<RegType, ImmType>(type); }

static Value buildFromReg(OpBuilder &builder, Type type, ValueRange inputs, Location loc) {
  if (inputs.size() != 1 || !isa<RegType>(inputs.front().getType()) || !isOrdinary(type) ||
      isa<BaseMemRefType>(type))
    return {};
  return FromRegOp::create(builder, loc, type, inputs.front());
}

static Value buildToReg(OpBuilder &builder, RegType type, ValueRange inputs, Location loc,
                        Type original) {
  if (inputs.size() != 1)
    return {};
  // A pattern may have left its result in another bank than the one that its user is given.
  Value value = isOrdinary(inputs.front().getType()) ? inputs.front()
                                                     : buildFromReg(builder, original, inputs, loc);
  return value ? ToRegOp::create(builder, loc, type, value) : Value();
}

RegTypeConverter::RegTypeConverter() {
  addConversion([](Type type) { return type; });
  addSourceMaterialization(buildFromReg);
  addTargetMaterialization(buildToReg);
}
