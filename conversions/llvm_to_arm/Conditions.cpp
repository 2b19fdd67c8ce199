// Comparisons, and the selects and branches that use them.

#include "conversions/llvm_to_arm/ScalarSelector.h"
#include "passes/prepare/Patterns.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::arm;
using prepare::isUsedOnceNearby;

/// How many levels of `and` and `or` become branches of their own.
constexpr unsigned kMaxBranchDepth = 2;
/// How many comparisons may follow the first in a chain of conditional ones.
constexpr unsigned kMaxChainDepth = 4;
constexpr unsigned kMaxCounterUses = 32;

static bool isZero(Value source) {
  std::optional<APInt> constant = prepare::matchInteger(source);
  return constant ? constant->isZero() : source.getDefiningOp<LLVM::ZeroOp>() != nullptr;
}

static bool isAllOnes(Value source) {
  std::optional<APInt> constant = prepare::matchInteger(source);
  return constant && constant->isAllOnes();
}

static bool isSignedCode(Cond code) { return code >= Cond::ge; }
static bool isEquality(Cond code) { return code == Cond::eq || code == Cond::ne; }

Cond arm::exchange(Cond code) {
  constexpr std::pair<Cond, Cond> pairs[] = {
      {Cond::lt, Cond::gt}, {Cond::le, Cond::ge}, {Cond::lo, Cond::hi}, {Cond::ls, Cond::hs}};
  for (auto [a, b] : pairs)
    if (code == a || code == b)
      return code == a ? b : a;
  return code;
}

ScalarSelector::Comparison::Comparison(LLVM::ICmpOp op) : lhs(op.getLhs()), rhs(op.getRhs()) {
  // In the order of ICmpPredicate.
  constexpr Cond codes[] = {Cond::eq, Cond::ne, Cond::lt, Cond::le, Cond::gt,
                            Cond::ge, Cond::lo, Cond::ls, Cond::hi, Cond::hs};
  code = codes[static_cast<unsigned>(op.getPredicate())];
  if (prepare::matchInteger(lhs) || isZero(lhs)) {
    std::swap(lhs, rhs);
    code = exchange(code);
  }
}

/// The same comparison with the next constant: `x < c` is `x <= c - 1`.
static std::optional<std::pair<Cond, int64_t>> getNeighbour(Cond code, int64_t constant) {
  // Far from the ends of both the signed and the unsigned range.
  if (constant == 0 || constant == -1 || !llvm::isInt<31>(constant))
    return std::nullopt;
  constexpr std::pair<Cond, Cond> downward[] = {
      {Cond::lt, Cond::le}, {Cond::ge, Cond::gt}, {Cond::lo, Cond::ls}, {Cond::hs, Cond::hi}};
  for (auto [a, b] : downward)
    if (code == a || code == b)
      return code == a ? std::pair(b, constant - 1) : std::pair(a, constant + 1);
  return std::nullopt;
}

/// Whether `op` adds or subtracts in the current block, for other blocks only.
bool ScalarSelector::isLateIncrement(Operation *op) const {
  auto inst = dyn_cast_or_null<mach::InstOp>(op);
  auto isRole = [&](Role role) { return isForm(inst, role, false) || isForm(inst, role, true); };
  return (isRole(Role::add) || isRole(Role::sub)) && op->getBlock() == builder.getBlock() &&
         llvm::none_of(op->getUsers(),
                       [&](Operation *user) { return user->getBlock() == op->getBlock(); });
}

/// The sum or difference whose overflow is the sign of `source`, as the legaliser writes that:
/// `(result ^ a) & (result ^ b)` for a sum, and `(result ^ a) & (a ^ b)` for a difference.
static Operation *matchOverflow(Value source) {
  auto both = source.getDefiningOp<LLVM::AndOp>();
  auto changed = both ? both.getLhs().getDefiningOp<LLVM::XOrOp>() : nullptr;
  auto pushed = both ? both.getRhs().getDefiningOp<LLVM::XOrOp>() : nullptr;
  Operation *op = changed && pushed ? changed.getLhs().getDefiningOp() : nullptr;
  if (!isa_and_present<LLVM::AddOp, LLVM::SubOp>(op) ||
      source.getType().getIntOrFloatBitWidth() < 32)
    return nullptr;
  bool matches = changed.getRhs() == op->getOperand(0) && pushed.getRhs() == op->getOperand(1) &&
                 pushed.getLhs() == (isa<LLVM::AddOp>(op) ? changed.getLhs() : changed.getRhs());
  return matches ? op : nullptr;
}

