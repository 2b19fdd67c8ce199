// Intrinsics on core registers that are one instruction. The row has the intrinsic's name.

#include "conversions/llvm_to_arm/ScalarSelector.h"
#include "passes/prepare/Intrinsics.h"
#include "passes/prepare/Patterns.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::arm;
namespace Intrinsic = llvm::Intrinsic;

/// Normalisation has checked that an immediate argument is a constant.
static uint64_t getImmediate(LLVM::CallIntrinsicOp op, unsigned index) {
  return prepare::matchInteger(op.getArgs()[index]).value_or(APInt()).getZExtValue();
}

LogicalResult ScalarSelector::selectPrefetch(LLVM::CallIntrinsicOp op, bool hasLocality) {
  bool writes = getImmediate(op, 1) != 0;
  bool isData = getImmediate(op, hasLocality ? 3 : 4) != 0;
  // Locality 3 asks for the first level of cache; 0 says that the data is used once.
  uint64_t given = getImmediate(op, 2);
  uint64_t level = hasLocality ? (3 - given) % 3 : given;
  bool isStream = hasLocality ? given == 0 : getImmediate(op, 3) != 0;

  StringRef onA32 = isData ? "pld" : "pli";
  mach::FormRef variant = findVariant(findRow(core.table, isA64() ? "prfm" : onA32), "");
  const mach::FieldDesc &offset = variant.form->fields.front();
  Address address = matchAddress(op.getArgs()[0], {offset.min, offset.max, offset.multiple}, 0);
  SmallVector<mach::FieldValue, 2> fields = {{offset.id, address.offset}};
  if (isA64())
    fields.emplace_back(variant.form->fields.back().id,
                        (writes ? 16 : 0) | (isData ? 0 : 8) | level << 1 | (isStream ? 1 : 0));
  builder.inst(variant, address.base, fields);
  return success();
}

/// ARMv7 counts the zeros that are left when the sign is taken out of every bit.
LogicalResult ScalarSelector::selectSignBitCount(LLVM::CallIntrinsicOp op) {
  Parts words = getCoreParts(op.getArgs().front());
  auto countIn = [&](Value word) {
    return emitValue(Role::clz, false,
                     buildAlu(Role::eor, false, word, {words.back(), Shift::asr, 31}));
  };
  Value count = countIn(words.back());
  if (words.size() == 2) {
    Value isFull = buildShift(Shift::lsr, false, count, 5);
    count = emitValue(Role::madd, false, {isFull, countIn(words.front()), count});
  }
  return define(op, buildOffset(count, -1));
}

/// The size that an exclusive access names in an attribute of its pointer, else the first
/// operand's.
static unsigned getDataBits(LLVM::CallIntrinsicOp op, prepare::TypeLayout &layout) {
  if (ArrayAttr attributes = op.getArgAttrsAttr())
    for (auto dictionary : attributes.getAsRange<DictionaryAttr>())
      if (auto type = dictionary.getAs<TypeAttr>(LLVM::LLVMDialect::getElementTypeAttrName()))
        return layout.getSizeInBits(type.getValue());
  return op.getArgs().empty() ? 0 : layout.getSizeInBits(op.getArgs().front().getType());
}

LogicalResult ScalarSelector::selectCoreIntrinsic(LLVM::CallIntrinsicOp op) {
  Intrinsic::ID id = prepare::getIntrinsicId(op);
  StringRef name = id == Intrinsic::not_intrinsic ? "" : Intrinsic::getBaseName(id);
  if (id == Intrinsic::prefetch || (isA64() && name == "llvm.aarch64.prefetch"))
    return selectPrefetch(op, id == Intrinsic::prefetch);
  if (!isA64() && (name == "llvm.arm.cls" || name == "llvm.arm.cls64"))
    return selectSignBitCount(op);
  if (id == Intrinsic::clear_cache)
    return selectAsCall(op, "__clear_cache", op.getArgs());

  // ARMv7 has no counter that programs may read. The IR gives 0 then.
  if (id == Intrinsic::readcyclecounter && !isA64())
    return define(op, Parts(2, builder.imm(0)));
  bool isGeneric = id == Intrinsic::debugtrap || id == Intrinsic::readcyclecounter;
  StringRef own = isA64() ? "llvm.aarch64." : "llvm.arm.";
  const mach::Row *row = nullptr;
  if (name.consume_front(isGeneric ? "llvm." : own))
    row = findRow(core.table, name == "cls64" ? "cls" : llvm::join(llvm::split(name, '.'), "_"));
  mach::FormRef variant;
  if (row && row->forms.size() == 1)
    variant = {row, row->forms.data()};
  else if (row)
    variant =
        findVariant(row, name == "dmb" ? "numbered" : getSizeVariant(getDataBits(op, layout)));
  if (!variant)
    return refuse(op) << "the intrinsic '" << op.getIntrin() << "' is not supported";

  SmallVector<Value> given, operands;
  for (Value argument : op.getArgs())
    given.append(getParts(argument));
  ArrayRef<Value> rest = given;
  for (const mach::OperandDesc &desc : variant.form->operands) {
    if (desc.banks != 0) {
      operands.push_back(builder.pack(llvm::map_to_vector(
          rest.take_front(desc.units), [&](Value part) { return toRegister(part, isA64()); })));
      rest = rest.drop_front(desc.units);
      continue;
    }
    std::optional<int64_t> number = mach::matchImm(rest.front());
    if (!number || !target.acceptsImm(desc, *number))
      return refuse(op) << "'" << op.getIntrin() << "' needs a constant from " << desc.imm->min
                        << " to " << desc.imm->max;
    operands.push_back(rest.consume_front());
  }

  Parts parts;
  for (Value result : builder.inst(variant, operands)->getResults())
    for (unsigned unit = 0; unit < mach::getRegType(result).getUnits(); ++unit)
      parts.push_back(builder.extract(result, unit, 1));
  return parts.empty() ? success() : define(op, parts);
}
