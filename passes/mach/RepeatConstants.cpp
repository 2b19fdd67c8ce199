// Gives a constant of its own to each use that needs it in a particular register.
//
// Needs and leaves stage `virtual`.
//
// A block's argument, a tied operand and a call's argument each take over their register. A shared
// constant would be copied there, which costs what making it does, and keeps a register as well.

#include "passes/analysis/Flags.h"
#include "passes/analysis/ImplicitState.h"
#include "passes/mach/Passes.h"
#include "passes/mach/Reshape.h"

namespace lathe::mach {
#define GEN_PASS_DEF_REPEATCONSTANTS
#include "passes/mach/Passes.h.inc"
} // namespace lathe::mach

using namespace mlir;
using namespace lathe;
using namespace lathe::mach;

namespace {

class Repeater {
public:
  Repeater(FuncOp func, const TargetInfo &target) : target(target), state(func, target) {}

  void visit(Operation *op);
  void eraseUnused();

private:
  bool isConstant(Value value) const;
  bool isMadeOfConstants(Value value) const;
  bool takesRegister(OpOperand &use) const;
  void makePrivate(OpOperand &use);

  const TargetInfo &target;
  ImplicitState state;
  SetVector<Operation *> originals;
};

} // namespace

static bool isVirtual(Value value) {
  auto type = dyn_cast<RegType>(value.getType());
  return type && !type.isAssigned();
}

/// One instruction that is no dearer than a copy.
bool Repeater::isConstant(Value value) const {
  auto inst = value.getDefiningOp<InstOp>();
  return inst && inst->getNumResults() == 1 && isVirtual(value) && inst.isPure() &&
         llvm::none_of(inst->getOperandTypes(), llvm::IsaPred<RegType>) &&
         !inst.getForm().assembly.contains('\n') && !inst.has(Flag::WritesAllLanes) &&
         getOverwrittenFlags(inst, target) == 0 && !state.involves(inst);
}

bool Repeater::isMadeOfConstants(Value value) const {
  auto tuple = value.getDefiningOp<PackOp>();
  if (!tuple)
    return isConstant(value);
  return isVirtual(value) && llvm::all_of(tuple->getOperands(), [&](Value part) {
           return isConstant(part) || part.getDefiningOp<UndefOp>();
         });
}

bool Repeater::takesRegister(OpOperand &use) const {
  Operation *op = use.getOwner();
  unsigned index = use.getOperandNumber();
  if (auto inst = dyn_cast<InstOp>(op)) {
    ArrayRef<OperandDesc> operands = target.getForm(inst).operands;
    return index < operands.size() && operands[index].tiedTo >= 0;
  }
  if (isa<PackOp>(op))
    return llvm::is_contained(op->getOperands().take_front(index), use.get());
  return isa<BranchOp, YieldOp, CallOp, ReturnOp>(op);
}

void Repeater::makePrivate(OpOperand &use) {
  Operation *maker = use.get().getDefiningOp();
  bool isPrivate = maker && maker->hasOneUse() && maker->getBlock() == use.getOwner()->getBlock();
  if (!isPrivate) {
    if (!isMadeOfConstants(use.get()))
      return;
    originals.insert(maker);
    maker = OpBuilder(use.getOwner()).clone(*maker);
    use.set(maker->getResult(0));
  }
  if (isa<PackOp>(maker))
    for (OpOperand &part : maker->getOpOperands())
      makePrivate(part);
}

void Repeater::visit(Operation *op) {
  for (OpOperand &use : op->getOpOperands())
    if (isa<RegType>(use.get().getType()) && takesRegister(use))
      makePrivate(use);
}

void Repeater::eraseUnused() {
  while (!originals.empty()) {
    Operation *op = originals.pop_back_val();
    if (!op->use_empty())
      continue;
    if (isa<PackOp>(op))
      for (Value part : op->getOperands())
        originals.insert(part.getDefiningOp());
    op->erase();
  }
}

namespace {
struct RepeatConstantsPass : lathe::mach::impl::RepeatConstantsBase<RepeatConstantsPass> {
  void runOnOperation() override {
    FuncOp func = getOperation();
    const TargetInfo *target = TargetInfo::require(func);
    if (!target || failed(requireStage(func, getArgument(), Stage::Virtual)))
      return signalPassFailure();
    splitEdges(func);
    Repeater repeater(func, *target);
    walkOps(func.getBody(), [&](Operation *op) { repeater.visit(op); });
    repeater.eraseUnused();
  }
};
} // namespace
