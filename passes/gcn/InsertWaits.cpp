// Waits for each load before its registers are read or overwritten.
//
// Needs:  stage `linear` or `final`, no regions.
// Leaves: no `optional` wait.
//
// A counter holds the number of its operations that are outstanding. While they complete in order,
// a load that n others have followed is done once the counter is down to n. A load to LDS is
// treated alike, with the object that it writes in place of a register.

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

/// The objects in LDS are units beyond the registers.
constexpr unsigned kLdsBank = Bank::agpr + 1;
constexpr Units kAllOfLds(kLdsBank, 0, Units::kPerBank);
/// So is the memory that a scalar load reads, which a store could otherwise change under it.
constexpr Units kScalarReads(kLdsBank + 1, 0, 1);

enum class Order : uint8_t { Kept, Lost, LostOnBothCounters };

/// What may be outstanding on one counter.
class Scoreboard {
public:
  /// `limit` is the counter's highest value, which means no wait.
  unsigned getWait(ArrayRef<Units> touched, bool inOrder, unsigned limit) const {
    unsigned count = kNoWait;
    for (const Load &load : loads)
      if (overlap(load.units, touched))
        count = std::min<unsigned>(count, inOrder ? load.age : 0);
    return count < limit || count == kNoWait ? count : limit - 1;
  }

  void wait(unsigned count) {
    if (count == 0)
      *this = Scoreboard();
    else if (count != kNoWait && order == Order::Kept)
      llvm::erase_if(loads, [&](const Load &load) { return load.age >= count; });
  }

  void issue(Units destination, Order own, unsigned limit) {
    llvm::erase_if(loads, [&](const Load &load) { return load.units == destination; });
    for (Load &load : loads)
      load.age = std::min<unsigned>(load.age + 1, limit);
    if (destination.end != 0)
      loads.push_back({destination, 0});
    order = std::max(order, own);
    isBusy = true;
  }

  /// Any number of operations, none included, may have been issued and may write `destinations`.
  void issueAny(ArrayRef<Units> destinations, Order own) {
    for (Units destination : destinations) {
      llvm::erase_if(loads, [&](const Load &load) { return load.units == destination; });
      loads.push_back({destination, 0});
    }
    order = std::max(order, own);
    isBusy = true;
  }

  bool merge(const Scoreboard &other) {
    bool changed = (other.isBusy && !isBusy) || other.order > order;
    isBusy |= other.isBusy;
    order = std::max(order, other.order);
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
  /// Once operations may complete in any order, only a count of 0 proves anything.
  Order order = Order::Kept;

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

  bool isInOrder(unsigned counter) const {
    return boards[counter].order == Order::Kept &&
           boards[1 - counter].order != Order::LostOnBothCounters;
  }

  std::array<Scoreboard, kNumCounters> boards;
};

class WaitInserter {
public:
  WaitInserter(mach::FuncOp func, const Target &target, bool always, bool shares)
      : target(target), builder(func, target), always(always), shares(shares) {
    const mach::Form &form = *target.findForm(Opcode::s_waitcnt);
    for (auto [limit, field] : llvm::zip(limits, kCounterFields))
      limit = form.fields[form.findField(field)].max;
  }

  void finishSideEffects();
  State operator()(Block &block, State state, bool mayEdit);

private:
  Wait getNeededWait(const State &state, Operation *op, ArrayRef<const mach::Form *> forms) const;
  Wait getWrittenWait(const State &state, mach::InstOp inst) const;
  void share(const State &state, Operation *op, Wait &wait) const;
  void issue(State &state, mach::InstOp inst) const;
  void visitInlineAsm(State &state, mach::InlineAsmOp op, bool mayEdit);
  void insertWait(Wait wait, Operation *before);
  void rewriteWait(mach::InstOp inst, Wait wait);

  const Target &target;
  mach::InstBuilder builder;
  bool always, shares;
  /// By counter, the positions in the current block of its operations.
  std::array<SmallVector<unsigned>, kNumCounters> issuedAt;
  Wait limits{};
};

} // namespace

static bool isOrderedVectorAccess(const mach::Form &form) {
  return form.hasTrait(Trait::vmem) && !form.hasTrait(Trait::flat);
}

static bool countsOn(const mach::Form &form, unsigned counter) {
  if (counter == kVector)
    return form.hasTrait(Trait::vmem);
  return form.hasTrait(Trait::ds) || form.hasTrait(Trait::flat) || form.hasTrait(Trait::smem) ||
         form.hasTrait(Trait::message);
}

static Order getOrder(const mach::Form &form) {
  if (form.hasTrait(Trait::flat))
    return Order::LostOnBothCounters;
  bool isOrdered =
      form.hasTrait(Trait::vmem) || (form.hasTrait(Trait::ds) && !form.hasTrait(Trait::gds));
  return isOrdered ? Order::Kept : Order::Lost;
}

/// Loads to LDS keep their order among themselves, like other vector loads.
static bool mayAccessLds(const mach::Form &form) {
  return (form.hasTrait(Trait::ds) || form.hasTrait(Trait::flat) ||
          &form == mach::FormRef(Opcode::buffer_store_lds_dword).form) &&
         (form.has(mach::Flag::MayLoad) || form.has(mach::Flag::MayStore));
}

