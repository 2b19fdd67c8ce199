#include "passes/structurize/Dispatch.h"

#include "mlir/IR/Matchers.h"
#include "passes/prepare/Patterns.h"
#include "passes/structurize/Edge.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace lathe::structurize;

Value lathe::structurize::getOnlyValue(ArrayRef<Value> incoming) {
  Value only;
  for (Value value : incoming) {
    if (value && only && value != only)
      return {};
    if (value)
      only = value;
  }
  return only;
}

bool lathe::structurize::isCheap(Operation *op) {
  using namespace LLVM;
  return isa<ConstantOp, PoisonOp, UndefOp, ZeroOp, AddOp, SubOp, AndOp, OrOp, XOrOp, ShlOp, LShrOp,
             AShrOp, ICmpOp, FCmpOp, SelectOp, ZExtOp, SExtOp, TruncOp, GEPOp>(op);
}

bool Dispatch::hasTarget(Block *target) const {
  return llvm::any_of(exits, [&](const Exit &exit) { return exit.target == target; });
}

SmallVector<Value, 4> Dispatch::take(Block *target) {
  auto *found = llvm::find_if(exits, [&](const Exit &exit) { return exit.target == target; });
  SmallVector<Value, 4> values = std::move(found->values);
  exits.erase(found);
  if (exits.size() < 2)
    selector = {};
  return values;
}

Value DispatchBuilder::getNumber(Block *target) {
  auto [entry, isNew] = numbers.try_emplace(target, numbers.size());
  if (isNew && !freeNumbers.empty())
    entry->second = freeNumbers.pop_back_val();
  return constants.getInteger(32, entry->second);
}

void DispatchBuilder::release(Block *target) {
  auto found = numbers.find(target);
  if (found == numbers.end())
    return;
  freeNumbers.push_back(found->second);
  numbers.erase(found);
}

namespace {

/// One value of a merged dispatch.
struct Column {
  Type type;
  Incoming incoming;
  Value merged;
  unsigned slot = 0;
};

} // namespace

/// Gives a slot to each column that has no value yet. Columns share one if
/// they agree wherever both are defined, as the next value of a loop and its
/// result often do. Returns the column that defines each slot.
static SmallVector<const Column *> assignSlots(MutableArrayRef<Column> columns) {
  SmallVector<Column *> pending;
  for (Column &column : columns)
    if (!column.merged)
      pending.push_back(&column);
  auto rank = [](const Column *column) {
    return std::pair(llvm::count(column->incoming, Value()), column);
  };
  llvm::sort(pending, [&](const Column *a, const Column *b) { return rank(a) < rank(b); });

  SmallVector<const Column *> slots;
  DenseMap<std::pair<unsigned, Value>, unsigned> slotWithValue;
  for (Column *column : pending) {
    auto *first = llvm::find_if(column->incoming, [](Value v) { return !!v; });
    auto found = slotWithValue.find({unsigned(first - column->incoming.begin()), *first});
    if (found != slotWithValue.end() &&
        llvm::equal(column->incoming, slots[found->second]->incoming,
                    [](Value own, Value other) { return !own || own == other; })) {
      column->slot = found->second;
      continue;
    }
    column->slot = slots.size();
    slots.push_back(column);
    for (auto [path, value] : llvm::enumerate(column->incoming))
      if (value)
        slotWithValue.try_emplace({unsigned(path), value}, column->slot);
  }
  return slots;
}

Dispatch DispatchBuilder::merge(ArrayRef<Dispatch> paths, Resolver resolve, Joiner join) {
  SmallVector<Column> columns;
  llvm::SmallMapVector<Block *, unsigned, 4> firstColumns;
  for (auto [path, dispatch] : llvm::enumerate(paths)) {
    for (const Exit &exit : dispatch.exits) {
      auto [first, isNew] = firstColumns.try_emplace(exit.target, columns.size());
      if (isNew)
        for (Value value : exit.values)
          columns.push_back({value.getType(), Incoming(paths.size()), {}});
      for (auto [index, value] : llvm::enumerate(exit.values))
        if (!prepare::isUndefined(value))
          columns[first->second + index].incoming[path] = value;
    }
  }
  Column *selector = nullptr;
  if (firstColumns.size() > 1) {
    Incoming incoming;
    for (const Dispatch &path : paths)
      incoming.push_back(path.selector ? path.selector : getNumber(path.exits.front().target));
    columns.push_back({incoming.front().getType(), incoming, {}});
    selector = &columns.back();
  }

  for (Column &column : columns) {
    if (llvm::none_of(column.incoming, [](Value value) { return !!value; }))
      column.merged = constants.getPoison(column.type);
    else
      column.merged = resolve(column.incoming, &column == selector || column.type.isInteger(1));
  }
  SmallVector<Type> types;
  SmallVector<SmallVector<Value>> passed(paths.size());
  for (const Column *slot : assignSlots(columns)) {
    types.push_back(slot->type);
    for (auto [values, value] : llvm::zip(passed, slot->incoming))
      values.push_back(value ? value : constants.getPoison(slot->type));
  }
  ValueRange arrived = join(types, passed);
  for (Column &column : columns)
    if (!column.merged)
      column.merged = arrived[column.slot];

  Dispatch merged;
  if (selector)
    merged.selector = selector->merged;
  for (auto [target, first] : firstColumns) {
    merged.exits.push_back({target, {}});
    for (const Column &column : ArrayRef(columns).slice(first, target->getNumArguments()))
      merged.exits.back().values.push_back(column.merged);
  }
  return merged;
}

