#include "passes/regalloc/Renamer.h"

using namespace mlir;
using namespace lathe::mach;

Renamer::Renamer(const FlatCode &code, const Placer &placer)
    : code(code), placer(placer), builder(code.target.getContext()) {}

void Renamer::moveBefore(Operation *op, unsigned current) {
  anchor = op;
  node = current;
  builder.setInsertionPoint(op);
}

void Renamer::assign(Value value, int base) const {
  value.setType(
      code.target.getType(code.target.getBank(value), getRegType(value).getUnits(), base));
}

Value Renamer::view(Value value, int base, unsigned units) {
  RegType type = getRegType(value);
  if (type.getUnits() == units)
    return value;
  return ExtractOp::create(builder, anchor->getLoc(),
                           code.target.getType(code.target.getBank(type), units, base), value,
                           base - type.getFirst());
}

Value Renamer::claimAt(Value value, int base) {
  RegType type = getRegType(value);
  if (type.getFirst() == base)
    return value;
  return MovedOp::create(builder, anchor->getLoc(),
                         code.target.getType(code.target.getBank(type), type.getUnits(), base),
                         value);
}

Value Renamer::findCopy(Atom atom, unsigned units, int base) {
  Name found;
  for (unsigned offset = 0; offset < units; ++offset) {
    Atom contents = placer.getContents(atom + offset);
    auto copy = contents == kNoAtom ? copies.end() : copies.find(contents);
    if (copy == copies.end() || copy->second.second != base + static_cast<int>(offset) ||
        (found.value && found.value != copy->second.first.value))
      return {};
    found = copy->second.first;
  }
  if (found.node != node &&
      (found.node > node || !dominance.dominates(found.value.getParentBlock(), anchor->getBlock())))
    return {};
  return view(found.value, base, units);
}

void Renamer::copy(MutableArrayRef<Move> moves) {
  if (moves.empty())
    return;
  llvm::sort(moves, [&](const Move &a, const Move &b) {
    return std::pair(code[a.atom].bank, a.to) < std::pair(code[b.atom].bank, b.to);
  });
  SmallVector<ArrayRef<Move>> runs;
  SmallVector<Value> sources;
  SmallVector<Type> types;
  for (ArrayRef<Move> rest = moves; !rest.empty(); rest = rest.drop_front(runs.back().size())) {
    const Move &first = rest.front();
    const FlatCode::AtomInfo &info = code[first.atom];
    unsigned units = 1;
    while (units < rest.size() && rest[units].atom == first.atom + units &&
           code[rest[units].atom].value == info.value &&
           rest[units].from == first.from + static_cast<int>(units) &&
           rest[units].to == first.to + static_cast<int>(units))
      ++units;
    runs.push_back(rest.take_front(units));
    int home = getRegType(info.value).getFirst() + info.offset;
    Value source = home == first.from ? Value() : findCopy(first.atom, units, first.from);
    sources.push_back(source ? source : claimAt(view(info.value, home, units), first.from));
    types.push_back(code.target.getType(info.bank, units, first.to));
  }
  auto op = ParallelCopyOp::create(builder, anchor->getLoc(), types, sources);
  for (auto [run, result] : llvm::zip(runs, op.getResults()))
    for (const Move &move : run)
      copies[move.atom] = {{result, node}, move.to};
}

void Renamer::rename(OpOperand &operand, Atom atom, int base) {
  RegType type = getRegType(operand.get());
  if (type.getFirst() == base)
    return;
  unsigned units = type.getUnits();
  if (llvm::all_of(llvm::seq(atom, atom + units), [&](Atom a) { return code[a].isUndefined; })) {
    operand.set(UndefOp::create(builder, anchor->getLoc(),
                                code.target.getType(code[atom].bank, units, base)));
    return;
  }
  Value copy = findCopy(atom, units, base);
  operand.set(copy ? copy : claimAt(operand.get(), base));
}
