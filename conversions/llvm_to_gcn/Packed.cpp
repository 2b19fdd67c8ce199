// Arithmetic on pairs of i16, f16 and f32.

#include "conversions/llvm_to_gcn/Rules.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;
namespace Intrinsic = llvm::Intrinsic;
using O = Opcode;

namespace {
struct PackedRow {
  /// An op's name, or else an intrinsic.
  StringLiteral name;
  Intrinsic::ID id;
  std::optional<Opcode> i16, f16 = std::nullopt, f32 = std::nullopt;
  enum Option : uint8_t { Plain, Saturates, Reversed, NegatesSecond } option = Plain;
};

/// A register, and the half of it that each lane of the instruction reads.
struct Halves {
  Value value;
  unsigned low = 0, high = 1;
};
} // namespace

static constexpr PackedRow kFma = {"", Intrinsic::fma, {}, O::v_pk_fma_f16, O::v_pk_fma_f32};
static constexpr PackedRow kRows[] = {
    {"llvm.add", 0, O::v_pk_add_u16},
    {"llvm.sub", 0, O::v_pk_sub_u16},
    {"llvm.mul", 0, O::v_pk_mul_lo_u16},
    {"llvm.shl", 0, O::v_pk_lshlrev_b16, {}, {}, PackedRow::Reversed},
    {"llvm.lshr", 0, O::v_pk_lshrrev_b16, {}, {}, PackedRow::Reversed},
    {"llvm.ashr", 0, O::v_pk_ashrrev_i16, {}, {}, PackedRow::Reversed},
    {"", Intrinsic::smin, O::v_pk_min_i16},
    {"", Intrinsic::smax, O::v_pk_max_i16},
    {"", Intrinsic::umin, O::v_pk_min_u16},
    {"", Intrinsic::umax, O::v_pk_max_u16},
    {"", Intrinsic::sadd_sat, O::v_pk_add_i16, {}, {}, PackedRow::Saturates},
    {"", Intrinsic::ssub_sat, O::v_pk_sub_i16, {}, {}, PackedRow::Saturates},
    {"", Intrinsic::uadd_sat, O::v_pk_add_u16, {}, {}, PackedRow::Saturates},
    {"", Intrinsic::usub_sat, O::v_pk_sub_u16, {}, {}, PackedRow::Saturates},
    {"llvm.fadd", 0, {}, O::v_pk_add_f16, O::v_pk_add_f32},
    {"llvm.fsub", 0, {}, O::v_pk_add_f16, O::v_pk_add_f32, PackedRow::NegatesSecond},
    {"llvm.fmul", 0, {}, O::v_pk_mul_f16, O::v_pk_mul_f32},
    kFma,
    {"", Intrinsic::fmuladd, {}, O::v_pk_fma_f16, O::v_pk_fma_f32},
    {"", Intrinsic::minnum, {}, O::v_pk_min_f16},
    {"", Intrinsic::maxnum, {}, O::v_pk_max_f16},
};

/// Folds a splat constant, or a shuffle that stays within one register.
static Halves getShortHalves(GcnSelector &s, Value source) {
  if (auto shuffle = source.getDefiningOp<LLVM::ShuffleVectorOp>()) {
    int64_t length = shuffle.getV1().getType().getNumElements();
    int low = shuffle.getMask()[0];
    int high = shuffle.getMask()[1];
    if (low >= 0 && high >= 0 && low < length && low / 2 == high / 2)
      if (Value unit = s.emit.unit(s.get(shuffle.getV1()), low / 2); !mach::matchImm(unit))
        return {unit, unsigned(low % 2), unsigned(high % 2)};
  }
  Value value = s.get(source);
  std::optional<int64_t> bits = mach::matchImm(value);
  if (bits && uint16_t(*bits) == uint16_t(*bits >> 16))
    return {value, 0, 0};
  return {bits ? s.emit.toSgprs(value) : value};
}

