#include "passes/spill/Rewriter.h"

#include "passes/mach/Reshape.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace lathe::mach;

namespace {

/// A unit of a value, or undefined contents.
struct Part {
  Value value;
  unsigned offset = 0;

  bool follows(const Part &other) const {
    return value == other.value && (!value || offset == other.offset + 1);
  }
};

class Rewriter {
public:
  Rewriter(const Script &script, const Stores &stores, unsigned maxUnits);
  void run();

private:
  /// A new parameter, for a group or else for the slots of `size` atoms.
  struct NewParameter {
    Value value;
    const Group *group;
    Atom atom;
    unsigned size;
  };

  void moveTo(unsigned point);
  Value view(ArrayRef<Part> run, unsigned bank);
  SmallVector<Value> viewRuns(ArrayRef<Part> parts, unsigned bank);
  Value join(ArrayRef<Part> parts, unsigned bank, int pin = RegType::kVirtual);
  SmallVector<Part, 8> getCells(Cell first, unsigned size) const;
  Part getSlot(unsigned slot) const;
  static void record(std::vector<Part> &parts, unsigned first, Value value);

  Value addParameter(unsigned node, RegType type, Location loc);
  void addParameters();
  void emitStores(ArrayRef<Stores::Store> batch);
  void emitReloads(const Group &group);
  void emitGather(const Group &group);
  void passArguments(unsigned node);
  void eraseOldParameters(unsigned node);
  void eraseUnused(SmallVector<Operation *> ops);

  const Script &script;
  const Stores &stores;
  const FlatCode &code;
  const TargetInfo &target;
  unsigned bank, slotBank, maxUnits;
  OpBuilder builder;
  Location loc;
  std::vector<Part> cells, slots;
  std::vector<SmallVector<NewParameter, 0>> parameters;
};

} // namespace

Rewriter::Rewriter(const Script &script, const Stores &stores, unsigned maxUnits)
    : script(script), stores(stores), code(script.code), target(code.target), bank(script.bank),
      slotBank(target.getBanks()[bank].slotBank), maxUnits(maxUnits), builder(target.getContext()),
      loc(builder.getUnknownLoc()), cells(script.groupOf.size()),
      slots(code.getNumAtoms() + script.slotEdges.size()), parameters(code.graph.size()) {
  for (Atom atom = 0; atom < code.getNumAtoms(); ++atom)
    if (code[atom].bank == bank)
      cells[atom] = {code[atom].value, code[atom].offset};
}

void Rewriter::moveTo(unsigned point) {
  Operation *op = code.getSteps()[stepAt(point)].op;
  builder.setInsertionPoint(op);
  loc = op->getLoc();
}

void Rewriter::record(std::vector<Part> &parts, unsigned first, Value value) {
  for (unsigned offset = 0; offset < getRegType(value).getUnits(); ++offset)
    parts[first + offset] = {value, offset};
}

Value Rewriter::view(ArrayRef<Part> run, unsigned bank) {
  RegType type = target.getType(bank, run.size());
  auto [value, offset] = run.front();
  if (!value)
    return UndefOp::create(builder, loc, type);
  if (getRegType(value).getUnits() == run.size())
    return value;
  return ExtractOp::create(builder, loc, type, value, static_cast<int>(offset));
}

SmallVector<Value> Rewriter::viewRuns(ArrayRef<Part> parts, unsigned bank) {
  SmallVector<Value> runs;
  while (!parts.empty()) {
    size_t size = 1;
    while (size < parts.size() && parts[size].follows(parts[size - 1]))
      ++size;
    runs.push_back(view(parts.take_front(size), bank));
    parts = parts.drop_front(size);
  }
  return runs;
}

Value Rewriter::join(ArrayRef<Part> parts, unsigned bank, int pin) {
  SmallVector<Value> runs = viewRuns(parts, bank);
  if (runs.size() == 1)
    return runs.front();
  return PackOp::create(builder, loc, target.getType(bank, parts.size(), pin), runs);
}

/// The cells are part of one tuple, but may be unneeded or undefined there.
SmallVector<Part, 8> Rewriter::getCells(Cell first, unsigned size) const {
  return llvm::map_to_vector<8>(llvm::seq(first, first + size),
                                [&](Cell cell) { return cells[script.resolve(cell)]; });
}

Part Rewriter::getSlot(unsigned slot) const {
  if (slot < code.getNumAtoms())
    if (auto reload = code[slot].value.getDefiningOp<ReloadOp>())
      return {reload.getSource(), code[slot].offset};
  return slots[slot];
}