Condition ScalarSelector::compareIntegers(Comparison comparison) {
  auto [code, lhs, rhs] = comparison;
  if (isPair(lhs))
    return comparePairs(comparison);
  unsigned bits = getBits(lhs);
  bool wide = isWide(lhs);

  if (auto mask = lhs.getDefiningOp<LLVM::AndOp>();
      mask && lhs.hasOneUse() && isEquality(code) && isZero(rhs)) {
    Value tested = get(mask.getLhs());
    Value bitsToTest = extend(get(mask.getRhs()), bits, /*isSigned=*/false, wide);
    return {emitAlu(Role::tst, wide, tested, bitsToTest)->getResult(0), code};
  }

  if (Operation *checked = code == Cond::lt && isZero(rhs) ? matchOverflow(lhs) : nullptr) {
    Role role = isa<LLVM::AddOp>(checked) ? Role::cmn : Role::cmp;
    Value first = get(checked->getOperand(0));
    return {emitAlu(role, wide, first, get(checked->getOperand(1)))->getResult(0), Cond::vs};
  }
  // A sum is below one of its terms if it carries.
  if (auto sum = lhs.getDefiningOp<LLVM::AddOp>();
      sum && bits >= 32 && code == Cond::lo && llvm::is_contained(sum->getOperands(), rhs))
    return {emitAlu(Role::cmn, wide, get(sum.getLhs()), get(sum.getRhs()))->getResult(0), Cond::hs};

  Value left = extend(get(lhs), bits, isSignedCode(code), wide);
  // The last step of a count to zero sets the flags itself. A64 has cbz.
  if (Operation *step = left.getDefiningOp();
      !isA64() && bits == 32 && isEquality(code) && isZero(rhs) && lhs.getDefiningOp() &&
      isa<LLVM::AddOp, LLVM::SubOp>(lhs.getDefiningOp()) && isLateIncrement(step)) {
    bool adds = isForm(cast<mach::InstOp>(step), Role::add, false);
    mach::InstOp fused = emit(adds ? Role::adds : Role::subs, false, step->getOperands());
    left.replaceAllUsesWith(fused->getResult(0));
    map(lhs, fused->getResult(0));
    return {fused->getResult(1), code};
  }
  Flexible right = bits >= 32 ? matchFlexible(rhs, Role::cmp)
                              : Flexible(extend(get(rhs), bits, isSignedCode(code), false));
  if (std::optional<int64_t> constant = mach::matchImm(right.part)) {
    auto fits = [&](int64_t value) {
      return arm.accepts(core.get(Role::cmp, wide), value) ||
             arm.accepts(core.get(Role::cmn, wide), -value);
    };
    if (auto next = getNeighbour(code, *constant); next && !fits(*constant) && fits(next->second)) {
      code = next->first;
      right.part = builder.imm(next->second);
    }
  }
  return {emitAlu(Role::cmp, wide, left, right)->getResult(0), code};
}

Condition ScalarSelector::testBit(Value part, unsigned bit) {
  Value mask = builder.imm(static_cast<int64_t>(uint64_t(1) << bit));
  return {emitAlu(Role::tst, bit >= 32, part, mask)->getResult(0), Cond::ne};
}

/// An unordered comparison sets C and V; "less" sets N, "equal" Z and C, and "greater" C.
Condition ScalarSelector::compareFloats(LLVM::FCmpOp op) {
  using Predicate = LLVM::FCmpPredicate;
  Predicate predicate = op.getPredicate();
  if (predicate == Predicate::_true || predicate == Predicate::_false)
    return testBit(builder.imm(predicate == Predicate::_true ? 1 : 0), 0);
  Value flags = vector->compareFloats(op);
  if (!flags) {
    failedComparison = true;
    return testBit(builder.imm(0), 0);
  }
  constexpr std::pair<Predicate, Cond> codes[] = {
      {Predicate::oeq, Cond::eq}, {Predicate::ogt, Cond::gt}, {Predicate::oge, Cond::ge},
      {Predicate::olt, Cond::mi}, {Predicate::ole, Cond::ls}, {Predicate::ord, Cond::vc},
      {Predicate::une, Cond::ne}, {Predicate::ule, Cond::le}, {Predicate::ult, Cond::lt},
      {Predicate::uge, Cond::pl}, {Predicate::ugt, Cond::hi}, {Predicate::uno, Cond::vs}};
  for (auto [known, code] : codes)
    if (predicate == known)
      return {flags, code};
  Value equalOrUnordered =
      buildChoice({flags, Cond::vs}, false, builder.imm(1), buildBoolean({flags, Cond::eq}));
  return {testBit(equalOrUnordered, 0).flags, predicate == Predicate::ueq ? Cond::ne : Cond::eq};
}

