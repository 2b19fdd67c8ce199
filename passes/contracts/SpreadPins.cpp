// Pins the copies that have `mach.pin`, and the values that continue them.
//
// Needs and leaves stage `virtual`.
//
// A variable of the source is many values here. A parameter that receives a pinned value is taken
// to be the same variable, unless it is live together with another pin of those registers. The
// values that flow into a pin are pinned only to save a copy, and so only where nothing can fail.

#include "passes/contracts/Passes.h"
#include "passes/contracts/Scopes.h"
#include "passes/mach/Reshape.h"

namespace lathe::mach {
#define GEN_PASS_DEF_SPREADPINS
#include "passes/contracts/Passes.h.inc"
} // namespace lathe::mach

using namespace mlir;
using namespace lathe;
using namespace lathe::mach;

namespace {

class Spreader {
public:
  explicit Spreader(FuncOp func);
  void run(ArrayRef<ParallelCopyOp> copies);

private:
  /// By bank and unit, when that is taken.
  using Claims = DenseMap<std::pair<unsigned, int>, SmallVector<Segment, 4>>;

  int getPin(Value value) const;
  void claim(Atom atom, int unit);
  bool meets(const Claims &claims, Value value, int first) const;
  const FlatCode::Ref *findDef(Value value) const;
  bool canBeMadeIn(Value value, int first) const;
  Value findEarlierStep(Value value, int first) const;
  void findUpdates();
  void pinSteps(Value last, int first);
  void pin(Value value, int first);
  void spreadForward(Value value, int first);
  void spreadBack(Value value, int first);

  LiveCode live;
  const FlatCode &code;
  Claims pins, fixedOperands;
  SmallVector<Value> pinned;
  /// The results that instructions compute from a pinned value of their shape, with its first unit.
  DenseSet<std::pair<Value, int>> updates;
};

} // namespace

Spreader::Spreader(FuncOp func) : live(func), code(live.code) {
  for (Atom atom = 0; atom < code.getNumAtoms(); ++atom)
    if (code[atom].pin >= 0)
      claim(atom, code[atom].pin);
  for (unsigned step : llvm::seq<unsigned>(code.getSteps().size()))
    for (ArrayRef<FlatCode::Ref> refs : {code.getUses(step), code.getDefs(step)})
      for (const FlatCode::Ref &ref : refs)
        for (int unit = ref.fixed; ref.fixed >= 0 && unit < ref.fixed + ref.units; ++unit)
          addSegment(fixedOperands[{ref.bank, unit}], {readPoint(step), readPoint(step + 1)});
}

/// A view has its source's pin, and a function's argument has none, whatever their types say.
int Spreader::getPin(Value value) const {
  const FlatCode::AtomInfo &atom = code[code.getAtom(value)];
  RegType type = getRegType(atom.value);
  return atom.step != 0 && type.isAssigned() ? type.getFirst() + atom.offset : RegType::kVirtual;
}

void Spreader::claim(Atom atom, int unit) {
  for (Segment segment : live.liveness.getSegments(atom))
    addSegment(pins[{code[atom].bank, unit}], segment);
}

bool Spreader::meets(const Claims &claims, Value value, int first) const {
  for (int offset = 0; offset < static_cast<int>(getRegType(value).getUnits()); ++offset) {
    Atom atom = code.getAtom(value) + offset;
    auto taken = claims.find({code[atom].bank, first + offset});
    if (taken == claims.end())
      continue;
    for (Segment own : live.liveness.getSegments(atom)) {
      const Segment *other =
          llvm::partition_point(taken->second, [&](Segment s) { return s.end <= own.start; });
      if (other != taken->second.end() && other->start < own.end)
        return true;
    }
  }
  return false;
}

/// Null for a value that no step writes, such as a view.
const FlatCode::Ref *Spreader::findDef(Value value) const {
  Atom atom = code.getAtom(value);
  ArrayRef<FlatCode::Ref> defs = code.getDefs(code[atom].step);
  const auto *def = llvm::find_if(defs, [&](const FlatCode::Ref &ref) { return ref.atom == atom; });
  return def != defs.end() && code[atom].value == value ? def : nullptr;
}

bool Spreader::canBeMadeIn(Value value, int first) const {
  const FlatCode::Ref *def = findDef(value);
  if (!def || getRegType(value).isAssigned() || def->fixed >= 0 ||
      (def->earlyClobber && def->tiedTo < 0) || first % def->align != 0 ||
      (def->limit != 0 && first + def->units > def->limit))
    return false;
  for (unsigned call : code.getCalls())
    for (unsigned offset = 0; offset < def->units; ++offset)
      if (!code.target.survivesCall(def->bank, first + offset) &&
          live.liveness.isLiveAt(def->atom + offset, writePoint(call)))
        return false;
  return !meets(pins, value, first) && !meets(fixedOperands, value, first);
}

