// Replaces short branches and conditional moves by conditional instructions, on ARMv7.
//
// Needs and leaves stage `linear`. The blocks keep their order.

#include "dialects/a32/A32.h"
#include "passes/arm/CoreLiveness.h"
#include "passes/arm/Passes.h"

namespace lathe::arm {
#define GEN_PASS_DEF_PREDICATE
#include "passes/arm/Passes.h.inc"
} // namespace lathe::arm

using namespace mlir;
using namespace lathe;
using namespace lathe::arm;
using mach::InstOp;

/// An instruction that is passed over still takes its turn, so a longer arm keeps its branch.
constexpr unsigned kMaxArmOps = 2;
/// How far an instruction may move down to the conditional move of its result.
constexpr unsigned kMaxDistance = 8;

namespace {
class Predicator {
public:
  Predicator(mach::FuncOp func, const TargetInfo &target)
      : func(func), target(target), builder(func, target) {}

  void foldMoves();
  void removeBranches();

private:
  bool canGuard(Operation &op) const;
  void guard(Operation *op, Value flags, Cond code);
  InstOp findSource(InstOp move) const;
  Block *getJoin(Block *arm) const;
  bool removeBranch(InstOp branch);

  mach::FuncOp func;
  const TargetInfo &target;
  mach::InstBuilder builder;
};
} // namespace

static Cond getCode(InstOp inst) { return static_cast<Cond>(inst.getField(a32::Field::cond)); }

bool Predicator::canGuard(Operation &op) const {
  auto inst = dyn_cast<InstOp>(op);
  return inst && a32::canBeConditional(inst) && !a32::getGuard(inst) &&
         !inst.hasImplicitRegisters() && llvm::all_of(op.getResults(), [&](Value result) {
           return target.getBank(mach::getRegType(result)) == Bank::gpr;
         });
}

void Predicator::guard(Operation *op, Value flags, Cond code) {
  builder.moveBefore(op);
  builder.inst(a32::Opcode::it, flags, {{a32::Field::cond, static_cast<int>(code)}});
}

/// The instruction that computes what `move` copies, if it could as well run there.
InstOp Predicator::findSource(InstOp move) const {
  CoreSet copied = getCoreSet(move->getOperand(0).getType(), target), written = 0;
  Operation *op = move->getPrevNode();
  for (unsigned distance = 0; distance < kMaxDistance; ++distance, op = op->getPrevNode()) {
    auto inst = dyn_cast_or_null<InstOp>(op);
    if (!inst || inst.has(mach::Flag::HasSideEffects))
      break;
    CoreSet results = getCoreSet(op->getResultTypes(), target);
    CoreSet operands = getCoreSet(op->getOperandTypes(), target);
    if ((results & copied) != 0) {
      bool readsFlags = llvm::is_contained(op->getOperandTypes(), move->getOperand(2).getType());
      return results == copied && canGuard(*op) && inst.isPure() && !readsFlags &&
                     op->getNumResults() == 1 && inst.getForm().results[0].tiedTo < 0 &&
                     (operands & written) == 0
                 ? inst
                 : InstOp();
    }
    if ((operands & copied) != 0)
      break;
    written |= results;
  }
  return {};
}

void Predicator::foldMoves() {
  std::optional<CoreLiveness> liveness;
  auto isMove = [](Operation &op) {
    auto inst = dyn_cast<InstOp>(op);
    return inst && inst.is(a32::Opcode::mov_cond);
  };
  for (Block &block : func.getBody()) {
    if (llvm::none_of(block, isMove))
      continue;
    if (!liveness)
      liveness.emplace(func, target);
    CoreSet live = liveness->getLiveOut(&block);
    for (Operation *op = &block.back(); op; op = op->getPrevNode()) {
      bool isLastUse = isMove(*op) && op->getOperand(0).getType() != op->getResult(0).getType() &&
                       (live & getCoreSet(op->getOperand(0).getType(), target)) == 0;
      if (InstOp source = isLastUse ? findSource(cast<InstOp>(op)) : InstOp()) {
        source->moveBefore(op);
        source->getResult(0).setType(op->getResult(0).getType());
        guard(source, op->getOperand(2), getCode(cast<InstOp>(op)));
        std::exchange(op, source)->erase();
      }
      live = liveness->stepBack(*op, live);
    }
  }
}

/// Where a block goes, if it could be made conditional.
Block *Predicator::getJoin(Block *arm) const {
  auto jump = dyn_cast<mach::BranchOp>(arm->back());
  return jump && arm->hasOneUse() && llvm::hasNItemsOrLess(*arm, kMaxArmOps + 1) &&
                 llvm::all_of(arm->without_terminator(),
                              [&](Operation &op) { return canGuard(op); })
             ? jump.getDest()
             : nullptr;
}

bool Predicator::removeBranch(InstOp branch) {
  std::array<Block *, 2> arms = {branch->getSuccessor(0), branch->getSuccessor(1)};
  std::array<Block *, 2> joins = {getJoin(arms[0]), getJoin(arms[1])};
  Block *join = joins[1] == arms[0] ? arms[0] : joins[0];
  if (!join || (join != arms[0] && join != arms[1] && join != joins[1]))
    return false;

  Block *head = branch->getBlock();
  builder.moveBefore(branch);
  Operation *jump = mach::BranchOp::create(builder, branch.getLoc(), ValueRange(), join);
  for (auto [arm, code] : {std::pair(arms[0], getCode(branch)), {arms[1], invert(getCode(branch))}})
    while (arm != join && !llvm::hasSingleElement(*arm)) {
      arm->front().moveBefore(jump);
      guard(jump->getPrevNode(), branch->getOperand(0), code);
    }
  branch.erase();
  for (Block *arm : arms)
    if (arm != join)
      arm->erase();
  if (join->hasOneUse() && join == head->getNextNode()) {
    jump->erase();
    head->getOperations().splice(head->end(), join->getOperations());
    join->erase();
  }
  return true;
}

void Predicator::removeBranches() {
  for (Block &block : func.getBody())
    for (InstOp branch; (branch = dyn_cast<InstOp>(block.back()));)
      if (!branch.is(a32::Opcode::b_cond) || !removeBranch(branch))
        break;
}

namespace {
struct PredicatePass : arm::impl::PredicateBase<PredicatePass> {
  void runOnOperation() override {
    mach::FuncOp func = getOperation();
    const TargetInfo *target = TargetInfo::require(func);
    if (!target || failed(requireStage(func, getArgument(), mach::Stage::Linear)))
      return signalPassFailure();
    if (target->isA64())
      return;
    Predicator predicator(func, *target);
    predicator.foldMoves();
    predicator.removeBranches();
  }
};
} // namespace
