// Lets a load or store do an addition to its base:
//
//   %v = ld1 %p                   %v, %q = ld1 post %p, 16
//   %q = add %p, 16        =>     %r = add %q, 16
//   %r = add %p, 32
//
// Needs and leaves stage `virtual`. The other additions then start from the new base, so the old
// one dies and the next access can do the same.
//
// The post-indexed twin of variant V is V_post. It has no offset, and has a last operand `step` and
// a last result `next`. A whole vector takes `ld1` or `st1` for the steps that its own row lacks.

#include "dialects/arm/TargetInfo.h"
#include "dialects/neon/Neon.h"
#include "mlir/IR/Dominance.h"
#include "passes/arm/Passes.h"

namespace lathe::arm {
#define GEN_PASS_DEF_FORMPOSTINCREMENTS
#include "passes/arm/Passes.h.inc"
} // namespace lathe::arm

using namespace mlir;
using namespace lathe;
using namespace lathe::arm;
using mach::InstOp;

/// A base with more uses than this is left alone, to keep the pass linear.
constexpr int kMaxUses = 24;

namespace {
/// The base plus a constant or, if `step` is not null, plus a register.
struct Sum {
  InstOp inst;
  int64_t constant;
  Value step;
};

class Former {
public:
  Former(mach::FuncOp func, const TargetInfo &target)
      : target(target), builder(func, target), add(target.core.get(Role::add, target.isA64())),
        sub(target.core.get(Role::sub, target.isA64())) {}

  void run(Block &block);

private:
  void visit(InstOp access);
  std::optional<Sum> matchSum(Operation *op, Value base, InstOp access);
  bool isAfter(Operation *op, InstOp access) {
    return op->getBlock() != access->getBlock() || positions.lookup(op) > positions.lookup(access);
  }
  InstOp makePostIndexed(InstOp access, mach::FormRef post, Value step);
  void rebase(const Sum &sum, Value next, int64_t step);
  void rebase(InstOp access, Value next, int64_t step);
  Value getStepRegister(const Sum &sum);

  const TargetInfo &target;
  mach::InstBuilder builder;
  mach::FormRef add, sub;
  /// A new op has the position of the one that it replaces.
  DenseMap<Operation *, unsigned> positions;
  /// By position; null for any other op.
  std::vector<InstOp> accesses;
  DominanceInfo dominance;
  DenseMap<std::pair<Block *, int64_t>, Value> stepRegisters;
};
} // namespace

/// A function's arguments are assigned too, but free to move.
static bool isPinned(Value value) {
  return mach::getRegType(value).isAssigned() &&
         !(isa<BlockArgument>(value) && value.getParentBlock()->isEntryBlock());
}

/// The post-indexed list access that does what a vector's `ldr` or `str` does, if there is one.
static mach::FormRef findListTwin(InstOp access) {
  using neon::Opcode;
  using neon::Variant;
  std::optional<Opcode> opcode = access.getOpcode<Opcode>();
  if ((opcode != Opcode::ldr && opcode != Opcode::str) ||
      access.getAccess() == mach::Access::Volatile)
    return {};
  auto size = access.getVariant<Variant>();
  if (size != Variant::b64 && size != Variant::b128)
    return {};
  return findTwin({opcode == Opcode::ldr ? Opcode::ld1 : Opcode::st1, size}, "post");
}

/// The argument of a block that the sum becomes, if that is all it does.
static BlockArgument findVariable(const Sum &sum) {
  if (!sum.inst->hasOneUse())
    return nullptr;
  OpOperand &use = *sum.inst->use_begin();
  auto jump = dyn_cast<mach::BranchOp>(use.getOwner());
  return jump ? jump.getDest()->getArgument(use.getOperandNumber()) : nullptr;
}

/// Whether `op` is an access at a constant offset from `base`, and has no other use for it.
static bool isOffsetAccess(Operation *op, Value base) {
  auto inst = dyn_cast<InstOp>(op);
  if (!inst || inst.getForm().fields.size() != 1 || inst.getForm().fields.front().name != "offset")
    return false;
  ArrayRef<mach::OperandDesc> operands = inst.getForm().operands;
  return !operands.empty() && operands.back().name == "base" && inst.getSources().back() == base &&
         llvm::count(op->getOperands(), base) == 1;
}

/// The variant of such an access that takes this offset, if there is one.
static mach::FormRef findOffsetForm(InstOp access, int64_t offset, const TargetInfo &target) {
  using neon::Opcode;
  mach::FormRef unscaled = findTwin(access.getFormRef(), "unscaled");
  if (std::optional<Opcode> opcode = access.getOpcode<Opcode>();
      opcode == Opcode::ldr || opcode == Opcode::str)
    unscaled = {opcode == Opcode::ldr ? Opcode::ldur : Opcode::stur,
                access.getVariant<neon::Variant>()};
  for (mach::FormRef variant : {access.getFormRef(), unscaled})
    if (const mach::Form *form = target.findForm(variant); form && form->fields[0].accepts(offset))
      return variant;
  return {};
}

