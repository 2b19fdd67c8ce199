// Replaces gcn.if and gcn.loop with branches and writes of EXEC.
//
// Needs:  stage `linear`, with the masks that gcn-save-masks adds.
// Leaves: one flat CFG.
//
//   s_and_saveexec_b64 saved, mask          s_mov_b64 saved, exec
//   s_cbranch_execz flip                  head:
//   ... then ...                            ... body ...
// flip:                                     s_and_b64 exec, exec, again
//   s_andn2_b64 exec, saved, exec           s_cbranch_execnz head
//   s_cbranch_execz join                    s_mov_b64 exec, saved
//   ... else ...
// join:
//   s_mov_b64 exec, saved

#include "dialects/gcn/Regions.h"
#include "dialects/gcn/Target.h"
#include "passes/gcn/Passes.h"
#include "passes/gcn/Units.h"

#include <bitset>

using namespace mlir;

namespace lathe::gcn {
#define GEN_PASS_DEF_GCNLOWERREGIONS
#include "passes/gcn/Passes.h.inc"

/// A longer region is worth a branch round it.
static constexpr unsigned kMaxUnskippedInstructions = 12;
/// What an access to memory counts for among them.
static constexpr unsigned kAccessWeight = 3;

static auto getCode(Block &block) {
  return llvm::make_filter_range(block.without_terminator(),
                                 [](Operation &op) { return !mach::isName(&op); });
}

static bool doesNothing(Region &region) {
  return region.empty() || (region.hasOneBlock() && getCode(region.front()).empty());
}

/// Whether running `op` with no lane active is safe and cheap.
static bool isHarmless(Operation &op) {
  auto inst = dyn_cast<mach::InstOp>(op);
  if (!inst || inst.has(mach::Flag::HasSideEffects))
    return false;
  const mach::Form &form = inst.getForm();
  bool isLaneAccess =
      (form.hasTrait(Trait::vmem) || form.hasTrait(Trait::ds)) && !form.hasTrait(Trait::lds_dma) &&
      inst.getVariant<Variant>() != Variant::gds && inst.getAccess() != mach::Access::Volatile;
  return (form.hasTrait(Trait::valu) || form.hasTrait(Trait::salu) || isLaneAccess) &&
         !form.hasTrait(Trait::needs_lanes) && !form.has(mach::Flag::WritesAllLanes);
}

static bool needsSkip(Region &region) {
  if (!region.hasOneBlock())
    return true;
  unsigned weight = 0;
  for (Operation &op : getCode(region.front())) {
    if (!isHarmless(op))
      return true;
    const mach::Form &form = cast<mach::InstOp>(op).getForm();
    weight += form.hasTrait(Trait::valu) || form.hasTrait(Trait::salu) ? 1 : kAccessWeight;
  }
  return weight > kMaxUnskippedInstructions;
}

namespace {

class RegionLowering {
public:
  RegionLowering(mach::FuncOp func, const Target &target)
      : target(target), builder(func, target),
        exec(builder.physReg(Bank::sgpr, kMaskUnits, kExec)) {}

  LogicalResult run();

private:
  LogicalResult lower(IfOp op);
  LogicalResult lower(LoopOp op);
  void hoistElse(IfOp op, Operation *before);
  void enter(Region &region, Block *after);
  void inlineRegion(Region &region, Block *after);
  mach::InstOp findSave(Operation *op, Value saved);
  void restore(Block *block, Value saved);
  void eraseUnseenRestores();

