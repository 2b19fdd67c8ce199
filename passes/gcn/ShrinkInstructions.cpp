// Chooses 32-bit encodings, and sets two registers to a constant with one instruction.
//
// Needs: stage `linear`, since the short forms fix masks to VCC and tie an addend to the result.

#include "dialects/gcn/Encoding.h"
#include "dialects/gcn/Target.h"
#include "passes/gcn/Passes.h"

using namespace mlir;

namespace lathe::gcn {
#define GEN_PASS_DEF_GCNSHRINKINSTRUCTIONS
#include "passes/gcn/Passes.h.inc"

static bool hasRegistersOf(const mach::Form &form, TypeRange results, ValueRange operands) {
  auto isInPlace = [](const mach::OperandDesc &desc, Type type) {
    return desc.fixed < 0 ||
           (isa<mach::RegType>(type) && cast<mach::RegType>(type).getFirst() == desc.fixed);
  };
  for (auto [desc, type] : llvm::zip(form.results, results))
    if (!isInPlace(desc, type) || (desc.tiedTo >= 0 && operands[desc.tiedTo].getType() != type))
      return false;
  for (auto [desc, operand] : llvm::zip(form.operands, operands))
    if (!isInPlace(desc, operand.getType()))
      return false;
  return true;
}

/// Replaces `inst` if `variant` can hold its results and these operands.
static bool tryReplace(mach::InstBuilder &builder, mach::InstOp inst, mach::FormRef variant,
                       ValueRange operands) {
  const mach::Form *form = builder.getTarget().findForm(variant);
  if (!form || !hasRegistersOf(*form, inst->getResultTypes(), operands) ||
      !canEncode(builder.getTarget(), *form, operands))
    return false;
  builder.replace(inst, variant, operands);
  return true;
}

static mach::FormRef getShortVariant(mach::InstOp inst) {
  Opcode opcode = *inst.getOpcode<Opcode>();
  if (opcode == Opcode::v_fma_f32)
    opcode = Opcode::v_fmac_f32;
  else if (opcode == Opcode::v_mad_f32)
    opcode = Opcode::v_mac_f32;
  else if (opcode == Opcode::v_fma_f64)
    opcode = Opcode::v_fmac_f64;
  return {opcode, Variant::e32};
}

static void shrinkVectorInstruction(mach::InstBuilder &builder, mach::InstOp inst) {
  mach::FormRef variant = getShortVariant(inst);
  bool isLong = &inst.getForm() == inst.getRow().forms.data() && &inst.getForm() != variant.form;
  if (!variant || !isLong || !inst.hasDefaultFields())
    return;
  SmallVector<Value, 4> operands(inst.getSources());
  if (tryReplace(builder, inst, variant, operands))
    return;
  mach::FormRef mirror = inst.has(mach::Flag::Commutes) ? variant : variant.getPartner();
  if (!mirror)
    return;
  std::swap(operands[0], operands[1]);
  tryReplace(builder, inst, mirror, operands);
}

static void shrinkScalarMove(mach::InstBuilder &builder, mach::InstOp inst) {
  std::optional<int64_t> value = mach::matchImm(inst->getOperand(0));
  if (!value || isInlineConstant(*value, 32) ||
      builder.getTarget().getBank(inst->getResult(0)) != Bank::sgpr)
    return;
  if (int64_t extended = llvm::SignExtend64<32>(*value); llvm::isInt<16>(extended))
    builder.replace(inst, Opcode::s_movk_i32, builder.imm(extended));
}

namespace {
/// Joins the moves of constants to the two halves of a pair, within a run of such moves.
class ConstantPairer {
public:
  explicit ConstantPairer(mach::InstBuilder &builder)
      : builder(builder), target(builder.getTarget()) {}

  void visit(Operation *op) {
    auto inst = dyn_cast<mach::InstOp>(op);
    bool isMove = inst && (inst.is(Opcode::s_mov_b32) || inst.is(Opcode::v_mov_b32)) &&
                  inst->getNumOperands() == 1 && inst.hasDefaultFields() &&
                  !inst.hasImplicitRegisters() && mach::matchImm(inst->getOperand(0));
    if (!isMove)
      return halves.clear();
    mach::RegType type = mach::getRegType(inst->getResult(0));
    unsigned bank = target.getBank(type);
    if (bank > Bank::vgpr || target.isReserved(type))
      return halves.clear();
    halves[{bank, type.getFirst()}] = inst;
    int first = type.getFirst() & ~1;
    mach::InstOp low = halves.lookup({bank, first}), high = halves.lookup({bank, first + 1});
    if (!low || !high)
      return;
    auto value = static_cast<int64_t>(
        llvm::Make_64(*mach::matchImm(high->getOperand(0)), *mach::matchImm(low->getOperand(0))));
    mach::FormRef variant =
        bank == Bank::sgpr ? Opcode::s_mov_b64 : mach::FormRef(Opcode::v_mov_b64, Variant::e32);
    if (!isInlineConstant(value, 64) || !target.findForm(variant))
      return;
    builder.moveBefore(inst);
    builder.instWithTypes(variant, target.getType(bank, 2, first), builder.imm(value));
    for (int unit : {first, first + 1}) {
      halves.lookup({bank, unit}).erase();
      halves.erase({bank, unit});
    }
  }

private:
  mach::InstBuilder &builder;
  const mach::TargetInfo &target;
  llvm::SmallDenseMap<std::pair<unsigned, int>, mach::InstOp> halves;
};

struct ShrinkInstructions : impl::GcnShrinkInstructionsBase<ShrinkInstructions> {
  void runOnOperation() override {
    mach::FuncOp func = getOperation();
    const Target *target = Target::require(func);
    if (!target || failed(mach::requireStage(func, getArgument(), mach::Stage::Linear)))
      return signalPassFailure();
    mach::InstBuilder builder(func, *target);
    ConstantPairer pairer(builder);
    func.walk([&](Operation *op) { pairer.visit(op); });
    func.walk([&](mach::InstOp inst) {
      if (inst.getForm().hasTrait(Trait::valu))
        shrinkVectorInstruction(builder, inst);
      else if (inst.is(Opcode::s_mov_b32))
        shrinkScalarMove(builder, inst);
    });
  }
};
} // namespace

} // namespace lathe::gcn
