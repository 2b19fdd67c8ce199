// Waits for each load before its registers are read or overwritten.
//
// Needs:  stage `linear` or `final`, no regions.
// Leaves: no `optional` wait.
//
// A counter holds the number of its operations that are outstanding. While they complete in order,
// a load that n others have followed is done once the counter is down to n.

#include "dialects/gcn/Target.h"
#include "passes/gcn/AsmSummary.h"
#include "passes/gcn/ForwardFlow.h"
#include "passes/gcn/Passes.h"
#include "passes/gcn/Units.h"

using namespace mlir;

namespace lathe::gcn {
#define GEN_PASS_DEF_GCNINSERTWAITS
#include "passes/gcn/Passes.h.inc"

namespace {

enum Counter : unsigned { kVector, kScalarAndLds, kNumCounters };
constexpr Field kCounterFields[kNumCounters] = {Field::vmcnt, Field::lgkmcnt};

/// For each counter, the most operations that may stay outstanding.
using Wait = std::array<unsigned, kNumCounters>;
constexpr unsigned kNoWait = ~0U;

/// What may be outstanding on one counter.
class Scoreboard {
public:
  /// `limit` is the counter's highest value, which means no wait.
  unsigned getWait(ArrayRef<Units> touched, unsigned limit) const {
    unsigned count = kNoWait;
    for (const Load &load : loads)
      if (overlap(load.units, touched))
        count = std::min<unsigned>(count, isUnordered ? 0 : load.age);
    return count < limit || count == kNoWait ? count : limit - 1;
  }

  void wait(unsigned count) {
    if (count == 0)
      *this = Scoreboard();
    else if (count != kNoWait && !isUnordered)
      llvm::erase_if(loads, [&](const Load &load) { return load.age >= count; });
  }

  void issue(Units destination, bool inOrder, unsigned limit) {
    llvm::erase_if(loads, [&](const Load &load) { return load.units == destination; });
    for (Load &load : loads)
      load.age = std::min<unsigned>(load.age + 1, limit);
    if (destination.end != 0)
      loads.push_back({destination, 0});
    isUnordered |= !inOrder;
    isBusy = true;
  }

  /// Any number of operations, none included, may have been issued and may write `destinations`.
  void issueAny(ArrayRef<Units> destinations, bool inOrder) {
    for (Units destination : destinations) {
      llvm::erase_if(loads, [&](const Load &load) { return load.units == destination; });
      loads.push_back({destination, 0});
    }
    isUnordered |= !inOrder;
    isBusy = true;
  }

  bool merge(const Scoreboard &other) {
    bool changed = (other.isBusy && !isBusy) || (other.isUnordered && !isUnordered);
    isBusy |= other.isBusy;
    isUnordered |= other.isUnordered;
    for (const Load &load : other.loads) {
      auto *own = llvm::find_if(loads, [&](const Load &x) { return x.units == load.units; });
      if (own != loads.end() && own->age <= load.age)
        continue;
      changed = true;
      if (own == loads.end())
        loads.push_back(load);
      else
        own->age = load.age;
    }
    return changed;
  }

  bool isBusy = false;
  /// Operations may complete in any order, so only a count of 0 proves anything.
  bool isUnordered = false;

private:
  struct Load {
    Units units;
    /// The fewest operations that have followed it on any path.
    uint16_t age;
  };
  SmallVector<Load, 8> loads;
};

struct State {
  bool merge(const State &other) {
    bool changed = false;
    for (auto [own, theirs] : llvm::zip(boards, other.boards))
      changed |= own.merge(theirs);
    return changed;
  }

  std::array<Scoreboard, kNumCounters> boards;
};

class WaitInserter {
public:
  WaitInserter(mach::FuncOp func, const Target &target, bool always)
      : target(target), builder(func, target), always(always) {
    const mach::Form &form = *target.findForm(Opcode::s_waitcnt);
    for (auto [limit, field] : llvm::zip(limits, kCounterFields))
      limit = form.fields[form.findField(field)].max;
  }

  State operator()(Block &block, State state, bool mayEdit);

private:
  Wait getNeededWait(const State &state, Operation *op) const;
  Wait getWrittenWait(const State &state, mach::InstOp inst) const;
  void issue(State &state, mach::InstOp inst) const;
  void visitInlineAsm(State &state, mach::InlineAsmOp op, bool mayEdit);
  void insertWait(Wait wait, Operation *before);
  void rewriteWait(mach::InstOp inst, Wait wait);

