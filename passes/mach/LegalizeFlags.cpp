// Makes each flag's definition reach its uses.
//
// Needs and leaves stage `virtual`. Afterwards no flag is live across a block's end, or across an
// op that overwrites its bank.
//
// A flag that is no longer in its register is computed again before the use if its instruction is
// pure and reads no flag itself. Any other is saved in an ordinary register where it is defined.

#include "dialects/mach/Frozen.h"
#include "dialects/mach/InstBuilder.h"
#include "passes/analysis/Flags.h"
#include "passes/analysis/FlowGraph.h"
#include "passes/mach/Passes.h"

#include "llvm/ADT/SetVector.h"

namespace lathe::mach {
#define GEN_PASS_DEF_LEGALIZEFLAGS
#include "passes/mach/Passes.h.inc"
} // namespace lathe::mach

using namespace mlir;
using namespace lathe::mach;

namespace {

class FlagLegalizer {
public:
  FlagLegalizer(FuncOp func, const TargetInfo &target) : target(target), builder(func, target) {}
  LogicalResult run(FuncOp func);

private:
  /// A flag, and the value that stands for it now.
  struct Contents {
    Value original, current;
  };

  LogicalResult visit(Operation *op);
  bool canRepeat(Value flag) const;
  LogicalResult bringBack(Value flag, unsigned bank, Operation *user);
  void noteWrites(Operation *op);

  const TargetInfo &target;
  InstBuilder builder;
  std::array<Contents, kMaxBanks> banks;
  llvm::DenseMap<Value, Value> saved;
  llvm::SetVector<Operation *> repeated;
};

} // namespace

void FlagLegalizer::noteWrites(Operation *op) {
  unsigned overwritten = getOverwrittenFlags(op, target);
  if (overwritten == 0)
    return;
  for (auto [bank, contents] : llvm::enumerate(banks))
    if ((overwritten >> bank & 1) != 0)
      contents = {};
  for (Value result : op->getResults())
    if (std::optional<unsigned> bank = getFlagBank(result, target))
      banks[*bank] = {result, result};
}

bool FlagLegalizer::canRepeat(Value flag) const {
  auto inst = flag.getDefiningOp<InstOp>();
  return inst && inst.isPure() &&
         llvm::none_of(inst->getResults(),
                       [&](Value v) { return v != flag && getRegType(v).isAssigned(); }) &&
         llvm::none_of(inst->getOperands(), [&](Value operand) {
           return operand.getDefiningOp<PhysRegOp>() || getFlagBank(operand, target);
         });
}

LogicalResult FlagLegalizer::bringBack(Value flag, unsigned bank, Operation *user) {
  Value current;
  if (canRepeat(flag)) {
    builder.moveBefore(user);
    repeated.insert(flag.getDefiningOp());
    current =
        builder.clone(*flag.getDefiningOp())->getResult(cast<OpResult>(flag).getResultNumber());
  } else if (Operation *definition = flag.getDefiningOp();
             isa_and_nonnull<InstOp, InlineAsmOp>(definition)) {
    Value &copy = saved[flag];
    builder.moveAfter(definition);
    if (!copy)
      copy = target.buildFlagSave(builder, flag);
    builder.moveBefore(user);
    current = copy ? target.buildFlagRestore(builder, copy, bank) : Value();
  }
  if (!current)
    return emitError(user->getLoc()) << "cannot keep the '" << target.getBanks()[bank].name
                                     << "' value that is read here from being overwritten";
  noteWrites(current.getDefiningOp());
  banks[bank] = {flag, current};
  return success();
}

LogicalResult FlagLegalizer::visit(Operation *op) {
  SmallVector<std::pair<OpOperand *, unsigned>, 2> reads;
  for (OpOperand &operand : op->getOpOperands())
    if (std::optional<unsigned> bank = getFlagBank(operand.get(), target);
        bank && !operand.get().getDefiningOp<UndefOp>())
      reads.emplace_back(&operand, *bank);
  // Bringing one flag back may overwrite another, so there is a second round.
  for (unsigned round = 0; round < 2; ++round)
    for (auto [operand, bank] : reads)
      if (banks[bank].original != operand->get() && failed(bringBack(operand->get(), bank, op)))
        return failure();
  for (auto [operand, bank] : reads) {
    if (banks[bank].original != operand->get())
      return op->emitError("reads flags that cannot be live at once");
    operand->set(banks[bank].current);
  }
  noteWrites(op);
  return success();
}

LogicalResult FlagLegalizer::run(FuncOp func) {
  FlowGraph graph(func);
  for (const FlowGraph::Node &node : graph.getNodes()) {
    banks.fill({});
    for (Operation &op : node.getOps())
      if (failed(visit(&op)))
        return failure();
  }
  for (Operation *op : repeated)
    if (op->use_empty())
      op->erase();
  return failure(builder.hasFailed());
}

namespace {
struct LegalizeFlagsPass : lathe::mach::impl::LegalizeFlagsBase<LegalizeFlagsPass> {
  void runOnOperation() override {
    FuncOp func = getOperation();
    const TargetInfo *target = TargetInfo::require(func);
    if (!target || failed(requireStage(func, getArgument(), Stage::Virtual)) ||
        failed(FlagLegalizer(func, *target).run(func)))
      return signalPassFailure();
    func->setDiscardableAttr(kFrozenAttrName, UnitAttr::get(&getContext()));
  }
};
} // namespace