/// The operand that an instruction turns into `value`: a tied one, or one that is on its way from
/// a pin of the same registers.
Value Spreader::findEarlierStep(Value value, int first) const {
  auto inst = value.getDefiningOp<InstOp>();
  if (int tiedTo = findDef(value)->tiedTo; tiedTo >= 0)
    return value.getDefiningOp()->getOperand(
        code.getUses(code[code.getAtom(value)].step)[tiedTo].index);
  for (Value operand : inst ? inst->getOperands() : ValueRange())
    if (haveSameShape(operand.getType(), value.getType()) && updates.contains({operand, first}))
      return operand;
  return {};
}

void Spreader::findUpdates() {
  auto pending = llvm::map_to_vector(
      pinned, [](Value value) { return std::pair(value, getRegType(value).getFirst()); });
  while (!pending.empty()) {
    auto [value, first] = pending.pop_back_val();
    for (Operation *user : value.getUsers()) {
      if (auto view = dyn_cast<ExtractOp>(user))
        pending.emplace_back(view, first + view.getOffset());
      for (Value result : user->getResults())
        if (isa<InstOp>(user) && haveSameShape(result.getType(), value.getType()) &&
            updates.insert({result, first}).second)
          pending.emplace_back(result, first);
    }
  }
}

/// Pins a value and the steps towards it, the earliest first. A tied result is filled before its
/// instruction runs, so it follows its operand.
void Spreader::pinSteps(Value last, int first) {
  SmallVector<Value> steps;
  for (Value value = last; value && canBeMadeIn(value, first);
       value = findEarlierStep(value, first))
    steps.push_back(value);
  for (Value value : llvm::reverse(steps))
    if (canBeMadeIn(value, first) &&
        (findDef(value)->tiedTo < 0 || getPin(findEarlierStep(value, first)) == first))
      pin(value, first);
}

void Spreader::pin(Value value, int first) {
  unsigned units = getRegType(value).getUnits();
  value.setType(code.target.getType(code.target.getBank(value), units, first));
  for (int offset = 0; offset < static_cast<int>(units); ++offset)
    claim(code.getAtom(value) + offset, first + offset);
  pinned.push_back(value);
}

void Spreader::spreadForward(Value value, int first) {
  for (OpOperand &use : value.getUses()) {
    Operation *user = use.getOwner();
    unsigned index = use.getOperandNumber();
    Value parameter;
    if (auto view = dyn_cast<ExtractOp>(user))
      spreadForward(view, first + view.getOffset());
    else if (auto jump = dyn_cast<BranchOp>(user))
      parameter = jump.getDest()->getArgument(index);
    else if (auto yield = dyn_cast<YieldOp>(user); yield && index < yield.getValues().size())
      parameter = user->getParentOp()->getResult(index);
    if (parameter && !getRegType(parameter).isAssigned() && !meets(pins, parameter, first))
      pin(parameter, first);
  }
}

void Spreader::spreadBack(Value value, int first) {
  Operation *op = value.getDefiningOp();
  if (!op || op->getNumRegions() != 0) {
    for (OpOperand *operand : getIncoming(value))
      pinSteps(operand->get(), first);
  } else if (isa<ParallelCopyOp>(op)) {
    pinSteps(op->getOperand(cast<OpResult>(value).getResultNumber()), first);
  } else if (isa<PackOp>(op)) {
    for (Value part : op->getOperands()) {
      pinSteps(part, first);
      first += static_cast<int>(getRegType(part).getUnits());
    }
  }
}

void Spreader::run(ArrayRef<ParallelCopyOp> copies) {
  for (ParallelCopyOp copy : copies) {
    Type type = cast<TypeAttr>(copy->removeDiscardableAttr(kPinAttrName)).getValue();
    pin(copy->getResult(0), cast<RegType>(type).getFirst());
  }
  // Spreading lengthens the list.
  auto spreadAll = [&](auto spread) {
    for (size_t next = 0; next != pinned.size();) {
      Value value = pinned[next++];
      (this->*spread)(value, getRegType(value).getFirst());
    }
  };
  spreadAll(&Spreader::spreadForward);
  findUpdates();
  spreadAll(&Spreader::spreadBack);

  auto idle = llvm::filter_to_vector(copies, [&](ParallelCopyOp copy) {
    return getPin(copy->getOperand(0)) == getPin(copy->getResult(0));
  });
  for (ParallelCopyOp copy : idle) {
    copy->replaceAllUsesWith(copy.getSources());
    copy.erase();
  }
}

namespace {
struct SpreadPinsPass : lathe::mach::impl::SpreadPinsBase<SpreadPinsPass> {
  using Base::Base;

  void runOnOperation() override {
    FuncOp func = getOperation();
    if (!search && !func->getDiscardableAttr(kHasContractsAttrName))
      return markAllAnalysesPreserved();
    if (!TargetInfo::require(func) || failed(requireStage(func, getArgument(), Stage::Virtual)))
      return signalPassFailure();
    auto findCopies = [&] {
      return llvm::filter_to_vector(findOps<ParallelCopyOp>(func.getBody()), [](Operation *op) {
        return op->getDiscardableAttr(kPinAttrName) != nullptr;
      });
    };
    if (findCopies().empty())
      return markAllAnalysesPreserved();
    splitEdges(func);
    Spreader(func).run(findCopies());
  }
};
} // namespace
