#include "passes/schedule/Dag.h"

#include "passes/analysis/Flags.h"
#include "passes/schedule/Groups.h"
#include "passes/schedule/MemoryOrder.h"
#include "passes/schedule/Timing.h"

#include "llvm/ADT/BitVector.h"

#include <numeric>

using namespace mlir;
using namespace lathe::mach;

static constexpr unsigned kNone = ~0U;
static constexpr unsigned kNoClass = std::numeric_limits<ClassSet>::digits;

Order Dag::getInputOrder() const {
  Order order(size());
  std::iota(order.begin(), order.end(), 0);
  return order;
}

void Dag::apply(const Order &order) const {
  // Names that depend on no task are left behind, and so come first.
  for (unsigned task : order)
    for (Operation *op : ops[task])
      op->moveBefore(last);
}

static bool writesReservedRegister(Operation *op, const TargetInfo &target) {
  auto inst = dyn_cast<InstOp>(op);
  for (OpResult result : op->getResults()) {
    auto type = dyn_cast<RegType>(result.getType());
    if (!type)
      continue;
    if (inst && result.getResultNumber() < inst.getForm().results.size())
      if (int fixed = target.getForm(inst).results[result.getResultNumber()].fixed; fixed >= 0)
        type = target.getType(target.getBank(type), type.getUnits(), fixed);
    if (type.isAssigned() && target.isReserved(type))
      return true;
  }
  return false;
}

/// Nothing crosses a barrier. An op of unknown kind is one.
static bool isBarrier(Operation *op, const TargetInfo &target) {
  if (writesReservedRegister(op, target) || target.getStateWrites(op) != 0)
    return true;
  auto inst = dyn_cast<InstOp>(op);
  if (!inst)
    return !isa<PackOp, ParallelCopyOp>(op);
  // The copy that saves a lane mask can become part of the region op after it.
  bool savesMask = inst.isMove() && op->getOperand(0).getDefiningOp<PhysRegOp>() &&
                   op->getNextNode()->getNumRegions() != 0;
  return savesMask || inst.has(Flag::HasSideEffects);
}

namespace {

class DagBuilder {
public:
  DagBuilder(const FlatCode &code, bool bindsGroups);
  Dag build(unsigned node);

private:
  struct FlagState {
    /// The last task that made a live value in the bank, or read it.
    unsigned holder = kNone;
    /// The tasks since that overwrite the bank for nothing. They need no order among themselves.
    SmallVector<unsigned> clobbers;
  };
  struct ClassState {
    /// The last hint that the class may not cross.
    unsigned barrier = kNone;
    /// The tasks of the class since.
    SmallVector<unsigned, 0> tasks;
  };
  struct StepState {
    unsigned task = kNone;
    /// Of an instruction.
    const Form *form = nullptr;
    uint8_t latency = 0;
  };
  struct AtomState {
    /// The last node whose last op reads it.
    unsigned readAtEndOf = kNone;
    /// Its part, counted over all nodes.
    unsigned part = kNone;
    /// A parameter that receives it, perhaps in a tuple.
    Atom parameter = kNoAtom;
    /// The last atom of a pack that repeats it, and so would like to share its register.
    Atom repeat = kNoAtom;
  };

  void findParts();
  void findParameters();
  /// The part that starts at `atom`, or kNone if the node has not mentioned it yet.
  unsigned findPart(Atom atom) const {
    unsigned part = atoms[atom].part;
    return part != kNone && part >= firstPart ? part - firstPart : kNone;
  }
  unsigned addPart(Atom atom);

  Timing getTiming(InstOp inst);
  unsigned getLatency(unsigned step, unsigned result) const;
  unsigned getWaitStates(const Form &writer, const Form &reader, unsigned bank, unsigned operand);
  /// The step of this node that defines the register, if it belongs to a task. Else kNone.
  unsigned findProducer(Value value, Atom atom) const;

  void addStep(unsigned step);
  void addRegisters(unsigned step);
  void follow(unsigned earlier, unsigned latency = 0);
  void followOperands(unsigned step);
  void followBarriers(Operation *op);
  void followHint(const SchedulingHint &hint);
  void followClasses(Operation *op);
  void followFlags(unsigned step);
  void followPins(unsigned step);
  void avoidCopies(unsigned step);
  bool feedsNextOnly(Value flag) const;
  void finish();

