// Atomic accesses and fences. AArch64's instructions acquire and release (ATOMICS64, "Mappings for
// 32-bit types"); on ARMv7 barriers stand around them, as in llc's code.

#include "conversions/llvm_to_arm/ScalarSelector.h"
#include "passes/prepare/Patterns.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::arm;
using LLVM::AtomicBinOp;
using prepare::acquires;
using prepare::releases;
using Ordering = LLVM::AtomicOrdering;

/// The operand of `dmb` that orders earlier loads only.
constexpr int64_t kLoadBarrier = 9;

namespace {
/// The rows for an update: a loop, and the instruction of the `lse` extension.
struct Update {
  AtomicBinOp operation;
  StringLiteral loop, single;
  /// What `single` needs done to the operand first.
  std::optional<Role> preparation = std::nullopt;
};
} // namespace

constexpr Update kUpdates[] = {{AtomicBinOp::xchg, "atomic_swap", "swp"},
                               {AtomicBinOp::add, "atomic_add", "ldadd"},
                               {AtomicBinOp::sub, "atomic_sub", "ldadd", Role::neg},
                               {AtomicBinOp::_and, "atomic_and", "ldclr", Role::mvn},
                               {AtomicBinOp::_or, "atomic_orr", "ldset"},
                               {AtomicBinOp::_xor, "atomic_eor", "ldeor"},
                               {AtomicBinOp::max, "", "ldsmax"},
                               {AtomicBinOp::min, "", "ldsmin"},
                               {AtomicBinOp::umax, "", "ldumax"},
                               {AtomicBinOp::umin, "", "ldumin"}};

StringRef ScalarSelector::getSizeVariant(unsigned bits) {
  if (bits <= 16)
    return bits == 8 ? "b" : "h";
  return bits == 32 ? "w" : "x";
}

mach::InstOp ScalarSelector::emitAtomic(StringRef mnemonic, Value data, Ordering ordering,
                                        ValueRange operands) {
  StringRef size = isPair(data) ? "pair" : getSizeVariant(getBits(data));
  mach::FormRef variant = findVariant(findRow(core.table, mnemonic), size);
  SmallVector<mach::FieldValue, 2> fields;
  for (const mach::FieldDesc &field : variant.form->fields)
    fields.emplace_back(field.id,
                        field.name == "acquire" ? acquires(ordering) : releases(ordering));
  if (!isA64() && releases(ordering))
    emit(Role::dmb, false, {});
  mach::InstOp inst = builder.inst(variant, operands, fields);
  if (!isA64() && acquires(ordering))
    emit(Role::dmb, false, {});
  return inst;
}

LogicalResult ScalarSelector::checkAtomic(Operation *op, Value data, unsigned mostBits,
                                          std::optional<uint64_t> alignment) {
  unsigned bits = getBits(data);
  if (isa<IntegerType, LLVM::LLVMPointerType>(data.getType()) && bits >= 8 && bits <= mostBits &&
      llvm::isPowerOf2_32(bits) && alignment.value_or(bits) >= bits / 8)
    return success();
  return refuse(op) << "no instruction does this atomically: run arm-expand-atomics";
}

LogicalResult ScalarSelector::selectAtomicLoad(LLVM::LoadOp op) {
  Value data = op.getResult();
  if (failed(checkAtomic(op, data, 64, op.getAlignment())))
    return failure();
  Ordering ordering = op.getOrdering();
  if (isA64() && acquires(ordering))
    return define(op, emitAtomic("ldar", data, ordering, getCore(op.getAddr()))->getResult(0));
  if (isPair(data)) {
    Value pair =
        builder.value(findVariant(findRow(core.table, "ldrexd"), ""), getCore(op.getAddr()));
    map(data, {builder.extract(pair, 0, 1), builder.extract(pair, 1, 1)});
  } else if (failed(selectLoad(op))) {
    return failure();
  }
  if (acquires(ordering))
    emit(Role::dmb, false, {});
  return success();
}

LogicalResult ScalarSelector::selectAtomicStore(LLVM::StoreOp op) {
  Value data = op.getValue();
  if (failed(checkAtomic(op, data, wordBits, op.getAlignment())))
    return failure();
  Ordering ordering = op.getOrdering();
  if (isA64() && releases(ordering)) {
    emitAtomic("stlr", data, ordering,
               {getCore(op.getAddr()), toRegisterOrZero(get(data), isWide(data))});
    return success();
  }
  if (releases(ordering))
    emit(Role::dmb, false, {});
  if (failed(selectStore(op)))
    return failure();
  if (ordering == Ordering::seq_cst)
    emit(Role::dmb, false, {});
  return success();
}

LogicalResult ScalarSelector::selectAtomicUpdate(LLVM::AtomicRMWOp op) {
  Value data = op.getVal();
  const Update *update =
      llvm::find_if(kUpdates, [&](const Update &row) { return row.operation == op.getBinOp(); });
  bool isSingle = target.has(Feature::lse);
  bool exists = update != std::end(kUpdates) && (isSingle || !update->loop.empty());
  if (failed(checkAtomic(op, data, exists ? wordBits : 0, op.getAlignment())))
    return failure();
  Value operand = getCore(data);
  if (isSingle && update->preparation)
    operand = emitValue(*update->preparation, isWide(data), operand);
  mach::InstOp inst = emitAtomic(isSingle ? update->single : update->loop, data, op.getOrdering(),
                                 {getCore(op.getPtr()), operand});
  return define(op, noteActiveBits(inst->getResult(0), getBits(data)));
}

LogicalResult ScalarSelector::selectExchange(LLVM::AtomicCmpXchgOp op) {
  Value data = op.getVal();
  if (failed(checkAtomic(op, data, 2 * wordBits, op.getAlignment())))
    return failure();
  Ordering ordering = prepare::getMergedOrdering(op);

  SmallVector<Value> operands = {getCore(op.getPtr())};
  if (getBits(data) < 32)
    operands.push_back(getExtended(op.getCmp(), /*isSigned=*/false));
  else
    operands.append(getCoreParts(op.getCmp()));
  bool isTuple = isPair(data) && !isA64();
  if (isTuple)
    operands.push_back(builder.pack(getCoreParts(data)));
  else
    operands.append(getCoreParts(data));

  bool isSingle = target.has(Feature::lse) && !isPair(data);
  mach::InstOp inst =
      emitAtomic(isSingle ? "cas" : "atomic_compare_swap", data, ordering, operands);
  Value old = inst->getResult(0);
  Value flags = isSingle ? emitAlu(Role::cmp, isWide(data), old, operands[1])->getResult(0)
                         : inst->getResults().back();
  SmallVector<Value, 3> parts = {old};
  if (isTuple)
    parts = {builder.extract(old, 0, 1), builder.extract(old, 1, 1)};
  else if (isPair(data))
    parts.push_back(inst->getResult(1));
  parts.push_back(buildBoolean({flags, Cond::eq}));
  return define(op, parts);
}

LogicalResult ScalarSelector::selectFence(LLVM::FenceOp op) {
  if (op.getSyncscope() == "singlethread")
    builder.inst(findVariant(findRow(core.table, "compiler_barrier"), ""), {});
  else if (isA64() && op.getOrdering() == Ordering::acquire)
    builder.inst(findTwin(core.get(Role::dmb, false), "numbered"), builder.imm(kLoadBarrier));
  else
    emit(Role::dmb, false, {});
  return success();
}
