#include "dialects/arm/TargetInfo.h"
#include "dialects/neon/Neon.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::arm;

static std::vector<mach::BankInfo> makeBanks(const Subtarget &subtarget, mach::BankInfo gpr,
                                             mach::BankInfo vector) {
  gpr.name = "gpr";
  llvm::erase_if(gpr.order,
                 [&](unsigned unit) { return (subtarget.reservedGprs >> unit & 1) != 0; });
  vector.name = "vector";
  mach::BankInfo flags;
  flags.name = "nzcv";
  flags.kind = mach::BankInfo::Kind::Flag;
  return {std::move(gpr), std::move(vector), std::move(flags)};
}

TargetInfo::TargetInfo(mach::TargetAttr attr, const Subtarget &subtarget, mach::BankInfo gpr,
                       mach::BankInfo vector, const mach::Table &table,
                       ArrayRef<CoreForms::Spelling> spellings)
    : mach::TargetInfo(attr, makeBanks(subtarget, std::move(gpr), std::move(vector)),
                       subtarget.features),
      subtarget(subtarget), core(table, spellings), copies(neon::getCopyInstructions()) {
  copies.push_back(core.get(Role::mov, isA64()));
  copies.push_back(core.get(Role::swap, isA64()));
}

const TargetInfo *TargetInfo::require(Operation *op) {
  const mach::TargetInfo *target = mach::TargetInfo::require(op);
  if (!target)
    return nullptr;
  StringRef dialect = target->getAttr().getTargetDialect();
  if (dialect == "a32" || dialect == "a64")
    return static_cast<const TargetInfo *>(target);
  emitError(op->getLoc()) << "this pass needs an Arm target, not '" << dialect << "'";
  return nullptr;
}

bool TargetInfo::accepts(mach::FormRef variant, int64_t value) const {
  if (const mach::Form *form = findForm(variant))
    for (const mach::OperandDesc &operand : llvm::reverse(form->operands))
      if (operand.imm)
        return acceptsImm(operand, value);
  return false;
}

void TargetInfo::buildSum(mach::InstBuilder &builder, Role role, Type result, Value base,
                          uint64_t constant) const {
  if (constant == 0 && base.getType() != result)
    builder.instWithTypes(core.get(Role::mov, isA64()), result, base);
  while (constant != 0) {
    uint64_t piece = getAddendPiece(constant);
    builder.instWithTypes(core.get(role, isA64()), result,
                          {base, builder.imm(static_cast<int64_t>(piece))});
    base = builder.physReg(cast<mach::RegType>(result));
    constant -= piece;
  }
}

bool TargetInfo::usesTable(const mach::Table &table) const {
  return &table == &core.table || &table == &neon::table;
}

Value TargetInfo::buildFlagSave(mach::InstBuilder &builder, Value flag) const {
  return builder.value(core.get(Role::mrs, isA64()), flag);
}

Value TargetInfo::buildFlagRestore(mach::InstBuilder &builder, Value saved, unsigned) const {
  return builder.value(core.get(Role::msr, isA64()), saved);
}

mach::Footprint TargetInfo::getFootprint(mach::InstOp inst) const {
  const mach::Form &form = getForm(inst);
  if (form.operands.empty() || form.operands.back().name != "base" || form.fields.empty() ||
      form.fields.front().name != "offset")
    return {};
  mach::Footprint footprint;
  footprint.base = inst.getSources().back();
  footprint.offset = inst.getFields().front();
  StringRef mnemonic = inst.getRow().getMnemonic();
  int32_t scale = form.fields.front().multiple;
  for (const mach::OperandDesc &data :
       inst.has(mach::Flag::MayStore) ? form.operands.drop_back() : form.results) {
    if (isA64() && scale > 1) // An offset is scaled by the size of one register.
      footprint.bytes += scale;
    else if (mnemonic == "ldrb" || mnemonic == "ldrsb" || mnemonic == "strb")
      footprint.bytes += 1;
    else
      footprint.bytes += data.units * (isA64() ? 16 : 4);
  }
  return footprint.bytes == 0 ? mach::Footprint() : footprint;
}

bool TargetInfo::invertCondition(mach::InstOp branch) const {
  if (branch.getForm().findField(core.fields.cond) < 0)
    return false;
  Cond inverse = invert(static_cast<Cond>(branch.getField(core.fields.cond)));
  branch.setField(core.fields.cond, static_cast<int32_t>(inverse));
  return true;
}

LogicalResult TargetInfo::verifyInstruction(mach::InstOp inst, mach::Stage stage) const {
  if (inst.getRow().table != &core.table)
    return neon::verifyInstruction(inst, *this, stage);
  const mach::Form &form = inst.getForm();
  if (stage == mach::Stage::Final && form.assembly.empty())
    return inst.emitOpError("is no machine instruction: arm-lower-frame must replace it");
  if (int width = form.findField(core.fields.width); width >= 0) {
    int32_t end = inst.getField(core.fields.lsb) + inst.getFields()[width];
    if (end > form.fields[width].max)
      return inst.emitOpError("reads up to bit ") << end - 1 << " of " << form.fields[width].max;
  }
  return success();
}
