// Waits for each load before its registers are read or overwritten.
//
// Needs:  stage `linear` or `final`, no regions.
// Leaves: no `optional` wait.
//
// Once operations may complete in any order, only a count of 0 is taken to prove anything.

#include "passes/gcn/ForwardFlow.h"
#include "passes/gcn/Passes.h"
#include "passes/gcn/Verbatim.h"
#include "passes/gcn/WaitModel.h"

using namespace mlir;

namespace lathe::gcn {
#define GEN_PASS_DEF_GCNINSERTWAITS
#include "passes/gcn/Passes.h.inc"

namespace {

class WaitInserter : WaitModel {
public:
  WaitInserter(mach::FuncOp func, const Target &target, bool always, bool shares)
      : WaitModel(target), builder(func, target), always(always), shares(shares) {}

  void finishSideEffects();
  WaitState operator()(Block &block, WaitState state, bool mayEdit);

private:
  Wait getNeededWait(const WaitState &state, Operation *op,
                     ArrayRef<const mach::Form *> forms) const;
  Wait getWrittenWait(const WaitState &state, mach::InstOp inst) const;
  void share(const WaitState &state, Operation *op, Wait &wait) const;
  void visitInlineAsm(WaitState &state, mach::InlineAsmOp op, bool mayEdit);
  void insertWait(Wait wait, Operation *before);
  void rewriteWait(mach::InstOp inst, Wait wait);

