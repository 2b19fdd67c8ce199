#include "passes/analysis/FlatCode.h"

#include "passes/analysis/Lists.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::mach;

FlatCode::FlatCode(const FlowGraph &graph, const TargetInfo &target)
    : graph(graph), target(target) {
  steps.reserve(graph.getNumOps() + graph.size());
  refs.reserve(3 * graph.getNumOps());
  atoms.reserve(2 * graph.getNumOps());
  firstAtoms.reserve(graph.getNumOps());
  for (unsigned node = 0; node < graph.size(); ++node) {
    nodeStarts.push_back(steps.size());
    addParameters(node);
    Operation *op = nullptr;
    for (Block::iterator next = graph[node].first->getIterator(); op != graph[node].last;)
      if (op = getOp(next++); isa<InstOp>(op) || !isa<ImmOp, SymbolOp, SlotOp>(op))
        addOp(op, node);
  }
  nodeStarts.push_back(steps.size());
  linkEdges();
  findNeededAtoms();
}

void FlatCode::addUses(Operation *op) {
  for (auto [index, operand] : llvm::enumerate(op->getOpOperands())) {
    auto type = dyn_cast<RegType>(operand.get().getType());
    Atom atom = type ? getAtom(operand.get()) : kNoAtom;
    if (atom == kNoAtom)
      continue;
    Ref &use = refs.emplace_back();
    use.atom = atom;
    use.units = type.getUnits();
    use.index = index;
    use.bank = atoms[atom].bank;
  }
}

void FlatCode::addDef(Value value, unsigned index) {
  RegType type = getRegType(value);
  unsigned bank = target.getBank(type);
  if (target.getBanks()[bank].kind == BankInfo::Kind::Flag)
    return;
  Ref &def = refs.emplace_back();
  def.atom = firstAtoms[value] = atoms.size();
  def.units = type.getUnits();
  def.index = index;
  def.bank = bank;
  // A function's arguments arrive in their registers, and are free to leave them.
  bool isArgument = steps.empty();
  if (isArgument)
    def.fixed = static_cast<int16_t>(type.getFirst());
  bool isReserved = target.isReserved(type);
  bool isPinned = type.isAssigned() && (!isArgument || isReserved);
  for (unsigned offset = 0; offset < type.getUnits(); ++offset) {
    AtomInfo &atom = atoms.emplace_back();
    atom.value = value;
    atom.step = steps.size();
    atom.offset = offset;
    atom.bank = bank;
    atom.isReserved = isReserved;
    if (isPinned)
      atom.pin = static_cast<int16_t>(type.getFirst() + offset);
  }
}

void FlatCode::addParameters(unsigned node) {
  unsigned first = refs.size();
  for (auto [index, parameter] : llvm::enumerate(graph[node].getParameters()))
    addDef(parameter, index);
  steps.push_back({nullptr, node, first, first, static_cast<unsigned>(refs.size())});
}

void FlatCode::addOp(Operation *op, unsigned node) {
  Step step = {op, node, static_cast<unsigned>(refs.size()), 0, 0};
  bool namesOnly = isName(op);
  step.isPack = namesOnly && isa<PackOp>(op);
  step.isCall = isa<CallOp>(op);
  if (!namesOnly)
    addUses(op);
  step.firstDef = refs.size();

  Atom next = atoms.size();
  if (auto view = namesOnly ? dyn_cast<ExtractOp>(op) : ExtractOp()) {
    if (Atom source = getAtom(view.getSource()); source != kNoAtom)
      firstAtoms[view] = source + view.getOffset();
  } else if (op->getNumRegions() == 0) {
    for (unsigned index = 0; index < op->getNumResults(); ++index)
      addDef(op->getResult(index), index);
  }

  if (namesOnly && isa<UndefOp, PhysRegOp>(op)) {
    for (AtomInfo &atom : llvm::drop_begin(atoms, next))
      atom.isUndefined = isa<UndefOp>(op);
    refs.resize(step.firstDef);
  } else if (step.isPack && next != atoms.size()) {
    for (Value part : op->getOperands())
      for (Atom first = getAtom(part), unit = 0; unit < getRegType(part).getUnits(); ++unit) {
        atoms[next].source = first + unit;
        atoms[next++].isUndefined = atoms[first + unit].isUndefined;
      }
  }
  step.end = refs.size();
  for (const Ref &ref : llvm::drop_begin(refs, step.firstUse))
    step.banks |= 1U << ref.bank;
  if (!namesOnly)
    constrain(step);
  if (step.isCall)
    calls.push_back(steps.size());
  steps.push_back(step);
}

