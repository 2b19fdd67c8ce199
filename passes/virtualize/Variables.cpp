// A read that no write in its stretch answers gets a stand-in. At the end each stand-in asks the
// predecessors for their values; one that meets several different ones becomes a block argument.

#include "passes/virtualize/Variables.h"

#include "mlir/IR/BuiltinOps.h"

using namespace mlir;
using namespace lathe::mach;

static bool isUndef(Value value) { return value.getDefiningOp<UndefOp>() != nullptr; }

Span Variables::add(unsigned bank, unsigned units) {
  Span span = {static_cast<unsigned>(banks.size()), units, bank};
  banks.resize(span.end(), bank);
  starts.resize(span.end() + 1);
  announce(span);
  return span;
}

void Variables::announce(Span span) {
  starts.set(span.first);
  starts.set(span.end());
}

Span Variables::getSpan(Variable variable) const {
  return {variable, starts.find_next(variable) - variable, banks[variable]};
}

SmallVector<Variable, 4> Variables::getVariables(Span span) const {
  SmallVector<Variable, 4> variables;
  for (Variable at = starts.find_prev(span.first + 1); at < span.end(); at = starts.find_next(at))
    variables.push_back(at);
  return variables;
}

unsigned Variables::addStretch(Block *block) {
  stretches.emplace_back().block = block;
  return stretches.size() - 1;
}

void Variables::enter(unsigned stretch) {
  current = stretch;
  builder.setInsertionPointToEnd(stretches[stretch].block);
}

unsigned Variables::leave() {
  Stretch &stretch = stretches[current];
  stretch.last = stretch.block->empty() ? nullptr : &stretch.block->back();
  return current;
}

void Variables::split() {
  unsigned from = leave();
  enter(addStretch(stretches[from].block));
  addEdge(current, {from});
}

void Variables::noteMaskWrite(Operation *op) { stretches[current].maskWrite = op; }

Value Variables::getUndef(unsigned bank, unsigned units) {
  RegType type = builder.getTarget().getType(bank, units);
  Value &undef = undefs[type];
  if (!undef) {
    OpBuilder start = OpBuilder::atBlockBegin(stretches.front().block);
    undef = UndefOp::create(start, builder.getFunction().getLoc(), type);
  }
  return undef;
}

Value Variables::getIncoming(unsigned stretch, Variable variable) {
  Span span = getSpan(variable);
  if (stretch == 0)
    return getUndef(span.bank, span.units);
  Value &standIn = stretches[stretch].incoming[variable];
  if (!standIn) {
    standIn =
        standIns.addArgument(builder.getTarget().getType(span.bank, span.units), builder.getLoc());
    requests.emplace_back(stretch, variable);
  }
  return standIn;
}

Value Variables::getOutgoing(unsigned stretch, Variable variable) {
  Value value = stretches[stretch].written.lookup(variable);
  return value ? value : getIncoming(stretch, variable);
}

Value Variables::read(Span span) {
  SmallVector<Value, 4> parts;
  for (Variable variable : getVariables(span)) {
    unsigned first = std::max(variable, span.first);
    unsigned end = std::min(getSpan(variable).end(), span.end());
    parts.push_back(builder.extract(getOutgoing(current, variable), first - variable, end - first));
  }
  return parts.size() == 1 ? parts.front() : builder.pack(parts);
}

void Variables::write(Span span, Value value) {
  Stretch &stretch = stretches[current];
  for (Variable variable : getVariables(span)) {
    unsigned units = getSpan(variable).units;
    stretch.written[variable] = isUndef(value)
                                    ? getUndef(span.bank, units)
                                    : builder.extract(value, variable - span.first, units);
    llvm::erase(stretch.writtenWhole, variable);
  }
}

Value Variables::readWhole(Span span) {
  llvm::append_range(stretches[current].readWhole, getVariables(span));
  return read(span);
}

void Variables::writeWhole(Span span, Value value) {
  write(span, value);
  llvm::append_range(stretches[current].writtenWhole, getVariables(span));
}

void Variables::alias(Span from, Span to) {
  for (Variable source : getVariables(from))
    for (Variable variable : getVariables(to))
      stretches[current].aliases.emplace_back(source, variable);
  writeWhole(to, read(from));
}

