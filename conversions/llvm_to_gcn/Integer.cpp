// Scalar integer arithmetic and casts. Values of 8 and 16 bits use the 32-bit instructions.

#include "conversions/llvm_to_gcn/Rules.h"
#include "passes/prepare/Intrinsics.h"
#include "passes/prepare/Patterns.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;
namespace Intrinsic = llvm::Intrinsic;
using O = Opcode;

static std::optional<IntOp> classify(Operation *op, Intrinsic::ID id) {
  switch (id) {
  case Intrinsic::smin:
    return IntOp::SMin;
  case Intrinsic::smax:
    return IntOp::SMax;
  case Intrinsic::umin:
    return IntOp::UMin;
  case Intrinsic::umax:
    return IntOp::UMax;
  default:
    return llvm::TypeSwitch<Operation *, std::optional<IntOp>>(op)
        .Case([](LLVM::AddOp) { return IntOp::Add; })
        .Case([](LLVM::SubOp) { return IntOp::Sub; })
        .Case([](LLVM::MulOp) { return IntOp::Mul; })
        .Case([](LLVM::AndOp) { return IntOp::And; })
        .Case([](LLVM::OrOp) { return IntOp::Or; })
        .Case([](LLVM::XOrOp) { return IntOp::Xor; })
        .Case([](LLVM::ShlOp) { return IntOp::Shl; })
        .Case([](LLVM::LShrOp) { return IntOp::LShr; })
        .Case([](LLVM::AShrOp) { return IntOp::AShr; })
        .Default([](Operation *) { return std::nullopt; });
  }
}

static bool isLogic(IntOp op) { return op == IntOp::And || op == IntOp::Or || op == IntOp::Xor; }

/// The operand and the amount of a shift by a constant that is in range.
template <typename Shift>
static std::optional<std::pair<Value, unsigned>> matchShift(Value value) {
  auto shift = value.getDefiningOp<Shift>();
  std::optional<APInt> amount = shift ? prepare::matchInteger(shift.getRhs()) : std::nullopt;
  if (!amount || amount->uge(amount->getBitWidth()))
    return std::nullopt;
  return std::pair<Value, unsigned>(shift.getLhs(), amount->getZExtValue());
}

/// A pair of shifts, or a shift and a mask, as one extraction. Null for anything else.
static Value selectBitField(GcnSelector &s, Operation *op) {
  Value result = op->getResult(0);
  if (isa<LLVM::AndOp>(op)) {
    std::optional<APInt> mask = prepare::matchInteger(op->getOperand(1));
    if (mask && (*mask | s.bits.get(op->getOperand(0)).Zero).isAllOnes())
      return s.get(op->getOperand(0));
    if (!mask || !mask->isMask())
      return {};
    unsigned width = mask->countr_one();
    auto [source, offset] =
        matchShift<LLVM::LShrOp>(op->getOperand(0)).value_or(std::pair(op->getOperand(0), 0U));
    return s.emit.field(s.get(source), offset, std::min(width, 32 - offset), /*isSigned=*/false);
  }
  auto right = matchShift<LLVM::AShrOp>(result);
  auto left = right ? matchShift<LLVM::ShlOp>(right->first) : std::nullopt;
  if (!left || left->second > right->second)
    return {};
  return s.emit.field(s.get(left->first), right->second - left->second, 32 - right->second,
                      /*isSigned=*/true);
}

/// The cheapest multiplication that gives the low 32 bits of the product.
static IntOp chooseMultiply(GcnSelector &s, Value a, Value b) {
  // A narrow product depends on as few bits of its factors.
  if (s.getWidth(a.getType()) < 24 || (s.bits.fitsUnsigned(a, 24) && s.bits.fitsUnsigned(b, 24)))
    return IntOp::MulU24;
  return s.bits.fitsSigned(a, 24) && s.bits.fitsSigned(b, 24) ? IntOp::MulI24 : IntOp::Mul;
}