  const Target &target;
  mach::InstBuilder builder;
  Value exec;
  SetVector<Operation *> restores;
};

} // namespace

LogicalResult RegionLowering::run() {
  // The blocks of a region land after the current one, and so get their turn. Going backwards
  // through a block, each op is split off once.
  for (Block &block : builder.getFunction().getBody()) {
    SmallVector<Operation *> ops;
    for (Operation &op : block)
      if (op.getNumRegions() != 0)
        ops.push_back(&op);
    for (Operation *op : llvm::reverse(ops)) {
      auto choice = dyn_cast<IfOp>(op);
      if (failed(choice ? lower(choice) : lower(cast<LoopOp>(op))))
        return failure();
      op->erase();
    }
  }
  eraseUnseenRestores();
  return success();
}

/// The instruction just before `op`, if it copies EXEC to `saved`.
mach::InstOp RegionLowering::findSave(Operation *op, Value saved) {
  auto inst = dyn_cast_or_null<mach::InstOp>(op->getPrevNode());
  bool isSave = inst && inst.is(Opcode::s_mov_b64) && inst.isMove() &&
                inst->getOperand(0).getType() == exec.getType() &&
                inst->getResult(0).getType() == saved.getType();
  return isSave ? inst : mach::InstOp();
}

void RegionLowering::restore(Block *block, Value saved) {
  builder.setInsertionPointToStart(block);
  Value name = builder.physReg(mach::getRegType(saved));
  restores.insert(builder.instWithTypes(Opcode::s_mov_b64, exec.getType(), name));
}

/// Moves the blocks of `region` before `after`, to which its yield now goes.
void RegionLowering::inlineRegion(Region &region, Block *after) {
  for (Block &block : region) {
    if (auto yield = dyn_cast<mach::YieldOp>(block.back())) {
      OpBuilder at(yield);
      mach::BranchOp::create(at, yield.getLoc(), ValueRange(), after);
      yield.erase();
    }
  }
  after->getParent()->getBlocks().splice(after->getIterator(), region.getBlocks());
}

/// Ends the builder's block by going into `region`, or to `after` if no lane is active.
void RegionLowering::enter(Region &region, Block *after) {
  if (needsSkip(region))
    builder.branch(Opcode::s_cbranch_execz, exec, after, &region.front());
  else
    mach::BranchOp::create(builder, builder.getLoc(), ValueRange(), &region.front());
  inlineRegion(region, after);
}

/// Runs an else region that only moves VGPRs for all lanes beforehand, if the other region
/// overwrites those registers without reading them.
void RegionLowering::hoistElse(IfOp op, Operation *before) {
  if (!op.getElseRegion().hasOneBlock())
    return;
  Block &otherwise = op.getElseRegion().front();
  std::bitset<Units::kEnd> spoiled;
  for (Operation &move : getCode(otherwise)) {
    auto inst = dyn_cast<mach::InstOp>(move);
    if (!inst || !inst.has(mach::Flag::IsMove) || !inst.getForm().hasTrait(Trait::valu))
      return;
    for (unsigned unit : Units(target, move.getResult(0).getType()).each())
      spoiled.set(unit);
  }
  for (Operation &next : getCode(op.getThenRegion().front())) {
    if (spoiled.none() || !isa<mach::InstOp>(next))
      break;
    for (Type type : next.getOperandTypes())
      if (llvm::any_of(Units(target, type).each(), [&](unsigned unit) { return spoiled[unit]; }))
        return;
    for (Type type : next.getResultTypes())
      for (unsigned unit : Units(target, type).each())
        spoiled.reset(unit);
  }
  if (spoiled.any())
    return;
  for (Operation &moved : llvm::make_early_inc_range(otherwise.without_terminator()))
    moved.moveBefore(before);
}

LogicalResult RegionLowering::lower(IfOp op) {
  Value saved = op.getSaved();
  if (!saved)
    return op.emitOpError("needs the mask that gcn-save-masks adds");
  for (Region &region : op->getRegions())
    for (Block &block : region)
      if (auto yield = dyn_cast<mach::YieldOp>(block.back());
          yield && yield.getRestore().getType() != saved.getType())
        return yield.emitOpError("must restore the registers that its gcn.if saves");

  mach::InstOp save = findSave(op, saved);
  hoistElse(op, save ? save.getOperation() : op.getOperation());
  bool hasThen = !doesNothing(op.getThenRegion());
  bool hasElse = !doesNothing(op.getElseRegion());
  if (!hasThen && !hasElse)
    return success();

  Block *join = op->getBlock()->splitBlock(op->getNextNode());
  builder.moveAfter(op);
  if (hasThen && save) {
    builder.instWithTypes(Opcode::s_and_saveexec_b64, {saved.getType(), exec.getType()},
                          {op.getMask(), exec});
    save->erase();
  } else {
    builder.instWithTypes(hasThen ? Opcode::s_and_b64 : Opcode::s_andn2_b64, exec.getType(),
                          {exec, op.getMask()});
  }
  if (hasThen && hasElse) {
    Block *flip = new Block;
    flip->insertBefore(join);
    enter(op.getThenRegion(), flip);
    builder.setInsertionPointToEnd(flip);
    builder.instWithTypes(Opcode::s_andn2_b64, exec.getType(), {saved, exec});
  }
  enter(hasElse ? op.getElseRegion() : op.getThenRegion(), join);
  restore(join, saved);
  return success();
}

LogicalResult RegionLowering::lower(LoopOp op) {
  Region &body = op.getBody();
  RepeatOp repeat;
  for (Block &block : body)
    if (auto found = dyn_cast<RepeatOp>(block.back()))
      repeat = found;
  Value saved = repeat.getRestore();
  if (!saved)
    return repeat.emitOpError("needs the mask that gcn-save-masks adds");
  builder.moveBefore(repeat);
  builder.instWithTypes(Opcode::s_and_b64, exec.getType(), {exec, repeat.getAgain()});
  builder.branch(Opcode::s_cbranch_execnz, exec, repeat.getHead(), repeat.getDone());
  restore(repeat.getDone(), saved);
  repeat.erase();

  Block *after = op->getBlock()->splitBlock(op->getNextNode());
  builder.moveAfter(op);
  mach::BranchOp::create(builder, op.getLoc(), ValueRange(), &body.front());
  inlineRegion(body, after);
  return success();
}

/// The instruction that runs after `op`, if no branch decides that.
static Operation *findNextInstruction(Operation *op) {
  // Empty blocks may form a cycle.
  constexpr unsigned kMaxJumps = 8;
  unsigned jumps = 0;
  for (op = op->getNextNode(); jumps < kMaxJumps;) {
    if (auto jump = dyn_cast<mach::BranchOp>(op)) {
      op = &jump.getDest()->front();
      ++jumps;
    } else if (mach::isName(op)) {
      op = op->getNextNode();
    } else {
      break;
    }
  }
  return op;
}

void RegionLowering::eraseUnseenRestores() {
  SmallVector<Operation *> unseen;
  for (Operation *restore : restores) {
    auto next = dyn_cast<mach::InstOp>(findNextInstruction(restore));
    if (next && (next.is(Opcode::s_endpgm) || restores.contains(next)))
      unseen.push_back(restore);
  }
  for (Operation *op : unseen)
    op->erase();
}

namespace {
struct LowerRegions : impl::GcnLowerRegionsBase<LowerRegions> {
  void runOnOperation() override {
    mach::FuncOp func = getOperation();
    const Target *target = Target::require(func);
    if (!target || failed(mach::requireStage(func, getArgument(), mach::Stage::Linear)) ||
        failed(RegionLowering(func, *target).run()))
      signalPassFailure();
  }
};
} // namespace

} // namespace lathe::gcn
