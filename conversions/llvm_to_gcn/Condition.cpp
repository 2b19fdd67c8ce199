// Comparisons, logic on `i1`, and `select`.

#include "conversions/llvm_to_gcn/Rules.h"
#include "passes/prepare/Patterns.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;
using LLVM::FCmpPredicate;
using LLVM::ICmpPredicate;
using prepare::matchNot;
using O = Opcode;

namespace {
struct IntCompare {
  Opcode scalar, vector16, vector32, vector64;
  bool isSigned;
  ICmpPredicate inverse;
};
} // namespace

// In the order of ICmpPredicate.
static constexpr IntCompare kIntCompares[] = {
    {O::s_cmp_eq_u32, O::v_cmp_eq_u16, O::v_cmp_eq_u32, O::v_cmp_eq_u64, false, ICmpPredicate::ne},
    {O::s_cmp_lg_u32, O::v_cmp_ne_u16, O::v_cmp_ne_u32, O::v_cmp_ne_u64, false, ICmpPredicate::eq},
    {O::s_cmp_lt_i32, O::v_cmp_lt_i16, O::v_cmp_lt_i32, O::v_cmp_lt_i64, true, ICmpPredicate::sge},
    {O::s_cmp_le_i32, O::v_cmp_le_i16, O::v_cmp_le_i32, O::v_cmp_le_i64, true, ICmpPredicate::sgt},
    {O::s_cmp_gt_i32, O::v_cmp_gt_i16, O::v_cmp_gt_i32, O::v_cmp_gt_i64, true, ICmpPredicate::sle},
    {O::s_cmp_ge_i32, O::v_cmp_ge_i16, O::v_cmp_ge_i32, O::v_cmp_ge_i64, true, ICmpPredicate::slt},
    {O::s_cmp_lt_u32, O::v_cmp_lt_u16, O::v_cmp_lt_u32, O::v_cmp_lt_u64, false, ICmpPredicate::uge},
    {O::s_cmp_le_u32, O::v_cmp_le_u16, O::v_cmp_le_u32, O::v_cmp_le_u64, false, ICmpPredicate::ugt},
    {O::s_cmp_gt_u32, O::v_cmp_gt_u16, O::v_cmp_gt_u32, O::v_cmp_gt_u64, false, ICmpPredicate::ule},
    {O::s_cmp_ge_u32, O::v_cmp_ge_u16, O::v_cmp_ge_u32, O::v_cmp_ge_u64, false, ICmpPredicate::ult},
};

namespace {
struct FloatCompare {
  Opcode f16, f32, f64;
  FCmpPredicate inverse;
};
} // namespace

// In the order of FCmpPredicate, from `oeq`.
static constexpr FloatCompare kFloatCompares[] = {
    {O::v_cmp_eq_f16, O::v_cmp_eq_f32, O::v_cmp_eq_f64, FCmpPredicate::une},
    {O::v_cmp_gt_f16, O::v_cmp_gt_f32, O::v_cmp_gt_f64, FCmpPredicate::ule},
    {O::v_cmp_ge_f16, O::v_cmp_ge_f32, O::v_cmp_ge_f64, FCmpPredicate::ult},
    {O::v_cmp_lt_f16, O::v_cmp_lt_f32, O::v_cmp_lt_f64, FCmpPredicate::uge},
    {O::v_cmp_le_f16, O::v_cmp_le_f32, O::v_cmp_le_f64, FCmpPredicate::ugt},
    {O::v_cmp_lg_f16, O::v_cmp_lg_f32, O::v_cmp_lg_f64, FCmpPredicate::ueq},
    {O::v_cmp_o_f16, O::v_cmp_o_f32, O::v_cmp_o_f64, FCmpPredicate::uno},
    {O::v_cmp_nlg_f16, O::v_cmp_nlg_f32, O::v_cmp_nlg_f64, FCmpPredicate::one},
    {O::v_cmp_nle_f16, O::v_cmp_nle_f32, O::v_cmp_nle_f64, FCmpPredicate::ole},
    {O::v_cmp_nlt_f16, O::v_cmp_nlt_f32, O::v_cmp_nlt_f64, FCmpPredicate::olt},
    {O::v_cmp_nge_f16, O::v_cmp_nge_f32, O::v_cmp_nge_f64, FCmpPredicate::oge},
    {O::v_cmp_ngt_f16, O::v_cmp_ngt_f32, O::v_cmp_ngt_f64, FCmpPredicate::ogt},
    {O::v_cmp_neq_f16, O::v_cmp_neq_f32, O::v_cmp_neq_f64, FCmpPredicate::oeq},
    {O::v_cmp_u_f16, O::v_cmp_u_f32, O::v_cmp_u_f64, FCmpPredicate::ord},
};

