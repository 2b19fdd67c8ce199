// Comparisons and selects. A vector of i1 is a register whose lanes are all ones or all zeros.

#include "conversions/llvm_to_neon/VectorSelector.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::neon;

static bool isZero(Value source) {
  std::optional<SmallVector<uint64_t, 16>> lanes = matchLanes(source);
  return lanes && llvm::all_of(*lanes, [](uint64_t lane) { return lane == 0; });
}

Value VectorSelector::getMask(Value source, Shape shape) {
  Operation *op = source.getDefiningOp();
  std::optional<Shape> made = isa_and_present<LLVM::ICmpOp, LLVM::FCmpOp, LLVM::TruncOp>(op)
                                  ? Shape::find(op->getOperand(0).getType())
                                  : std::nullopt;
  if (!made || made->asInteger() != shape.asInteger())
    return refuse("its lane mask does not come from lanes of the same width");
  return get(source);
}

Value VectorSelector::selectIntegerCompare(LLVM::ICmpOp op) {
  using Predicate = LLVM::ICmpPredicate;
  Value a = op.getLhs();
  Value b = op.getRhs();
  Shape shape = Shape::of(a);
  auto compare = [&](Opcode opcode, Value left, Value right) {
    return build(opcode, shape, {get(left), get(right)});
  };
  auto compareSigned = [&](Opcode opcode, Opcode withZero, bool exchanges) {
    if (isZero(b))
      return build(withZero, shape, {get(a)});
    return exchanges ? compare(opcode, b, a) : compare(opcode, a, b);
  };
  switch (op.getPredicate()) {
  case Predicate::eq:
    return compareSigned(Opcode::cmeq, Opcode::cmeq_zero, false);
  case Predicate::ne:
    if (!isZero(b))
      return build(Opcode::mvn, shape, {compare(Opcode::cmeq, a, b)});
    if (auto common = matchFoldable<LLVM::AndOp>(a))
      return compare(Opcode::cmtst, common.getLhs(), common.getRhs());
    return compare(Opcode::cmtst, a, a);
  case Predicate::sgt:
    if (matchSplat(b) == -1)
      return build(Opcode::cmge_zero, shape, {get(a)});
    return compareSigned(Opcode::cmgt, Opcode::cmgt_zero, false);
  case Predicate::sge:
    return compareSigned(Opcode::cmge, Opcode::cmge_zero, false);
  case Predicate::slt:
    if (matchSplat(b) == 1)
      return build(Opcode::cmle_zero, shape, {get(a)});
    return compareSigned(Opcode::cmgt, Opcode::cmlt_zero, true);
  case Predicate::sle:
    return compareSigned(Opcode::cmge, Opcode::cmle_zero, true);
  case Predicate::ugt:
    return compare(Opcode::cmhi, a, b);
  case Predicate::uge:
    return compare(Opcode::cmhs, a, b);
  case Predicate::ult:
    return compare(Opcode::cmhi, b, a);
  case Predicate::ule:
    return compare(Opcode::cmhs, b, a);
  }
  llvm_unreachable("unknown predicate");
}

Value VectorSelector::selectFloatCompare(LLVM::FCmpOp op) {
  using Predicate = LLVM::FCmpPredicate;
  static constexpr struct {
    Predicate predicate;
    Opcode opcode, withZero;
    bool exchanges;
  } kRows[] = {{Predicate::oeq, Opcode::fcmeq, Opcode::fcmeq_zero, false},
               {Predicate::ogt, Opcode::fcmgt, Opcode::fcmgt_zero, false},
               {Predicate::oge, Opcode::fcmge, Opcode::fcmge_zero, false},
               {Predicate::olt, Opcode::fcmgt, Opcode::fcmlt_zero, true},
               {Predicate::ole, Opcode::fcmge, Opcode::fcmle_zero, true}};
  Shape shape = Shape::of(op.getLhs());
  for (const auto &row : kRows) {
    if (row.predicate != op.getPredicate())
      continue;
    if (isZero(op.getRhs()))
      return buildFloat(row.withZero, shape, {get(op.getLhs())});
    Values operands = {get(op.getLhs()), get(op.getRhs())};
    if (row.exchanges)
      std::swap(operands[0], operands[1]);
    return buildFloat(row.opcode, shape, operands);
  }
  return refuse("no instruction compares vectors with '" + stringifyEnum(op.getPredicate()) + "'");
}

Value VectorSelector::compareFloats(LLVM::FCmpOp compare) {
  llvm::SaveAndRestore<Operation *> scope(current, compare);
  std::optional<Shape> shape = Shape::find(compare.getLhs().getType());
  if (!shape)
    return refuseTypes();
  if (isZero(compare.getRhs()))
    return build(Opcode::fcmp_zero, *shape, {get(compare.getLhs())});
  return build(Opcode::fcmp, *shape, {get(compare.getLhs()), get(compare.getRhs())});
}

/// The bits of source `a` where the register `mask` has ones, and of `b` elsewhere.
Value VectorSelector::selectBitwiseSelect(Shape shape, Value mask, bool maskDies, Value a,
                                          Value b) {
  if (mach::InstOp complement = mach::matchInst(mask, Opcode::mvn)) {
    mask = complement->getOperand(0);
    std::swap(a, b);
  }
  if (isZero(b))
    return build(Opcode::and_, shape, {get(a), mask});
  if (isZero(a))
    return build(Opcode::bic, shape, {get(b), mask});
  if (matchSplat(a) == -1)
    return build(Opcode::orr, shape, {get(b), mask});

  // The three instructions differ in the operand that they overwrite. A block argument that dies
  // here is likely to be replaced by the result, so that its register saves a copy.
  auto dies = [&](Value source) {
    // A minimum or a maximum has compared its operands before.
    return !source.hasNUsesOrMore(3) && source.getParentBlock() == current->getBlock() &&
           llvm::all_of(source.getUsers(), [&](Operation *user) {
             return user->getBlock() == current->getBlock() && !current->isBeforeInBlock(user);
           });
  };
  auto prefers = [&](Value source) {
    return dies(source) && (!maskDies || isa<BlockArgument>(source));
  };
  if (prefers(b))
    return build(Opcode::bit, shape, {get(b), get(a), mask});
  if (prefers(a))
    return build(Opcode::bif, shape, {get(a), get(b), mask});
  return build(Opcode::bsl, shape, {mask, get(a), get(b)});
}

Value VectorSelector::selectSelect(LLVM::SelectOp op) {
  Shape shape = Shape::of(op.getResult());
  Value condition = op.getCondition();
  if (isa<VectorType>(condition.getType())) {
    Value mask = getMask(condition, shape);
    if (!mask)
      return {};
    return selectBitwiseSelect(shape, mask, isFoldable(condition), op.getTrueValue(),
                               op.getFalseValue());
  }
  if (shape.size() == 128) {
    Value mask = buildDup({32, 4}, selector.getExtended(condition, /*isSigned=*/true));
    return selectBitwiseSelect(shape, mask, /*maskDies=*/true, op.getTrueValue(),
                               op.getFalseValue());
  }
  Value a = get(op.getTrueValue());
  Value b = get(op.getFalseValue());
  arm::Condition test = selector.getCondition(condition);
  return builder.value({Opcode::fcsel, shape.size() == 64 ? Variant::f64 : Variant::f32},
                       {a, b, test.flags}, {{Field::cond, static_cast<int64_t>(test.code)}});
}
