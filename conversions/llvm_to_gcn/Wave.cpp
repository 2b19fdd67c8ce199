// The intrinsics that act on a whole wave: lane exchanges, matrix and dot products, and barriers.

#include "conversions/llvm_to_gcn/Rules.h"
#include "dialects/gcn/Encoding.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;
namespace Intrinsic = llvm::Intrinsic;
using O = Opcode;

namespace {
/// An intrinsic that is one instruction. Its operands are the instruction's, followed by a constant
/// for each of `fields`.
struct DirectRow {
  Intrinsic::ID id;
  Opcode opcode;
  ArrayRef<Field> fields = {};
};
} // namespace

static constexpr Field kClamp[] = {Field::clamp};
static constexpr Field kOffset[] = {Field::offset};
static constexpr Field kCount[] = {Field::count};
static constexpr Field kPriority[] = {Field::priority};
static constexpr Field kBroadcast[] = {Field::cbsz, Field::abid, Field::blgp};

static constexpr DirectRow kDirectRows[] = {
    {Intrinsic::amdgcn_s_barrier, O::s_barrier},
    {Intrinsic::amdgcn_wave_barrier, O::scheduling_barrier},
    {Intrinsic::amdgcn_s_sleep, O::s_sleep, kCount},
    {Intrinsic::amdgcn_s_nop, O::s_nop, kCount},
    {Intrinsic::amdgcn_s_setprio, O::s_setprio, kPriority},
    {Intrinsic::amdgcn_s_memtime, O::s_memtime},
    {Intrinsic::amdgcn_s_memrealtime, O::s_memrealtime},
    {Intrinsic::readcyclecounter, O::s_memtime},
    {Intrinsic::readsteadycounter, O::s_memrealtime},
    {Intrinsic::amdgcn_ds_permute, O::ds_permute_b32},
    {Intrinsic::amdgcn_ds_bpermute, O::ds_bpermute_b32},
    {Intrinsic::amdgcn_ds_swizzle, O::ds_swizzle_b32, kOffset},
    {Intrinsic::amdgcn_fdot2, O::v_dot2_f32_f16, kClamp},
    {Intrinsic::amdgcn_sdot2, O::v_dot2_i32_i16, kClamp},
    {Intrinsic::amdgcn_udot2, O::v_dot2_u32_u16, kClamp},
    {Intrinsic::amdgcn_sdot4, O::v_dot4_i32_i8, kClamp},
    {Intrinsic::amdgcn_udot4, O::v_dot4_u32_u8, kClamp},
    {Intrinsic::amdgcn_sdot8, O::v_dot8_i32_i4, kClamp},
    {Intrinsic::amdgcn_udot8, O::v_dot8_u32_u4, kClamp},
    {Intrinsic::amdgcn_mfma_f32_4x4x1f32, O::v_mfma_f32_4x4x1_16b_f32, kBroadcast},
    {Intrinsic::amdgcn_mfma_f32_16x16x1f32, O::v_mfma_f32_16x16x1_4b_f32, kBroadcast},
    {Intrinsic::amdgcn_mfma_f32_16x16x4f32, O::v_mfma_f32_16x16x4_f32, kBroadcast},
    {Intrinsic::amdgcn_mfma_f32_32x32x1f32, O::v_mfma_f32_32x32x1_2b_f32, kBroadcast},
    {Intrinsic::amdgcn_mfma_f32_32x32x2f32, O::v_mfma_f32_32x32x2_f32, kBroadcast},
    {Intrinsic::amdgcn_mfma_f32_4x4x4f16, O::v_mfma_f32_4x4x4_16b_f16, kBroadcast},
    {Intrinsic::amdgcn_mfma_f32_16x16x4f16, O::v_mfma_f32_16x16x4_4b_f16, kBroadcast},
    {Intrinsic::amdgcn_mfma_f32_16x16x16f16, O::v_mfma_f32_16x16x16_f16, kBroadcast},
    {Intrinsic::amdgcn_mfma_f32_32x32x4f16, O::v_mfma_f32_32x32x4_2b_f16, kBroadcast},
    {Intrinsic::amdgcn_mfma_f32_32x32x8f16, O::v_mfma_f32_32x32x8_f16, kBroadcast},
    {Intrinsic::amdgcn_mfma_f32_4x4x4bf16_1k, O::v_mfma_f32_4x4x4_16b_bf16, kBroadcast},
    {Intrinsic::amdgcn_mfma_f32_16x16x4bf16_1k, O::v_mfma_f32_16x16x4_4b_bf16, kBroadcast},
    {Intrinsic::amdgcn_mfma_f32_16x16x16bf16_1k, O::v_mfma_f32_16x16x16_bf16, kBroadcast},
    {Intrinsic::amdgcn_mfma_f32_32x32x4bf16_1k, O::v_mfma_f32_32x32x4_2b_bf16, kBroadcast},
    {Intrinsic::amdgcn_mfma_f32_32x32x8bf16_1k, O::v_mfma_f32_32x32x8_bf16, kBroadcast},
    {Intrinsic::amdgcn_mfma_f32_4x4x2bf16, O::v_mfma_f32_4x4x2bf16, kBroadcast},
    {Intrinsic::amdgcn_mfma_f32_16x16x2bf16, O::v_mfma_f32_16x16x2bf16, kBroadcast},
    {Intrinsic::amdgcn_mfma_f32_16x16x8bf16, O::v_mfma_f32_16x16x8bf16, kBroadcast},
    {Intrinsic::amdgcn_mfma_f32_32x32x2bf16, O::v_mfma_f32_32x32x2bf16, kBroadcast},
    {Intrinsic::amdgcn_mfma_f32_32x32x4bf16, O::v_mfma_f32_32x32x4bf16, kBroadcast},
    {Intrinsic::amdgcn_mfma_i32_16x16x16i8, O::v_mfma_i32_16x16x16i8, kBroadcast},
    {Intrinsic::amdgcn_mfma_i32_32x32x8i8, O::v_mfma_i32_32x32x8i8, kBroadcast},
    {Intrinsic::amdgcn_mfma_i32_4x4x4i8, O::v_mfma_i32_4x4x4_16b_i8, kBroadcast},
    {Intrinsic::amdgcn_mfma_i32_16x16x4i8, O::v_mfma_i32_16x16x4_4b_i8, kBroadcast},
    {Intrinsic::amdgcn_mfma_i32_32x32x4i8, O::v_mfma_i32_32x32x4_2b_i8, kBroadcast},
    {Intrinsic::amdgcn_mfma_i32_16x16x32_i8, O::v_mfma_i32_16x16x32_i8, kBroadcast},
    {Intrinsic::amdgcn_mfma_i32_32x32x16_i8, O::v_mfma_i32_32x32x16_i8, kBroadcast},
    {Intrinsic::amdgcn_mfma_f64_4x4x4f64, O::v_mfma_f64_4x4x4_4b_f64, kBroadcast},
    {Intrinsic::amdgcn_mfma_f64_16x16x4f64, O::v_mfma_f64_16x16x4_f64, kBroadcast},
};