  const FlatCode &code;
  const TargetInfo &target;
  bool bindsGroups, hasPins = false;
  Liveness liveness;
  std::vector<Pressure> liveIn = liveness.countLiveIn();
  std::vector<AtomState> atoms;
  llvm::BitVector startsPart;
  unsigned firstPart = 0;
  const TimingInterface *model = nullptr;
  llvm::DenseMap<const Form *, Timing> timings;
  /// By writer and reader, and then by bank and operand.
  llvm::DenseMap<std::pair<const Form *, const Form *>, SmallVector<std::array<uint8_t, 3>, 4>>
      waitStates;
  /// By step. That of an extract or an undefined value has no task.
  std::vector<StepState> steps;

  // The state of one node.
  Dag dag;
  unsigned node = 0, task = 0;
  /// The steps of the ops that define flags.
  llvm::SmallDenseMap<Operation *, unsigned> flagSteps;
  std::vector<std::pair<unsigned, Dag::Edge>> edges;
  std::vector<std::pair<unsigned, unsigned>> reads, writes, ties;
  std::vector<std::pair<unsigned, Operation *>> ops;
  /// By task: the last of `edges` that leaves it.
  std::vector<unsigned> lastEdge;
  /// By part, the last of `reads` that names it; and by read, the one before.
  std::vector<unsigned> lastRead, previousRead;
  MemoryOrder memory;
  std::array<FlagState, kMaxBanks> flags;
  /// By bit of a ClassSet, and last for the instructions of no class.
  std::array<ClassState, kNoClass + 1> classes;
  unsigned lastBarrier = kNone, lastClosedHint = kNone, lastPinned = kNone;
  /// The next instruction joins the current task.
  bool isOpen = false;
};

} // namespace

DagBuilder::DagBuilder(const FlatCode &code, bool bindsGroups)
    : code(code), target(code.target), bindsGroups(bindsGroups), liveness(code),
      atoms(code.getNumAtoms()), startsPart(code.getNumAtoms() + 1), steps(code.getSteps().size()),
      memory(target) {
  if (Dialect *dialect = target.getContext()->getLoadedDialect(target.getAttr().getTargetDialect()))
    model = dialect->getRegisteredInterface<TimingInterface>();
  findParts();
  findParameters();
}

Timing DagBuilder::getTiming(InstOp inst) {
  const Form &form = target.getForm(inst);
  if (!model)
    return {form.latency};
  auto [entry, isNew] = timings.try_emplace(&form);
  if (isNew)
    entry->second = model->getTiming(target, inst.getRow(), form);
  return entry->second;
}

unsigned DagBuilder::getLatency(unsigned step, unsigned result) const {
  const Form *form = steps[step].form;
  // An address that the access advances does not wait for memory.
  bool isAddress = result != 0 && form && form->has(Flag::MayLoad) &&
                   result < form->results.size() && form->results[result].tiedTo >= 0;
  return isAddress ? 1 : steps[step].latency;
}

unsigned DagBuilder::getWaitStates(const Form &writer, const Form &reader, unsigned bank,
                                   unsigned operand) {
  auto &known = waitStates[{&writer, &reader}];
  for (auto [ownBank, ownOperand, count] : known)
    if (ownBank == bank && ownOperand == operand)
      return count;
  unsigned count = model->getWaitStates(target, writer, bank, reader, operand);
  known.push_back({uint8_t(bank), uint8_t(operand), uint8_t(count)});
  return count;
}

unsigned DagBuilder::findProducer(Value value, Atom atom) const {
  unsigned step = kNone;
  if (atom != kNoAtom)
    step = code[atom].step;
  else if (!flagSteps.empty())
    step = flagSteps.lookup_or(value.getDefiningOp(), kNone);
  return step != kNone && step > code.getFirstStep(node) && steps[step].task != kNone ? step
                                                                                      : kNone;
}

void DagBuilder::findParts() {
  for (Atom atom = 0; atom < code.getNumAtoms(); ++atom) {
    if (code[atom].offset == 0)
      startsPart.set(atom);
    hasPins |= code[atom].pin >= 0 && !code[atom].isReserved;
  }
  startsPart.set(code.getNumAtoms());
  for (unsigned step = 0; step < code.getSteps().size(); ++step) {
    Atom end = 0;
    code.forEachRead(step, [&](Atom atom) {
      if (atom != end)
        startsPart.set(end).set(atom);
      end = atom + 1;
    });
    startsPart.set(end);
  }
}