/// Folds a splat, or any two units of an aligned pair.
static Halves getWordHalves(GcnSelector &s, Value source) {
  Value value = s.get(source);
  SmallVector<Value, 4> units = s.emit.split(value, 2);
  auto low = units[0].getDefiningOp<mach::ExtractOp>();
  auto high = units[1].getDefiningOp<mach::ExtractOp>();
  if (low && high && low.getSource() == high.getSource()) {
    unsigned pair = llvm::alignDown(low.getOffset(), 2);
    if (high.getOffset() - pair < 2 && pair + 2 <= low.getSource().getType().getUnits())
      return {s.builder.extract(low.getSource(), pair, 2), low.getOffset() - pair,
              high.getOffset() - pair};
  }
  if (units[0] == units[1])
    return {mach::matchImm(units[0]) ? units[0] : s.emit.join({units[0], s.emit.undef()}), 0, 0};
  return {mach::matchImm(value) ? s.emit.toSgprs(value, 2) : value};
}

static Value emitPacked(GcnSelector &s, const PackedRow &row, SmallVector<Value, 3> sources,
                        unsigned negate) {
  Type element = cast<VectorType>(sources.front().getType()).getElementType();
  std::optional<Opcode> opcode = element.isInteger(16) ? row.i16
                                 : element.isF16()     ? row.f16
                                 : element.isF32()     ? row.f32
                                                       : std::nullopt;
  if (!opcode || mach::FormRef(*opcode).form->operands.size() != sources.size())
    return {};
  if (row.option == PackedRow::Reversed)
    std::swap(sources[0], sources[1]);

  unsigned lowSelect = 0;
  unsigned highSelect = 0;
  for (auto [index, source] : llvm::enumerate(sources)) {
    FloatSource folded = foldModifiers(source, /*foldAbsolute=*/false);
    Halves halves =
        element.isF32() ? getWordHalves(s, folded.source) : getShortHalves(s, folded.source);
    negate ^= unsigned(folded.negated) << index;
    lowSelect |= halves.low << index;
    highSelect |= halves.high << index;
    source = halves.value;
  }
  return s.emit(*opcode, sources,
                {{Field::op_sel, lowSelect},
                 {Field::op_sel_hi, highSelect},
                 {Field::neg_lo, negate},
                 {Field::neg_hi, negate},
                 {Field::clamp, row.option == PackedRow::Saturates}});
}

static Value selectValue(GcnSelector &s, Operation *op, Intrinsic::ID id, VectorType type) {
  if (isa<LLVM::FNegOp>(op) || id == Intrinsic::fabs) {
    if (type.getElementTypeBitWidth() > 32)
      return {};
    int64_t signs = type.getElementTypeBitWidth() == 16 ? 0x80008000 : 0x80000000;
    SmallVector<Value, 4> units = s.emit.split(s.get(op->getOperand(0)), s.getUnits(type));
    for (Value &unit : units)
      unit = id == Intrinsic::fabs ? s.emit.binary(IntOp::And, unit, ~signs)
                                   : s.emit.binary(IntOp::Xor, unit, signs);
    return s.emit.join(units);
  }
  if (std::optional<Contraction> fused = matchContraction(op))
    return emitPacked(s, kFma, llvm::to_vector<3>(fused->sources), fused->negate);
  for (const PackedRow &row : kRows)
    if (row.name.empty() ? row.id == id : row.name == op->getName().getStringRef())
      return emitPacked(s, row, op->getOperands(),
                        row.option == PackedRow::NegatesSecond ? 0b10 : 0);
  return {};
}

Selected gcn::selectPacked(GcnSelector &s, Operation *op, Intrinsic::ID id) {
  auto type = op->getNumResults() == 1 ? dyn_cast<VectorType>(op->getResultTypes()[0]) : nullptr;
  if (type && type.getNumElements() == 2)
    if (Value result = selectValue(s, op, id, type))
      return s.define(op, result);
  return std::nullopt;
}
