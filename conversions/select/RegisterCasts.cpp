// A cast moves a value as inline assembly does its operands, one legal piece at a time.

#include "conversions/select/InlineAsm.h"

using namespace mlir;
using namespace lathe;

/// The legal values into which the legaliser has split a cast's operand or result.
static SmallVector<Value> getPieces(Operation *cast) {
  if (isa<mach::ToRegOp>(cast)) {
    auto join = cast->getOperand(0).getDefiningOp<UnrealizedConversionCastOp>();
    return join ? join->getOperands() : cast->getOperands();
  }
  auto split =
      cast->hasOneUse() ? dyn_cast<UnrealizedConversionCastOp>(*cast->user_begin()) : nullptr;
  return split ? split->getResults() : cast->getResults();
}

/// The units of each piece, or nothing after an error.
static FailureOr<SmallVector<unsigned>> measure(AsmRules &rules, Operation *cast, Type type,
                                                mach::RegType registers, ValueRange pieces) {
  Selector &selector = rules.selector;
  unsigned bank = selector.target.getBank(registers), unitBits = rules.getUnitBits(bank);
  bool fits = unitBits != 0 && (type.isInteger(1) || !getElementTypeOrSelf(type).isInteger(1)) &&
              !isa<LLVM::LLVMStructType>(type);
  SmallVector<unsigned> units;
  for (auto [index, piece] : llvm::enumerate(pieces.getTypes())) {
    units.push_back(fits ? rules.getUnits(bank, piece) : 0);
    // Only the last may leave a gap.
    fits = units.back() != 0 &&
           (index + 1 == pieces.size() ||
            selector.layout.getSizeInBits(piece) == uint64_t(units.back()) * unitBits);
  }
  if (!fits)
    return Selector::refuse(cast) << "registers of " << registers.getBank()
                                  << " cannot hold a value of type " << type;
  uint64_t needed = type.isInteger(1)
                        ? units.front()
                        : llvm::divideCeil(selector.layout.getSizeInBits(type), unitBits);
  if (needed != registers.getUnits())
    return Selector::refuse(cast) << "a value of type " << type << " fills " << needed
                                  << " units of " << registers.getBank() << ", not "
                                  << registers.getUnits();
  return units;
}

LogicalResult AsmRules::selectCast(Operation *cast) {
  const mach::TargetInfo &target = selector.target;
  mach::InstBuilder &builder = selector.builder;
  bool isEntry = isa<mach::ToRegOp>(cast);
  Value source = cast->getOperand(0), result = cast->getResult(0);
  mach::RegType type = mach::getRegType(isEntry ? result : source);
  SmallVector<Value> pieces = getPieces(cast), parts;
  auto units = measure(*this, cast, (isEntry ? source : result).getType(), type, pieces);
  if (failed(units))
    return failure();
  unsigned bank = target.getBank(type);

  if (isEntry) {
    if (target.isReserved(type))
      return Selector::refuse(cast) << "it would write a reserved register";
    for (auto [piece, size] : llvm::zip(pieces, *units))
      if (!parts.emplace_back(send(piece, target.getType(bank, size))))
        return failure();
    return selector.define(
        cast, selector.repin(builder.extract(builder.pack(parts), 0, type.getUnits()), type));
  }

  // A pin ends at the cast.
  Value whole = target.isReserved(type)
                    ? copy(selector.get(source))
                    : selector.repin(selector.get(source), target.getType(bank, type.getUnits()));
  if (unsigned padding = llvm::sum_of(*units) - type.getUnits())
    whole = builder.pack({whole, builder.undef(target.getType(bank, padding))});
  unsigned first = 0;
  for (auto [piece, size] : llvm::zip(pieces, *units)) {
    receive(builder.extract(whole, first, size), piece.getType(), /*code=*/"", parts);
    first += size;
  }
  return selector.define(cast, parts);
}