/// The `x` of `x + constant` that has one use, or null.
static Value matchOffset(Value value) {
  Operation *op = value.getDefiningOp();
  auto merge = dyn_cast_if_present<LLVM::OrOp>(op);
  bool isSum = isa_and_present<LLVM::AddOp>(op) || (merge && merge.getIsDisjoint());
  return isSum && value.hasOneUse() && prepare::matchInteger(op->getOperand(1)) ? op->getOperand(0)
                                                                                : Value();
}

/// `(x + c) * n` as `x * n + c * n`, where the SALU has `n` and the block has more such products to
/// share `x * n`. Null otherwise.
static Value distributeProduct(GcnSelector &s, Operation *product, Value sum, Value n) {
  constexpr unsigned kMaxUsers = 16;
  Value x = matchOffset(sum);
  if (!x || !s.emit.areScalar(s.get(n)) || s.emit.areScalar(s.get(x)))
    return {};
  // The optimiser leaves a copy of `x` for each constant, which mach-cleanup will merge.
  auto isX = [&](Value y) {
    Operation *a = x.getDefiningOp(), *b = y ? y.getDefiningOp() : nullptr;
    return y == x ||
           (isa_and_present<LLVM::AddOp, LLVM::OrOp>(a) && b && a->getName() == b->getName() &&
            llvm::equal(a->getOperands(), b->getOperands()));
  };
  unsigned seen = 0;
  for (Operation *user : n.getUsers()) {
    if (user != product && isa<LLVM::MulOp>(user) && user->getBlock() == product->getBlock() &&
        llvm::any_of(user->getOperands(), [&](Value y) { return isX(y) || isX(matchOffset(y)); })) {
      Value shared = s.emit.binary(IntOp::Mul, s.get(x), s.get(n));
      Value constant = s.get(sum.getDefiningOp()->getOperand(1));
      Value step =
          mach::matchImm(constant) == 1 ? s.get(n) : s.emit.binary(IntOp::Mul, s.get(n), constant);
      return s.emit.binary(IntOp::Add, shared, step);
    }
    if (++seen == kMaxUsers)
      break;
  }
  return {};
}

static Value selectProduct(GcnSelector &s, Operation *op) {
  Value a = op->getOperand(0);
  Value b = op->getOperand(1);
  IntOp kind = chooseMultiply(s, a, b);
  if (kind == IntOp::Mul) {
    for (auto [sum, n] : {std::pair(a, b), std::pair(b, a)})
      if (Value result = distributeProduct(s, op, sum, n))
        return result;
    // A full multiplication takes four times as long as a shift with an addition.
    std::optional<int64_t> factor = mach::matchImm(s.get(b));
    if (factor && *factor > 2 && llvm::isPowerOf2_64(*factor - 1) && !s.emit.areScalar(s.get(a)))
      return s.emit(O::v_lshl_add_u32, {s.get(a), s.emit.word(llvm::Log2_64(*factor)), s.get(a)});
  }
  Value left = s.get(a);
  return s.emit.binary(kind, left, s.get(b));
}

/// A minimum and a maximum that confine a VGPR between two constants, or null.
static Value selectMedian(GcnSelector &s, Operation *op, IntOp kind) {
  bool isSigned = kind == IntOp::SMin || kind == IntOp::SMax;
  bool isMin = kind == IntOp::SMin || kind == IntOp::UMin;
  Operation *inner = op->getOperand(0).getDefiningOp();
  Intrinsic::ID id = prepare::getIntrinsicId(inner);
  // After a signed maximum with a bound that is not negative, either minimum will do.
  if (isMin ? id != Intrinsic::smax && (isSigned || id != Intrinsic::umax)
            : id != (isSigned ? Intrinsic::smin : Intrinsic::umin))
    return {};
  std::optional<APInt> lowest = prepare::matchInteger((isMin ? inner : op)->getOperand(1));
  std::optional<APInt> highest = prepare::matchInteger((isMin ? op : inner)->getOperand(1));
  if (!lowest || !highest || !inner->hasOneUse() || inner->getBlock() != op->getBlock() ||
      (!isSigned && id == Intrinsic::smax && lowest->isNegative()))
    return {};
  isSigned |= id == Intrinsic::smax;
  Value x = s.get(inner->getOperand(0));
  if (s.emit.areScalar(x) || (isSigned ? lowest->sgt(*highest) : lowest->ugt(*highest)))
    return {};
  return s.emit(isSigned ? O::v_med3_i32 : O::v_med3_u32,
                {x, s.emit.word(lowest->getSExtValue()), s.emit.word(highest->getSExtValue())});
}