/// Returns casts of a new value and an old one, which expandMerge replaces once it is known which
/// of their units are defined.
SmallVector<Operation *> Variables::keepInactiveLanes() {
  if (!lanes)
    return {};
  std::vector<SmallVector<Variable, 0>> kept =
      lanes->findKeptVariables(stretches, builder.getTarget());
  SmallVector<Operation *> merges;
  // Stretches without ops end at the same place, so the later ones go first.
  for (unsigned index = stretches.size(); index-- > 0;) {
    Stretch &stretch = stretches[index];
    if (stretch.last)
      builder.moveAfter(stretch.last);
    else
      builder.setInsertionPointToStart(stretch.block);
    for (Variable variable : kept[index]) {
      Value old = getIncoming(index, variable);
      Value &value = stretch.written[variable];
      merges.push_back(UnrealizedConversionCastOp::create(builder, builder.getLoc(), old.getType(),
                                                          ValueRange{value, old}));
      value = merges.back()->getResult(0);
    }
  }
  return merges;
}

void Variables::expandMerge(Operation *merge) {
  Value value = merge->getOperand(0);
  Value old = merge->getOperand(1);
  builder.moveBefore(merge);
  SmallVector<Value> parts;
  for (unsigned index = 0; !isUndef(old) && index < getRegType(old).getUnits(); ++index) {
    Value active = builder.extract(value, index, 1);
    Value inactive = builder.extract(old, index, 1);
    if (isUndef(active) || isUndef(inactive) || active == inactive)
      parts.push_back(isUndef(active) ? inactive : active);
    else
      parts.push_back(lanes->buildMerge(builder, active, inactive));
  }
  merge->getResult(0).replaceAllUsesWith(parts.empty() ? value : builder.pack(parts));
  merge->erase();
}

/// A flag cannot be an argument, so it goes through an ordinary register.
Value Variables::addArgument(const Join &join, ArrayRef<Value> sources) {
  const TargetInfo &target = builder.getTarget();
  const Stretch &stretch = stretches[join.stretch];
  unsigned bank = target.getBank(join.standIn);
  bool isFlag = target.getBanks()[bank].kind == BankInfo::Kind::Flag;
  RegType type = getRegType(join.standIn);
  SmallVector<Value> passed(sources);
  for (auto [edge, value] : llvm::zip_equal(stretch.predecessors, passed)) {
    if (isFlag && !isUndef(value)) {
      builder.moveBefore(edge.branch);
      value = target.buildFlagSave(builder, value);
      type = getRegType(value);
    }
  }
  for (auto [edge, value] : llvm::zip_equal(stretch.predecessors, passed))
    cast<BranchOpInterface>(edge.branch)
        .getSuccessorOperands(edge.index)
        .append(isUndef(value) ? getUndef(target.getBank(type), type.getUnits()) : value);
  Value argument = stretch.block->addArgument(type, join.standIn.getLoc());
  builder.setInsertionPointToStart(stretch.block);
  return isFlag ? target.buildFlagRestore(builder, argument, bank) : argument;
}

void Variables::resolveStandIns() {
  std::vector<Join> joins;
  for (unsigned number = 0; number < requests.size(); ++number) {
    auto [stretch, variable] = requests[number];
    Join &join = joins.emplace_back(Join{stretch, standIns.getArgument(number), {}});
    for (const Stretch::Edge &edge : stretches[stretch].predecessors)
      join.sources.push_back(getOutgoing(edge.from, variable));
  }

  llvm::DenseMap<Value, Value> replacements;
  auto find = [&](Value value) {
    Value root = value;
    while (Value next = replacements.lookup(root))
      root = next;
    while (value != root)
      value = std::exchange(replacements[value], root);
    return root;
  };
  auto isTrivial = [&](const Join &join) {
    Value only;
    for (Value source : llvm::map_range(join.sources, find)) {
      if (source == join.standIn || source == only)
        continue;
      if (only)
        return false;
      only = source;
    }
    replacements[join.standIn] = only;
    return true;
  };
  for (size_t before = 0; before != joins.size();) {
    before = joins.size();
    llvm::erase_if(joins, isTrivial);
  }

  for (const Join &join : joins)
    replacements[join.standIn] = addArgument(join, llvm::map_to_vector(join.sources, find));
  for (Value standIn : standIns.getArguments())
    standIn.replaceAllUsesWith(find(standIn));
}

void Variables::finish() {
  SmallVector<Operation *> merges = keepInactiveLanes();
  resolveStandIns();
  for (Operation *merge : llvm::reverse(merges))
    expandMerge(merge);
}