Dispatch DispatchBuilder::dissolve(LLVM::CondBrOp branch) {
  std::array<Dispatch, 2> sides;
  for (unsigned index : {0, 1}) {
    Edge edge{branch->getBlock(), index};
    sides[index].exits.push_back({edge.getTarget(), llvm::to_vector<4>(edge.getValues())});
  }
  OpBuilder builder(branch);
  Dispatch dispatch = merge(
      sides,
      [&](ArrayRef<Value> incoming, bool) {
        if (Value only = getOnlyValue(incoming))
          return only;
        return select(builder, branch.getLoc(), branch.getCondition(), incoming[0], incoming[1]);
      },
      [](TypeRange, ArrayRef<SmallVector<Value>>) { return ValueRange(); });
  branch.erase();
  return dispatch;
}

static std::optional<bool> getBool(Value value) {
  APInt constant;
  if (value.getType().isInteger(1) && matchPattern(value, m_ConstantInt(&constant)))
    return constant.getBoolValue();
  return std::nullopt;
}

static LLVM::ICmpPredicate invert(LLVM::ICmpPredicate predicate) {
  using P = LLVM::ICmpPredicate;
  static constexpr std::pair<P, P> opposites[] = {
      {P::eq, P::ne}, {P::slt, P::sge}, {P::sle, P::sgt}, {P::ult, P::uge}, {P::ule, P::ugt}};
  for (auto [one, other] : opposites)
    if (predicate == one || predicate == other)
      return predicate == one ? other : one;
  llvm_unreachable("every predicate has an opposite");
}

static LLVM::FCmpPredicate invert(LLVM::FCmpPredicate predicate) {
  using P = LLVM::FCmpPredicate;
  static constexpr std::pair<P, P> opposites[] = {
      {P::_false, P::_true}, {P::oeq, P::une}, {P::ogt, P::ule}, {P::oge, P::ult},
      {P::olt, P::uge},      {P::ole, P::ugt}, {P::one, P::ueq}, {P::ord, P::uno}};
  for (auto [one, other] : opposites)
    if (predicate == one || predicate == other)
      return predicate == one ? other : one;
  llvm_unreachable("every predicate has an opposite");
}

Value DispatchBuilder::negate(OpBuilder &builder, Location loc, Value condition) {
  if (std::optional<bool> known = getBool(condition))
    return constants.getBool(!*known);
  Operation *op = condition.getDefiningOp();
  if (auto flip = dyn_cast_or_null<LLVM::XOrOp>(op); flip && getBool(flip.getRhs()) == true)
    return flip.getLhs();
  if (!isa_and_nonnull<LLVM::ICmpOp, LLVM::FCmpOp>(op))
    return create<LLVM::XOrOp>(builder, loc, condition, constants.getBool(true));

  // Beside the original, so that its operands live no longer.
  Operation *opposite = OpBuilder(op).clone(*op);
  if (auto integer = dyn_cast<LLVM::ICmpOp>(opposite))
    integer.setPredicate(invert(integer.getPredicate()));
  if (auto floating = dyn_cast<LLVM::FCmpOp>(opposite))
    floating.setPredicate(invert(floating.getPredicate()));
  uniformity.update(opposite);
  return opposite->getResult(0);
}

Value DispatchBuilder::select(OpBuilder &builder, Location loc, Value condition, Value onTrue,
                              Value onFalse) {
  if (onTrue == onFalse)
    return onTrue;
  std::optional<bool> knownTrue = getBool(onTrue);
  std::optional<bool> knownFalse = getBool(onFalse);
  if (knownTrue && knownFalse) {
    if (*knownTrue == *knownFalse)
      return onTrue;
    return *knownTrue ? condition : negate(builder, loc, condition);
  }
  if (!knownTrue && !knownFalse)
    return create<LLVM::SelectOp>(builder, loc, condition, onTrue, onFalse);

  bool known = knownTrue ? *knownTrue : *knownFalse;
  Value other = knownTrue ? onFalse : onTrue;
  if (known != knownTrue.has_value())
    condition = negate(builder, loc, condition);
  if (known)
    return create<LLVM::OrOp>(builder, loc, condition, other);
  return create<LLVM::AndOp>(builder, loc, condition, other);
}

/// Whether `selector` is a small tree of selects over constants.
static bool isDecisionTree(Value selector, unsigned depth) {
  if (auto choice = selector.getDefiningOp<LLVM::SelectOp>())
    return depth > 0 && isDecisionTree(choice.getTrueValue(), depth - 1) &&
           isDecisionTree(choice.getFalseValue(), depth - 1);
  return matchPattern(selector, m_Constant());
}

Value DispatchBuilder::compare(OpBuilder &builder, Location loc, Value selector, Value number) {
  auto choice = selector.getDefiningOp<LLVM::SelectOp>();
  if (!choice)
    return constants.getBool(selector == number);
  Value onTrue = compare(builder, loc, choice.getTrueValue(), number);
  Value onFalse = compare(builder, loc, choice.getFalseValue(), number);
  return select(builder, loc, choice.getCondition(), onTrue, onFalse);
}

Value DispatchBuilder::test(OpBuilder &builder, Location loc, const Dispatch &dispatch,
                            Block *target) {
  constexpr unsigned maxFoldedDepth = 3;
  Value number = getNumber(target);
  if (isDecisionTree(dispatch.selector, maxFoldedDepth))
    return compare(builder, loc, dispatch.selector, number);
  return create<LLVM::ICmpOp>(builder, loc, LLVM::ICmpPredicate::eq, dispatch.selector, number);
}