static Value compareWords(Emitter &emit, const IntCompare &row, Value a, Value b) {
  return emit.areScalar({a, b}) ? emit.toMask(emit(row.scalar, {a, b}))
                                : emit(row.vector32, {a, b});
}

static Value compareIntegers(GcnSelector &s, LLVM::ICmpOp op, bool inverted) {
  Emitter &emit = s.emit;
  ICmpPredicate predicate = op.getPredicate();
  if (inverted)
    predicate = kIntCompares[static_cast<unsigned>(predicate)].inverse;
  const IntCompare &row = kIntCompares[static_cast<unsigned>(predicate)];
  Type type = op.getLhs().getType();
  unsigned width = s.getWidth(type);
  Value a = s.get(op.getLhs());
  Value b = s.get(op.getRhs());
  bool scalar = emit.areScalar({a, b});

  if (width == 16 && !scalar)
    return emit(row.vector16, {a, b});
  if (width <= 32) {
    a = s.getExtended(op.getLhs(), row.isSigned);
    return compareWords(emit, row, a, s.getExtended(op.getRhs(), row.isSigned));
  }
  // Sign extension keeps both orders, and zero extension the unsigned one.
  auto bothFit = [&](bool isSigned) {
    return llvm::all_of(op->getOperands(), [&](Value value) {
      return isSigned ? s.bits.fitsSigned(value, 32) : s.bits.fitsUnsigned(value, 32);
    });
  };
  if (type.isInteger() && (bothFit(true) || (!row.isSigned && bothFit(false)))) {
    a = emit.low(a);
    return compareWords(emit, row, a, emit.low(b));
  }
  if (scalar && (predicate == ICmpPredicate::eq || predicate == ICmpPredicate::ne))
    return emit.toMask(
        emit(predicate == ICmpPredicate::eq ? O::s_cmp_eq_u64 : O::s_cmp_lg_u64, {a, b}));
  // A sum is below its addend if it has carried.
  if (mach::InstOp sum = mach::matchInst(a, O::v_mad_u64_u32);
      sum && predicate == ICmpPredicate::ult && sum->getOperand(2) == b &&
      sum->getBlock() == s.builder.getInsertionBlock())
    return sum->getResult(1);
  // The low words do not matter if that of the constant is the lowest, or the highest.
  if (std::optional<int64_t> constant = mach::matchImm(b)) {
    bool isBelow = llvm::is_contained(
        {ICmpPredicate::slt, ICmpPredicate::sge, ICmpPredicate::ult, ICmpPredicate::uge},
        predicate);
    bool isOrdered = predicate != ICmpPredicate::eq && predicate != ICmpPredicate::ne;
    if (isOrdered && static_cast<int32_t>(*constant) == (isBelow ? 0 : -1)) {
      a = emit.high(a);
      return compareWords(emit, row, a, emit.high(b));
    }
  }
  return emit(row.vector64, {a, b});
}

static Value compareFloats(GcnSelector &s, LLVM::FCmpOp op, bool inverted) {
  FCmpPredicate predicate = op.getPredicate();
  if (predicate == FCmpPredicate::_false || predicate == FCmpPredicate::_true)
    return s.emit.word((predicate == FCmpPredicate::_true) != inverted ? -1 : 0);
  if (inverted)
    predicate = kFloatCompares[static_cast<unsigned>(predicate) - 1].inverse;
  const FloatCompare &row = kFloatCompares[static_cast<unsigned>(predicate) - 1];
  Type type = op.getLhs().getType();
  if (type.isBF16())
    return {};
  return emitWithModifiers(s,
                           type.isF16()   ? row.f16
                           : type.isF32() ? row.f32
                                          : row.f64,
                           op->getOperands());
}

/// Null unless `op` is a comparison.
static Value compare(GcnSelector &s, Operation *op, bool inverted) {
  if (auto integers = dyn_cast_if_present<LLVM::ICmpOp>(op))
    return compareIntegers(s, integers, inverted);
  auto floats = dyn_cast_if_present<LLVM::FCmpOp>(op);
  return floats ? compareFloats(s, floats, inverted) : Value();
}

/// Whether a negation is free, because it is the only user of a comparison or of logic on some.
static bool isInvertible(Value value, unsigned depth = 2) {
  Operation *op = value.getDefiningOp();
  if (!op || !value.hasOneUse())
    return false;
  if (auto floats = dyn_cast<LLVM::FCmpOp>(op))
    return !floats.getLhs().getType().isBF16();
  if (isa<LLVM::AndOp, LLVM::OrOp>(op))
    return depth != 0 && llvm::all_of(op->getOperands(), [&](Value operand) {
             return operand.getParentBlock() == op->getBlock() && isInvertible(operand, depth - 1);
           });
  return isa<LLVM::ICmpOp>(op);
}