static Value selectNarrow(GcnSelector &s, Operation *op, IntOp kind) {
  Value a = op->getOperand(0);
  Value b = op->getOperand(1);
  unsigned width = s.getWidth(a.getType());
  if (Value field = width == 32 ? selectBitField(s, op) : Value())
    return field;
  switch (kind) {
  case IntOp::Mul:
    return selectProduct(s, op);
  case IntOp::LShr:
  case IntOp::AShr: {
    bool isSigned = kind == IntOp::AShr;
    Value amount = s.get(b);
    if (std::optional<int64_t> count = mach::matchImm(amount); count && uint64_t(*count) < width)
      return s.emit.field(s.get(a), *count, width - *count, isSigned);
    return s.emit.binary(kind, s.getExtended(a, isSigned), amount);
  }
  case IntOp::SMin:
  case IntOp::SMax:
  case IntOp::UMin:
  case IntOp::UMax: {
    if (Value median = width == 32 ? selectMedian(s, op, kind) : Value())
      return median;
    bool isSigned = kind == IntOp::SMin || kind == IntOp::SMax;
    Value left = s.getExtended(a, isSigned);
    return s.emit.binary(kind, left, s.getExtended(b, isSigned));
  }
  default:
    Value left = s.get(a);
    return s.emit.binary(kind, left, s.get(b));
  }
}

/// `product + addend` if both factors are extensions of 32 bits, or null.
static Value selectWideningProduct(GcnSelector &s, LLVM::MulOp product, Value addend) {
  Value a = product.getLhs();
  Value b = product.getRhs();
  bool isUnsigned = s.bits.fitsUnsigned(a, 32) && s.bits.fitsUnsigned(b, 32);
  if (!isUnsigned && !(s.bits.fitsSigned(a, 32) && s.bits.fitsSigned(b, 32)))
    return {};
  Value left = s.emit.low(s.get(a));
  return s.emit.multiplyAdd64(left, s.emit.low(s.get(b)), addend, !isUnsigned);
}

static Value selectAdd64(GcnSelector &s, Value a, Value b) {
  for (auto [term, addend] : {std::pair(a, b), std::pair(b, a)}) {
    if (!prepare::isUsedOnceNearby(term))
      continue;
    if (auto product = term.getDefiningOp<LLVM::MulOp>())
      if (Value sum = selectWideningProduct(s, product, s.get(addend)))
        return sum;
    if (auto shift = matchShift<LLVM::ShlOp>(term)) {
      Value shifted = s.get(shift->first);
      return s.emit.add64(shifted, s.get(addend), shift->second);
    }
  }
  Value left = s.get(a);
  return s.emit.add64(left, s.get(b));
}

/// Null for an operation that has no 64-bit rule.
static Value selectWide(GcnSelector &s, Operation *op, IntOp kind) {
  Emitter &emit = s.emit;
  Value a = s.get(op->getOperand(0));
  Value b = s.get(op->getOperand(1));
  if (isLogic(kind)) {
    if (emit.areScalar({a, b}) && !mach::matchImm(b))
      return emit(kind == IntOp::And  ? O::s_and_b64
                  : kind == IntOp::Or ? O::s_or_b64
                                      : O::s_xor_b64,
                  {a, b});
    SmallVector<Value, 4> halves = emit.split(a, 2);
    for (auto [half, other] : llvm::zip(halves, emit.split(b, 2)))
      half = emit.binary(kind, half, other);
    return emit.join(halves);
  }

  // Indices are often 64-bit numbers that are known to be small.
  if (s.bits.fitsUnsigned(op->getResult(0), 32) &&
      (isShift(kind)
           ? s.bits.fitsUnsigned(op->getOperand(0), 32) && s.bits.fitsUnsigned(op->getOperand(1), 5)
           : kind <= IntOp::Mul)) {
    IntOp narrow = kind == IntOp::Mul    ? chooseMultiply(s, op->getOperand(0), op->getOperand(1))
                   : kind == IntOp::AShr ? IntOp::LShr
                                         : kind;
    Value left = emit.low(a);
    return emit.widen(emit.binary(narrow, left, emit.low(b)), /*isSigned=*/false);
  }

  switch (kind) {
  case IntOp::Add:
    return selectAdd64(s, op->getOperand(0), op->getOperand(1));
  case IntOp::Sub:
    return emit.sub64(a, b);
  case IntOp::Mul:
    if (Value product = selectWideningProduct(s, cast<LLVM::MulOp>(op), emit.word(0)))
      return product;
    return emit.multiply64(a, b);
  default:
    return isShift(kind) ? emit.shift64(kind, a, emit.low(b)) : Value();
  }
}

