// Compares a function with an earlier copy of itself.
//
// Both must have the same instructions, but for copies and constants. Each unit that one of them
// reads must have the same origin in both. A parameter is assumed to be what it should be, and the
// question is passed on to its edges.

#include "passes/analysis/FlowGraph.h"
#include "passes/check/Checker.h"
#include "passes/check/Origins.h"

using namespace mlir;
using namespace lathe::mach;

/// Such an instruction may be repeated, or left out.
static bool isConstant(Operation *op) {
  auto inst = dyn_cast<InstOp>(op);
  if (!inst || !inst.isPure() || op->getNumResults() != 1)
    return false;
  auto isRegister = [](Value value) { return isa<RegType>(value.getType()); };
  auto isSlot = [](Value value) { return isa_and_nonnull<SlotOp>(value.getDefiningOp()); };
  bool isFrameAddress = llvm::any_of(op->getOperands(), isSlot);
  return llvm::all_of(op->getOperands(), [&](Value operand) {
    return !isRegister(operand) || (isFrameAddress && operand.getDefiningOp<PhysRegOp>());
  });
}

namespace {

/// One side of the comparison.
struct Version {
  explicit Version(FuncOp func);
  /// What a unit of a parameter is on one of its edges.
  Origin getIncoming(Origin parameter, unsigned from) {
    Value argument = graph.getArguments(from, 0)[parameters.lookup(parameter.first).second];
    return origins.get(argument, parameter.second);
  }

  FlowGraph graph;
  Origins origins;
  /// The ops that the other side must have too.
  std::vector<Operation *> ops;
  /// The node of each parameter, and its index there.
  llvm::DenseMap<Value, std::pair<unsigned, unsigned>> parameters;
};

class Comparison {
public:
  Comparison(FuncOp before, FuncOp after) : before(before), after(after) {}
  LogicalResult run(Location loc);

private:
  bool areSameResult(Value old, Value now) const;
  bool areEqual(Origin old, Origin now);
  bool readsTheSame(Operation *old, Operation *now);

  Version before, after;
  llvm::DenseMap<Operation *, Operation *> counterparts;
  llvm::DenseSet<std::pair<Origin, Origin>> assumed;
};

} // namespace

Version::Version(FuncOp func) : graph(func) {
  for (auto [index, node] : llvm::enumerate(graph.getNodes())) {
    for (auto [position, parameter] : llvm::enumerate(node.getParameters()))
      parameters[parameter] = {index, position};
    for (Operation &op : node.getOps())
      if (!isa<ExtractOp, PackOp, UndefOp, MovedOp, ParallelCopyOp, SpillOp, ReloadOp>(op) &&
          !isConstant(&op))
        ops.push_back(&op);
  }
}

bool Comparison::areSameResult(Value old, Value now) const {
  Operation *first = old.getDefiningOp();
  Operation *second = now.getDefiningOp();
  if (!first || !second)
    return false;
  if (!isConstant(first) || !isConstant(second))
    return counterparts.lookup(first) == second &&
           cast<OpResult>(old).getResultNumber() == cast<OpResult>(now).getResultNumber();
  return cast<InstOp>(first).getProperties() == cast<InstOp>(second).getProperties() &&
         llvm::all_of_zip(first->getOperands(), second->getOperands(), [&](Value a, Value b) {
           return counterparts.lookup(a.getDefiningOp()) == b.getDefiningOp();
         });
}

bool Comparison::areEqual(Origin oldRead, Origin newRead) {
  SmallVector<std::pair<Origin, Origin>> pending = {{oldRead, newRead}};
  while (!pending.empty()) {
    auto [old, now] = pending.pop_back_val();
    if (!old.first)
      continue;
    if (!now.first)
      return false;
    auto parameter = after.parameters.find(now.first);
    if (parameter == after.parameters.end()) {
      if (old.second != now.second || !areSameResult(old.first, now.first))
        return false;
      continue;
    }
    unsigned node = parameter->second.first;
    auto other = before.parameters.find(old.first);
    bool isSameNode = other != before.parameters.end() && other->second.first == node;
    if (node == 0 &&
        (!isSameNode || other->second != parameter->second || old.second != now.second))
      return false;
    if (assumed.insert({old, now}).second)
      for (unsigned from : after.graph[node].predecessors[LaneEdges])
        pending.emplace_back(isSameNode ? before.getIncoming(old, from) : old,
                             after.getIncoming(now, from));
  }
  return true;
}

bool Comparison::readsTheSame(Operation *old, Operation *now) {
  return llvm::all_of_zip(getOwnOperands(old), getOwnOperands(now), [&](Value a, Value b) {
    if (!isa<RegType>(a.getType()))
      return areSameResult(a, b);
    return haveSameShape(a.getType(), b.getType()) &&
           llvm::all_of(llvm::seq(getRegType(a).getUnits()), [&](unsigned unit) {
             return areEqual(before.origins.get(a, unit), after.origins.get(b, unit));
           });
  });
}

LogicalResult Comparison::run(Location loc) {
  if (!llvm::all_of_zip(before.ops, after.ops,
                        [](Operation *a, Operation *b) { return a->getName() == b->getName(); }))
    return emitError(loc, "wrong allocation: instructions were added or removed");
  for (auto [old, now] : llvm::zip(before.ops, after.ops))
    counterparts[old] = now;
  for (auto [old, now] : llvm::zip(before.ops, after.ops))
    if (!readsTheSame(old, now))
      return emitError(now->getLoc(), "wrong allocation: an operand is now another value");
  return success();
}

Snapshot::Snapshot(FuncOp func) : copy(func.clone()) {
  auto notePins = [&](ValueRange values) {
    for (Value value : values)
      if (auto type = dyn_cast<RegType>(value.getType()); type && type.isAssigned())
        pins.emplace_back(value, type);
  };
  func.walk([&](Block *block) {
    notePins(block->getArguments());
    for (Operation &op : *block)
      if (!isa<UndefOp, ExtractOp>(op))
        notePins(op.getResults());
  });
}

LogicalResult Snapshot::compare(FuncOp func) const {
  return Comparison(*copy, func).run(func.getLoc());
}

LogicalResult Snapshot::comparePins() const {
  for (auto [value, type] : pins)
    if (value.getType() != type)
      return emitError(value.getLoc(), "wrong allocation: a value has left its pin");
  return success();
}
