#include "dialects/gcn/Moves.h"

#include "dialects/gcn/Encoding.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;

bool gcn::isScalar(const mach::TargetInfo &target, Value value) {
  auto type = dyn_cast<mach::RegType>(value.getType());
  return !type || target.getBank(type) == Bank::sgpr;
}

static bool isInAgprs(const mach::TargetInfo &target, Value value) {
  return isa<mach::RegType>(value.getType()) && target.getBank(value) == Bank::agpr;
}

static Value skipMove(const mach::TargetInfo &target, Value value) {
  auto inst = value.getDefiningOp<mach::InstOp>();
  if (!inst || !inst.has(mach::Flag::IsMove))
    return value;
  // An assigned register, such as EXEC, may have changed since.
  Value source = inst->getOperand(0);
  auto type = dyn_cast<mach::RegType>(source.getType());
  bool isStable = type ? !type.isAssigned() : mach::matchImm(source).has_value();
  return isStable && isScalar(target, source) ? source : value;
}

Value gcn::getUnit(mach::InstBuilder &builder, Value value, unsigned index) {
  const mach::TargetInfo &target = builder.getTarget();
  value = skipMove(target, value);
  if (std::optional<int64_t> constant = mach::matchImm(value))
    return builder.imm(static_cast<int32_t>(*constant >> (32 * index)));
  if (!isa<mach::RegType>(value.getType()))
    return value;
  return skipMove(target, builder.extract(value, index, 1));
}

Value gcn::join(mach::InstBuilder &builder, ValueRange units) {
  if (units.size() == 1)
    return units.front();
  if (units.size() == 2) {
    std::optional<int64_t> low = mach::matchImm(units[0]);
    std::optional<int64_t> high = mach::matchImm(units[1]);
    if (low && high)
      return builder.imm(static_cast<int64_t>(llvm::Make_64(*high, *low)));
  }
  bool scalar = llvm::all_of(units, [&](Value unit) {
    return isScalar(builder.getTarget(), unit) || unit.getDefiningOp<mach::UndefOp>();
  });
  unsigned bank = scalar ? Bank::sgpr : Bank::vgpr;
  if (llvm::all_of(units, [&](Value unit) { return isInAgprs(builder.getTarget(), unit); }))
    bank = Bank::agpr;
  SmallVector<Value, 8> parts;
  for (Value unit : units)
    parts.push_back(moveTo(builder, unit, bank, 1));
  return builder.pack(parts);
}

/// Whether one instruction moves both units of `value`, and is no worse than two.
static bool movesAsPair(const mach::TargetInfo &target, Value value, unsigned bank) {
  if (bank == Bank::agpr || (bank == Bank::vgpr && !target.has(Feature::mov_b64)))
    return false;
  if (std::optional<int64_t> constant = mach::matchImm(value))
    return isInlineConstant(*constant, 64) || (bank == Bank::sgpr && llvm::isUInt<31>(*constant));
  auto view = value.getDefiningOp<mach::ExtractOp>();
  return isScalar(target, value) && !value.getDefiningOp<mach::PackOp>() &&
         (!view || view.getOffset() % 2 == 0);
}

Value gcn::moveTo(mach::InstBuilder &builder, Value value, unsigned bank, unsigned units) {
  const mach::TargetInfo &target = builder.getTarget();
  auto type = dyn_cast<mach::RegType>(value.getType());
  if (type && target.getBank(type) == bank)
    return value;
  if (value.getDefiningOp<mach::UndefOp>())
    return builder.undef(target.getType(bank, units));

  if (units == 1) {
    if (isInAgprs(target, value))
      return moveTo(builder, builder.value(Opcode::v_accvgpr_read_b32, value), bank, 1);
    if (bank == Bank::agpr) {
      if (mach::InstOp read = mach::matchInst(value, Opcode::v_accvgpr_read_b32))
        return read->getOperand(0);
      std::optional<int64_t> constant = mach::matchImm(value);
      bool isInline = constant && isInlineConstant(*constant, 32);
      return builder.value(Opcode::v_accvgpr_write_b32,
                           isInline ? value : moveTo(builder, value, Bank::vgpr, 1));
    }
    if (bank == Bank::vgpr)
      return builder.value({Opcode::v_mov_b32, Variant::e32}, value);
    return builder.value(isScalar(target, value) ? Opcode::s_mov_b32 : Opcode::v_readfirstlane_b32,
                         value);
  }
  if (units == 2 && movesAsPair(target, value, bank))
    return bank == Bank::vgpr ? builder.value({Opcode::v_mov_b64, Variant::e32}, value)
                              : builder.value(Opcode::s_mov_b64, value);
  SmallVector<Value, 8> parts;
  for (unsigned index = 0; index < units; ++index)
    parts.push_back(moveTo(builder, getUnit(builder, value, index), bank, 1));
  return builder.pack(parts);
}