void DagBuilder::findParameters() {
  for (unsigned from = 0; from < code.graph.size(); ++from)
    for (const FlatCode::Ref &use : code.getUses(code.getLastStep(from)))
      for (unsigned unit = 0; use.parameter != kNoAtom && unit < use.units; ++unit)
        for (Atom atom = use.atom + unit; atom != kNoAtom && atoms[atom].parameter == kNoAtom;
             atom = code[atom].source)
          atoms[atom].parameter = use.parameter + unit;
}

unsigned DagBuilder::addPart(Atom atom) {
  Dag::Part &part = dag.parts.emplace_back();
  for (part.units = 1; !startsPart[atom + part.units];)
    ++part.units;
  part.bank = code[atom].bank;
  part.isLiveOut = atoms[atom].readAtEndOf == node ||
                   liveness.isLiveAt(atom, writePoint(code.getLastStep(node)));
  lastRead.push_back(kNone);
  atoms[atom].part = firstPart + dag.parts.size() - 1;
  return dag.parts.size() - 1;
}

void DagBuilder::addRegisters(unsigned step) {
  code.forEachRead(step, [&](Atom atom) {
    if (!startsPart[atom])
      return;
    unsigned part = findPart(atom);
    if (part == kNone) {
      part = addPart(atom);
      dag.parts[part].isLiveIn = true;
    }
    bool isOwn = false;
    for (auto write = writes.rbegin(); write != writes.rend() && write->first == task; ++write)
      isOwn |= write->second == part;
    if (isOwn || (lastRead[part] != kNone && reads[lastRead[part]].first == task))
      return;
    previousRead.push_back(std::exchange(lastRead[part], reads.size()));
    reads.emplace_back(task, part);
  });
  for (const FlatCode::Ref &use : code.getUses(step))
    for (Atom atom : use.atoms())
      if (use.tiedTo >= 0 && startsPart[atom] && code.needsUnit(atom))
        ties.emplace_back(task, findPart(atom));
  bool isPack = code.getSteps()[step].isPack;
  for (const FlatCode::Ref &def : code.getDefs(step))
    for (Atom atom : def.atoms())
      if (startsPart[atom] && (code.needsUnit(atom) || (!isPack && !code[atom].isReserved))) {
        writes.emplace_back(task, addPart(atom));
        dag.parts.back().isEarly = isOpen || (def.earlyClobber && def.tiedTo < 0);
      }
}

void DagBuilder::follow(unsigned earlier, unsigned latency) {
  if (earlier == kNone || earlier == task)
    return;
  unsigned &index = lastEdge[earlier];
  if (index != kNone && edges[index].first == task) {
    edges[index].second.latency = std::max(edges[index].second.latency, latency);
    return;
  }
  index = edges.size();
  edges.push_back({task, {earlier, latency}});
}

void DagBuilder::followOperands(unsigned step) {
  ArrayRef<FlatCode::Ref> uses = code.getUses(step);
  for (auto [index, operand] : llvm::enumerate(code.getSteps()[step].op->getOperands())) {
    if (!isa<RegType>(operand.getType()))
      continue;
    bool isUse = !uses.empty() && uses.front().index == index;
    Atom atom = isUse ? uses.consume_front().atom : code.getAtom(operand);
    unsigned from = findProducer(operand, atom);
    if (from == kNone)
      continue;
    const StepState &producer = steps[from];
    bool isView = atom != kNoAtom && code[atom].value != operand;
    unsigned latency = isView ? dag.tasks[producer.task].latency
                              : getLatency(from, cast<OpResult>(operand).getResultNumber());
    bool isNear = !isView || operand.getDefiningOp()->getOperand(0) == code[atom].value;
    unsigned between =
        model && isNear && producer.form && steps[step].form
            ? getWaitStates(*producer.form, *steps[step].form, target.getBank(operand), index)
            : 0;
    follow(producer.task, between == 0 ? latency : std::max(latency, between + 1));
  }
}

void DagBuilder::followBarriers(Operation *op) {
  auto inst = dyn_cast<InstOp>(op);
  std::optional<SchedulingHint> hint =
      inst && inst.has(Flag::HasSideEffects) ? target.getSchedulingHint(inst) : std::nullopt;
  if (hint && hint->kind != SchedulingHint::Kind::Barrier)
    return dag.markers.push_back({*hint, task, lastClosedHint + 1});
  follow(lastBarrier);
  if (hint && hint->classes != 0)
    return followHint(*hint);
  if (hint)
    lastClosedHint = task;
  if (!isBarrier(op, target))
    return followClasses(op);
  for (unsigned earlier = lastBarrier + 1; earlier < task; ++earlier)
    if (lastEdge[earlier] == kNone)
      follow(earlier);
  lastBarrier = task;
  memory.clear();
}