static Value selectTruncation(GcnSelector &s, LLVM::TruncOp op) {
  Emitter &emit = s.emit;
  if (op.getType().isInteger(32))
    if (std::optional<prepare::MultiplyHigh> product = prepare::matchMultiplyHigh(op)) {
      Value left = s.get(product->lhs);
      return emit.binary(product->isSigned ? IntOp::MulHiI : IntOp::MulHiU, left,
                         s.get(product->rhs));
    }
  auto shift = matchShift<LLVM::LShrOp>(op.getArg());
  shift = shift ? shift : matchShift<LLVM::AShrOp>(op.getArg());
  if (shift && op.getArg().getType().isInteger(64) && op.getArg().hasOneUse() &&
      shift->second < 32) {
    SmallVector<Value, 4> halves = emit.split(s.get(shift->first), 2);
    if (!emit.areScalar(halves))
      return emit(O::v_alignbit_b32, {halves[1], halves[0], emit.word(shift->second)});
  }
  return emit.low(s.get(op.getArg()));
}

static Value selectExtension(GcnSelector &s, Operation *op) {
  bool isSigned = isa<LLVM::SExtOp>(op);
  Value source = op->getOperand(0);
  Value value = s.getExtended(source, isSigned);
  if (!op->getResult(0).getType().isInteger(64))
    return value;
  return s.emit.widen(value, isSigned && !s.bits.get(source).isNonNegative());
}

namespace {
/// An intrinsic on 32-bit operands that is one instruction.
struct IntrinsicRow {
  Intrinsic::ID id;
  Opcode vector;
  std::optional<Opcode> scalar = std::nullopt;
};
} // namespace

static constexpr IntrinsicRow kIntrinsicRows[] = {
    {Intrinsic::bitreverse, O::v_bfrev_b32, O::s_brev_b32},
    {Intrinsic::fshr, O::v_alignbit_b32},
    {Intrinsic::amdgcn_alignbyte, O::v_alignbyte_b32},
    {Intrinsic::amdgcn_perm, O::v_perm_b32},
    {Intrinsic::amdgcn_ubfe, O::v_bfe_u32},
    {Intrinsic::amdgcn_sbfe, O::v_bfe_i32},
    {Intrinsic::amdgcn_sffbh, O::v_ffbh_i32, O::s_flbit_i32},
    {Intrinsic::amdgcn_mul_u24, O::v_mul_u32_u24},
    {Intrinsic::amdgcn_mul_i24, O::v_mul_i32_i24},
    {Intrinsic::amdgcn_mulhi_u24, O::v_mul_hi_u32_u24},
    {Intrinsic::amdgcn_mulhi_i24, O::v_mul_hi_i32_i24},
    {Intrinsic::amdgcn_lerp, O::v_lerp_u8},
    {Intrinsic::amdgcn_sad_u8, O::v_sad_u8},
    {Intrinsic::amdgcn_sad_u16, O::v_sad_u16},
    {Intrinsic::amdgcn_msad_u8, O::v_msad_u8},
    {Intrinsic::amdgcn_mbcnt_lo, O::v_mbcnt_lo_u32_b32},
    {Intrinsic::amdgcn_mbcnt_hi, O::v_mbcnt_hi_u32_b32},
};