/// After a barrier, it may be another wave that stores.
static bool mayLeadToStore(const mach::Form &form) {
  return (form.hasTrait(Trait::vmem) && form.has(mach::Flag::MayStore)) ||
         &form == mach::FormRef(Opcode::s_barrier).form;
}

static Units getLdsUnits(Operation *op) {
  auto inst = dyn_cast<mach::InstOp>(op);
  return inst && inst.getObject() != 0 ? Units(kLdsBank, inst.getObject(), 1) : kAllOfLds;
}

/// `forms` are those that `op` may be.
Wait WaitInserter::getNeededWait(const State &state, Operation *op,
                                 ArrayRef<const mach::Form *> forms) const {
  Wait wait = {kNoWait, kNoWait};
  if (!state.boards[kVector].isBusy && !state.boards[kScalarAndLds].isBusy)
    return wait;
  auto inst = dyn_cast<mach::InstOp>(op);
  UnitList touched = getUnits(target, op->getOperandTypes());
  if (llvm::any_of(llvm::make_pointee_range(forms), mayAccessLds))
    touched.push_back(getLdsUnits(op));
  if (llvm::any_of(llvm::make_pointee_range(forms), mayLeadToStore))
    touched.push_back(kScalarReads);
  if (inst && inst.getForm().hasTrait(Trait::indirect))
    touched.emplace_back(Bank::sgpr, 0, Units::kEnd);
  size_t numRead = touched.size();
  touched.append(getUnits(target, op->getResultTypes()));
  for (auto [counter, board] : llvm::enumerate(state.boards)) {
    // Loads that return in order may overwrite each other.
    bool mayOverwrite = counter == kVector && inst && isOrderedVectorAccess(inst.getForm()) &&
                        board.order == Order::Kept;
    wait[counter] =
        always && board.isBusy
            ? 0
            : board.getWait(ArrayRef(touched).take_front(mayOverwrite ? numRead : touched.size()),
                            state.isInOrder(counter), limits[counter]);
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

/// Loads that start together arrive together, so one wait serves those that are about to be used.
void WaitInserter::share(const State &state, Operation *op, Wait &wait) const {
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

void WaitInserter::issue(State &state, mach::InstOp inst) const {
  const mach::Form &form = inst.getForm();
  if (form.hasTrait(Trait::cache_control)) {
    // Not counting an operation only makes later waits stricter.
    state.boards[kVector].isBusy = true;
    return;
  }
  for (auto [counter, board] : llvm::enumerate(state.boards)) {
    if (!countsOn(form, counter))
      continue;
    Units destination;
    if (form.hasTrait(Trait::lds_dma))
      destination = getLdsUnits(inst);
    else if (!form.results.empty())
      destination = Units(target, inst->getResult(0).getType());
    board.issue(destination, getOrder(form), limits[counter]);
    if (form.hasTrait(Trait::smem) && form.has(mach::Flag::MayLoad) &&
        inst.getAccess() == mach::Access::Plain)
      board.issueAny(kScalarReads, getOrder(form));
  }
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
  Wait wait = getNeededWait(state, op, summary.forms);
  if (mayEdit)
    insertWait(wait, op);
  for (auto [counter, board] : llvm::enumerate(state.boards)) {
    board.wait(wait[counter]);
    std::optional<Order> order;
    for (const mach::Form *form : summary.forms)
      if (countsOn(*form, counter))
        order = std::max(order.value_or(Order::Kept), getOrder(*form));
    if (!order)
      continue;
    if (summary.isOneInstruction && !summary.mayHave(Trait::cache_control))
      board.issue(Units(), *order, limits[counter]);
    board.issueAny(getUnits(target, op.getResultTypes()), *order);
    if (counter == kVector && summary.mayHave(Trait::lds_dma))
      board.issueAny(kAllOfLds, *order);
  }
}

/// The global data share reads its registers late, and scalar stores stay in their cache.
void WaitInserter::finishSideEffects() {
  bool hasScalarStore = false;
  SmallVector<Operation *> exits;
  for (Block &block : builder.getFunction().getBody()) {
    bool isWrittenBack = false;
    for (mach::InstOp inst : block.getOps<mach::InstOp>()) {
      const mach::Form &form = inst.getForm();
      if (form.hasTrait(Trait::gds)) {
        auto next = dyn_cast<mach::InstOp>(inst->getNextNode());
        builder.moveAfter(inst);
        if (!next || !next.is(Opcode::s_waitcnt))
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

State WaitInserter::operator()(Block &block, State state, bool mayEdit) {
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
    for (auto [board, count] : llvm::zip(state.boards, wait))
      board.wait(count);
    position += isWait ? 0 : 1;
    for (auto [counter, positions] : llvm::enumerate(issuedAt))
      if (countsOn(inst.getForm(), counter))
        positions.push_back(position);
    issue(state, inst);
    // A callee waits for everything.
    if (inst.is(Opcode::s_call))
      state = State();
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
    rewriteForward<State>(func.getBody(), std::ref(inserter));
  }
};
} // namespace

} // namespace lathe::gcn
