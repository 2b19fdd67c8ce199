#include "passes/report/Demand.h"

#include "passes/analysis/Budget.h"
#include "passes/mach/Reshape.h"
#include "passes/report/Locations.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::mach;
using namespace lathe::report;

constexpr StringLiteral kOperandsCause = "operands";

Demand::Demand(FuncOp func, const TargetInfo &target) : target(target), function(func.getLoc()) {
  splitEdges(func);
  LiveCode live(func);
  tagSteps(live.code);
  calls = live.code.getCalls();
  Budget budget(func, target);
  Definitions definitions;
  for (auto [bank, info] : llvm::enumerate(target.getBanks())) {
    if (info.slotBank < 0)
      continue;
    budgets[bank] = budget.size(bank);
    measure(live, bank, definitions);
  }
  recordLives(live, definitions);
}

bool Demand::staysInPlace(Operation *op) {
  return !isName(op) && !isa<SpillOp, ReloadOp, ParallelCopyOp>(op) && !makesConstant(op);
}

void Demand::tagSteps(const FlatCode &code) {
  for (auto [index, step] : llvm::enumerate(code.getSteps())) {
    auto tag = [&, index = index](Location location) {
      stepsOfTags.push_back(index);
      return addTag(location, stepsOfTags.size() - 1);
    };
    const FlowGraph::Node &node = code.graph[step.node];
    steps.push_back({code.getLoc(index)});
    if (step.op)
      step.op->setLoc(tag(step.op->getLoc()));
    else if (!node.joinOf)
      for (BlockArgument argument : node.first->getBlock()->getArguments())
        argument.setLoc(tag(argument.getLoc()));
  }
  unsigned anchor = steps.size() - 1;
  for (unsigned index : llvm::reverse(llvm::seq(getNumSteps()))) {
    if (Operation *op = code.getSteps()[index].op; op && staysInPlace(op))
      anchor = index;
    steps[index].anchor = anchor;
  }
}

std::optional<unsigned> Demand::getStep(Location location) const {
  std::optional<unsigned> tag = getTag(location);
  return tag ? std::optional(stepsOfTags[*tag]) : std::nullopt;
}

void Demand::measure(const LiveCode &live, unsigned bank, Definitions &definitions) {
  const FlatCode &code = live.code;
  Profile counts = live.liveness.getProfile(bank);
  for (auto [index, step] : llvm::enumerate(steps))
    step.units[bank] = std::max(counts[readPoint(index)], counts[writePoint(index)]);

  auto getRank = [&](unsigned point) {
    return std::pair(counts[point], code.graph[code.getSteps()[stepAt(point)].node].loopDepth);
  };
  unsigned point = 0;
  for (unsigned other : llvm::seq(readPoint(getNumSteps())))
    point = getRank(other) > getRank(point) ? other : point;
  llvm::MapVector<Value, unsigned> held;
  for (Atom atom : live.liveness.findLiveAt(point, bank)) {
    Value definition = definitions.get(code[atom].value, code[atom].offset);
    ++held[definition ? definition : code[atom].value];
  }
  peaks[bank] = {static_cast<unsigned>(counts[point]), stepAt(point), {}};
  for (auto [value, units] : held) {
    Operation *op = value.getDefiningOp();
    peaks[bank].values.push_back({Definitions::locate(value),
                                  op ? op->getName().getStringRef() : "argument",
                                  getStep(value.getLoc()).value_or(0), units});
  }
}

void Demand::recordLives(const LiveCode &live, Definitions &definitions) {
  const FlatCode &code = live.code;
  auto getKey = [&](Atom atom) {
    Value origin = definitions.getOrigin(code[atom].value, code[atom].offset);
    return Key(getTag((origin ? origin : code[atom].value).getLoc()).value_or(0), code[atom].bank);
  };
  for (Atom atom : llvm::seq(code.getNumAtoms()))
    for (Segment segment : live.liveness.getSegments(atom))
      addSegment(lives[getKey(atom)].segments, segment);
  for (unsigned step : llvm::seq(getNumSteps()))
    for (const FlatCode::Ref &use : code.getUses(step))
      if (use.parameter != kNoAtom)
        for (unsigned unit : llvm::seq<unsigned>(use.units))
          lives[getKey(use.atom + unit)].heirs.push_back(getKey(use.parameter + unit));
}

std::string Demand::describePlace(unsigned step) const {
  FileLineColLoc line = findLine(steps[step].location, function);
  if (!line)
    return "";
  return llvm::formatv(" at {0}:{1}", llvm::sys::path::filename(line.getFilename()),
                       line.getLine());
}

Cause Demand::explainOwnLife(Key key, unsigned budget) const {
  auto [tag, bank] = key;
  unsigned tightest = stepsOfTags[tag];
  std::optional<unsigned> call;
  if (auto life = lives.find(key); life != lives.end())
    for (Segment segment : life->second.segments) {
      for (unsigned step = stepAt(segment.start); readPoint(step) < segment.end; ++step)
        if (getUnits(step, bank) > getUnits(tightest, bank))
          tightest = step;
      auto next = llvm::lower_bound(calls, stepAt(segment.start + 1));
      if (!call && next != calls.end() && writePoint(*next) < segment.end)
        call = *next;
    }

  StringRef name = target.getBanks()[bank].name;
  std::string count =
      llvm::formatv("{0} {1} units are live{2}, and the budget is {3}", getUnits(tightest, bank),
                    name, describePlace(tightest), budget);
  if (getUnits(tightest, bank) > budget)
    return {"pressure", count, tightest};
  if (call)
    return {"call",
            llvm::formatv("it is live across the call{0}, which preserves too few {1} units",
                          describePlace(*call), name),
            call};
  return {kOperandsCause, count + ", but operands and pins need particular ones", tightest};
}

Cause Demand::explainEviction(Value origin, unsigned bank, unsigned budget) {
  Key key(getTag(origin.getLoc()).value_or(0), bank);
  if (const std::optional<Cause> &known = lives[key].cause)
    return *known;
  // An argument is stored for the sake of a parameter that is in a slot.
  constexpr size_t kMostHeirs = 64;
  Cause cause = explainOwnLife(key, budget);
  llvm::SmallSetVector<Key, 8> family;
  family.insert(key);
  for (size_t index = 0; index < std::min(family.size(), kMostHeirs); ++index) {
    if (cause.name != kOperandsCause)
      break;
    if (Cause other = explainOwnLife(family[index], budget); other.name != kOperandsCause)
      cause = other;
    family.insert_range(lives[family[index]].heirs);
  }
  lives[key].cause = cause;
  return cause;
}