namespace {
struct Junction {
  Value first, second;
  bool isAnd;
};
} // namespace

static std::optional<Junction> matchJunction(Value source) {
  Operation *op = source.getDefiningOp();
  if (isa_and_present<LLVM::AndOp, LLVM::OrOp>(op))
    return Junction{op->getOperand(0), op->getOperand(1), isa<LLVM::AndOp>(op)};
  auto choice = dyn_cast_or_null<LLVM::SelectOp>(op);
  if (choice && isZero(choice.getFalseValue()))
    return Junction{choice.getCondition(), choice.getTrueValue(), true};
  if (choice && isAllOnes(choice.getTrueValue()))
    return Junction{choice.getCondition(), choice.getFalseValue(), false};
  return std::nullopt;
}

/// A bit for each value of NZCV with which the condition holds.
static uint16_t getTruthTable(Cond code) {
  constexpr uint16_t n = 0xff00, z = 0xf0f0, c = 0xcccc, v = 0xaaaa;
  // For eq, hs, mi, vs, hi, ge and gt.
  constexpr int even[] = {z, c, n, v, c & ~z, ~(n ^ v), ~(n ^ v) & ~z};
  auto index = static_cast<unsigned>(code);
  return index % 2 == 0 ? even[index / 2] : ~even[index / 2];
}

/// For `a && b` or `a || b`, where `b` compares only if `a` has not decided the outcome. A64 then
/// sets flags of our choice. A32 keeps those of `a`, so they must give `b` the same outcome.
std::optional<Condition> ScalarSelector::joinConditions(Value source, unsigned depth) {
  std::optional<Junction> junction = depth > 0 ? matchJunction(source) : std::nullopt;
  if (!junction)
    return std::nullopt;
  auto [first, second, isAnd] = *junction;
  if (!second.getDefiningOp<LLVM::ICmpOp>())
    std::swap(first, second);
  auto last = second.getDefiningOp<LLVM::ICmpOp>();
  if (!last || isPair(last.getLhs()) || getBits(last.getLhs()) == 1)
    return std::nullopt;
  auto [code, lhs, rhs] = Comparison(last);
  bool wide = isWide(lhs);
  Value left = extend(get(lhs), getBits(lhs), isSignedCode(code), wide);
  Value right = extend(get(rhs), getBits(lhs), isSignedCode(code), wide);
  mach::FormRef form = core.get(Role::ccmp, wide);
  left = toRegister(left, wide);
  if (std::optional<int64_t> constant = mach::matchImm(right);
      constant && !arm.accepts(form, *constant))
    right = toRegister(right, wide);

  Condition before = getCondition(first, isUsedOnceNearby(first) ? depth - 1 : 0);
  Cond undecided = isAnd ? before.code : invert(before.code);
  auto getDeciding = [isAnd = isAnd](Cond own) { return getTruthTable(isAnd ? invert(own) : own); };
  SmallVector<mach::FieldValue, 2> fields = {{core.fields.cond, static_cast<int>(undecided)}};
  if (isA64()) {
    fields.emplace_back(core.fields.otherwise, llvm::countr_zero(getDeciding(code)));
  } else if ((getTruthTable(invert(undecided)) & ~getDeciding(code)) != 0) {
    code = exchange(code);
    std::swap(left, right);
    if (mach::matchImm(left) || (getTruthTable(invert(undecided)) & ~getDeciding(code)) != 0)
      return std::nullopt;
  }
  return Condition{builder.value(form, {left, right, before.flags}, fields), code};
}

Condition ScalarSelector::getCondition(Value source) {
  return getCondition(source, isUsedOnceNearby(source) ? kMaxChainDepth : 0);
}

Condition ScalarSelector::getCondition(Value source, unsigned depth) {
  Value negated = prepare::matchNot(source);
  if (negated)
    source = negated;
  Condition condition;
  if (auto integers = source.getDefiningOp<LLVM::ICmpOp>())
    condition = compareIntegers(Comparison(integers));
  else if (auto floats = source.getDefiningOp<LLVM::FCmpOp>())
    condition = compareFloats(floats);
  else if (std::optional<Condition> joint = joinConditions(source, negated ? 0 : depth))
    condition = *joint;
  else
    condition = testBit(get(source), 0);
  return {condition.flags, negated ? invert(condition.code) : condition.code};
}