void DagBuilder::followHint(const SchedulingHint &hint) {
  for (auto [index, state] : llvm::enumerate(classes)) {
    if ((hint.classes >> index & 1) != 0)
      continue;
    follow(std::exchange(state.barrier, task));
    for (unsigned earlier : state.tasks)
      follow(earlier);
    state.tasks.clear();
  }
}

void DagBuilder::followClasses(Operation *op) {
  auto inst = dyn_cast<InstOp>(op);
  if (!inst)
    return;
  ClassSet own = target.getClasses(inst);
  dag.tasks[task].classes |= own;
  for (unsigned rest = own != 0 ? own : 1U << kNoClass; rest != 0; rest &= rest - 1) {
    ClassState &state = classes[llvm::countr_zero(rest)];
    follow(state.barrier);
    state.tasks.push_back(task);
  }
}

bool DagBuilder::feedsNextOnly(Value flag) const {
  Operation *op = flag.getDefiningOp();
  auto user = flag.hasOneUse() ? dyn_cast<InstOp>(*flag.user_begin()) : InstOp();
  constexpr unsigned kLongestTask = 8;
  if (!user || !user.isPure() || isBarrier(op, target) || isBarrier(user, target) ||
      dag.tasks[task].instructions >= kLongestTask)
    return false;
  do
    op = op->getNextNode();
  while (isa<ImmOp, ExtractOp>(op));
  return op == user;
}

void DagBuilder::followFlags(unsigned step) {
  Operation *op = code.getSteps()[step].op;
  for (Value operand : op->getOperands())
    if (std::optional<unsigned> bank = getFlagBank(operand, target))
      if (unsigned from = findProducer(operand, kNoAtom); from == kNone || steps[from].task != task)
        follow(std::exchange(flags[*bank].holder, task));

  isOpen = false;
  unsigned overwritten = getOverwrittenFlags(op, target);
  if (overwritten == 0)
    return;
  unsigned held = 0;
  for (Value result : op->getResults())
    if (std::optional<unsigned> bank = getFlagBank(result, target); bank && !result.use_empty()) {
      flagSteps[op] = step;
      if (feedsNextOnly(result))
        isOpen = true;
      else
        held |= 1U << *bank;
    }
  for (unsigned rest = overwritten % (1U << kMaxBanks); rest != 0; rest &= rest - 1) {
    unsigned bank = llvm::countr_zero(rest);
    FlagState &state = flags[bank];
    follow(state.holder);
    if ((held >> bank & 1) == 0) {
      state.clobbers.push_back(task);
      continue;
    }
    for (unsigned clobber : state.clobbers)
      follow(clobber);
    state.clobbers.clear();
    state.holder = task;
  }
}

/// Values that are pinned to one register must not come to overlap.
void DagBuilder::followPins(unsigned step) {
  auto isPinned = [&](Atom atom) { return code[atom].pin >= 0 && !code[atom].isReserved; };
  bool touchesPin = llvm::any_of(code.getDefs(step),
                                 [&](const FlatCode::Ref &def) { return isPinned(def.atom); });
  code.forEachRead(step, [&](Atom atom) { touchesPin |= isPinned(atom); });
  if (touchesPin)
    follow(std::exchange(lastPinned, task));
}

/// A result that can take over the registers of a value, because it is tied to it or replaces it
/// on the way round a loop, stays behind the readers of that value and of its packs.
void DagBuilder::avoidCopies(unsigned step) {
  auto followReaders = [&](Atom atom) {
    unsigned part = startsPart[atom] ? findPart(atom) : kNone;
    if (part == kNone || liveness.isLiveAt(atom, writePoint(step)))
      return;
    for (unsigned read = lastRead[part]; read != kNone; read = previousRead[read])
      follow(reads[read].first);
  };
  for (const FlatCode::Ref &def : code.getDefs(step))
    for (unsigned unit = 0; unit < def.units; ++unit) {
      if (def.tiedTo >= 0)
        followReaders(code.getUses(step)[def.tiedTo].atom + unit);
      for (Atom atom = atoms[def.atom + unit].parameter; atom != kNoAtom; atom = atoms[atom].repeat)
        followReaders(atom);
      if (Atom source = code[def.atom + unit].source; source != kNoAtom)
        atoms[source].repeat = def.atom + unit;
    }
}

