// Merges equal instructions and removes dead code.
//
// Needs and leaves stage `virtual`.
//
// Stock CSE and DCE would be right too, but cost several times as much: this pass reads the table's
// flags directly, and makes one walk for each job.

#include "dialects/mach/InstBuilder.h"
#include "mlir/IR/Dominance.h"
#include "passes/analysis/Flags.h"
#include "passes/analysis/FlowGraph.h"
#include "passes/analysis/ImplicitState.h"
#include "passes/mach/DeadCode.h"
#include "passes/mach/Passes.h"
#include "passes/mach/Reshape.h"

namespace lathe::mach {
#define GEN_PASS_DEF_CLEANUP
#include "passes/mach/Passes.h.inc"
} // namespace lathe::mach

using namespace mlir;
using namespace lathe;
using namespace lathe::mach;

static bool isPinned(Value value) {
  auto type = dyn_cast<RegType>(value.getType());
  return type && type.isAssigned();
}

/// Replaces each block argument that only ever receives one value, or itself.
static void forwardArguments(const FlowGraph &graph) {
  SmallVector<Value> pending;
  for (const FlowGraph::Node &node : graph.getNodes())
    if (!node.joinOf && !node.first->getBlock()->isEntryBlock())
      llvm::append_range(pending, node.getParameters());
  while (!pending.empty()) {
    Value argument = pending.pop_back_val();
    if (argument.use_empty() || isPinned(argument))
      continue;
    Value only;
    bool isUnique = llvm::all_of(getIncoming(argument), [&](OpOperand *operand) {
      Value value = operand->get();
      if (value != argument && !only)
        only = value;
      return value == argument || value == only;
    });
    if (!isUnique || !only || only.getDefiningOp<PhysRegOp>())
      continue;
    for (OpOperand &use : argument.getUses())
      if (auto branch = dyn_cast<BranchOpInterface>(use.getOwner()))
        if (std::optional<BlockArgument> next =
                branch.getSuccessorBlockArgument(use.getOperandNumber()))
          pending.push_back(*next);
    argument.replaceAllUsesWith(only);
  }
}

namespace {

/// An op, to be compared with others by what it computes.
struct Computation {
  Computation(Operation *op, unsigned hash) : op(op), hash(hash) {}
  explicit Computation(Operation *op) : op(op) {
    uint64_t sum = reinterpret_cast<uintptr_t>(op->getName().getAsOpaquePointer());
    auto mix = [&](uint64_t value) { sum = llvm::rotl(sum * 0x9e3779b97f4a7c15, 32) + value; };
    for (Value operand : op->getOperands())
      mix(reinterpret_cast<uintptr_t>(operand.getAsOpaquePointer()));
    if (auto inst = dyn_cast<InstOp>(op))
      llvm::for_each(inst.getFields(), mix);
    else if (auto view = dyn_cast<ExtractOp>(op))
      mix(view.getOffset());
    else
      mix(op->hashProperties());
    mix(0);
    hash = sum;
  }

  Operation *op;
  unsigned hash;
};

struct SameComputation {
  using OpInfo = llvm::DenseMapInfo<Operation *>;
  static Computation getEmptyKey() { return {OpInfo::getEmptyKey(), 0}; }
  static Computation getTombstoneKey() { return {OpInfo::getTombstoneKey(), 0}; }
  static unsigned getHashValue(Computation computation) { return computation.hash; }
  static bool isEqual(Computation first, Computation second) {
    Operation *a = first.op, *b = second.op;
    if (a == b || first.hash != second.hash)
      return a == b;
    for (Operation *op : {a, b})
      if (op == OpInfo::getEmptyKey() || op == OpInfo::getTombstoneKey())
        return false;
    return a->getName() == b->getName() && llvm::equal(a->getOperands(), b->getOperands()) &&
           llvm::equal(a->getResultTypes(), b->getResultTypes()) &&
           a->getName().compareOpProperties(a->getPropertiesStorage(), b->getPropertiesStorage());
  }
};

class Merger {
public:
  Merger(FuncOp func, const TargetInfo &target, const ImplicitState &state, size_t numOps)
      : target(target), state(state), builder(func, target), computed(numOps) {}
  void visit(Operation *op);
  /// Implicit state may have changed, so the ops that read it so far cannot stand for later ones.
  void forgetReaders();

private:
  /// A simpler value for a pack or an extract, or null.
  Value fold(Operation *op);
  void merge(Operation *op);
  bool canMerge(Operation *op) const;
  bool mayCrossBlocks(Operation *op) const;