static bool hasUnits(GcnSelector &s, ArrayRef<mach::OperandDesc> descs, TypeRange types) {
  return llvm::all_of_zip(descs, types, [&](const mach::OperandDesc &desc, Type type) {
    return !type.isInteger(1) && s.getUnits(type) == desc.units;
  });
}

static Selected selectDirect(GcnSelector &s, Operation *op, const DirectRow &row) {
  mach::FormRef variant = row.opcode;
  size_t count = variant.form->operands.size();
  if (op->getNumOperands() != count + row.fields.size() ||
      !hasUnits(s, variant.form->operands, op->getOperands().take_front(count).getTypes()) ||
      !hasUnits(s, variant.form->results, op->getResultTypes()))
    return std::nullopt;
  SmallVector<mach::FieldValue, 3> fields;
  for (auto [index, field] : llvm::enumerate(row.fields)) {
    int position = variant.form->findField(field);
    FailureOr<int64_t> value =
        getImmediate(op, count + index, position < 0 ? 0 : variant.form->fields[position].max);
    if (failed(value))
      return failure();
    fields.emplace_back(field, *value);
  }
  auto operands = llvm::map_to_vector<3>(op->getOperands().take_front(count),
                                         [&](Value source) { return s.get(source); });
  if (variant.form->hasTrait(Trait::mfma) && s.target.findForm({row.opcode, Variant::constant})) {
    Value zero = s.emit.word(0);
    if (llvm::all_of(s.emit.split(operands.back(), variant.form->results[0].units),
                     [&](Value unit) { return unit == zero; })) {
      variant = {row.opcode, Variant::constant};
      operands.back() = zero;
    }
  }
  mach::InstOp inst = s.emit.inst(variant, operands, fields);
  return op->getNumResults() == 0 ? success() : s.define(op, inst->getResult(0));
}

/// Applies an exchange of 32-bit lanes to each unit of the op's result.
static LogicalResult exchangeUnits(GcnSelector &s, Operation *op,
                                   function_ref<Value(unsigned unit)> exchange) {
  Type type = op->getResult(0).getType();
  if (type.isInteger(1) || op->getOperand(0).getType() != type)
    return GcnSelector::refuse(op) << "lanes cannot exchange a value of type " << type;
  return s.define(op, s.emit.join(llvm::map_to_vector<4>(llvm::seq(s.getUnits(type)), exchange)));
}

static Value getLane(GcnSelector &s, Value source) {
  Value lane = s.get(source);
  if (std::optional<int64_t> constant = mach::matchImm(lane))
    return s.emit.word(*constant & (kWaveSize - 1));
  return s.emit.toSgprs(lane);
}