void FlatCode::constrain(Step &step) {
  Operation *op = step.op;
  MutableArrayRef<Ref> uses(refs.data() + step.firstUse, refs.data() + step.firstDef);
  MutableArrayRef<Ref> defs(refs.data() + step.firstDef, refs.data() + step.end);
  auto fix = [](Ref &ref, Type type) {
    ref.fixed = static_cast<int16_t>(cast<RegType>(type).getFirst());
  };
  auto apply = [&](Ref &ref, const OperandDesc &desc) {
    ref.align = target.getAlignment(desc, ref.bank);
    ref.limit = desc.limit;
    ref.fixed = desc.fixed;
    ref.hint = desc.hint;
    ref.earlyClobber = desc.earlyClobber;
  };

  if (auto inst = dyn_cast<InstOp>(op)) {
    const Form &form = target.getForm(inst);
    for (Ref &use : uses) {
      if (use.index < form.operands.size())
        apply(use, form.operands[use.index]);
      else
        use.align = target.getTupleAlignment(use.bank, use.units);
    }
    for (auto [defIndex, def] : llvm::enumerate(defs)) {
      if (def.index >= form.results.size()) {
        def.align = target.getTupleAlignment(def.bank, def.units);
        continue;
      }
      apply(def, form.results[def.index]);
      if (form.results[def.index].tiedTo < 0)
        continue;
      for (auto [useIndex, use] : llvm::enumerate(uses))
        if (static_cast<int>(use.index) == form.results[def.index].tiedTo) {
          def.tiedTo = static_cast<int16_t>(useIndex);
          use.tiedTo = static_cast<int16_t>(defIndex);
        }
    }
  } else if (auto assembly = dyn_cast<InlineAsmOp>(op)) {
    auto place = [&](Ref &ref, const Place &where) {
      ref.align = std::max(where.align, target.getTupleAlignment(ref.bank, ref.units));
      ref.limit = static_cast<int16_t>(where.limit);
      ref.fixed = static_cast<int16_t>(where.fixed);
    };
    for (Ref &def : defs) {
      place(def, assembly.getResultPlace(def.index));
      def.earlyClobber = assembly.getResultPlace(def.index).earlyClobber;
    }
    for (auto [useIndex, use] : llvm::enumerate(uses)) {
      Place where = assembly.getOperandPlace(use.index);
      place(use, where.tiedTo < 0 ? where : assembly.getResultPlace(where.tiedTo));
      for (auto [defIndex, def] : llvm::enumerate(defs))
        if (static_cast<int>(def.index) == where.tiedTo) {
          def.tiedTo = static_cast<int16_t>(useIndex);
          use.tiedTo = static_cast<int16_t>(defIndex);
        }
    }
  } else if (auto call = dyn_cast<CallOp>(op)) {
    for (Ref &use : uses) {
      use.align = target.getTupleAlignment(use.bank, use.units);
      if (use.index != 0)
        fix(use, call.getSignature().getInput(use.index - 1));
    }
    for (Ref &def : defs)
      fix(def, call.getSignature().getResult(def.index));
  } else if (auto exit = dyn_cast<ReturnOp>(op)) {
    for (Ref &use : uses)
      fix(use, exit.getParentOp().getResultTypes()[use.index]);
  } else if (!isa<BranchOp, YieldOp, ParallelCopyOp, SpillOp, ReloadOp>(op)) {
    for (Ref &use : uses)
      use.align = target.getTupleAlignment(use.bank, use.units);
  }
}

void FlatCode::linkEdges() {
  for (auto [index, node] : llvm::enumerate(graph.getNodes())) {
    if (!node.endsInJump())
      continue;
    ValueRange parameters = graph[node.successors[LaneEdges].front()].getParameters();
    const Step &last = steps[getLastStep(index)];
    for (unsigned use = last.firstUse; use < last.firstDef; ++use)
      if (refs[use].index < parameters.size())
        refs[use].parameter = getAtom(parameters[refs[use].index]);
  }
}

void FlatCode::findNeededAtoms() {
  // Those that may lead to others.
  SmallVector<Atom> pending;
  auto need = [&](Atom atom) {
    AtomInfo &info = atoms[atom];
    if (std::exchange(info.isNeeded, true))
      return;
    info.needsUnit = !info.isUndefined && !info.isReserved;
    if (info.source != kNoAtom || !steps[info.step].op)
      pending.push_back(atom);
  };
  // Pairs of a parameter's atom and an argument's.
  SmallVector<std::pair<Atom, Atom>> pairs;
  for (unsigned step = 0; step < steps.size(); ++step)
    for (const Ref &use : getUses(step))
      for (unsigned unit = 0; unit < use.units; ++unit) {
        if (use.parameter == kNoAtom)
          need(use.atom + unit);
        else
          pairs.emplace_back(use.parameter + unit, use.atom + unit);
      }
  Lists<Atom> incoming(pairs.empty() ? 0 : atoms.size(), pairs);

  while (!pending.empty()) {
    Atom atom = pending.pop_back_val();
    if (atoms[atom].source != kNoAtom)
      need(atoms[atom].source);
    else if (!pairs.empty())
      llvm::for_each(incoming[atom], need);
  }
}
