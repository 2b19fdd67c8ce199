// Folds `v_mov_b32 dpp` into the instruction that uses it.
//
// Needs and leaves stage `virtual`.
//
// A lane that the masks leave out, or that has no source and no `bound_ctrl`, is not written. The
// move gives it its old value, while the folded instruction computes nothing there. So either every
// lane must be written, or the old value must leave the user's other operand as it is.

#include "dialects/gcn/Target.h"
#include "passes/analysis/ImplicitState.h"
#include "passes/gcn/Passes.h"

using namespace mlir;

namespace lathe::gcn {
#define GEN_PASS_DEF_GCNFOLDDPP
#include "passes/gcn/Passes.h.inc"

using O = Opcode;
/// The first operand with which each gives its second.
static constexpr std::pair<Opcode, uint32_t> kIdentities[] = {
    {O::v_add_u32, 0},          {O::v_subrev_u32, 0},       {O::v_or_b32, 0},
    {O::v_xor_b32, 0},          {O::v_max_u32, 0},          {O::v_and_b32, 0xffffffff},
    {O::v_min_u32, 0xffffffff}, {O::v_min_i32, 0x7fffffff}, {O::v_max_i32, 0x80000000},
    {O::v_add_f32, 0x80000000}};
static constexpr int kAllRows = 0xf;

static std::optional<uint32_t> matchConstant(Value value) {
  auto move = value.getDefiningOp<mach::InstOp>();
  if (!move || !move.has(mach::Flag::IsMove) || !move.hasDefaultFields())
    return std::nullopt;
  return mach::matchImm(move->getOperand(0));
}

static bool isFreeVgpr(const mach::TargetInfo &target, Value value) {
  auto type = dyn_cast<mach::RegType>(value.getType());
  return type && target.getBank(type) == Bank::vgpr &&
         (!type.isAssigned() || isa<BlockArgument>(value));
}

/// The DPP variant of `user` that takes operand `index` first, if it has one like the move's.
static mach::FormRef findVariant(const mach::TargetInfo &target, mach::InstOp user,
                                 unsigned index) {
  mach::FormRef variant(*user.getOpcode<Opcode>(), Variant::dpp);
  if (variant && index != 0 && !user.has(mach::Flag::Commutes))
    variant = variant.getPartner();
  const mach::Form *form = target.findForm(variant);
  bool fits = form && form->results.size() == 1 && form->results.front().units == 1 &&
              form->operands.front().units == 1 &&
              form->operands.size() == user->getNumOperands() + 1;
  return fits ? variant : mach::FormRef();
}

static void fold(mach::InstBuilder &builder, mach::InstOp move) {
  const mach::TargetInfo &target = builder.getTarget();
  OpOperand &use = *move->use_begin();
  auto user = dyn_cast<mach::InstOp>(use.getOwner());
  auto isFree = [&](Value value) { return isFreeVgpr(target, value); };
  if (!user || user->getBlock() != move->getBlock() || !user.isPure() || !user.hasDefaultFields() ||
      user->getNumOperands() > 2 || !llvm::all_of(user->getOperands(), isFree) ||
      !llvm::all_of(user->getResults(), isFree) || !isFree(move->getOperand(0)))
    return;
  mach::FormRef variant = findVariant(target, user, use.getOperandNumber());
  if (!variant)
    return;

  SmallVector<Value, 3> operands = {move->getOperand(0)};
  if (user->getNumOperands() == 2)
    operands.push_back(user->getOperand(1 - use.getOperandNumber()));
  Value old = move->getOperand(1);
  bool isUndefined = old.getDefiningOp<mach::UndefOp>() != nullptr;
  std::optional<uint32_t> constant = matchConstant(old);
  bool readsZero = move.getField(Field::bound_ctrl) != 0;
  builder.moveBefore(user);
  if (move.getField(Field::row_mask) == kAllRows && move.getField(Field::bank_mask) == kAllRows &&
      (readsZero || isUndefined || constant == 0U)) {
    readsZero = true;
    operands.push_back(builder.undef(target.getType(Bank::vgpr, 1)));
  } else if (llvm::any_of(kIdentities, [&](auto identity) {
               return mach::FormRef(identity.first).row == variant.row &&
                      (isUndefined || constant == identity.second);
             })) {
    operands.push_back(Value(operands.back()));
  } else {
    return;
  }

  mach::InstOp folded = builder.replace(user, variant, operands);
  for (Field field : {Field::control, Field::row_mask, Field::bank_mask})
    folded.setField(field, move.getField(field));
  folded.setField(Field::bound_ctrl, readsZero ? 1 : 0);
  move->erase();
  if (old.use_empty() && (constant || isUndefined))
    old.getDefiningOp()->erase();
}

namespace {
struct FoldDpp : impl::GcnFoldDppBase<FoldDpp> {
  void runOnOperation() override {
    mach::FuncOp func = getOperation();
    const Target *target = Target::require(func);
    if (!target || failed(mach::requireStage(func, getArgument(), mach::Stage::Virtual)))
      return signalPassFailure();
    SmallVector<mach::InstOp> moves;
    walkOps(func.getBody(), [&](mach::InstOp inst) {
      if (inst.is(O::v_mov_b32) && inst.getVariant<Variant>() == Variant::dpp &&
          !inst.hasImplicitRegisters())
        moves.push_back(inst);
    });
    if (moves.empty() || (mach::ImplicitState(func, *target).getWritten() & kExecState) != 0)
      return;
    mach::InstBuilder builder(func, *target);
    for (mach::InstOp move : moves)
      if (move->hasOneUse())
        fold(builder, move);
  }
};
} // namespace

} // namespace lathe::gcn