/// A64 can increment, invert or negate `ifFalse` as it chooses. Null if that is of no use.
Value ScalarSelector::buildAlteredChoice(Condition condition, bool wide, Value ifTrue,
                                         Value ifFalse) {
  auto build = [&](Role role, Value unaltered) {
    return emitValue(
        role, wide,
        {toRegisterOrZero(ifTrue, wide), toRegisterOrZero(unaltered, wide), condition.flags},
        {{core.fields.cond, static_cast<int>(condition.code)}});
  };
  if (std::optional<int64_t> constant = mach::matchImm(ifFalse); constant == 1 || constant == -1)
    return build(constant == 1 ? Role::csinc : Role::csinv, builder.imm(0));
  auto inst = ifFalse.getDefiningOp<mach::InstOp>();
  if (!inst || inst->getBlock() != builder.getBlock() || inst->getNumOperands() == 0 ||
      inst->getOperand(0).getDefiningOp<mach::PhysRegOp>())
    return {};
  if (isForm(inst, Role::add, wide) && mach::matchImm(inst->getOperand(1)) == 1)
    return build(Role::csinc, inst->getOperand(0));
  if (isForm(inst, Role::mvn, wide))
    return build(Role::csinv, inst->getOperand(0));
  return isForm(inst, Role::neg, wide) ? build(Role::csneg, inst->getOperand(0)) : nullptr;
}

Value ScalarSelector::buildChoice(Condition condition, bool wide, Value ifTrue, Value ifFalse) {
  if (ifTrue == ifFalse)
    return ifTrue;
  unsigned bits = std::max(getActiveBits(ifTrue), getActiveBits(ifFalse));
  if (isA64()) {
    Value result = buildAlteredChoice(condition, wide, ifTrue, ifFalse);
    if (!result)
      result = buildAlteredChoice({condition.flags, invert(condition.code)}, wide, ifFalse, ifTrue);
    if (result)
      return noteActiveBits(result, bits);
  }
  // A32 overwrites `ifFalse` with `ifTrue`, which may be a constant.
  auto fits = [&](Value part) {
    std::optional<int64_t> constant = mach::matchImm(part);
    return constant && arm.accepts(core.get(Role::csel, wide), *constant);
  };
  if (!fits(ifTrue) && fits(ifFalse)) {
    std::swap(ifTrue, ifFalse);
    condition.code = invert(condition.code);
  }
  if (!fits(ifTrue))
    ifTrue = toRegisterOrZero(ifTrue, wide);
  ifFalse = toRegisterOrZero(ifFalse, wide);
  Value result = emitValue(Role::csel, wide, {ifTrue, ifFalse, condition.flags},
                           {{core.fields.cond, static_cast<int>(condition.code)}});
  return noteActiveBits(result, std::max(getActiveBits(ifTrue), getActiveBits(ifFalse)));
}

Value ScalarSelector::buildBoolean(Condition condition) {
  Value result = core.get(Role::cset, false)
                     ? emitValue(Role::cset, false, condition.flags,
                                 {{core.fields.cond, static_cast<int>(condition.code)}})
                     : buildChoice(condition, false, builder.imm(1), builder.imm(0));
  return noteActiveBits(result, 1);
}

/// An `and` or `or` of comparisons as 0 or 1, or null.
Value ScalarSelector::buildJunction(Value source) {
  std::optional<Condition> joint = joinConditions(source, kMaxChainDepth);
  return joint ? buildBoolean(*joint) : nullptr;
}

LogicalResult ScalarSelector::selectChoice(LLVM::SelectOp op) {
  Parts ifTrue = getParts(op.getTrueValue());
  Parts ifFalse = getParts(op.getFalseValue());
  if (Value joint = op.getType().isInteger(1) ? buildJunction(op) : nullptr)
    return define(op, joint);
  Condition condition = getCondition(op.getCondition());
  // On A32 the instruction that computes `ifTrue` can later take the place of the move.
  auto isFresh = [](Value source) {
    return isUsedOnceNearby(source) &&
           isa_and_present<LLVM::AddOp, LLVM::SubOp, LLVM::AndOp, LLVM::OrOp, LLVM::XOrOp,
                           LLVM::ShlOp, LLVM::LShrOp, LLVM::AShrOp>(source.getDefiningOp());
  };
  if (!isA64() && isFresh(op.getFalseValue()) && !isFresh(op.getTrueValue())) {
    std::swap(ifTrue, ifFalse);
    condition.code = invert(condition.code);
  }
  Parts parts;
  for (auto [a, b] : llvm::zip(ifTrue, ifFalse))
    parts.push_back(buildChoice(condition, isWide(op.getResult()), a, b));
  return define(op, parts);
}