/// A region op cannot gain a result in place, so an undefined value stands in until the end.
Value Rewriter::addParameter(unsigned node, RegType type, Location loc) {
  const FlowGraph::Node &info = code.graph[node];
  if (!info.joinOf)
    return info.first->getBlock()->addArgument(type, loc);
  builder.setInsertionPointAfter(info.joinOf);
  return UndefOp::create(builder, loc, type);
}

void Rewriter::addParameters() {
  for (const Group &group : script.groups) {
    if (group.kind != Group::Parameter)
      continue;
    unsigned node = script.getNode(group.point);
    Value value = code[group.atom].value;
    if (!group.isOriginal()) {
      if (llvm::none_of(llvm::seq(group.first, group.first + group.size),
                        [&](Cell cell) { return stores.isNeeded(cell); }))
        continue;
      value = addParameter(node, target.getType(bank, group.size), value.getLoc());
      record(cells, group.first, value);
    }
    parameters[node].push_back({value, &group, group.atom, group.size});
  }

  auto isInSlot = [&](Atom atom) {
    return stores.needsSlot(atom) && !stores.getSlotEdges(atom).empty();
  };
  for (unsigned node = 1; node < code.graph.size(); ++node)
    for (const FlatCode::Ref &def : code.getDefs(code.getFirstStep(node)))
      for (Atom atom = def.atom, end = atom + def.units; atom < end;) {
        unsigned size = 0;
        while (atom + size < end && size < maxUnits && isInSlot(atom + size))
          ++size;
        if (size != 0) {
          Value value =
              addParameter(node, target.getType(slotBank, size), code[atom].value.getLoc());
          record(slots, atom, value);
          parameters[node].push_back({value, nullptr, atom, size});
        }
        atom += std::max(size, 1U);
      }
}

void Rewriter::emitStores(ArrayRef<Stores::Store> batch) {
  while (!batch.empty()) {
    SmallVector<Part, 8> run;
    for (const Stores::Store &store : batch.take_front(maxUnits)) {
      Part part = cells[script.resolve(store.cell)];
      if (!run.empty() && !part.follows(run.back()))
        break;
      run.push_back(part);
    }
    Value spill =
        SpillOp::create(builder, loc, target.getType(slotBank, run.size()), view(run, bank));
    for (unsigned offset = 0; offset < run.size(); ++offset)
      slots[batch[offset].slot] = {spill, offset};
    batch = batch.drop_front(run.size());
  }
}

void Rewriter::emitReloads(const Group &group) {
  auto getType = [&](unsigned offset, unsigned units) {
    return target.getType(bank, units, group.pin < 0 ? RegType::kVirtual : group.pin + int(offset));
  };
  for (unsigned offset = 0; offset < group.size; ++offset) {
    if (!stores.isNeeded(group.first + offset) || cells[group.first + offset].value)
      continue;
    if (script.isRepeated(group, offset)) {
      const FlatCode::AtomInfo &constant = code[script.constants[group.atom + offset]];
      Value copy = builder.clone(*constant.value.getDefiningOp())->getResult(0);
      copy.setType(getType(offset - constant.offset, getRegType(copy).getUnits()));
      record(cells, group.first + offset - constant.offset, copy);
      continue;
    }
    SmallVector<Part, 8> run;
    for (unsigned next = offset; next < std::min(group.size, offset + maxUnits); ++next) {
      Part part = getSlot(script.homes[group.atom + next]);
      if (!stores.isNeeded(group.first + next) || script.isRepeated(group, next) ||
          (!run.empty() && !part.follows(run.back())))
        break;
      run.push_back(part);
    }
    record(cells, group.first + offset,
           ReloadOp::create(builder, loc, getType(offset, run.size()), view(run, slotBank)));
  }
}

void Rewriter::emitGather(const Group &group) {
  SmallVector<Part, 8> parts(group.size);
  bool isNeeded = false;
  for (auto [offset, input] : llvm::enumerate(group.inputs)) {
    if (!stores.isNeeded(group.first + offset))
      continue;
    isNeeded = true;
    if (input != kNoCell)
      parts[offset] = cells[script.resolve(input)];
  }
  if (group.isOriginal())
    code[group.atom].value.getDefiningOp()->setOperands(viewRuns(parts, bank));
  else if (isNeeded)
    record(cells, group.first, join(parts, bank, group.pin));
}

