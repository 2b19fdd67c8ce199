// The allocator puts a copy just before the op that needs it, so that op tells its cause.

#include "passes/report/Copies.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::mach;

namespace {
struct Constraint {
  bool isTied = false, isFixed = false;
};
} // namespace

static Constraint getConstraint(OpOperand &use, const TargetInfo &target) {
  auto of = [](const auto &place) { return Constraint{place.tiedTo >= 0, place.fixed >= 0}; };
  unsigned index = use.getOperandNumber();
  if (auto assembly = dyn_cast<InlineAsmOp>(use.getOwner()))
    return of(assembly.getOperandPlace(index));
  auto inst = dyn_cast<InstOp>(use.getOwner());
  return inst && index < inst.getSources().size() ? of(target.getForm(inst).operands[index])
                                                  : Constraint();
}

/// Whether the value is still where a caller, a callee or the hardware has put it.
static bool hasJustArrived(Value value) {
  while (auto view = value.getDefiningOp<ExtractOp>())
    value = view.getSource();
  if (auto argument = dyn_cast<BlockArgument>(value))
    return argument.getOwner()->isEntryBlock();
  return isa<CallOp>(value.getDefiningOp());
}

report::Cause report::explainCopy(OpResult copy, const TargetInfo &target) {
  Operation *op = copy.getOwner();
  while (isa<ParallelCopyOp>(op) || (isName(op) && !isa<PackOp>(op)))
    op = op->getNextNode();
  RegType to = getRegType(copy);
  Value source = copy.getOwner()->getOperand(copy.getResultNumber());
  std::string name = ("'" + op->getName().stripDialect() + "'").str();

  if (isa<BranchOp, YieldOp>(op))
    return {"edge", "the code that follows has it in this register on every path"};
  OpOperand *use = llvm::find_if(op->getOpOperands(),
                                 [&](OpOperand &own) { return to.overlaps(own.get().getType()); });
  bool isRead = use != op->getOpOperands().end();
  if (isRead && isa<CallOp, ReturnOp>(op))
    return {"convention", "the calling convention passes it in this register"};
  if (isRead && isa<PackOp>(op))
    return {"tuple", "it becomes part of " + target.describe(getRegType(op->getResult(0)))};
  if (isRead && getConstraint(*use, target).isTied)
    return {"tie", name + " writes its result over this operand"};
  if (isRead && getConstraint(*use, target).isFixed)
    return {"fixed", name + " takes it only in this register"};
  if (isa<CallOp>(op))
    return {"call", "the call needs or overwrites the register that it was in"};
  if (hasJustArrived(source))
    return {"convention", "it cannot stay in the register in which it arrived"};
  if (isRead)
    return {"operands", name + " cannot take it where it was"};
  return {"room", "it makes room for " + (isa<PackOp>(op) ? "a tuple" : name)};
}