  const Target &target;
  mach::InstBuilder builder;
  bool always;
  Wait limits{};
};

} // namespace

static bool isOrderedVectorAccess(const mach::Form &form) {
  return form.hasTrait(Trait::vmem) && !form.hasTrait(Trait::flat);
}

Wait WaitInserter::getNeededWait(const State &state, Operation *op) const {
  Wait wait = {kNoWait, kNoWait};
  if (!state.boards[kVector].isBusy && !state.boards[kScalarAndLds].isBusy)
    return wait;
  UnitList touched = getUnits(target, op->getOperandTypes());
  size_t numRead = touched.size();
  touched.append(getUnits(target, op->getResultTypes()));
  auto inst = dyn_cast<mach::InstOp>(op);
  for (auto [counter, board] : llvm::enumerate(state.boards)) {
    // Loads that return in order may overwrite each other.
    bool mayOverwrite =
        counter == kVector && inst && isOrderedVectorAccess(inst.getForm()) && !board.isUnordered;
    wait[counter] =
        always && board.isBusy
            ? 0
            : board.getWait(ArrayRef(touched).take_front(mayOverwrite ? numRead : touched.size()),
                            limits[counter]);
  }
  return wait;
}

Wait WaitInserter::getWrittenWait(const State &state, mach::InstOp inst) const {
  Wait wait;
  for (auto [counter, board] : llvm::enumerate(state.boards)) {
    unsigned count = inst.getField(kCounterFields[counter]);
    bool isNeedless = inst.getField(Field::optional) != 0 && !board.isBusy;
    wait[counter] = count == limits[counter] || isNeedless ? kNoWait : count;
  }
  return wait;
}

void WaitInserter::issue(State &state, mach::InstOp inst) const {
  const mach::Form &form = inst.getForm();
  if (form.hasTrait(Trait::cache_control)) {
    // Not counting an operation only makes later waits stricter.
    state.boards[kVector].isBusy = true;
    return;
  }
  bool isVector = form.hasTrait(Trait::vmem);
  bool isUnordered = form.hasTrait(Trait::flat) || form.hasTrait(Trait::smem);
  if (!isVector && !isUnordered && !form.hasTrait(Trait::ds))
    return;
  Units destination;
  if (inst->getNumResults() != 0)
    destination = Units(target, inst->getResult(0).getType());
  if (isVector)
    state.boards[kVector].issue(destination, !isUnordered, limits[kVector]);
  if (!isOrderedVectorAccess(form))
    state.boards[kScalarAndLds].issue(destination, !isUnordered, limits[kScalarAndLds]);
}

void WaitInserter::insertWait(Wait wait, Operation *before) {
  if (wait == Wait{kNoWait, kNoWait})
    return;
  auto inst = dyn_cast_or_null<mach::InstOp>(before->getPrevNode());
  if (!inst || !inst.is(Opcode::s_waitcnt)) {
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

/// The text's own waits are not counted on: any result may still be on its way.
void WaitInserter::visitInlineAsm(State &state, mach::InlineAsmOp op, bool mayEdit) {
  AsmSummary summary(op, target);
  if (summary.forms.empty())
    return;
  Wait wait = getNeededWait(state, op);
  if (mayEdit)
    insertWait(wait, op);
  UnitList results = getUnits(target, op.getResultTypes());
  bool isFlat = summary.mayHave(Trait::flat);
  bool isScalar = summary.mayHave(Trait::smem);
  for (auto [counter, board] : llvm::enumerate(state.boards)) {
    board.wait(wait[counter]);
    Trait ordered = counter == kVector ? Trait::vmem : Trait::ds;
    bool inOrder = !isFlat && (counter == kVector || !isScalar);
    if (inOrder && !summary.mayHave(ordered))
      continue;
    if (summary.isOneInstruction && !summary.mayHave(Trait::cache_control))
      board.issue(Units(), inOrder, limits[counter]);
    board.issueAny(results, inOrder);
  }
}

State WaitInserter::operator()(Block &block, State state, bool mayEdit) {
  for (Operation &op : llvm::make_early_inc_range(block)) {
    auto inst = dyn_cast<mach::InstOp>(op);
    if (!inst) {
      if (auto assembly = dyn_cast<mach::InlineAsmOp>(op))
        visitInlineAsm(state, assembly, mayEdit);
      continue;
    }
    bool isWait = inst.is(Opcode::s_waitcnt);
    Wait wait = isWait ? getWrittenWait(state, inst) : getNeededWait(state, inst);
    for (auto [board, count] : llvm::zip(state.boards, wait))
      board.wait(count);
    issue(state, inst);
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
    rewriteForward<State>(func.getBody(), WaitInserter(func, *target, always));
  }
};
} // namespace

} // namespace lathe::gcn
