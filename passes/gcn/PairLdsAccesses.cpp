// Merges two LDS reads, or two writes, at constant distances from one address.
//
// Needs and leaves stage `virtual`.
//
// A read moves up to its partner, past other reads. A write moves down to the next LDS access.

#include "dialects/gcn/Target.h"
#include "passes/analysis/ImplicitState.h"
#include "passes/gcn/Operands.h"
#include "passes/gcn/Passes.h"

using namespace mlir;

namespace lathe::gcn {
#define GEN_PASS_DEF_GCNPAIRLDSACCESSES
#include "passes/gcn/Passes.h.inc"

namespace {
struct PairRow {
  Opcode single, pair, stridedPair;
  unsigned units;
};
} // namespace

using O = Opcode;
static constexpr PairRow kPairs[] = {
    {O::ds_read_b32, O::ds_read2_b32, O::ds_read2st64_b32, 1},
    {O::ds_read_b64, O::ds_read2_b64, O::ds_read2st64_b64, 2},
    {O::ds_write_b32, O::ds_write2_b32, O::ds_write2st64_b32, 1},
    {O::ds_write_b64, O::ds_write2_b64, O::ds_write2st64_b64, 2},
};
/// How many elements a pair's offsets can tell apart, and the stride of the `st64` forms.
static constexpr unsigned kReach = 256;
static constexpr unsigned kStride = 64;
/// A read that moves up holds its registers for longer, so only this many wait for a partner.
static constexpr unsigned kMaxWaitingReads = 8;

/// Null unless the instruction may be paired.
static const PairRow *findPair(const mach::TargetInfo &target, mach::InstOp inst) {
  const auto *row = llvm::find_if(kPairs, [&](const PairRow &r) { return inst.is(r.single); });
  if (row == std::end(kPairs) || inst.getAccess() != mach::Access::Plain ||
      inst.getForm().hasTrait(Trait::gds) || !hasFreeRegisters(target, inst))
    return nullptr;
  return row;
}

static bool tryPair(mach::InstBuilder &builder, const PairRow &row, mach::InstOp first,
                    mach::InstOp second) {
  if (!first.is(row.single) || first->getOperand(0) != second->getOperand(0))
    return false;
  unsigned size = 4 * row.units;
  unsigned a = first.getField(Field::offset);
  unsigned b = second.getField(Field::offset);
  if (a == b || a % size != 0 || b % size != 0)
    return false;
  // Offsets out of reach get a new address, a round one so that other pairs share it.
  unsigned base = llvm::alignDown(std::min(a, b), kReach * size);
  auto fits = [&](unsigned from, unsigned step) {
    return (a - from) % step == 0 && (b - from) % step == 0 &&
           (std::max(a, b) - from) / step < kReach;
  };
  bool isStrided = !fits(0, size) && fits(0, kStride * size);
  if (!isStrided && !fits(base, size))
    return false;
  base = isStrided ? 0 : base;
  unsigned step = isStrided ? kStride * size : size;

  bool reads = first.has(mach::Flag::MayLoad);
  builder.moveBefore(reads ? first : second);
  SmallVector<Value, 3> operands = {first->getOperand(0)};
  if (base != 0)
    operands[0] = builder.value(O::v_add_u32, {builder.imm(base), operands[0]});
  if (!reads)
    llvm::append_values(operands, first->getOperand(1), second->getOperand(1));
  mach::InstOp pair =
      builder.inst(isStrided ? row.stridedPair : row.pair, operands,
                   {{Field::offset0, (a - base) / step}, {Field::offset1, (b - base) / step}});
  if (reads) {
    first->getResult(0).replaceAllUsesWith(builder.extract(pair->getResult(0), 0, row.units));
    second->getResult(0).replaceAllUsesWith(
        builder.extract(pair->getResult(0), row.units, row.units));
  }
  first->erase();
  second->erase();
  return true;
}

static void pairAccesses(mach::InstBuilder &builder, Block &block) {
  // Either reads, or one write.
  SmallVector<mach::InstOp, kMaxWaitingReads> waiting;
  for (Operation &op : llvm::make_early_inc_range(block)) {
    auto inst = dyn_cast<mach::InstOp>(op);
    if (!inst) {
      if (!isa<mach::PackOp, mach::ExtractOp, mach::UndefOp>(op))
        waiting.clear();
      continue;
    }
    const mach::Form &form = inst.getForm();
    bool orders = inst.has(mach::Flag::HasSideEffects) ||
                  inst.getAccess() == mach::Access::Volatile ||
                  builder.getTarget().getStateWrites(inst) != 0;
    if (!orders && !form.hasTrait(Trait::ds) && !form.hasTrait(Trait::flat) &&
        !form.hasTrait(Trait::lds_dma))
      continue;
    const PairRow *row = findPair(builder.getTarget(), inst);
    auto *partner = llvm::find_if(
        waiting, [&](mach::InstOp other) { return row && tryPair(builder, *row, other, inst); });
    if (partner != waiting.end()) {
      waiting.erase(partner);
      continue;
    }
    if (orders || inst.has(mach::Flag::MayStore) ||
        (!waiting.empty() && waiting.front().has(mach::Flag::MayStore)))
      waiting.clear();
    if (waiting.size() == kMaxWaitingReads)
      waiting.erase(waiting.begin());
    if (row)
      waiting.push_back(inst);
  }
}

namespace {
struct PairLdsAccesses : impl::GcnPairLdsAccessesBase<PairLdsAccesses> {
  void runOnOperation() override {
    mach::FuncOp func = getOperation();
    const Target *target = Target::require(func);
    if (!target || failed(mach::requireStage(func, getArgument(), mach::Stage::Virtual)))
      return signalPassFailure();
    markAnalysesPreserved<mach::ImplicitState>();
    mach::InstBuilder builder(func, *target);
    walkBlocks(func.getBody(), [&](Block *block) { pairAccesses(builder, *block); });
  }
};
} // namespace

} // namespace lathe::gcn
