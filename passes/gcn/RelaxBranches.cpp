// Makes every branch reach its target.
//
// Needs and leaves stage `final`, with inline assembly measured.
//
// A conditional branch that is too far is inverted to go round a jump. A jump that is too far takes
// the first of these that it can:
//   1. s_long_branch through a pair of SGPRs that is dead at the target.
//   2. The same through a live pair, which waits in two lanes of a VGPR that the kernel never
//      names. A block before the target, which only such jumps reach, brings it back.
//   3. Short hops, over jumps that are planted on the way. These need no register, but cannot cross
//      one statement of inline assembly that is longer than a branch.
// The new code needs waits and padding, which move everything again, so the pass repeats.

#include "dialects/gcn/Encoding.h"
#include "dialects/gcn/Target.h"
#include "dialects/mach/CodeSize.h"
#include "mlir/Pass/PassManager.h"
#include "passes/analysis/Budget.h"
#include "passes/analysis/LiveRegisters.h"
#include "passes/gcn/Passes.h"

#include <bitset>

using namespace mlir;

namespace lathe::gcn {
#define GEN_PASS_DEF_GCNRELAXBRANCHES
#include "passes/gcn/Passes.h.inc"

namespace {

/// A hop leaves room for the code that later rounds add.
constexpr int64_t kHopBytes = kBranchReach - (kBranchReach / 8);

/// A branch must get round the long jump, and the restore, that relax it.
constexpr int64_t kLeastReach = 128;

/// A bit for each unit of the `sgpr` bank, and one for SCC.
constexpr unsigned kSccBit = kExec + kMaskUnits;
using Scalars = std::bitset<kSccBit + 1>;

class Relaxer {
public:
  Relaxer(mach::FuncOp func, const Target &target)
      : func(func), target(target),
        reach(std::max(mach::getBranchReach(func, kBranchReach), kLeastReach)) {}

  /// Says whether it changed the code.
  FailureOr<bool> runRound();

private:
  struct FarEdge {
    Block *block;
    unsigned successor;
    int64_t distance;
  };

  void analyze();
  Scalars getScalars(TypeRange types) const;
  Block *isolateJump(mach::InstBuilder &builder, FarEdge edge);
  std::optional<unsigned> choosePair(Block *destination) const;
  void buildLongJump(mach::InstBuilder &builder, mach::BranchOp jump, unsigned pair,
                     bool isForward);
  LogicalResult buildHop(mach::BranchOp jump, bool isForward);