/// `first` is the operand that holds the control; the source comes just before it.
static LogicalResult selectDpp(GcnSelector &s, Operation *op, unsigned first) {
  mach::FormRef variant(O::v_mov_b32, Variant::dpp);
  SmallVector<mach::FieldValue, 4> fields;
  for (auto [index, field] : llvm::enumerate(variant.form->fields)) {
    FailureOr<int64_t> value = getImmediate(op, first + index, field.max);
    if (failed(value))
      return failure();
    fields.emplace_back(field.id, *value);
  }
  if (getDppSpelling(fields.front().value).empty())
    return GcnSelector::refuse(op) << "unknown DPP control " << fields.front().value;
  Value old = s.get(op->getOperand(0));
  Value source = s.get(op->getOperand(first - 1));
  return exchangeUnits(s, op, [&](unsigned unit) {
    return s.emit(variant, {s.emit.unit(source, unit), s.emit.unit(old, unit)}, fields);
  });
}

static Selected selectLaneExchange(GcnSelector &s, Operation *op, Intrinsic::ID id) {
  Emitter &emit = s.emit;
  auto is = [&](Intrinsic::ID wanted, unsigned operands) {
    return id == wanted && op->getNumOperands() == operands && op->getNumResults() == 1;
  };
  auto getSource = [&](unsigned index, unsigned unit) {
    return emit.unit(s.get(op->getOperand(index)), unit);
  };
  if (is(Intrinsic::amdgcn_readfirstlane, 1))
    return exchangeUnits(s, op, [&](unsigned unit) {
      Value value = getSource(0, unit);
      return emit.areScalar(value) ? value : emit(O::v_readfirstlane_b32, value);
    });
  if (is(Intrinsic::amdgcn_readlane, 2)) {
    Value lane = getLane(s, op->getOperand(1));
    return exchangeUnits(s, op, [&](unsigned unit) {
      Value value = getSource(0, unit);
      return emit.areScalar(value) ? value : emit(O::v_readlane_b32, {value, lane});
    });
  }
  if (is(Intrinsic::amdgcn_writelane, 3)) {
    // Choosing by lane number leaves the inactive lanes of the result's register alone.
    Value position = emit(O::v_mbcnt_lo_u32_b32, {emit.word(-1), emit.word(0)});
    position = emit(O::v_mbcnt_hi_u32_b32, {emit.word(-1), position});
    Value lane = emit.binary(IntOp::And, getLane(s, op->getOperand(1)), kWaveSize - 1);
    Value isChosen = emit(O::v_cmp_eq_u32, {lane, position});
    return exchangeUnits(s, op, [&](unsigned unit) {
      Value value = emit.toSgprs(getSource(0, unit));
      return emit.select(isChosen, value, getSource(2, unit));
    });
  }
  if (is(Intrinsic::amdgcn_update_dpp, 6))
    return selectDpp(s, op, 2);
  if (is(Intrinsic::amdgcn_mov_dpp, 5))
    return selectDpp(s, op, 1);
  if (is(Intrinsic::amdgcn_ballot, 1) && op->getOperand(0).getType().isInteger(1)) {
    Value lanes = emit(O::s_ballot, {s.get(op->getOperand(0)), emit.exec()});
    return s.define(op, emit.slice(lanes, 0, s.getUnits(op->getResult(0).getType())));
  }
  if (is(Intrinsic::amdgcn_inverse_ballot, 1) && op->getOperand(0).getType().isInteger(kWaveSize))
    return s.define(op, emit.toSgprs(s.get(op->getOperand(0)), kMaskUnits));
  return std::nullopt;
}

bool gcn::isMatrixIntrinsic(Intrinsic::ID id) {
  return llvm::any_of(kDirectRows, [&](const DirectRow &row) {
    return row.id == id && mach::FormRef(row.opcode).form->hasTrait(Trait::mfma);
  });
}

Selected gcn::selectWaveIntrinsic(GcnSelector &s, Operation *op, Intrinsic::ID id) {
  constexpr int64_t kTrapId = 2;
  constexpr int64_t kDebugTrapId = 3;
  switch (id) {
  case Intrinsic::not_intrinsic:
    return std::nullopt;
  case Intrinsic::trap:
  case Intrinsic::debugtrap:
    s.emit.inst(O::s_trap, {}, {{Field::id, id == Intrinsic::trap ? kTrapId : kDebugTrapId}});
    return success();
  // Letting nothing cross is within what each of these asks.
  case Intrinsic::amdgcn_sched_barrier:
  case Intrinsic::amdgcn_sched_group_barrier:
  case Intrinsic::amdgcn_iglp_opt:
    s.emit.inst(O::scheduling_barrier, {});
    return success();
  case Intrinsic::amdgcn_s_waitcnt: {
    FailureOr<int64_t> bits = op->getNumOperands() == 1
                                  ? getImmediate(op, 0, UINT32_MAX)
                                  : GcnSelector::refuse(op) << "needs a count";
    if (failed(bits))
      return failure();
    s.emit.inst(O::s_waitcnt, {},
                {{Field::vmcnt, (*bits & 0xf) | (*bits >> 10 & 0x30)},
                 {Field::expcnt, *bits >> 4 & 0x7},
                 {Field::lgkmcnt, *bits >> 8 & 0xf}});
    return success();
  }
  default:
    break;
  }
  for (const DirectRow &row : kDirectRows)
    if (row.id == id)
      return selectDirect(s, op, row);
  return selectLaneExchange(s, op, id);
}