void Rewriter::passArguments(unsigned node) {
  if (parameters[node].empty())
    return;
  for (auto [position, from] : llvm::enumerate(script.getPredecessors(node))) {
    Operation *last = code.graph[from].last;
    moveTo(writePoint(code.getLastStep(from)));
    auto jump = dyn_cast<BranchOp>(last);
    MutableOperandRange passed =
        jump ? jump.getDestOperandsMutable() : cast<YieldOp>(last).getValuesMutable();
    SmallVector<Value> arguments = llvm::to_vector(OperandRange(passed));
    for (auto [value, group, atom, size] : parameters[node]) {
      SmallVector<Part, 8> parts;
      if (group)
        parts = getCells(group->inputs[position], size);
      for (Atom unit = atom; !group && unit < atom + size; ++unit) {
        const Script::SlotEdge &edge = *llvm::partition_point(
            stores.getSlotEdges(unit), [from = from](const auto &e) { return e.from < from; });
        parts.push_back(code[edge.argument].isUndefined ? Part() : getSlot(stores.getSlot(edge)));
      }
      Value argument = join(parts, group ? bank : slotBank);
      if (!group || !group->isOriginal())
        arguments.push_back(argument);
      else if (auto result = dyn_cast<OpResult>(value))
        arguments[result.getResultNumber()] = argument;
      else
        arguments[cast<BlockArgument>(value).getArgNumber()] = argument;
    }
    passed.assign(arguments);
  }
}

void Rewriter::eraseOldParameters(unsigned node) {
  const FlowGraph::Node &info = code.graph[node];
  Operation *regionOp = info.joinOf;
  SmallVector<Value> added;
  for (const NewParameter &parameter : parameters[node])
    if (regionOp && (!parameter.group || !parameter.group->isOriginal()))
      added.push_back(parameter.value);
  llvm::BitVector old(info.getParameters().size() + added.size());
  for (const FlatCode::Ref &def : code.getDefs(code.getFirstStep(node)))
    old[def.index] = def.bank == bank && code[def.atom].pin < 0;
  if (!regionOp)
    return eraseArguments(*info.first->getBlock(), old);

  if (!added.empty())
    regionOp = appendResults(regionOp, ValueRange(added).getTypes());
  for (auto [standIn, result] : llvm::zip(added, regionOp->getResults().take_back(added.size()))) {
    standIn.replaceAllUsesWith(result);
    standIn.getDefiningOp()->erase();
  }
  eraseResults(regionOp, old);
}

/// Erases those of `ops` that only others of them use. Users come after their definitions.
void Rewriter::eraseUnused(SmallVector<Operation *> ops) {
  for (Operation *op : llvm::reverse(ops))
    if (op->use_empty())
      op->erase();
}

void Rewriter::run() {
  SmallVector<Operation *> erasable;
  for (auto [index, step] : llvm::enumerate(code.getSteps())) {
    ArrayRef<FlatCode::Ref> defs = code.getDefs(index);
    if (step.op && (isa<ExtractOp, PackOp, UndefOp, ReloadOp>(step.op) ||
                    (!defs.empty() && script.constants[defs.front().atom] == defs.front().atom)))
      erasable.push_back(step.op);
  }
  addParameters();

  auto groups = llvm::to_vector(llvm::make_pointer_range(script.groups));
  llvm::sort(groups,
             [](auto *a, auto *b) { return std::tie(a->point, a) < std::tie(b->point, b); });
  ArrayRef<Stores::Store> pending = stores.getStores();
  auto storeUpTo = [&](unsigned limit) {
    while (!pending.empty() && pending.front().point <= limit) {
      unsigned point = pending.front().point;
      auto batch = pending.take_while([&](const auto &store) { return store.point == point; });
      pending = pending.drop_front(batch.size());
      moveTo(point);
      emitStores(batch);
    }
  };
  for (const Group *group : groups) {
    if (group->kind == Group::Parameter)
      continue;
    storeUpTo(group->point);
    moveTo(group->point);
    group->kind == Group::Reload ? emitReloads(*group) : emitGather(*group);
  }
  storeUpTo(~0U);

  for (auto [operand, atom, cell] : script.reads) {
    if (script.resolve(cell) == atom)
      continue;
    builder.setInsertionPoint(operand->getOwner());
    loc = operand->getOwner()->getLoc();
    operand->set(join(getCells(cell, getRegType(operand->get()).getUnits()), bank));
  }
  for (unsigned node = 1; node < code.graph.size(); ++node)
    passArguments(node);
  // Region ops are replaced, so they come last.
  for (bool joins : {false, true})
    for (unsigned node = 1; node < code.graph.size(); ++node)
      if ((code.graph[node].joinOf != nullptr) == joins)
        eraseOldParameters(node);
  eraseUnused(std::move(erasable));
}

void lathe::mach::applyScript(const Script &script, const Stores &stores, unsigned maxUnits) {
  Rewriter(script, stores, maxUnits).run();
}
