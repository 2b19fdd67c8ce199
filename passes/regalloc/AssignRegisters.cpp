// Gives every value its registers.
//
// Needs:  stage `virtual`, with legal flags, and pressure within the budget: see mach-spill.
// Leaves: stage `allocated`, with a parallel copy wherever values move.
//
// Webs joins the values that want to share registers, and Plan gives each web one place if it can.
// Then one walk over the code follows the plan, while Placer makes room where the plan does not
// reach. Last, each edge gets the copies that bring one node's end to the next one's start.

#include "dialects/mach/Frozen.h"
#include "passes/analysis/Flags.h"
#include "passes/check/Checker.h"
#include "passes/mach/Reshape.h"
#include "passes/regalloc/Passes.h"
#include "passes/regalloc/Renamer.h"

namespace lathe::mach {
#define GEN_PASS_DEF_ASSIGNREGISTERS
#include "passes/regalloc/Passes.h.inc"
} // namespace lathe::mach

using namespace mlir;
using namespace lathe::mach;

namespace {

class Assigner {
public:
  Assigner(FuncOp func, LiveCode &live)
      : target(live.code.target), graph(live.graph), code(live.code), liveness(live.liveness),
        webs(code, liveness), budget(func, target), plan(func, code, webs, budget),
        placer(code, liveness, webs, plan, budget), renamer(code, placer), entries(graph.size()),
        exits(graph.size()) {}

  LogicalResult run();

private:
  using Ref = FlatCode::Ref;
  using State = ArrayRef<std::pair<Atom, int>>;

  /// Stores what `fill` puts in `scratch`. Most often it is the same as the last time.
  State keep(function_ref<void()> fill);
  bool flowsOn(unsigned node) const;
  LogicalResult enter(unsigned node);
  LogicalResult assignStep(unsigned step);
  LogicalResult assignOperation(unsigned step);
  LogicalResult assignFlags(Operation *op);
  void leave(unsigned node);
  void connect(unsigned node);
  void openWindows(unsigned step);
  void eraseUnusedNames();

  const TargetInfo &target;
  const FlowGraph &graph;
  const FlatCode &code;
  Liveness &liveness;
  Webs webs;
  Budget budget;
  Plan plan;
  Placer placer;
  Renamer renamer;
  /// Where each node has its live-in atoms, and where its live-out atoms and arguments.
  std::vector<State> entries, exits;
  llvm::BumpPtrAllocator storage;
  State lastKept;
  SmallVector<std::pair<Atom, int>, 0> scratch;

  SmallVector<Window, 8> windows;
  SmallVector<Move> moves;
  SmallVector<Atom> liveIn;
  /// Atoms that arrived in fixed registers, and have yet to go to their planned ones.
  SmallVector<Atom> arrivals;
  /// By bank, the flag value that is in the register.
  std::array<Value, kMaxBanks> flags;
};

} // namespace

Assigner::State Assigner::keep(function_ref<void()> fill) {
  scratch.clear();
  fill();
  if (lastKept != State(scratch))
    lastKept = State(scratch).copy(storage);
  return lastKept;
}

void Assigner::openWindows(unsigned step) {
  collectWindows(code, step, windows);
  for (const Ref &def : code.getDefs(step))
    if (def.fixed >= 0)
      llvm::append_range(arrivals, def.atoms());
}

/// Whether the next node is the only one that needs this one's last state, and starts from it
/// alone.
bool Assigner::flowsOn(unsigned node) const {
  const FlowGraph::Node &info = graph[node];
  auto startsHere = [&](unsigned to) { return graph[to].predecessors[WaveEdges].front() == node; };
  auto comesFromHere = [&](EdgeSet edges) {
    return ArrayRef(graph[node + 1].predecessors[edges]) == ArrayRef(node);
  };
  return !info.endsInJump() && llvm::count_if(info.successors[WaveEdges], startsHere) == 1 &&
         node + 1 < graph.size() && comesFromHere(WaveEdges) && comesFromHere(LaneEdges);
}

