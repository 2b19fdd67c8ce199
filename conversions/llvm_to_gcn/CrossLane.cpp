// Exchanges between lanes, and lane masks as numbers.

#include "conversions/llvm_to_gcn/Intrinsics.h"
#include "dialects/gcn/Encoding.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;
namespace Intrinsic = llvm::Intrinsic;
using O = Opcode;

static constexpr Field kOffset[] = {Field::offset};
static constexpr Field kSwapControls[] = {Field::fi, Field::bound_ctrl};

static constexpr DirectRow kRows[] = {
    {Intrinsic::amdgcn_ds_permute, O::ds_permute_b32},
    {Intrinsic::amdgcn_ds_bpermute, O::ds_bpermute_b32},
    {Intrinsic::amdgcn_ds_swizzle, O::ds_swizzle_b32, kOffset},
    {Intrinsic::amdgcn_permlane16_swap, O::v_permlane16_swap_b32, kSwapControls},
    {Intrinsic::amdgcn_permlane32_swap, O::v_permlane32_swap_b32, kSwapControls},
    {Intrinsic::amdgcn_s_bitreplicate, O::s_bitreplicate_b64_b32},
    {Intrinsic::amdgcn_s_quadmask, O::s_quadmask_b32, {}, 32},
    {Intrinsic::amdgcn_s_quadmask, O::s_quadmask_b64, {}, 64},
    {Intrinsic::amdgcn_s_wqm, O::s_wqm_b32, {}, 32},
    {Intrinsic::amdgcn_s_wqm, O::s_wqm_b64, {}, 64},
};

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
  FailureOr<FieldValues> fields =
      getFieldValues(s, op, first, variant,
                     {Field::control, Field::row_mask, Field::bank_mask, Field::bound_ctrl});
  if (failed(fields))
    return failure();
  int64_t control = fields->front().value;
  if (getDppSpelling(control).empty())
    return GcnSelector::refuse(op) << "unknown DPP control " << control;
  if (control >= kDppRowBroadcast && !s.target.has(Feature::row_broadcast))
    return GcnSelector::refuse(op)
           << "row_newbcast is not available on " << s.target.getAttr().getCpu();
  Value old = s.get(op->getOperand(0));
  Value source = s.get(op->getOperand(first - 1));
  return exchangeUnits(s, op, [&](unsigned unit) {
    return s.emit(variant, {s.emit.unit(source, unit), s.emit.unit(old, unit)}, *fields);
  });
}

Selected gcn::selectCrossLane(GcnSelector &s, Operation *op, Intrinsic::ID id) {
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
  return selectByRows(s, op, id, kRows);
}
