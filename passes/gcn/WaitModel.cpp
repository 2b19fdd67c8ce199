#include "passes/gcn/WaitModel.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;

void Scoreboard::count(Order own, unsigned limit) {
  if (own == Order::Kept)
    for (Load &load : loads)
      load.age = load.isOrdered ? std::min<unsigned>(load.age + 1, limit) : 0;
  order = std::max(order, own);
  isBusy = true;
}

void Scoreboard::expect(Units destination, Order own, Operation *origin) {
  if (destination.end != 0)
    merge({destination, 0, own == Order::Kept, origin});
  order = std::max(order, own);
  isBusy = true;
}

bool Scoreboard::merge(const Load &load) {
  auto *own = llvm::find_if(
      loads, [&](const Load &x) { return x.units == load.units && x.isOrdered == load.isOrdered; });
  if (own != loads.end() && own->age <= load.age)
    return false;
  if (own == loads.end())
    loads.push_back(load);
  else
    *own = load;
  return true;
}

bool Scoreboard::merge(const Scoreboard &other) {
  bool changed = (other.isBusy && !isBusy) || other.order > order;
  isBusy |= other.isBusy;
  order = std::max(order, other.order);
  for (const Load &load : other.loads)
    changed |= merge(load);
  return changed;
}

WaitModel::WaitModel(const Target &target)
    : target(target), limits(getCounterLimits(*target.findForm(Opcode::s_waitcnt))) {}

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

void WaitModel::addUnnamedUses(Operation *op, ArrayRef<const mach::Form *> forms, UnitList &uses) {
  if (llvm::any_of(llvm::make_pointee_range(forms), mayAccessLds))
    uses.push_back(getLdsUnits(op));
  if (llvm::any_of(llvm::make_pointee_range(forms), mayLeadToStore))
    uses.push_back(kScalarReads);
  if (auto inst = dyn_cast<mach::InstOp>(op); inst && inst.getForm().hasTrait(Trait::indirect))
    uses.push_back(kAllRegisters);
}

void WaitModel::issue(WaitState &state, mach::InstOp inst) const {
  const mach::Form &form = inst.getForm();
  if (form.hasTrait(Trait::cache_control)) {
    // Not counting an operation only makes later waits stricter. A write-back must be waited for:
    // llvm-project#178316.
    state.boards[kVector].isBusy = true;
    return;
  }
  for (auto [counter, board] : llvm::enumerate(state.boards)) {
    if (!countsOn(form, counter))
      continue;
    Order order = getOrder(form);
    board.count(order, limits[counter]);
    if (form.hasTrait(Trait::lds_dma))
      board.expect(getLdsUnits(inst), order, inst);
    else if (!form.results.empty())
      board.expect(Units(target, inst->getResult(0).getType()), order, inst);
    if (form.hasTrait(Trait::smem) && form.has(mach::Flag::MayLoad) &&
        inst.getAccess() == mach::Access::Plain)
      board.expect(kScalarReads, order, inst);
  }
}

void WaitModel::issue(WaitState &state, mach::InlineAsmOp op, const AsmSummary &summary) const {
  for (auto [counter, board] : llvm::enumerate(state.boards)) {
    std::optional<Order> order;
    for (const mach::Form *form : summary.forms)
      if (countsOn(*form, counter))
        order = std::max(order.value_or(Order::Kept), getOrder(*form));
    if (!order)
      continue;
    if (summary.isOneInstruction && !summary.mayHave(Trait::cache_control))
      board.count(*order, limits[counter]);
    bool mayFillLds = counter == kVector && summary.mayHave(Trait::lds_dma);
    board.expect(mayFillLds ? kAllOfLds : Units(), *order, op);
    for (Units result : getUnits(target, op.getResultTypes()))
      board.expect(result, *order, op);
  }
}