static Value invert(GcnSelector &s, Value value) {
  Operation *op = value.getDefiningOp();
  if (Value mask = compare(s, op, /*inverted=*/true))
    return mask;
  return s.emit(isa<LLVM::AndOp>(op) ? O::s_or_b64 : O::s_and_b64,
                {invert(s, op->getOperand(0)), invert(s, op->getOperand(1))});
}

static Value combineMasks(GcnSelector &s, Value a, Value b, bool isAnd) {
  for (auto [plain, negated] : {std::pair(a, b), std::pair(b, a)})
    if (Value operand = matchNot(negated); operand && !isInvertible(operand))
      return s.emit(isAnd ? O::s_andn2_b64 : O::s_orn2_b64, {s.get(plain), s.get(operand)});
  return s.emit(isAnd ? O::s_and_b64 : O::s_or_b64, {s.get(a), s.get(b)});
}

static Value selectBetweenMasks(GcnSelector &s, Value condition, Value ifTrue, Value ifFalse) {
  Emitter &emit = s.emit;
  Value a = s.get(ifTrue);
  Value b = s.get(ifFalse);
  if (mach::matchImm(a) == -1)
    return combineMasks(s, condition, ifFalse, /*isAnd=*/false);
  if (mach::matchImm(b) == 0)
    return combineMasks(s, condition, ifTrue, /*isAnd=*/true);
  Value mask = s.get(condition);
  if (mach::matchImm(a) == 0)
    return emit(O::s_andn2_b64, {b, mask});
  if (mach::matchImm(b) == -1)
    return emit(O::s_orn2_b64, {a, mask});
  if (s.isScalarCondition(condition))
    return emit(O::s_cselect_b64, {a, b, s.getScc(condition)});
  return emit(O::s_or_b64, {emit(O::s_and_b64, {a, mask}), emit(O::s_andn2_b64, {b, mask})});
}

static Value selectChoice(GcnSelector &s, LLVM::SelectOp op) {
  Emitter &emit = s.emit;
  Value condition = op.getCondition();
  Value ifTrue = op.getTrueValue();
  Value ifFalse = op.getFalseValue();
  if (prepare::isUndefined(ifTrue) || prepare::isUndefined(ifFalse))
    return s.get(prepare::isUndefined(ifTrue) ? ifFalse : ifTrue);
  if (Value operand = matchNot(condition); operand && !isInvertible(operand)) {
    condition = operand;
    std::swap(ifTrue, ifFalse);
  }
  if (op.getType().isInteger(1))
    return selectBetweenMasks(s, condition, ifTrue, ifFalse);

  unsigned units = s.getUnits(op.getType());
  Value a = s.get(ifTrue);
  Value b = s.get(ifFalse);
  if (units <= 2 && emit.areScalar({a, b}) && s.isScalarCondition(condition))
    return emit(units == 1 ? O::s_cselect_b32 : O::s_cselect_b64, {a, b, s.getScc(condition)});
  if (op.getType().isF32())
    return emitWithModifiers(s, O::v_cndmask_b32, {ifFalse, ifTrue, condition});
  return emit.select(s.getMask(condition), a, b, units);
}

/// An op with an `i1` result. Null if it is none of these.
static Value selectMask(GcnSelector &s, Operation *op) {
  Emitter &emit = s.emit;
  if (isa<LLVM::AndOp, LLVM::OrOp>(op))
    return combineMasks(s, op->getOperand(0), op->getOperand(1), isa<LLVM::AndOp>(op));
  if (isa<LLVM::XOrOp>(op)) {
    if (Value operand = matchNot(op->getResult(0)); operand && isInvertible(operand))
      return invert(s, operand);
    return emit(O::s_xor_b64, {s.get(op->getOperand(0)), s.get(op->getOperand(1))});
  }
  if (isa<LLVM::TruncOp>(op)) {
    Value value = emit.low(s.get(op->getOperand(0)));
    if (emit.areScalar(value))
      return emit.toMask(emit(O::s_bitcmp1_b32, {value, emit.word(0)}));
    return emit(O::v_cmp_ne_u32, {emit.word(0), emit.field(value, 0, 1, /*isSigned=*/false)});
  }
  return compare(s, op, /*inverted=*/false);
}

Selected gcn::selectCondition(GcnSelector &s, Operation *op) {
  if (auto choice = dyn_cast<LLVM::SelectOp>(op))
    return s.define(op, selectChoice(s, choice));
  if (op->getNumResults() == 1 && op->getResult(0).getType().isInteger(1))
    if (Value mask = selectMask(s, op))
      return s.define(op, mask);
  return std::nullopt;
}