  mach::FuncOp func;
  const Target &target;
  int64_t reach;
  /// The pairs that the budget allows, by their first unit.
  SmallVector<unsigned> pairs;
  std::optional<unsigned> spareVgpr;
  std::optional<mach::LiveRegisters<Scalars>> liveness;
  /// By destination, the block that brings its parked pair back.
  DenseMap<Block *, Block *> restores;
};

} // namespace

Scalars Relaxer::getScalars(TypeRange types) const {
  Scalars set;
  for (Type type : types) {
    auto reg = dyn_cast<mach::RegType>(type);
    if (reg && target.getBank(reg) == Bank::scc)
      set.set(kSccBit);
    else if (reg && target.getBank(reg) == Bank::sgpr)
      for (unsigned unit = 0; unit < reg.getUnits(); ++unit)
        set.set(reg.getFirst() + unit);
  }
  return set;
}

/// Finds the registers that jumps may use. What the pass adds later does not change them.
void Relaxer::analyze() {
  mach::Budget budget(func, target);
  // A function has saved only the registers that it named before.
  bool isKernel = getKernel(func) != nullptr;
  for (unsigned unit = 0; unit < kExec; unit += 2)
    if ((isKernel || !target.isPreservedByCall(Bank::sgpr, unit)) &&
        budget.contains(Bank::sgpr, static_cast<int>(unit)) &&
        budget.contains(Bank::sgpr, static_cast<int>(unit + 1)))
      pairs.push_back(unit);

  llvm::BitVector named(target.getBanks()[Bank::vgpr].numUnits);
  auto noteVgprs = [&](TypeRange types) {
    for (Type type : types)
      if (auto reg = dyn_cast<mach::RegType>(type); reg && target.getBank(reg) == Bank::vgpr)
        named.set(reg.getFirst(), reg.getFirst() + reg.getUnits());
  };
  noteVgprs(func.getArgumentTypes());
  for (Operation &op : func.getOps())
    noteVgprs(op.getResultTypes());
  if (int unit = named.find_first_unset(); isKernel && budget.contains(Bank::vgpr, unit))
    spareVgpr = unit;

  liveness.emplace(
      func.getBody(), [&](Operation &op) { return getScalars(op.getOperandTypes()); },
      [&](Operation &op) { return getScalars(op.getResultTypes()); });
}

static Block *insertJumpBlock(Block *after, Block *destination, Location loc) {
  OpBuilder builder(loc.getContext());
  Block *block = builder.createBlock(after->getParent(), std::next(after->getIterator()));
  mach::BranchOp::create(builder, loc, ValueRange(), destination);
  return block;
}

/// Returns a block whose `mach.br` takes the edge.
Block *Relaxer::isolateJump(mach::InstBuilder &builder, FarEdge edge) {
  auto branch = dyn_cast<mach::InstOp>(edge.block->back());
  if (!branch)
    return edge.block;
  Block *destination = branch->getSuccessor(edge.successor);
  Block *jump = insertJumpBlock(edge.block, destination, branch.getLoc());
  liveness->setLiveIn(jump, liveness->getLiveIn(destination));
  if (edge.successor == 0) {
    branch = builder.replace(branch, branch.getFormRef().getPartner(),
                             SmallVector<Value>(branch.getSources()));
    branch->setSuccessor(branch->getSuccessor(1), 0);
  }
  branch->setSuccessor(jump, 1);
  return jump;
}

/// The pair with the fewest live units, unless no long jump to `destination` is possible.
std::optional<unsigned> Relaxer::choosePair(Block *destination) const {
  Scalars live = liveness->getLiveIn(destination);
  auto countLive = [&](unsigned pair) { return int(live[pair]) + int(live[pair + 1]); };
  const unsigned *best =
      llvm::min_element(pairs, [&](unsigned a, unsigned b) { return countLive(a) < countLive(b); });
  if (live[kSccBit] || best == pairs.end() || (countLive(*best) != 0 && !spareVgpr))
    return std::nullopt;
  return *best;
}

void Relaxer::buildLongJump(mach::InstBuilder &builder, mach::BranchOp jump, unsigned pair,
                            bool isForward) {
  Block *destination = jump.getDest();
  Scalars live = liveness->getLiveIn(destination);
  builder.moveBefore(jump);
  if (live[pair] || live[pair + 1]) {
    Value lanes = builder.physReg(Bank::vgpr, 1, spareVgpr.value_or(0));
    Block *&restore = restores[destination];
    bool isNew = !restore;
    if (isNew)
      restore = insertJumpBlock(destination->getPrevNode(), destination, jump.getLoc());
    for (unsigned half : {0, 1}) {
      if (!live[pair + half])
        continue;
      Value sgpr = builder.physReg(Bank::sgpr, 1, pair + half);
      builder.instWithTypes(Opcode::v_writelane_b32, lanes.getType(),
                            {sgpr, builder.imm(half), lanes});
      OpBuilder::InsertionGuard guard(builder);
      builder.setInsertionPoint(&restore->back());
      if (isNew)
        builder.instWithTypes(Opcode::v_readlane_b32, sgpr.getType(), {lanes, builder.imm(half)});
    }
    destination = restore;
  }
  builder.branch({Opcode::s_long_branch, isForward ? Variant::forward : Variant::backward},
                 builder.physReg(Bank::sgpr, 2, pair), destination, destination);
  jump.erase();
}

/// Plants a jump to the destination as far along the way as `jump` reaches, and goes there instead.
LogicalResult Relaxer::buildHop(mach::BranchOp jump, bool isForward) {
  auto getInstSize = [&](mach::InstOp inst) { return getSizeInBytes(target, inst); };
  Block *destination = jump.getDest();
  // The new jump goes before it.
  Operation *place = nullptr;
  int64_t distance = 0;
  int64_t covered = 0;
  for (Operation *op = jump; op != &destination->front();) {
    Operation *next = isForward ? op->getNextNode() : op->getPrevNode();
    if (!next) {
      next = isForward ? &op->getBlock()->getNextNode()->front()
                       : &op->getBlock()->getPrevNode()->back();
      distance += mach::CodeLayout::kJumpBytes;
    }
    int64_t size = mach::CodeLayout::getSize(isForward ? op : next, getInstSize);
    distance += size;
    covered += size;
    if (distance > kHopBytes)
      break;
    op = next;
    // What is passed must make up for the two jumps that are added.
    if (covered > 2 * mach::CodeLayout::kJumpBytes)
      place = op;
  }
  if (!place)
    return emitError(jump.getLoc())
           << "this branch is too long: no SGPR pair or VGPR is free for a long jump, and inline "
              "assembly leaves no place for a chain of short ones";
  Block *before = place->getBlock();
  Block *rest = before->splitBlock(place);
  OpBuilder builder = OpBuilder::atBlockEnd(before);
  mach::BranchOp::create(builder, jump.getLoc(), ValueRange(), rest);
  Block *hop = insertJumpBlock(before, destination, jump.getLoc());
  jump->setSuccessor(hop, 0);
  liveness->setLiveIn(rest, ~Scalars());
  liveness->setLiveIn(hop, liveness->getLiveIn(destination));
  return success();
}

FailureOr<bool> Relaxer::runRound() {
  mach::CodeLayout layout(func, [&](mach::InstOp inst) { return getSizeInBytes(target, inst); });
  if (layout.getSize() < reach)
    return false;
  if (!liveness)
    analyze();

  SmallVector<FarEdge> edges;
  for (Block &block : func.getBody()) {
    auto branch = dyn_cast<mach::InstOp>(block.back());
    if (branch && branch.is(Opcode::s_long_branch))
      continue;
    // An inversion exchanges the successors, so of two far edges the first waits for the next
    // round.
    for (unsigned successor = block.getNumSuccessors(); successor-- > 0;) {
      int64_t distance = layout.getDistance(&block, successor);
      if (isWithinReach(distance, reach))
        continue;
      // Hops are no use against a reach that is short only for a test.
      if (!isWithinReach(distance, kBranchReach) || choosePair(block.getSuccessor(successor))) {
        edges.push_back({&block, successor, distance});
        break;
      }
    }
  }

  mach::InstBuilder builder(func, target);
  SmallVector<std::pair<mach::BranchOp, bool>> hops;
  for (FarEdge edge : edges) {
    auto jump = cast<mach::BranchOp>(isolateJump(builder, edge)->back());
    if (std::optional<unsigned> pair = choosePair(jump.getDest()))
      buildLongJump(builder, jump, *pair, edge.distance > 0);
    else
      hops.emplace_back(jump, edge.distance > 0);
  }
  // These split blocks, and so come last.
  for (auto [jump, isForward] : hops)
    if (failed(buildHop(jump, isForward)))
      return failure();
  return !edges.empty();
}

namespace {
struct RelaxBranches : impl::GcnRelaxBranchesBase<RelaxBranches> {
  LogicalResult relax(mach::FuncOp func, const Target &target) {
    // Each round takes every jump a hop further, so this is enough for 100 MiB.
    constexpr unsigned kMaxRounds = 1024;
    Relaxer relaxer(func, target);
    for (unsigned round = 0; round < kMaxRounds; ++round) {
      FailureOr<bool> changed = relaxer.runRound();
      if (failed(changed) || !*changed)
        return success(succeeded(changed));
      OpPassManager repairs(mach::FuncOp::getOperationName());
      repairs.addPass(createGcnInsertWaits());
      repairs.addPass(createGcnPadHazards());
      if (failed(runPipeline(repairs, func)))
        return failure();
    }
    return emitError(func.getLoc(), "cannot make all branches reach without a free register");
  }

  void runOnOperation() override {
    mach::FuncOp func = getOperation();
    const Target *target = Target::require(func);
    if (!target || failed(mach::requireStage(func, getArgument(), mach::Stage::Final)))
      return signalPassFailure();
    if (func.getBody().hasOneBlock() && func.front().getNumSuccessors() == 0)
      return;
    if (failed(mach::requireMeasured(func, getArgument())) || failed(relax(func, *target)))
      signalPassFailure();
  }
};
} // namespace

} // namespace lathe::gcn