/// A64 branches on a register being zero, or on one of its bits, with no flags.
bool ScalarSelector::buildTestBranch(Value source, Block *taken, Block *otherwise) {
  if (!core.get(Role::tbz, false) || source.getDefiningOp<LLVM::FCmpOp>())
    return false;
  auto branchOnBit = [&](Value tested, unsigned bit, bool ifSet) {
    builder.branch(core.get(ifSet ? Role::tbnz : Role::tbz, bit >= 32), getCore(tested), taken,
                   otherwise, {{core.fields.bit, bit}});
    return true;
  };
  auto op = source.getDefiningOp<LLVM::ICmpOp>();
  if (!op)
    return branchOnBit(source, 0, true);
  auto [code, lhs, rhs] = Comparison(op);
  if (matchOverflow(lhs))
    return false;
  if ((code == Cond::lt && isZero(rhs)) || (code == Cond::gt && isAllOnes(rhs)))
    return branchOnBit(lhs, getBits(lhs) - 1, code == Cond::lt);
  if (!isEquality(code) || !isZero(rhs))
    return false;
  if (auto mask = lhs.getDefiningOp<LLVM::AndOp>())
    if (std::optional<APInt> bit = prepare::matchInteger(mask.getRhs()); bit && bit->isPowerOf2())
      return branchOnBit(mask.getLhs(), bit->logBase2(), code == Cond::ne);
  bool wide = isWide(lhs);
  builder.branch(core.get(code == Cond::eq ? Role::cbz : Role::cbnz, wide),
                 wide ? getCore(lhs) : getExtended(lhs, false), taken, otherwise);
  return true;
}

/// A loop may test its counter's old value. If the step comes after the test, both values can have
/// one register.
void ScalarSelector::sinkIncrement(Condition &condition) {
  Operation *compare = condition.flags.getDefiningOp();
  Value counter = compare->getOperand(0);
  if (!isa<BlockArgument>(counter) || counter.hasNUsesOrMore(kMaxCounterUses))
    return;
  for (Operation *user : counter.getUsers()) {
    if (!isLateIncrement(user))
      continue;
    user->moveAfter(compare);
    // A step that subtracts what the test compares with sets the same flags.
    for (bool wide : {false, true})
      if (isForm(cast<mach::InstOp>(user), Role::sub, wide) &&
          isForm(dyn_cast<mach::InstOp>(compare), Role::cmp, wide) &&
          llvm::equal(user->getOperands(), compare->getOperands())) {
        mach::InstOp fused = emit(Role::subs, wide, user->getOperands());
        user->getResult(0).replaceAllUsesWith(fused->getResult(0));
        condition.flags = fused->getResult(1);
        return;
      }
  }
}

void ScalarSelector::buildBranch(Value source, Block *taken, Block *otherwise, unsigned depth) {
  if (Value negated = prepare::matchNot(source)) {
    source = negated;
    std::swap(taken, otherwise);
  }
  if (std::optional<Junction> junction =
          depth > 0 && isUsedOnceNearby(source) ? matchJunction(source) : std::nullopt) {
    Block *from = builder.getBlock();
    Block *next = builder.createBlock(from->getParent(), std::next(from->getIterator()));
    builder.setInsertionPointToEnd(from);
    buildBranch(junction->first, junction->isAnd ? next : taken, junction->isAnd ? otherwise : next,
                depth - 1);
    builder.setInsertionPointToEnd(next);
    return buildBranch(junction->second, taken, otherwise, depth - 1);
  }
  if (buildTestBranch(source, taken, otherwise))
    return;
  Condition condition = getCondition(source);
  sinkIncrement(condition);
  builder.branch(core.get(Role::b_cond, false), condition.flags, taken, otherwise,
                 {{core.fields.cond, static_cast<int>(condition.code)}});
}

LogicalResult ScalarSelector::selectBranch(LLVM::CondBrOp op) {
  Block *otherwise = getEdge(op, 1);
  Block *taken = getEdge(op, 0);
  buildBranch(op.getCondition(), taken, otherwise, kMaxBranchDepth);
  return success();
}