/// An addition to `base` that could be done at `access`.
std::optional<Sum> Former::matchSum(Operation *op, Value base, InstOp access) {
  auto inst = dyn_cast<InstOp>(op);
  const mach::Form *form = inst ? inst.getFormRef().form : nullptr;
  if (!inst || (inst.getFormRef().row != add.row && inst.getFormRef().row != sub.row) ||
      (form != add.form && form != sub.form) || op->getBlock() != access->getBlock() ||
      op->getOperand(0) != base || isPinned(op->getResult(0)))
    return std::nullopt;
  if (!isAfter(op, access) &&
      (op->getResult(0).hasNUsesOrMore(kMaxUses) ||
       !llvm::all_of(op->getUsers(), [&](Operation *user) { return isAfter(user, access); })))
    return std::nullopt;
  bool adds = inst.getFormRef().row == add.row;
  Value step = op->getOperand(1);
  if (std::optional<int64_t> constant = mach::matchImm(step))
    return Sum{inst, adds ? *constant : -*constant, nullptr};
  Operation *definition = step.getDefiningOp();
  bool isReady = !definition || definition->getBlock() != access->getBlock() ||
                 positions.lookup(definition) < positions.lookup(access);
  if (adds && isReady && step != base && isa<mach::RegType>(step.getType()))
    return Sum{inst, 0, step};
  return std::nullopt;
}

InstOp Former::makePostIndexed(InstOp access, mach::FormRef post, Value step) {
  builder.moveBefore(access);
  SmallVector<Value> operands(access.getSources());
  operands.push_back(step);
  SmallVector<Type> types(access->getResultTypes());
  types.push_back(target.getGpr());
  SmallVector<mach::FieldValue> fields;
  for (auto [desc, value] : llvm::zip(access.getForm().fields, access.getFields()))
    fields.emplace_back(desc.id, value);
  InstOp result = builder.instWithTypes(post, types, operands, fields);
  result.setAccess(access.getAccess());
  result.setObject(access.getObject());
  positions[result] = unsigned(positions.lookup(access));
  access->replaceAllUsesWith(result->getResults().drop_back());
  access->erase();
  return result;
}

/// Makes a sum start from `next`, which is the base plus `step`.
void Former::rebase(const Sum &sum, Value next, int64_t step) {
  Value replacement = next;
  if (int64_t rest = sum.constant - step; rest != 0) {
    Operation *access = next.getDefiningOp();
    Operation *place = isAfter(sum.inst, cast<InstOp>(access)) ? sum.inst : access;
    builder.moveAfter(place);
    replacement = builder.value(rest > 0 ? add : sub, {next, builder.imm(std::abs(rest))});
    positions[replacement.getDefiningOp()] = unsigned(positions.lookup(place));
  }
  sum.inst->getResult(0).replaceAllUsesWith(replacement);
  sum.inst->erase();
}

void Former::rebase(InstOp access, Value next, int64_t step) {
  int64_t offset = access.getFields().front() - step;
  mach::FormRef variant = findOffsetForm(access, offset, target);
  access.getFields().front() = static_cast<int32_t>(offset);
  access->setOperand(access.getSources().size() - 1, next);
  unsigned position = positions.lookup(access);
  InstOp moved = builder.replace(access, variant, SmallVector<Value>(access.getSources()));
  positions[moved] = position;
  accesses[position] = moved;
}

/// A loop keeps a step that no access can encode in a register. Null outside a loop.
Value Former::getStepRegister(const Sum &sum) {
  BlockArgument variable = findVariable(sum);
  if (!variable || !dominance.dominates(variable.getOwner(), sum.inst->getBlock()))
    return nullptr;
  Block *before = dominance.getNode(variable.getOwner())->getIDom()->getBlock();
  Value &step = stepRegisters[{before, sum.constant}];
  if (!step) {
    builder.moveBefore(before->getTerminator());
    step = target.buildConstant(builder, sum.constant, 8 * target.getWordBytes());
  }
  return step;
}