LogicalResult Assigner::enter(unsigned node) {
  const FlowGraph::Node &info = graph[node];
  unsigned step = code.getFirstStep(node);
  liveIn.clear();
  // After flowsOn there are no exits, and the placer has kept the state.
  if (node != 0)
    for (auto [atom, unit] : exits[info.predecessors[WaveEdges].front()])
      if (liveness.isLiveAt(atom, readPoint(step))) {
        placer.put(atom, unit);
        liveIn.push_back(atom);
      }

  // These moves only choose the state that the edges must bring about. The edge that skips a
  // region has no room for copies, but then no scalar moves here, and with parameters no lane
  // skips.
  if (!info.joinOf && !info.first->getBlock()->isEntryBlock() &&
      info.predecessors[WaveEdges].size() > 1)
    placer.settle(liveIn, moves);
  openWindows(step);
  if (failed(placer.place(step, windows, /*isCall=*/false, info.first->getLoc(), moves)))
    return failure();
  moves.clear();

  for (const Window &window : windows)
    renamer.assign(code[window.out].value, window.base);
  auto isConnected = [&](unsigned from) { return graph[from].endsInJump(); };
  if (llvm::any_of(info.predecessors[LaneEdges], isConnected) ||
      llvm::any_of(info.predecessors[WaveEdges], isConnected))
    entries[node] = keep([&] {
      for (Atom atom : liveIn)
        scratch.emplace_back(atom, placer.getUnit(atom));
    });
  for (Value parameter : info.getParameters())
    if (getFlagBank(parameter, target))
      return emitError(parameter.getLoc(), "a flag cannot be passed to a block");
  flags.fill({});
  return success();
}

LogicalResult Assigner::assignFlags(Operation *op) {
  for (Value operand : op->getOperands())
    if (std::optional<unsigned> bank = getFlagBank(operand, target);
        bank && flags[*bank] != operand && !operand.getDefiningOp<UndefOp>())
      return op->emitError("reads a flag that may have been overwritten: run mach-legalize-flags");
  for (unsigned banks = getOverwrittenFlags(op, target) % (1U << kMaxBanks); banks != 0;
       banks &= banks - 1)
    flags[llvm::countr_zero(banks)] = nullptr;
  for (Value result : op->getResults())
    if (std::optional<unsigned> bank = getFlagBank(result, target)) {
      if (!isa<InstOp, InlineAsmOp, UndefOp>(op))
        return op->emitOpError("cannot define a flag");
      renamer.assign(result, 0);
      if (!isa<UndefOp>(op))
        flags[*bank] = result;
    }
  return success();
}

LogicalResult Assigner::assignOperation(unsigned step) {
  Operation *op = code.getSteps()[step].op;
  openWindows(step);
  if (failed(placer.place(step, windows, isa<CallOp>(op), op->getLoc(), moves)))
    return failure();
  renamer.copy(moves);
  moves.clear();

  size_t next = code.getDefs(step).size();
  for (const Ref &use : code.getUses(step))
    renamer.rename(op->getOpOperand(use.index), use.atom,
                   windows[use.tiedTo >= 0 ? use.tiedTo : next++].base);
  if (isa<PackOp>(op)) {
    Window tuple = windows.front();
    for (OpOperand &part : op->getOpOperands()) {
      unsigned units = getRegType(part.get()).getUnits();
      renamer.rename(part, code[tuple.out].source, tuple.base);
      tuple.out += units;
      tuple.base += static_cast<int>(units);
    }
  }
  for (const Window &window : windows)
    if (window.out != kNoAtom)
      renamer.assign(code[window.out].value, window.base);
  return success();
}

LogicalResult Assigner::assignStep(unsigned step) {
  Operation *op = code.getSteps()[step].op;
  unsigned node = code.getSteps()[step].node;
  if (failed(assignFlags(op)))
    return failure();
  if (auto view = dyn_cast<ExtractOp>(op)) {
    renamer.assign(view, view.getSource().getType().getFirst() + view.getOffset());
    return success();
  }
  if (isa<UndefOp>(op) && !getRegType(op->getResult(0)).isAssigned())
    renamer.assign(op->getResult(0), 0);
  if (isa<UndefOp, PhysRegOp, BranchOp, YieldOp>(op))
    return success();
  if (auto inst = dyn_cast<InstOp>(op); inst && inst.has(Flag::WritesAllLanes) &&
                                        !isa<FuncOp>(op->getParentOp()) &&
                                        !target.needsAllLanes(inst))
    return op->emitOpError("writes inactive lanes, and cannot be compiled where lanes diverge");

  renamer.moveBefore(op, node);
  if (!arrivals.empty()) {
    placer.settle(arrivals, moves);
    renamer.copy(moves);
    moves.clear();
    arrivals.clear();
  }
  return assignOperation(step);
}

