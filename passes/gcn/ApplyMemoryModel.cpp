// Implements the tables "AMDHSA Memory Model Code Sequences" of AMDGPUUsage (GFX6-GFX9, GFX90A and
// GFX942), for workgroups that run on one compute unit.
//
// Needs:  stage `linear`. An ordered atomic has a release fence before it or an acquire after it.
// Leaves: no gcn.fence, and cache bits on every access that has a scope or is volatile.
//
// The waves of a workgroup share an L1 cache that keeps their accesses in order, so at that scope
// only LDS needs a wait.

#include "dialects/gcn/Target.h"
#include "passes/gcn/Passes.h"

using namespace mlir;

namespace lathe::gcn {
#define GEN_PASS_DEF_GCNAPPLYMEMORYMODEL
#include "passes/gcn/Passes.h.inc"

static Scope getScope(mach::InstOp inst) { return static_cast<Scope>(inst.getField(Field::scope)); }

static void waitFor(mach::InstBuilder &builder, ArrayRef<Field> counters) {
  mach::InstOp wait = builder.inst(Opcode::s_waitcnt, {}, {{Field::optional, 1}});
  for (Field counter : counters)
    wait.setField(counter, 0);
}

/// A load to LDS writes there, but counts as a vector memory operation.
static void expandFence(mach::InstBuilder &builder, mach::InstOp fence, bool hasLoadsToLds) {
  const mach::TargetInfo &target = builder.getTarget();
  Scope scope = getScope(fence);
  if (scope < Scope::Workgroup)
    return;
  auto memory = static_cast<FencedMemory>(fence.getField(Field::memory));
  bool acquires = fence.getField(Field::acquire) != 0;
  bool releases = fence.getField(Field::release) != 0;
  bool leavesWorkgroup = scope >= Scope::Agent && memory != FencedMemory::Lds;
  SmallVector<Field, 2> counters;
  if (leavesWorkgroup || (hasLoadsToLds && (releases || !acquires)))
    counters.push_back(Field::vmcnt);
  if (memory != FencedMemory::Global)
    counters.push_back(Field::lgkmcnt);
  if (!leavesWorkgroup)
    return waitFor(builder, counters);

  bool isSystem = scope == Scope::System;
  bool hasScopeBits = target.has(Feature::scope_bits);
  bool controlsL2 = target.has(Feature::l2_writeback) && (hasScopeBits || isSystem);
  mach::FieldValue bits[] = {{Field::sc0, hasScopeBits && isSystem}, {Field::sc1, hasScopeBits}};
  if (releases && controlsL2)
    builder.inst(Opcode::buffer_wbl2, {}, bits);
  waitFor(builder, counters);
  if (!acquires)
    return;
  if (hasScopeBits) {
    builder.inst(Opcode::buffer_inv, {}, bits);
    return;
  }
  if (controlsL2)
    builder.inst(Opcode::buffer_invl2, {});
  builder.inst(Opcode::buffer_wbinvl1_vol, {});
}

/// Makes an access pass the caches that are not shared within `scope`.
static void setCacheBits(const mach::TargetInfo &target, mach::InstOp inst, Scope scope) {
  bool isAtomic = inst.getForm().hasTrait(Trait::atomic);
  if (!target.has(Feature::scope_bits)) {
    if (!isAtomic && inst.has(mach::Flag::MayLoad) && scope >= Scope::Agent)
      inst.setField(Field::sc0, 1);
    return;
  }
  // A read-modify-write happens in L2 at least, and its sc0 asks for the old value. The table's
  // rows for a release set bits that its other rows, and llc, do not.
  if (!isAtomic && (scope == Scope::Workgroup || scope == Scope::System))
    inst.setField(Field::sc0, 1);
  if (scope >= (isAtomic ? Scope::System : Scope::Agent))
    inst.setField(Field::sc1, 1);
}

static void apply(mach::InstBuilder &builder, mach::InstOp inst, bool hasLoadsToLds) {
  const mach::Form &form = inst.getForm();
  if (inst.is(Opcode::fence)) {
    builder.moveBefore(inst);
    expandFence(builder, inst, hasLoadsToLds);
    inst->erase();
  } else if (form.hasTrait(Trait::barrier) && !builder.getTarget().has(Feature::barrier_back_off)) {
    // As llc does. The guides ask for no wait here.
    builder.moveBefore(inst);
    waitFor(builder, {Field::vmcnt, Field::lgkmcnt});
  } else if (getScope(inst) != Scope::None) {
    setCacheBits(builder.getTarget(), inst, getScope(inst));
  } else if (form.hasTrait(Trait::vmem) && !form.hasTrait(Trait::atomic) &&
             inst.getAccess() == mach::Access::Volatile) {
    setCacheBits(builder.getTarget(), inst, Scope::System);
    builder.moveAfter(inst);
    waitFor(builder, Field::vmcnt);
  }
}

namespace {
struct ApplyMemoryModel : impl::GcnApplyMemoryModelBase<ApplyMemoryModel> {
  void runOnOperation() override {
    mach::FuncOp func = getOperation();
    const Target *target = Target::require(func);
    if (!target || failed(mach::requireStage(func, getArgument(), mach::Stage::Linear)))
      return signalPassFailure();
    mach::InstBuilder builder(func, *target);
    bool hasLoadsToLds = false;
    walkOps(func.getBody(),
            [&](mach::InstOp inst) { hasLoadsToLds |= inst.getForm().hasTrait(Trait::lds_dma); });
    walkOps(func.getBody(), [&](mach::InstOp inst) { apply(builder, inst, hasLoadsToLds); });
    if (builder.hasFailed())
      signalPassFailure();
  }
};
} // namespace

} // namespace lathe::gcn