void DagBuilder::addStep(unsigned step) {
  Operation *op = code.getSteps()[step].op;
  if (isName(op) && !isa<PackOp>(op)) {
    auto view = dyn_cast<ExtractOp>(op);
    unsigned owner = view ? findProducer(view, code.getAtom(view)) : kNone;
    if (owner != kNone)
      ops.emplace_back(steps[owner].task, op);
    return;
  }
  if (!isOpen) {
    task = dag.size();
    dag.tasks.emplace_back();
    lastEdge.push_back(kNone);
  }
  ops.emplace_back(task, op);
  auto inst = dyn_cast<InstOp>(op);
  bool isPack = code.getSteps()[step].isPack;
  Timing timing = inst ? getTiming(inst) : Timing{uint8_t(isPack ? 0 : 1)};
  steps[step] = {task, inst ? &target.getForm(inst) : nullptr, timing.latency};
  Dag::Task &current = dag.tasks.back();
  current.instructions += isPack ? 0 : 1;
  if (op->getNumResults() != 0)
    current.latency = std::max(current.latency, timing.latency);
  current.pipelineBusy = std::max(current.pipelineBusy, timing.pipelineBusy);

  followOperands(step);
  if (inst && (inst.has(Flag::MayLoad) || inst.has(Flag::MayStore))) {
    current.isLoad = inst.has(Flag::MayLoad) && op->getNumResults() != 0;
    memory.add(inst, task, [&](unsigned earlier) { follow(earlier); });
  }
  followFlags(step);
  if (hasPins)
    followPins(step);
  avoidCopies(step);
  followBarriers(op);
  addRegisters(step);
}

void DagBuilder::finish() {
  if (bindsGroups)
    bindGroups(dag,
               [&](unsigned earlier, unsigned later) { edges.push_back({later, {earlier, 0}}); });
  dag.ops = {dag.size(), ops};
  dag.writes = {dag.size(), writes};
  dag.ties = {dag.size(), ties};
  dag.reads = {dag.size(), reads};
  for (auto &[key, item] : reads)
    std::swap(key, item);
  dag.readers = {static_cast<unsigned>(dag.parts.size()), reads};
  dag.predecessors = {dag.size(), edges};
  for (auto &[key, edge] : edges)
    std::swap(key, edge.task);
  dag.successors = {dag.size(), edges};

  firstPart += dag.parts.size();
  flagSteps.clear();
  edges.clear();
  reads.clear();
  writes.clear();
  ties.clear();
  ops.clear();
  lastEdge.clear();
  lastRead.clear();
  previousRead.clear();
  memory.clear();
  for (FlagState &state : flags) {
    state.holder = kNone;
    state.clobbers.clear();
  }
  for (ClassState &state : classes) {
    state.barrier = kNone;
    state.tasks.clear();
  }
  lastBarrier = lastClosedHint = lastPinned = kNone;
}

Dag DagBuilder::build(unsigned index) {
  node = index;
  dag = {};
  dag.last = code.graph[node].last;
  unsigned first = code.getFirstStep(node);
  unsigned last = code.getLastStep(node);
  dag.entry = liveIn[node];
  for (const FlatCode::Ref &parameter : code.getDefs(first))
    dag.entry[parameter.bank] +=
        llvm::count_if(parameter.atoms(), [&](Atom atom) { return code.needsUnit(atom); });
  code.forEachRead(last, [&](Atom atom) { atoms[atom].readAtEndOf = node; });

  dag.tasks.reserve(last - first);
  for (unsigned step = first + 1; step < last; ++step)
    addStep(step);
  if (!dag.tasks.empty())
    finish();
  return std::move(dag);
}

std::vector<Dag> lathe::mach::buildDags(FuncOp func, const TargetInfo &target, bool bindsGroups) {
  FlowGraph graph(func);
  FlatCode code(graph, target);
  DagBuilder builder(code, bindsGroups);
  std::vector<Dag> dags;
  dags.reserve(graph.size());
  for (unsigned node = 0; node < graph.size(); ++node)
    dags.push_back(builder.build(node));
  return dags;
}
