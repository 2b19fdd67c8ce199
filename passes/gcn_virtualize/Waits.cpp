// Assembly does not say which waits belong to a fence, and one wait may serve a fence and a
// register at once. So a counter's wait stays unless the next instruction needs it for a register,
// and even then if it follows an atomic access or is the last before something that other waves can
// see. Accesses may change their order, so a wait that stays is for a count of 0.

#include "passes/gcn_virtualize/Waits.h"

#include "passes/gcn/Counters.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;
using mach::Flag;
using mach::InstOp;

/// A bit for each counter.
using Counters = unsigned;

static Counters selectCounters(function_ref<bool(unsigned)> isIncluded) {
  return unsigned(isIncluded(kVector)) << kVector | unsigned(isIncluded(kScalarAndLds))
                                                        << kScalarAndLds;
}

static bool is(Operation *op, Opcode opcode) {
  auto inst = dyn_cast<InstOp>(op);
  return inst && inst.is(opcode);
}

static Counters getAwaited(InstOp wait) {
  return selectCounters(
      [counts = getCounts(wait)](unsigned own) { return counts[own] != kNoWait; });
}

static void markIfAtomic(InstOp inst) {
  const mach::Form &form = inst.getForm();
  if ((!form.hasTrait(Trait::atomic) && !hasCacheBits(inst)) ||
      (!inst.has(Flag::MayLoad) && !inst.has(Flag::MayStore)))
    return;
  inst.setAccess(mach::Access::Volatile);
  // At this scope the memory model adds no bit and no wait.
  if (form.findField(Field::scope) >= 0 && inst.getField(Field::scope) == 0)
    inst.setField(Field::scope, static_cast<int32_t>(Scope::Wavefront));
}

/// Calls and returns get waits of their own.
static bool isSeenByOthers(Operation *op) {
  if (auto text = dyn_cast<mach::InlineAsmOp>(op))
    return text.isObservable();
  auto inst = dyn_cast<InstOp>(op);
  return inst && !inst.is(Opcode::s_waitcnt) && !op->hasTrait<OpTrait::IsTerminator>() &&
         inst.isObservable() && !inst.getRow().getMnemonic().starts_with("scratch_store");
}

/// Notes the waits that the next instruction does not explain, or that end an atomic access.
static void findFences(mach::FuncOp func, const mach::TargetInfo &target,
                       llvm::DenseMap<Operation *, Counters> &kept) {
  // The units that a load has written and nothing has touched since.
  llvm::DenseMap<std::pair<unsigned, unsigned>, Counters> loaded;
  auto touch = [&](TypeRange types, Counters next) {
    Counters before = 0;
    for (Type type : types)
      if (auto reg = dyn_cast<mach::RegType>(type))
        for (unsigned unit : llvm::seq(reg.getUnits()))
          before |= std::exchange(loaded[{target.getBank(reg), reg.getFirst() + unit}], next);
    return before;
  };
  SmallVector<Operation *> unexplained;
  Counters atomic = 0;
  for (Operation &op : func.getOps()) {
    if (mach::isName(&op))
      continue;
    auto inst = dyn_cast<InstOp>(op);
    if (inst && inst.is(Opcode::s_waitcnt)) {
      kept[&op] = getAwaited(inst) & atomic;
      atomic &= ~getAwaited(inst);
      unexplained.push_back(&op);
      continue;
    }
    Counters counting =
        selectCounters([&](unsigned own) { return inst && countsOn(inst.getForm(), own); });
    Counters needed = touch(op.getOperandTypes(), 0);
    needed |= touch(op.getResultTypes(), counting);
    for (Operation *wait : std::exchange(unexplained, {}))
      kept[wait] |= isa<mach::ReturnOp>(op) ? 0 : getAwaited(cast<InstOp>(wait)) & ~needed;
    if (inst && inst.getAccess() == mach::Access::Volatile)
      atomic |= counting;
  }
}

/// Notes each counter's last waits before what other waves can see.
static void findReleases(mach::FuncOp func, llvm::DenseMap<Operation *, Counters> &kept) {
  llvm::DenseMap<Block *, Counters> atEnd;
  llvm::SetVector<Block *> pending(llvm::from_range, llvm::make_pointer_range(func.getBody()));
  while (!pending.empty()) {
    Block *block = pending.pop_back_val();
    Counters needed = atEnd[block];
    for (Operation &op : llvm::reverse(*block)) {
      if (isSeenByOthers(&op)) {
        needed = llvm::maskTrailingOnes<Counters>(kNumCounters);
      } else if (is(&op, Opcode::s_waitcnt)) {
        Counters awaited = getAwaited(cast<InstOp>(op));
        kept[&op] |= awaited & needed;
        needed &= ~awaited;
      }
    }
    for (Block *predecessor : block->getPredecessors())
      if (Counters &known = atEnd[predecessor]; (needed & ~known) != 0) {
        known |= needed;
        pending.insert(predecessor);
      }
  }
}

void gcn::removeWaits(mach::FuncOp func, const mach::TargetInfo &target) {
  for (InstOp inst : llvm::make_early_inc_range(func.getOps<InstOp>())) {
    if (inst.is(Opcode::s_nop))
      inst->erase();
    else
      markIfAtomic(inst);
  }
  llvm::DenseMap<Operation *, Counters> kept;
  findFences(func, target, kept);
  findReleases(func, kept);
  for (auto [op, counters] : kept) {
    if (counters == 0) {
      op->erase();
      continue;
    }
    auto wait = cast<InstOp>(op);
    wait.getProperties().reset(wait.getFormRef());
    wait.setField(Field::optional, 1);
    for (auto [index, field] : llvm::enumerate(kCounterFields))
      if ((counters >> index & 1) != 0)
        wait.setField(field, 0);
  }
}