void Assigner::leave(unsigned node) {
  arrivals.clear();
  if (flowsOn(node))
    return liveness.forEachEnding(node, [&](Atom atom) {
      if (atom = webs.getShared(atom);
          !liveness.isLiveAt(atom, readPoint(code.getFirstStep(node + 1))))
        placer.remove(atom);
    });
  auto save = [&](Atom atom) {
    atom = webs.getShared(atom);
    if (int unit = placer.getUnit(atom); unit >= 0) {
      scratch.emplace_back(atom, unit);
      placer.remove(atom);
    }
  };
  exits[node] = keep([&] {
    llvm::for_each(liveness.getLiveOut(node), save);
    if (graph[node].endsInJump())
      code.forEachRead(code.getLastStep(node), save);
  });
}

/// Brings the atoms from where `node` leaves them to where its successors expect them.
void Assigner::connect(unsigned node) {
  Operation *last = graph[node].last;
  const FlowGraph::Node &info = graph[node];
  if (code.getUses(code.getLastStep(node)).empty() &&
      entries[info.successors[LaneEdges].front()] == exits[node] &&
      entries[info.successors[WaveEdges].front()] == exits[node])
    return;
  for (auto [atom, unit] : exits[node])
    placer.put(atom, unit);
  auto send = [&](Atom atom, int to) {
    if (atom != kNoAtom && placer.getUnit(atom) != to)
      moves.push_back({atom, placer.getUnit(atom), to});
  };
  // A later wave successor lies beyond a region that is skipped, and expects a part of the same.
  for (EdgeSet edges : {LaneEdges, WaveEdges})
    for (auto [atom, unit] : entries[graph[node].successors[edges].front()])
      if (getEdgeSet(target.getBanks()[code[atom].bank]) == edges)
        send(atom, unit);

  ArrayRef<Ref> uses = code.getUses(code.getLastStep(node));
  SmallVector<int> bases;
  for (const Ref &use : uses) {
    Value home = use.parameter != kNoAtom
                     ? code[use.parameter].value
                     : cast<MaskedRegionOpInterface>(last->getParentOp()).getSavedMask();
    int base = bases.emplace_back(getRegType(home).getFirst());
    for (unsigned offset = 0; offset < use.units; ++offset)
      if (use.parameter == kNoAtom || code[use.parameter + offset].isNeeded)
        send(placer.getContents(use.atom + offset), base + static_cast<int>(offset));
  }
  // The saved mask may also be live after the region, in the same place.
  auto getPlace = [&](const Move &move) { return std::pair(code[move.atom].bank, move.to); };
  llvm::sort(moves, [&](const Move &a, const Move &b) { return getPlace(a) < getPlace(b); });
  moves.erase(llvm::unique(moves, [&](auto &a, auto &b) { return getPlace(a) == getPlace(b); }),
              moves.end());

  renamer.moveBefore(last, node);
  renamer.copy(moves);
  moves.clear();
  for (auto [use, base] : llvm::zip(uses, bases))
    renamer.rename(last->getOpOperand(use.index), use.atom, base);
  for (auto [atom, unit] : exits[node])
    placer.remove(atom);
}

void Assigner::eraseUnusedNames() {
  for (const FlatCode::Step &step : llvm::reverse(code.getSteps()))
    if (step.op && isa<UndefOp, ExtractOp>(step.op) && step.op->use_empty())
      step.op->erase();
}

LogicalResult Assigner::run() {
  for (unsigned node = 0; node < graph.size(); ++node) {
    if (failed(enter(node)))
      return failure();
    for (unsigned step : llvm::drop_begin(code.getSteps(node)))
      if (failed(assignStep(step)))
        return failure();
    leave(node);
  }
  for (unsigned node = 0; node < graph.size(); ++node)
    if (graph[node].endsInJump())
      connect(node);
  eraseUnusedNames();
  return success();
}

namespace {
struct AssignRegistersPass : lathe::mach::impl::AssignRegistersBase<AssignRegistersPass> {
  using Base::Base;

  void runOnOperation() override {
    FuncOp func = getOperation();
    const TargetInfo *target = TargetInfo::require(func);
    if (!target || failed(requireStage(func, getArgument(), Stage::Virtual)))
      return signalPassFailure();
    if (!getCachedAnalysis<LiveCode>())
      splitEdges(func);
    std::optional<Snapshot> before;
    if (check)
      before.emplace(func);
    if (failed(Assigner(func, getAnalysis<LiveCode>()).run()))
      return signalPassFailure();
    func.setStage(Stage::Allocated);
    func->removeDiscardableAttr(kFrozenAttrName);
    if (before && (failed(before->compare(func)) || failed(before->comparePins()) ||
                   failed(checkAllocation(func, *target))))
      signalPassFailure();
  }
};
} // namespace
