// Makes each instruction's constants and scalar registers fit into its encoding.
//
// Needs and leaves stage `virtual`.
//
// A VALU instruction reads one scalar value, and only its 32-bit encoding has room for a literal.
// That encoding is tried first, since it costs no move and no register.

#include "dialects/gcn/Encoding.h"
#include "dialects/gcn/Moves.h"
#include "dialects/gcn/Target.h"
#include "passes/analysis/ImplicitState.h"
#include "passes/gcn/Operands.h"
#include "passes/gcn/Passes.h"

using namespace mlir;

namespace lathe::gcn {
#define GEN_PASS_DEF_GCNLEGALIZEOPERANDS
#include "passes/gcn/Passes.h.inc"

/// Whether the form would limit the allocator's choice.
static bool constrainsRegisters(const mach::Form &form) {
  auto constrains = [](const mach::OperandDesc &desc) {
    return desc.fixed >= 0 || desc.tiedTo >= 0;
  };
  return llvm::any_of(form.results, constrains) || llvm::any_of(form.operands, constrains);
}

/// Replaces `inst` by an equivalent that has room for its literal, if there is one.
static bool tryLiteralEncoding(mach::InstBuilder &builder, mach::InstOp inst) {
  if (!hasLongForm(inst) || !inst.hasDefaultFields())
    return false;
  SmallVector<mach::FormRef, 2> variants = {{*inst.getOpcode<Opcode>(), Variant::e32}};
  if (inst.is(Opcode::v_fma_f32))
    variants = {Opcode::v_fmaak_f32, Opcode::v_fmamk_f32};
  else if (inst.is(Opcode::v_mad_f32))
    variants = {Opcode::v_madak_f32, Opcode::v_madmk_f32};

  SmallVector<Value, 4> operands(inst.getSources());
  auto tryVariant = [&](mach::FormRef variant) {
    const mach::Form *form = builder.getTarget().findForm(variant);
    if (!form || constrainsRegisters(*form) || !canEncode(builder.getTarget(), *form, operands))
      return false;
    builder.replace(inst, variant, operands);
    return true;
  };
  if (llvm::any_of(variants, tryVariant))
    return true;
  if (operands.size() < 2)
    return false;
  std::swap(operands[0], operands[1]);
  return llvm::any_of(variants, [&](mach::FormRef variant) {
    return variant && tryVariant(inst.has(mach::Flag::Commutes) ? variant : variant.getPartner());
  });
}

/// Of the two literals of a multiply-add, the factor goes to a VGPR so that the addend can stay.
static void moveLiteralFactor(mach::InstBuilder &builder, mach::InstOp inst) {
  auto isLiteral = [&](unsigned index) {
    std::optional<int64_t> value = mach::matchImm(inst->getOperand(index));
    return value && !isInlineConstant(*value, 32);
  };
  if (!inst.is(Opcode::v_fma_f32) || !builder.getTarget().has(Feature::fma_literal) ||
      !inst.hasDefaultFields() || !isLiteral(2))
    return;
  for (unsigned index : {0, 1})
    if (isLiteral(index) && !isScalar(builder.getTarget(), inst->getOperand(1 - index)))
      return inst->setOperand(index, moveTo(builder, inst->getOperand(index), Bank::vgpr, 1));
}

/// Whether the operand needs a literal or the constant bus.
static bool isCostly(const mach::TargetInfo &target, const mach::OperandDesc &desc, Value value) {
  if (isa<mach::RegType>(value.getType()))
    return target.getBank(value) == Bank::sgpr;
  std::optional<int64_t> constant = mach::matchImm(value);
  return desc.banks != 0 && !(constant && isInlineConstant(desc, *constant));
}

/// Gives the constant bus to one operand of a VALU instruction, and moves the others off it.
static void shareConstantBus(mach::InstBuilder &builder, mach::InstOp inst) {
  const mach::TargetInfo &target = builder.getTarget();
  ArrayRef<mach::OperandDesc> descs = target.getForm(inst).operands;
  SmallVector<Value, 4> operands(inst.getSources());
  SmallVector<unsigned, 4> costly;
  for (auto [index, desc] : llvm::enumerate(descs))
    if (isCostly(target, desc, operands[index]))
      costly.push_back(index);

  // The bus goes to what cannot be a VGPR, then to what would take most moves, then to a register,
  // since the move of a constant can leave any loop.
  auto getClaim = [&](unsigned index) {
    return std::tuple(!descs[index].acceptsBank(Bank::vgpr),
                      llvm::count(operands, operands[index]) * descs[index].units,
                      isa<mach::RegType>(operands[index].getType()));
  };
  unsigned owner =
      *llvm::max_element(costly, [&](unsigned a, unsigned b) { return getClaim(a) < getClaim(b); });

  auto isSame = [&](unsigned a, unsigned b) {
    return operands[a] == operands[b] && descs[a].units == descs[b].units;
  };
  Value onBus = moveTo(builder, operands[owner], Bank::sgpr, descs[owner].units);
  for (unsigned index : costly) {
    Value moved = onBus;
    if (!isSame(index, owner) && descs[index].acceptsBank(Bank::vgpr))
      moved = moveTo(builder, operands[index], Bank::vgpr, descs[index].units);
    else if (!isSame(index, owner))
      // Only a lane's number can be a second operand that must be scalar, and M0 can hold it.
      moved = target.buildFlagRestore(builder, operands[index], Bank::m0);
    inst->setOperand(index, moved);
  }
}

/// Moves literals to registers until the rest fit.
static void moveLiterals(mach::InstBuilder &builder, mach::InstOp inst) {
  const mach::TargetInfo &target = builder.getTarget();
  const mach::Form &form = target.getForm(inst);
  for (auto [index, desc] : llvm::enumerate(form.operands)) {
    Value operand = inst->getOperand(index);
    if (isa<mach::RegType>(operand.getType()) || !isCostly(target, desc, operand))
      continue;
    inst->setOperand(index, moveTo(builder, operand, desc.defaultBank, desc.units));
    if (getOperandCost(target, form, inst.getSources()).fits(form))
      return;
  }
}

/// Moves the data of a memory instruction to the bank of its result, or else of its first data.
static void unifyDataBanks(mach::InstBuilder &builder, mach::InstOp inst, const mach::Form &form) {
  Value leader;
  if (!form.results.empty() && isBankedData(form, form.results.front()))
    leader = inst->getResult(0);
  for (auto [index, desc] : llvm::enumerate(form.operands)) {
    if (!isBankedData(form, desc))
      continue;
    Value data = inst->getOperand(index);
    if (!leader)
      leader = data;
    if (unsigned bank = builder.getTarget().getBank(leader);
        bank != builder.getTarget().getBank(data)) {
      builder.moveBefore(inst);
      inst->setOperand(index, moveTo(builder, data, bank, desc.units));
    }
  }
}

namespace {
struct LegalizeOperands : impl::GcnLegalizeOperandsBase<LegalizeOperands> {
  void runOnOperation() override {
    mach::FuncOp func = getOperation();
    const Target *target = Target::require(func);
    if (!target || failed(mach::requireStage(func, getArgument(), mach::Stage::Virtual)))
      return signalPassFailure();
    markAnalysesPreserved<mach::ImplicitState>();
    mach::InstBuilder builder(func, *target);
    walkOps(func.getBody(), [&](mach::InstOp inst) {
      const mach::Form &form = target->getForm(inst);
      unifyDataBanks(builder, inst, form);
      if (getOperandCost(*target, form, inst.getSources()).fits(form))
        return;
      builder.moveBefore(inst);
      moveLiteralFactor(builder, inst);
      if (!form.hasTrait(Trait::valu))
        moveLiterals(builder, inst);
      else if (!tryLiteralEncoding(builder, inst))
        shareConstantBus(builder, inst);
    });
  }
};
} // namespace

} // namespace lathe::gcn