/// An intrinsic with an `i32` result. Null if it is none of these.
static Value selectWordIntrinsic(GcnSelector &s, Operation *op, Intrinsic::ID id) {
  Emitter &emit = s.emit;
  if (op->getNumOperands() == 0 || !op->getOperand(0).getType().isInteger(32))
    return {};
  auto operands = llvm::map_to_vector<3>(op->getOperands(), [&](Value v) { return s.get(v); });
  Value a = operands[0];
  bool scalar = emit.areScalar(operands);
  switch (id) {
  case Intrinsic::abs:
    return scalar ? emit(O::s_abs_i32, a)
                  : emit.binary(IntOp::SMax, a, emit.binary(IntOp::Sub, emit.word(0), a));
  case Intrinsic::ctpop:
    return scalar ? emit(O::s_bcnt1_i32_b32, a) : emit(O::v_bcnt_u32_b32, {a, emit.word(0)});
  case Intrinsic::ctlz:
  case Intrinsic::cttz: {
    Value count = id == Intrinsic::ctlz ? emit(scalar ? O::s_flbit_i32_b32 : O::v_ffbh_u32, a)
                                        : emit(scalar ? O::s_ff1_i32_b32 : O::v_ffbl_b32, a);
    // The instructions give -1 for zero.
    bool zeroIsPoison = mach::matchImm(operands.back()) == -1;
    return zeroIsPoison ? count : emit.binary(IntOp::UMin, count, 32);
  }
  case Intrinsic::bswap:
    return emit(O::v_perm_b32, {emit.word(0), a, emit.word(0x00010203)});
  default:
    break;
  }
  for (const IntrinsicRow &row : kIntrinsicRows)
    if (row.id == id && mach::FormRef(row.vector).form->operands.size() == operands.size())
      return emit(scalar ? row.scalar.value_or(row.vector) : row.vector, operands);
  return {};
}

/// Null unless `id` is a saturating sum or difference.
static Value selectSaturation(GcnSelector &s, Operation *op, Intrinsic::ID id) {
  struct Row {
    Intrinsic::ID id;
    Opcode half, word;
  };
  static constexpr Row kRows[] = {{Intrinsic::sadd_sat, O::v_add_i16, O::v_add_i32},
                                  {Intrinsic::ssub_sat, O::v_sub_i16, O::v_sub_i32},
                                  {Intrinsic::uadd_sat, O::v_add_u16, O::v_add_u32},
                                  {Intrinsic::usub_sat, O::v_sub_u16, O::v_sub_u32}};
  unsigned width = s.getWidth(op->getResult(0).getType());
  for (const Row &row : kRows)
    if (row.id == id && (width == 16 || width == 32))
      return s.emit(width == 16 ? row.half : row.word,
                    {s.get(op->getOperand(0)), s.get(op->getOperand(1))}, {{Field::clamp, 1}});
  return {};
}

static Value selectValue(GcnSelector &s, Operation *op, Intrinsic::ID id) {
  Type type = op->getResult(0).getType();
  std::optional<IntOp> kind = classify(op, id);
  if (isa<VectorType>(type)) {
    if (!kind || !isLogic(*kind) || s.getUnits(type) != 1)
      return {};
    Value left = s.get(op->getOperand(0));
    return s.emit.binary(*kind, left, s.get(op->getOperand(1)));
  }
  if (!type.isInteger() || type.isInteger(1))
    return {};
  if (kind)
    return type.isInteger(64) ? selectWide(s, op, *kind) : selectNarrow(s, op, *kind);
  if (Value sum = selectSaturation(s, op, id))
    return sum;
  if (auto trunc = dyn_cast<LLVM::TruncOp>(op))
    return selectTruncation(s, trunc);
  if (isa<LLVM::ZExtOp, LLVM::SExtOp>(op))
    return selectExtension(s, op);
  return id != Intrinsic::not_intrinsic && type.isInteger(32) ? selectWordIntrinsic(s, op, id)
                                                              : Value();
}

Selected gcn::selectInteger(GcnSelector &s, Operation *op, Intrinsic::ID id) {
  if (Value result = op->getNumResults() == 1 ? selectValue(s, op, id) : Value())
    return s.define(op, result);
  return std::nullopt;
}