  const TargetInfo &target;
  const ImplicitState &state;
  InstBuilder builder;
  DominanceInfo dominance;
  /// The last op that made each computation.
  llvm::DenseSet<Computation, SameComputation> computed;
  /// Those of them that read implicit state, since it was last written.
  SmallVector<Computation> readers;
};

} // namespace

Value Merger::fold(Operation *op) {
  if (!isa<ExtractOp, PackOp>(op) || isPinned(op->getResult(0)))
    return {};
  builder.moveBefore(op);
  if (auto view = dyn_cast<ExtractOp>(op)) {
    Value source = view.getSource();
    if (!isa_and_nonnull<PackOp, ExtractOp, UndefOp>(source.getDefiningOp()) &&
        !haveSameShape(source.getType(), view.getType()))
      return {};
    return builder.extract(source, view.getOffset(), view.getType().getUnits());
  }
  bool mayShrink = op->getNumOperands() == 1 || llvm::any_of(op->getOperands(), [](Value part) {
                     return isa_and_nonnull<ExtractOp, UndefOp>(part.getDefiningOp());
                   });
  return mayShrink ? builder.pack(op->getOperands()) : Value();
}

bool Merger::canMerge(Operation *op) const {
  if (isa<ImmOp, SymbolOp, PhysRegOp>(op))
    return true;
  auto inst = dyn_cast<InstOp>(op);
  bool isRepeatable = inst ? inst.isPure() || inst.getAccess() == Access::Invariant
                           : isa<ExtractOp, PackOp, UndefOp>(op);
  // A reserved register may change between two reads.
  return isRepeatable && llvm::none_of(op->getResults(), isPinned) &&
         llvm::none_of(op->getOperands(),
                       [](Value v) { return isPinned(v) && v.getDefiningOp<PhysRegOp>(); });
}

/// A constant is cheaper to make again than to keep, and a flag cannot be kept.
bool Merger::mayCrossBlocks(Operation *op) const {
  if (!isa<InstOp>(op))
    return true;
  return llvm::any_of(op->getOperandTypes(), llvm::IsaPred<RegType>) &&
         llvm::none_of(op->getResults(), [&](Value result) {
           return !result.use_empty() && getFlagBank(result, target);
         });
}

void Merger::visit(Operation *op) {
  Operation *before = op->getPrevNode();
  if (Value simpler = fold(op)) {
    op->getResult(0).replaceAllUsesWith(simpler);
    // What the builder made is folded already, but may repeat an earlier op.
    Operation *made = before ? before->getNextNode() : &op->getBlock()->front();
    while (made != op)
      merge(std::exchange(made, made->getNextNode()));
    op->erase();
    return;
  }
  merge(op);
}

void Merger::forgetReaders() {
  for (Computation reader : readers)
    computed.erase(reader);
  readers.clear();
}

void Merger::merge(Operation *op) {
  if (state.getWrites(op) != 0)
    return forgetReaders();
  if (!canMerge(op))
    return;
  Computation computation(op);
  auto [entry, isNew] = computed.insert(computation);
  if (isNew && state.getReads(op) != 0)
    readers.push_back(computation);
  if (isNew)
    return;
  Operation *earlier = entry->op;
  if (earlier->getBlock() == op->getBlock() ||
      (mayCrossBlocks(op) && dominance.dominates(earlier->getBlock(), op->getBlock()))) {
    op->replaceAllUsesWith(earlier);
    op->erase();
  } else {
    entry->op = op;
  }
}

namespace {
struct CleanupPass : lathe::mach::impl::CleanupBase<CleanupPass> {
  void runOnOperation() override {
    FuncOp func = getOperation();
    const TargetInfo *target = TargetInfo::require(func);
    if (!target || failed(requireStage(func, getArgument(), Stage::Virtual)))
      return signalPassFailure();
    FlowGraph graph(func);
    if (graph.hasUnreachableBlocks()) {
      eraseUnreachableBlocks(func);
      graph = FlowGraph(func);
    }
    forwardArguments(graph);
    const ImplicitState &state = getAnalysis<ImplicitState>();
    markAnalysesPreserved<ImplicitState>();
    Merger merger(func, *target, state, graph.getNumOps());
    for (const FlowGraph::Node &node : graph.getNodes()) {
      for (Operation *op = node.first; op != node.last;)
        merger.visit(std::exchange(op, op->getNextNode()));
      merger.forgetReaders();
    }
    removeDeadCode(func, *target, state);
  }
};
} // namespace
