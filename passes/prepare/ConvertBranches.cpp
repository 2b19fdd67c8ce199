// Replaces a branch round a little arithmetic by selects.
//
// Needs and leaves the LLVM dialect. Both arms then always run, so neither may have an effect.

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "passes/prepare/Attributes.h"
#include "passes/prepare/Passes.h"

using namespace mlir;

namespace lathe::prepare {

#define GEN_PASS_DEF_CONVERTBRANCHES
#include "passes/prepare/Passes.h.inc"

namespace {

/// One way from a branch to where its ways meet again.
struct Arm {
  /// Null if the branch goes straight there.
  Block *block;
  Block *join;
  OperandRange passed;
};

class ConvertBranchesPass : public impl::ConvertBranchesBase<ConvertBranchesPass> {
public:
  using ConvertBranchesBase::ConvertBranchesBase;

private:
  void runOnOperation() override {
    for (auto function : getOperation().getOps<LLVM::LLVMFuncOp>())
      for (Block &block : function.getBody())
        for (LLVM::CondBrOp branch; (branch = dyn_cast<LLVM::CondBrOp>(block.back()));)
          if (!convert(branch))
            break;
  }

  unsigned getCost(Type type) const;
  unsigned getCost(Operation &op) const;
  Arm follow(LLVM::CondBrOp branch, unsigned index) const;
  bool convert(LLVM::CondBrOp branch) const;
};

/// Of one plain operation on the type.
unsigned ConvertBranchesPass::getCost(Type type) const {
  if (type.isF32() || type.isF64() || (type.isInteger() && type.getIntOrFloatBitWidth() <= 64))
    return llvm::divideCeil(type.getIntOrFloatBitWidth(), wordBits);
  return isa<LLVM::LLVMPointerType>(type) ? llvm::divideCeil(64, wordBits) : maxCost + 1;
}

unsigned ConvertBranchesPass::getCost(Operation &op) const {
  if (isa<LLVM::ConstantOp, LLVM::ZeroOp, LLVM::PoisonOp, LLVM::UndefOp, LLVM::BrOp>(op))
    return 0;
  if (!isa<LLVM::AddOp, LLVM::SubOp, LLVM::AndOp, LLVM::OrOp, LLVM::XOrOp, LLVM::ShlOp,
           LLVM::LShrOp, LLVM::AShrOp, LLVM::ZExtOp, LLVM::SExtOp, LLVM::TruncOp, LLVM::BitcastOp,
           LLVM::ICmpOp, LLVM::FCmpOp, LLVM::SelectOp, LLVM::FAddOp, LLVM::FSubOp, LLVM::FMulOp,
           LLVM::FNegOp>(op) ||
      op.getDiscardableAttr(kStrictAttrName))
    return maxCost + 1;
  return std::max(getCost(op.getResult(0).getType()), getCost(op.getOperand(0).getType()));
}

Arm ConvertBranchesPass::follow(LLVM::CondBrOp branch, unsigned index) const {
  Block *next = branch->getSuccessor(index);
  auto jump = dyn_cast<LLVM::BrOp>(next->back());
  if (jump && next->hasOneUse() && next->getNumArguments() == 0)
    return {next, jump.getDest(), jump.getDestOperands()};
  return {nullptr, next, branch.getSuccessorOperands(index).getForwardedOperands()};
}

bool ConvertBranchesPass::convert(LLVM::CondBrOp branch) const {
  std::array<Arm, 2> arms = {follow(branch, 0), follow(branch, 1)};
  Block *join = arms[0].join;
  if (join != arms[1].join)
    return false;
  unsigned cost = 0;
  for (auto [a, b] : llvm::zip(arms[0].passed, arms[1].passed))
    cost += a == b ? 0 : getCost(a.getType());
  for (const Arm &arm : arms)
    if (arm.block)
      for (auto op = arm.block->begin(); op != arm.block->end() && cost <= maxCost; ++op)
        cost += getCost(*op);
  if (cost > maxCost)
    return false;

  Block *head = branch->getBlock();
  for (const Arm &arm : arms)
    if (arm.block)
      head->getOperations().splice(branch->getIterator(), arm.block->getOperations(),
                                   arm.block->begin(), arm.block->back().getIterator());
  ImplicitLocOpBuilder builder(branch.getLoc(), branch);
  SmallVector<Value> chosen;
  for (auto [a, b] : llvm::zip(arms[0].passed, arms[1].passed))
    chosen.push_back(a == b ? a : LLVM::SelectOp::create(builder, branch.getCondition(), a, b));
  auto jump = LLVM::BrOp::create(builder, chosen, join);
  branch.erase();
  for (const Arm &arm : arms)
    if (arm.block)
      arm.block->erase();

  if (join->hasOneUse() && join != head) {
    for (BlockArgument argument : join->getArguments())
      argument.replaceAllUsesWith(jump.getOperand(argument.getArgNumber()));
    jump.erase();
    head->getOperations().splice(head->end(), join->getOperations());
    join->erase();
  }
  return true;
}

} // namespace
} // namespace lathe::prepare
