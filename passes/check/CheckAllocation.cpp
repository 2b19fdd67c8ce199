// Proves that every operand's registers hold its value.
//
// Needs: stage `allocated`. Changes nothing.
//
// The code is run symbolically. Each unit holds an origin, or nothing known. A definition puts its
// own origin there, a copy what its source unit holds, and a join keeps what all of its edges agree
// on, where each bank follows its own set of edges. At the fixed point, every unit of every operand
// must hold that operand's origin. The idea is that of regalloc2's checker.

#include "dialects/mach/InlineAsm.h"
#include "passes/analysis/Flags.h"
#include "passes/analysis/FlowGraph.h"
#include "passes/check/Checker.h"
#include "passes/check/Origins.h"
#include "passes/check/Passes.h"

#include <set>

namespace lathe::mach {
#define GEN_PASS_DEF_CHECKALLOCATION
#include "passes/check/Passes.h.inc"
} // namespace lathe::mach

using namespace mlir;
using namespace lathe::mach;

namespace {

class Checker {
public:
  Checker(FuncOp func, const TargetInfo &target);
  LogicalResult run();

private:
  /// By bank and unit, as far as any was written. A null value is nothing known.
  using State = std::vector<std::vector<Origin>>;

  Origin &at(State &state, RegType type, unsigned offset) const;
  Origin read(State &state, Value value, unsigned offset);
  State enter(unsigned node);
  void execute(State &state, Operation *op);
  /// Returns whether the successor's state changed.
  bool merge(const State &from, unsigned successor, EdgeSet edges);
  void findFixedPoint();

  LogicalResult checkRead(State &state, Operation *op, Value value, unsigned offset);
  LogicalResult checkOp(State &state, Operation *op);
  LogicalResult checkPlaces(Operation *op);
  LogicalResult checkEdges(State &state, unsigned node);
  void findNeededParameters();

  FuncOp func;
  const TargetInfo &target;
  FlowGraph graph;
  Origins origins;
  /// The state in which each node is entered, and by EdgeSet whether any edge has reached it.
  std::vector<State> entries;
  std::vector<std::array<bool, 2>> reached;
  /// The units of parameters that some instruction reads. Edges need not bring the others.
  llvm::DenseSet<Origin> neededParameters;
};

} // namespace

static InFlightDiagnostic reject(Operation *op) {
  return emitError(op->getLoc(), "wrong allocation: ");
}

/// The registers whose contents an op computes with. Copies and edges only pass contents on, so a
/// fault there shows where those are read.
static SmallVector<Value> getReadOperands(Operation *op) {
  if (isName(op) || (op->getNumResults() != 0 && getCopiedOperand(op->getResult(0))))
    return {};
  return llvm::filter_to_vector<6>(getOwnOperands(op),
                                   [](Value v) { return isa<RegType>(v.getType()); });
}

Checker::Checker(FuncOp func, const TargetInfo &target)
    : func(func), target(target), graph(func),
      entries(graph.size(), State(target.getBanks().size())), reached(graph.size()) {}

Origin &Checker::at(State &state, RegType type, unsigned offset) const {
  std::vector<Origin> &units = state[target.getBank(type)];
  size_t unit = type.getFirst() + offset;
  if (unit >= units.size())
    units.resize(unit + 1);
  return units[unit];
}

/// A reserved register is no value's to keep: it holds whatever its name stands for.
Origin Checker::read(State &state, Value value, unsigned offset) {
  RegType type = getRegType(value);
  if (target.isReserved(type)) {
    Origin origin = origins.get(value, offset);
    if (origin.first && target.isReserved(getRegType(origin.first)))
      return origin;
  }
  return at(state, type, offset);
}

Checker::State Checker::enter(unsigned node) {
  State state = entries[node];
  for (Value parameter : graph[node].getParameters()) {
    RegType type = getRegType(parameter);
    for (unsigned offset = 0; offset < type.getUnits(); ++offset)
      if (neededParameters.contains({parameter, offset}))
        at(state, type, offset) = {parameter, offset};
  }
  return state;
}

void Checker::execute(State &state, Operation *op) {
  if (isName(op))
    return;
  SmallVector<Origin> written;
  if (op->getNumRegions() == 0)
    for (OpResult result : op->getResults()) {
      Value source = getCopiedOperand(result);
      for (unsigned offset = 0; offset < getRegType(result).getUnits(); ++offset)
        written.push_back(source ? read(state, source, offset) : Origin(result, offset));
    }

  unsigned flags = getOverwrittenFlags(op, target);
  for (auto [bank, units] : llvm::enumerate(state)) {
    if (target.getBanks()[bank].kind == BankInfo::Kind::Flag && (flags >> bank & 1) != 0)
      units.clear();
    for (unsigned unit = 0; isa<CallOp>(op) && unit < units.size(); ++unit)
      if (!target.survivesCall(bank, unit))
        units[unit] = {};
  }

  const Origin *next = written.begin();
  for (unsigned index = 0; next != written.end(); ++index) {
    RegType type = getRegType(op->getResult(index));
    for (unsigned offset = 0; offset < type.getUnits(); ++offset)
      at(state, type, offset) = *next++;
  }
}

bool Checker::merge(const State &from, unsigned successor, EdgeSet edges) {
  bool isFirst = !std::exchange(reached[successor][edges], true);
  bool changed = isFirst;
  for (auto [bank, source, into] : llvm::zip(target.getBanks(), from, entries[successor])) {
    if (getEdgeSet(bank) != edges || bank.kind == BankInfo::Kind::Flag)
      continue;
    if (isFirst)
      into = source;
    for (auto [unit, origin] : llvm::enumerate(into))
      if (origin.first && (unit >= source.size() || source[unit] != origin)) {
        origin = {};
        changed = true;
      }
  }
  return changed;
}