  mach::InstBuilder builder;
  bool always, shares;
  /// By counter, the positions in the current block of its operations.
  std::array<SmallVector<unsigned>, kNumCounters> issuedAt;
};

} // namespace

static void retire(WaitState &state, Wait wait) {
  for (auto [board, count] : llvm::zip(state.boards, wait))
    if (count == 0 || board.order == Order::Kept)
      board.retire(count);
}

/// Null unless `op` is a wait that may be made stronger.
static mach::InstOp getOwnWait(Operation *op) {
  auto inst = dyn_cast_or_null<mach::InstOp>(op);
  return inst && inst.is(Opcode::s_waitcnt) && !inst->getDiscardableAttr(kVerbatimAttrName)
             ? inst
             : nullptr;
}

/// `forms` are those that `op` may be.
Wait WaitInserter::getNeededWait(const WaitState &state, Operation *op,
                                 ArrayRef<const mach::Form *> forms) const {
  Wait wait = {kNoWait, kNoWait};
  if (!state.boards[kVector].isBusy && !state.boards[kScalarAndLds].isBusy)
    return wait;
  auto inst = dyn_cast<mach::InstOp>(op);
  UnitList touched = getUnits(target, op->getOperandTypes());
  addUnnamedUses(op, forms, touched);
  size_t numRead = touched.size();
  touched.append(getUnits(target, op->getResultTypes()));
  for (auto [counter, board] : llvm::enumerate(state.boards)) {
    // Loads that return in order may overwrite each other.
    bool mayOverwrite = counter == kVector && inst && isOrderedVectorAccess(inst.getForm()) &&
                        board.order == Order::Kept;
    ArrayRef<Units> needed = ArrayRef(touched).take_front(mayOverwrite ? numRead : touched.size());
    unsigned count = always && board.isBusy ? 0 : kNoWait;
    for (const Scoreboard::Load &load : board.loads)
      if (overlap(load.units, needed))
        count = std::min<unsigned>(count, state.isInOrder(counter) ? load.age : 0);
    wait[counter] = clamp(count, counter);
  }
  return wait;
}

Wait WaitInserter::getWrittenWait(const WaitState &state, mach::InstOp inst) const {
  Wait wait = getCounts(inst);
  for (auto [count, board] : llvm::zip(wait, state.boards))
    if (inst.getField(Field::optional) != 0 && !board.isBusy)
      count = kNoWait;
  return wait;
}

/// Loads that start together arrive together, so one wait serves those that are about to be used.
void WaitInserter::share(const WaitState &state, Operation *op, Wait &wait) const {
  constexpr unsigned kTogether = 4, kLookahead = 16;
  Wait lowest = wait;
  for (auto [count, positions] : llvm::zip(lowest, issuedAt)) {
    if (count >= positions.size())
      continue;
    unsigned first = positions[positions.size() - 1 - count];
    while (count != 0 && positions[positions.size() - count] < first + kTogether)
      --count;
  }
  for (unsigned seen = 0; wait != lowest && seen < kLookahead && (op = op->getNextNode());) {
    auto inst = dyn_cast<mach::InstOp>(op);
    if (!inst)
      continue;
    ++seen;
    Wait next = getNeededWait(state, inst, &inst.getForm());
    for (auto [count, needed, bound] : llvm::zip(wait, next, lowest))
      if (needed >= bound)
        count = std::min(count, needed);
  }
}

void WaitInserter::insertWait(Wait wait, Operation *before) {
  if (wait == Wait{kNoWait, kNoWait})
    return;
  mach::InstOp inst = getOwnWait(before->getPrevNode());
  if (!inst) {
    builder.moveBefore(before);
    inst = builder.inst(Opcode::s_waitcnt, {});
  }
  for (auto [field, count] : llvm::zip(kCounterFields, wait))
    inst.setField(field, std::min<unsigned>(inst.getField(field), count));
}

/// Makes an optional wait an ordinary one, or part of the one before it, or nothing.
void WaitInserter::rewriteWait(mach::InstOp inst, Wait wait) {
  if (inst.getField(Field::optional) == 0)
    return;
  insertWait(wait, inst);
  inst->erase();
}

void WaitInserter::visitInlineAsm(WaitState &state, mach::InlineAsmOp op, bool mayEdit) {
  AsmSummary summary(op, target);
  if (summary.forms.empty())
    return;
  Wait wait = getNeededWait(state, op, summary.forms);
  if (mayEdit)
    insertWait(wait, op);
  retire(state, wait);
  issue(state, op, summary);
}

/// The global data share reads its registers late (Vega 4.4), and scalar stores stay in their cache
/// (AMDGPUUsage, "Memory Model GFX6-GFX9").
void WaitInserter::finishSideEffects() {
  bool hasScalarStore = false;
  SmallVector<Operation *> exits;
  for (Block &block : builder.getFunction().getBody()) {
    bool isWrittenBack = false;
    for (mach::InstOp inst : block.getOps<mach::InstOp>()) {
      const mach::Form &form = inst.getForm();
      if (form.hasTrait(Trait::gds)) {
        mach::InstOp next = getOwnWait(inst->getNextNode());
        builder.moveAfter(inst);
        if (!next)
          next = builder.inst(Opcode::s_waitcnt, {});
        llvm::fill(next.getFields(), 0);
      }
      bool isScalarStore = form.hasTrait(Trait::smem) && form.has(mach::Flag::MayStore);
      hasScalarStore |= isScalarStore;
      if (inst.is(Opcode::s_end_wave) && !isWrittenBack)
        exits.push_back(inst);
      isWrittenBack = inst.is(Opcode::s_dcache_wb) || (isWrittenBack && !isScalarStore);
    }
    if (block.getNumSuccessors() == 0 && !isWrittenBack)
      exits.push_back(&block.back());
  }
  if (!hasScalarStore)
    return;
  for (Operation *exit : exits) {
    // A function's last wait must cover it too.
    auto wait = dyn_cast_or_null<mach::InstOp>(exit->getPrevNode());
    builder.moveBefore(wait && wait.is(Opcode::s_waitcnt) ? wait : exit);
    builder.inst(Opcode::s_dcache_wb, {});
  }
}

WaitState WaitInserter::operator()(Block &block, WaitState state, bool mayEdit) {
  unsigned position = 0;
  issuedAt.fill({});
  for (Operation &op : llvm::make_early_inc_range(block)) {
    auto inst = dyn_cast<mach::InstOp>(op);
    if (!inst) {
      if (auto assembly = dyn_cast<mach::InlineAsmOp>(op))
        visitInlineAsm(state, assembly, mayEdit);
      continue;
    }
    bool isWait = inst.is(Opcode::s_waitcnt);
    Wait wait = isWait ? getWrittenWait(state, inst) : getNeededWait(state, inst, &inst.getForm());
    if (shares && !isWait)
      share(state, inst, wait);
    retire(state, wait);
    position += isWait ? 0 : 1;
    for (auto [counter, positions] : llvm::enumerate(issuedAt))
      if (countsOn(inst.getForm(), counter))
        positions.push_back(position);
    issue(state, inst);
    // A callee waits for everything.
    if (inst.is(Opcode::s_call))
      state = WaitState();
    if (mayEdit && isWait)
      rewriteWait(inst, wait);
    else if (mayEdit)
      insertWait(wait, inst);
  }
  return state;
}

namespace {
struct InsertWaits : impl::GcnInsertWaitsBase<InsertWaits> {
  using GcnInsertWaitsBase::GcnInsertWaitsBase;

  void runOnOperation() override {
    mach::FuncOp func = getOperation();
    const Target *target = Target::require(func);
    if (!target || failed(requireFlatCode(func, getArgument())))
      return signalPassFailure();
    WaitInserter inserter(func, *target, always, share);
    inserter.finishSideEffects();
    rewriteForward<WaitState>(func.getBody(), std::ref(inserter));
  }
};
} // namespace

} // namespace lathe::gcn
