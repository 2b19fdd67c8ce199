// Joins two loads, or two stores, of neighbouring addresses into one ldp or stp.
//
// Needs and leaves stage `virtual`. A pair of loads stands where the first was, and a pair of
// stores where the second was. The pair of variant V of `ldr` is variant V of `ldp` in its table.

#include "dialects/arm/TargetInfo.h"
#include "passes/arm/Passes.h"

namespace lathe::arm {
#define GEN_PASS_DEF_PAIRACCESSES
#include "passes/arm/Passes.h.inc"
} // namespace lathe::arm

using namespace mlir;
using namespace lathe;
using namespace lathe::arm;
using mach::Flag;
using mach::InstOp;

/// How many ops are searched for a partner.
constexpr unsigned kWindow = 24;

namespace {
/// A load or store of one register, at a constant offset.
struct Single {
  InstOp inst;
  mach::FormRef pair;
  Value base;
  int32_t offset, size;

  bool isApartFrom(const Single &other) const {
    return base == other.base &&
           (offset + size <= other.offset || other.offset + other.size <= offset);
  }
};
} // namespace

static std::optional<Single> matchSingle(Operation *op) {
  auto inst = dyn_cast<InstOp>(op);
  if (!inst || !(inst.has(Flag::MayLoad) || inst.has(Flag::MayStore)) ||
      inst.getAccess() == mach::Access::Volatile)
    return std::nullopt;
  const mach::Form &form = inst.getForm();
  StringRef mnemonic = inst.getRow().getMnemonic();
  if ((mnemonic != "ldr" && mnemonic != "str") || form.fields.empty() ||
      form.fields.front().name != "offset")
    return std::nullopt;
  mach::FormRef pair =
      findVariant(findRow(*inst.getRow().table, mnemonic == "ldr" ? "ldp" : "stp"), form.variant);
  if (!pair)
    return std::nullopt;
  return Single{inst, pair, inst.getSources().back(), inst.getFields().front(),
                form.fields.front().multiple};
}

/// Whether a load, or else a store, cannot pass `op` unless their addresses differ.
static bool mayConflict(Operation *op, bool isLoad) {
  auto inst = dyn_cast<InstOp>(op);
  return inst ? inst.isObservable() || (!isLoad && inst.has(Flag::MayLoad)) : !mach::isName(op);
}

static std::optional<Single> findPartner(const Single &first, bool isLoad) {
  SmallVector<Single, 4> passed;
  Operation *op = first.inst->getNextNode();
  for (unsigned count = 0; op && count < kWindow; ++count, op = op->getNextNode()) {
    std::optional<Single> second = matchSingle(op);
    if (second && second->pair.form == first.pair.form && second->pair.row == first.pair.row &&
        second->base == first.base && std::abs(second->offset - first.offset) == first.size &&
        first.pair.form->fields.front().accepts(std::min(first.offset, second->offset))) {
      const Single &moved = isLoad ? *second : first;
      bool isFree =
          llvm::all_of(passed, [&](const Single &other) { return moved.isApartFrom(other); });
      return isFree ? second : std::nullopt;
    }
    if (!mayConflict(op, isLoad))
      continue;
    if (!second)
      return std::nullopt;
    passed.push_back(*second);
  }
  return std::nullopt;
}

/// Returns the op at which the walk goes on.
static Operation *pairWithNeighbour(mach::InstBuilder &builder, Single first, bool isLoad) {
  std::optional<Single> second = findPartner(first, isLoad);
  if (!second)
    return first.inst->getNextNode();
  builder.moveBefore(isLoad ? first.inst : second->inst);
  auto [low, high] =
      first.offset < second->offset ? std::pair(first, *second) : std::pair(*second, first);
  SmallVector<Value, 3> operands;
  SmallVector<Type, 2> types;
  if (isLoad)
    types = {low.inst->getResult(0).getType(), high.inst->getResult(0).getType()};
  else
    operands = {low.inst->getOperand(0), high.inst->getOperand(0)};
  operands.push_back(low.base);
  InstOp pair = builder.instWithTypes(low.pair, types, operands,
                                      {{low.pair.form->fields.front().id, low.offset}});
  if (low.inst.getObject() == high.inst.getObject())
    pair.setObject(low.inst.getObject());
  if (isLoad) {
    low.inst->getResult(0).replaceAllUsesWith(pair->getResult(0));
    high.inst->getResult(0).replaceAllUsesWith(pair->getResult(1));
  }
  second->inst->erase();
  Operation *next = first.inst->getNextNode();
  first.inst->erase();
  return next;
}

namespace {
struct PairAccessesPass : arm::impl::PairAccessesBase<PairAccessesPass> {
  void runOnOperation() override {
    mach::FuncOp func = getOperation();
    const TargetInfo *target = TargetInfo::require(func);
    if (!target || failed(requireStage(func, getArgument(), mach::Stage::Virtual)))
      return signalPassFailure();
    if (!target->isA64())
      return;
    mach::InstBuilder builder(func, *target);
    // Loads first: once they have moved up, more stores are next to each other.
    for (Block &block : func.getBody())
      for (Flag kind : {Flag::MayLoad, Flag::MayStore})
        for (Operation *op = &block.front(); op;) {
          std::optional<Single> first = matchSingle(op);
          op = first && first->inst.has(kind)
                   ? pairWithNeighbour(builder, *first, kind == Flag::MayLoad)
                   : op->getNextNode();
        }
  }
};
} // namespace