void Checker::findNeededParameters() {
  llvm::DenseMap<Value, SmallVector<Value, 2>> incoming;
  SmallVector<Origin> pending;
  auto need = [&](Value value, unsigned offset) {
    Origin origin = origins.get(value, offset);
    if (origin.first && neededParameters.insert(origin).second)
      pending.push_back(origin);
  };
  for (auto [index, node] : llvm::enumerate(graph.getNodes())) {
    for (auto [position, successor] : llvm::enumerate(node.successors[LaneEdges]))
      for (auto [argument, parameter] :
           llvm::zip(graph.getArguments(index, position), graph[successor].getParameters()))
        incoming[parameter].push_back(argument);
    for (Operation &op : node.getOps())
      for (Value operand : getReadOperands(&op))
        for (unsigned offset = 0; offset < getRegType(operand).getUnits(); ++offset)
          need(operand, offset);
  }
  while (!pending.empty()) {
    auto [parameter, offset] = pending.pop_back_val();
    for (Value argument : incoming.lookup(parameter))
      need(argument, offset);
  }
}

void Checker::findFixedPoint() {
  std::set<unsigned> pending = {0};
  while (!pending.empty()) {
    unsigned node = pending.extract(pending.begin()).value();
    State state = enter(node);
    for (Operation &op : graph[node].getOps())
      execute(state, &op);
    for (EdgeSet edges : {LaneEdges, WaveEdges})
      for (unsigned successor : graph[node].successors[edges])
        if (merge(state, successor, edges))
          pending.insert(successor);
  }
}

LogicalResult Checker::checkRead(State &state, Operation *op, Value value, unsigned offset) {
  Origin expected = origins.get(value, offset);
  Origin actual = read(state, value, offset);
  if (!expected.first || expected == actual)
    return success();
  RegType type = getRegType(value);
  int unit = type.getFirst() + static_cast<int>(offset);
  InFlightDiagnostic error = reject(op)
                             << target.describe(target.getType(target.getBank(type), 1, unit))
                             << " does not hold the value that is read from it";
  error.attachNote(expected.first.getLoc()) << "that value is defined here";
  if (actual.first)
    error.attachNote(actual.first.getLoc()) << "the register holds this one";
  return error;
}

LogicalResult Checker::checkPlaces(Operation *op) {
  auto match = [&](TypeRange actual, TypeRange expected, StringRef what) -> LogicalResult {
    for (auto [have, want] : llvm::zip(actual, expected))
      if (have != want)
        return reject(op) << what << " must be in " << target.describe(cast<RegType>(want))
                          << ", not in " << target.describe(cast<RegType>(have));
    return success();
  };
  if (auto inst = dyn_cast<InstOp>(op))
    return verifyInstruction(inst, &target, Stage::Allocated);
  if (auto assembly = dyn_cast<InlineAsmOp>(op))
    return verifyPlaces(assembly, target, Stage::Allocated);
  if (isa<ReturnOp>(op))
    return match(op->getOperandTypes(), func.getResultTypes(), "a result");
  if (auto call = dyn_cast<CallOp>(op))
    return success(
        succeeded(match(call.getArguments().getTypes(), call.getSignature().getInputs(),
                        "an argument")) &&
        succeeded(match(call.getResultTypes(), call.getSignature().getResults(), "a result")));
  if (auto yield = dyn_cast<YieldOp>(op); yield && yield.getRestore()) {
    Type saved = cast<MaskedRegionOpInterface>(op->getParentOp()).getSavedMask().getType();
    Type restored = yield.getRestore().getType();
    return match(restored, saved, "the saved mask");
  }
  return success();
}

LogicalResult Checker::checkOp(State &state, Operation *op) {
  if (failed(checkPlaces(op)))
    return failure();
  for (Value operand : getReadOperands(op))
    for (unsigned offset = 0; offset < getRegType(operand).getUnits(); ++offset)
      if (failed(checkRead(state, op, operand, offset)))
        return failure();
  return success();
}

LogicalResult Checker::checkEdges(State &state, unsigned node) {
  Operation *last = graph[node].last;
  for (auto [position, successor] : llvm::enumerate(graph[node].successors[LaneEdges]))
    for (auto [argument, parameter] :
         llvm::zip(graph.getArguments(node, position), graph[successor].getParameters())) {
      if (argument.getType() != parameter.getType())
        return reject(last) << "a value is passed in " << target.describe(getRegType(argument))
                            << " but received in " << target.describe(getRegType(parameter));
      for (unsigned offset = 0; offset < getRegType(argument).getUnits(); ++offset)
        if (neededParameters.contains({parameter, offset}) &&
            failed(checkRead(state, last, argument, offset)))
          return failure();
    }
  return success();
}

LogicalResult Checker::run() {
  findNeededParameters();
  findFixedPoint();
  for (unsigned node = 0; node < graph.size(); ++node) {
    State state = enter(node);
    for (Operation &op : graph[node].getOps()) {
      if (failed(checkOp(state, &op)))
        return failure();
      execute(state, &op);
    }
    if (failed(checkEdges(state, node)))
      return failure();
  }
  return success();
}

LogicalResult lathe::mach::checkAllocation(FuncOp func, const TargetInfo &target) {
  return Checker(func, target).run();
}

namespace {
struct CheckAllocationPass : lathe::mach::impl::CheckAllocationBase<CheckAllocationPass> {
  void runOnOperation() override {
    FuncOp func = getOperation();
    const TargetInfo *target = TargetInfo::require(func);
    if (!target || failed(requireStage(func, getArgument(), Stage::Allocated)) ||
        failed(checkAllocation(func, *target)))
      return signalPassFailure();
    markAllAnalysesPreserved();
  }
};
} // namespace