void Former::visit(InstOp access) {
  const mach::Form &form = access.getForm();
  ArrayRef<mach::OperandDesc> operands = form.operands;
  // Some accesses have only a post-indexed form, whose result may be there for the taking.
  bool isPost = form.variant.ends_with("post");
  if (isPost)
    operands = operands.drop_back();
  if (operands.empty() || operands.back().name != "base" ||
      (isPost && !access->getResults().back().use_empty()))
    return;
  for (auto [desc, value] : llvm::zip(form.fields, access.getFields()))
    if (desc.name == "offset" && value != 0)
      return;
  Value base = access->getOperand(operands.size() - 1);
  if (base.hasOneUse() || base.hasNUsesOrMore(kMaxUses) || isPinned(base) ||
      llvm::count(access.getSources(), base) != 1)
    return;
  mach::FormRef post = isPost ? access.getFormRef() : findTwin(access.getFormRef(), "post");
  if (!target.findForm(post))
    post = findListTwin(access);
  const mach::Form *postForm = target.findForm(post);
  if (!postForm)
    return;

  SmallVector<Sum> sums;
  SmallVector<InstOp> laterAccesses;
  bool survives = false, isUsedElsewhere = base.getParentBlock() != access->getBlock();
  for (Operation *user : base.getUsers()) {
    if (std::optional<Sum> sum = matchSum(user, base, access))
      sums.push_back(*sum);
    else if (user->getBlock() != access->getBlock())
      isUsedElsewhere = true;
    else if (isAfter(user, access) && isOffsetAccess(user, base))
      laterAccesses.push_back(cast<InstOp>(user));
    else
      survives |= isAfter(user, access);
  }
  // Where a loop's pointer gets its next value, the loop's other blocks are done with it.
  survives |= isUsedElsewhere &&
              llvm::none_of(sums, [&](const Sum &sum) { return findVariable(sum) == base; });
  // The last access at the base itself does it best.
  if (llvm::any_of(laterAccesses, [](InstOp later) { return later.getFields().front() == 0; }))
    survives = true;
  llvm::sort(sums, [&](const Sum &a, const Sum &b) {
    return std::pair(std::abs(a.constant), positions.lookup(a.inst)) <
           std::pair(std::abs(b.constant), positions.lookup(b.inst));
  });
  const mach::OperandDesc &stepDesc = postForm->operands.back();
  if (Sum *sum = sums.data();
      sums.size() == 1 && !isPost && (sum->step || !target.acceptsImm(stepDesc, sum->constant))) {
    if (!stepDesc.acceptsBank(Bank::gpr))
      post = findListTwin(access);
    if (survives || !laterAccesses.empty() || !post)
      return;
    if (Value step = sum->step ? sum->step : getStepRegister(*sum))
      rebase(*sum, makePostIndexed(access, post, step)->getResults().back(), sum->constant);
    return;
  }

  survives |= llvm::any_of(sums, [](const Sum &sum) { return sum.step != nullptr; });
  llvm::erase_if(sums, [](const Sum &sum) { return sum.step != nullptr; });
  const Sum *chosen = llvm::find_if(sums, [&](const Sum &sum) {
    return isPost ? mach::matchImm(access.getSources().back()) == sum.constant
                  : target.acceptsImm(stepDesc, sum.constant);
  });
  if (chosen == sums.end())
    return;
  int64_t step = chosen->constant;
  survives |= !llvm::all_of(laterAccesses, [&](InstOp later) {
    return static_cast<bool>(findOffsetForm(later, later.getFields().front() - step, target));
  });
  // A base that lives on costs a copy, which one saved addition does not repay.
  if (survives && !isPost && sums.size() < 2)
    return;
  auto canRebase = [&](const Sum &sum) {
    return target.accepts(add, std::abs(sum.constant - step));
  };
  if (!llvm::all_of(sums, canRebase))
    return;
  if (!isPost)
    access = makePostIndexed(access, post, builder.imm(step));
  for (const Sum &sum : sums)
    rebase(sum, access->getResults().back(), step);
  for (InstOp later : survives ? ArrayRef<InstOp>() : laterAccesses)
    rebase(later, access->getResults().back(), step);
}

void Former::run(Block &block) {
  positions.clear();
  accesses.clear();
  for (auto [position, op] : llvm::enumerate(block)) {
    positions[&op] = position;
    auto inst = dyn_cast<InstOp>(op);
    bool isAccess = inst && (inst.has(mach::Flag::MayLoad) || inst.has(mach::Flag::MayStore));
    accesses.push_back(isAccess ? inst : nullptr);
  }
  for (const InstOp &access : accesses)
    if (access)
      visit(access);
}

namespace {
struct FormPostIncrementsPass : arm::impl::FormPostIncrementsBase<FormPostIncrementsPass> {
  void runOnOperation() override {
    mach::FuncOp func = getOperation();
    const TargetInfo *target = TargetInfo::require(func);
    if (!target || failed(requireStage(func, getArgument(), mach::Stage::Virtual)))
      return signalPassFailure();
    Former former(func, *target);
    for (Block &block : func.getBody())
      former.run(block);
  }
};
} // namespace
