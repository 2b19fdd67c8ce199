// Replaces values by the physical registers that hold them.
//
// Needs:  stage `allocated`, with no parallel copies.
// Leaves: stage `linear`. Every operand is defined at the start of the function, so later passes
//         may reorder, split and erase code without repairing SSA form.

#include "dialects/mach/InstBuilder.h"
#include "mlir/IR/PatternMatch.h"
#include "passes/mach/Passes.h"

namespace lathe::mach {
#define GEN_PASS_DEF_LINEARIZE
#include "passes/mach/Passes.h.inc"
} // namespace lathe::mach

using namespace mlir;
using namespace lathe;
using namespace lathe::mach;

static LogicalResult linearize(FuncOp func, const TargetInfo &target) {
  SmallVector<Operation *> ops;
  SmallVector<Block *> blocks;
  walkBlocks(func.getBody(), [&](Block *block) {
    blocks.push_back(block);
    llvm::append_range(ops, llvm::make_pointer_range(*block));
  });
  for (Operation *op : ops)
    if (isa<ParallelCopyOp>(op))
      return op->emitOpError("must be lowered first: run mach-lower-copies");

  for (Block *block : blocks)
    if (!block->isEntryBlock())
      for (BlockOperand &edge : block->getUses())
        if (block->getNumArguments() != 0)
          cast<BranchOpInterface>(edge.getOwner())
              .getSuccessorOperands(edge.getOperandNumber())
              .getMutableForwardedOperands()
              .clear();

  InstBuilder builder(func, target);
  SmallVector<Operation *> unused;
  for (Operation *op : ops) {
    auto inst = dyn_cast<InstOp>(op);
    bool isIdle =
        inst && inst.isMove() && op->getOperand(0).getType() == op->getResult(0).getType();
    if (isIdle || isName(op)) {
      unused.push_back(op);
      if (!isa<ImmOp, PhysRegOp, SymbolOp, SlotOp>(op))
        op->dropAllReferences();
      continue;
    }
    if (auto yield = dyn_cast<YieldOp>(op))
      yield.getValuesMutable().clear();
    for (OpOperand &operand : op->getOpOperands()) {
      if (auto type = dyn_cast<RegType>(operand.get().getType()))
        operand.set(builder.physReg(type));
      else if (std::optional<int64_t> number = matchImm(operand.get()))
        operand.set(builder.imm(*number));
    }
  }

  Operation *start = &*llvm::find_if_not(func.front(), llvm::IsaPred<ImmOp, PhysRegOp>);
  for (Operation *op : unused)
    if (isa<SymbolOp, SlotOp>(op) && op != start && !op->use_empty())
      op->moveBefore(start);
  for (Operation *op : unused)
    if (op->use_empty())
      op->erase();
  for (Block *block : blocks)
    if (!block->isEntryBlock())
      block->eraseArguments(0, block->getNumArguments());
  walkOps(func.getBody(), [](MaskedRegionOpInterface op) {
    if (op->getNumResults() != 0)
      IRRewriter(op.getContext()).eraseOpResults(op, llvm::BitVector(op->getNumResults(), true));
  });
  func.setStage(Stage::Linear);
  return success();
}

namespace {
struct LinearizePass : lathe::mach::impl::LinearizeBase<LinearizePass> {
  void runOnOperation() override {
    FuncOp func = getOperation();
    const TargetInfo *target = TargetInfo::require(func);
    if (!target || failed(requireStage(func, getArgument(), Stage::Allocated)) ||
        failed(linearize(func, *target)))
      signalPassFailure();
  }
};
} // namespace
