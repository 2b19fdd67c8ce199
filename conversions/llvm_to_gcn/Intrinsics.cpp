// Intrinsics that are one instruction, and among them the target's arithmetic.

#include "conversions/llvm_to_gcn/Intrinsics.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;
namespace Intrinsic = llvm::Intrinsic;
using O = Opcode;

static constexpr Field kClamp[] = {Field::clamp};
static constexpr Field kTruthTable[] = {Field::bitop3};

static constexpr DirectRow kArithmeticRows[] = {
    {Intrinsic::amdgcn_fdot2, O::v_dot2_f32_f16, kClamp},
    {Intrinsic::amdgcn_fdot2_f32_bf16, O::v_dot2_f32_bf16, kClamp},
    {Intrinsic::amdgcn_fdot2c_f32_bf16, O::v_dot2_f32_bf16, kClamp},
    {Intrinsic::amdgcn_sdot2, O::v_dot2_i32_i16, kClamp},
    {Intrinsic::amdgcn_udot2, O::v_dot2_u32_u16, kClamp},
    {Intrinsic::amdgcn_sdot4, O::v_dot4_i32_i8, kClamp},
    {Intrinsic::amdgcn_udot4, O::v_dot4_u32_u8, kClamp},
    {Intrinsic::amdgcn_sdot8, O::v_dot8_i32_i4, kClamp},
    {Intrinsic::amdgcn_udot8, O::v_dot8_u32_u4, kClamp},

    {Intrinsic::amdgcn_sad_hi_u8, O::v_sad_hi_u8},
    {Intrinsic::amdgcn_qsad_pk_u16_u8, O::v_qsad_pk_u16_u8},
    {Intrinsic::amdgcn_mqsad_pk_u16_u8, O::v_mqsad_pk_u16_u8},
    {Intrinsic::amdgcn_mqsad_u32_u8, O::v_mqsad_u32_u8},
    {Intrinsic::amdgcn_bitop3, O::v_bitop3_b32, kTruthTable},
    {Intrinsic::amdgcn_prng_b32, O::v_prng_b32},
    {Intrinsic::amdgcn_ashr_pk_i8_i32, O::v_ashr_pk_i8_i32},
    {Intrinsic::amdgcn_ashr_pk_u8_i32, O::v_ashr_pk_u8_i32},

    {Intrinsic::amdgcn_cvt_off_f32_i4, O::v_cvt_off_f32_i4},
    {Intrinsic::amdgcn_cvt_pk_i16, O::v_cvt_pk_i16_i32},
    {Intrinsic::amdgcn_cvt_pk_u16, O::v_cvt_pk_u16_u32},
    {Intrinsic::amdgcn_cvt_pk_u8_f32, O::v_cvt_pk_u8_f32},
    {Intrinsic::amdgcn_cvt_pknorm_i16, O::v_cvt_pknorm_i16_f32},
    {Intrinsic::amdgcn_cvt_pknorm_u16, O::v_cvt_pknorm_u16_f32},

    {Intrinsic::amdgcn_cubeid, O::v_cubeid_f32},
    {Intrinsic::amdgcn_cubema, O::v_cubema_f32},
    {Intrinsic::amdgcn_cubesc, O::v_cubesc_f32},
    {Intrinsic::amdgcn_cubetc, O::v_cubetc_f32},
    {Intrinsic::amdgcn_div_fmas, O::v_div_fmas_f32, {}, 32},
    {Intrinsic::amdgcn_div_fmas, O::v_div_fmas_f64, {}, 64},
    {Intrinsic::amdgcn_fmad_ftz, O::v_mad_f16, {}, 16},
    {Intrinsic::amdgcn_fmad_ftz, O::v_mad_f32, {}, 32},
    {Intrinsic::amdgcn_fmed3, O::v_med3_f16, {}, 16},
    {Intrinsic::amdgcn_fmul_legacy, O::v_mul_legacy_f32},
};

FailureOr<FieldValues> gcn::getFieldValues(GcnSelector &s, Operation *op, unsigned first,
                                           mach::FormRef variant, ArrayRef<Field> fields) {
  const mach::Form *form = s.target.findForm(variant);
  form = form ? form : variant.form;
  FieldValues values;
  for (auto [index, field] : llvm::enumerate(fields)) {
    int position = form->findField(field);
    FailureOr<int64_t> value =
        getImmediate(op, first + index, position < 0 ? 0 : form->fields[position].max);
    if (failed(value))
      return failure();
    values.emplace_back(field, *value);
  }
  return values;
}

Selected gcn::selectAs(GcnSelector &s, Operation *op, mach::FormRef variant, ValueRange sources,
                       FieldValues fields) {
  const mach::Form &form = *variant.form;
  if (sources.size() != form.operands.size())
    return std::nullopt;
  int signs = form.findField(Field::neg);
  unsigned modifiable = signs < 0 ? 0 : form.fields[signs].max;
  unsigned negated = 0, absolute = 0;
  SmallVector<Value, 5> operands;
  for (auto [index, desc, source] : llvm::enumerate(form.operands, sources)) {
    Type type = source.getType();
    if ((type.isInteger(1) ? kMaskUnits : s.getUnits(type)) != desc.units)
      return std::nullopt;
    FloatSource folded{source};
    if ((modifiable >> index & 1) != 0 && isa<Float16Type, Float32Type, Float64Type>(type))
      folded = foldModifiers(source, /*foldAbsolute=*/form.findField(Field::abs) >= 0);
    negated |= unsigned(folded.negated) << index;
    absolute |= unsigned(folded.absolute) << index;
    // A vector of six words has the registers of one of eight.
    Value value = s.get(folded.source);
    operands.push_back(desc.units > 4 ? s.emit.slice(value, 0, desc.units) : value);
  }
  fields.append({{Field::neg, negated}, {Field::abs, absolute}});
  SmallVector<Value, 2> results = s.emit.inst(variant, operands, fields)->getResults();
  for (Value &result : results)
    if (unsigned units = mach::getRegType(result).getUnits();
        units > 4 && !llvm::isPowerOf2_32(units))
      result = s.builder.pack(
          {result, s.builder.undef(s.target.getType(Bank::vgpr, llvm::bit_ceil(units) - units))});
  return op->getNumResults() == 0 ? success() : s.define(op, results);
}

Selected gcn::selectByRows(GcnSelector &s, Operation *op, Intrinsic::ID id,
                           ArrayRef<DirectRow> rows) {
  const DirectRow *row = llvm::find_if(rows, [&](const DirectRow &candidate) {
    if (candidate.id != id || candidate.width == 0)
      return candidate.id == id;
    Type type = op->getOperand(0).getType();
    return !isa<VectorType, BFloat16Type>(type) && s.getWidth(type) == candidate.width;
  });
  if (row == rows.end() || op->getNumOperands() < row->fields.size())
    return std::nullopt;
  OperandRange sources = op->getOperands().drop_back(row->fields.size());
  FailureOr<FieldValues> fields = getFieldValues(s, op, sources.size(), row->opcode, row->fields);
  return failed(fields) ? failure() : selectAs(s, op, row->opcode, sources, *fields);
}

mach::FormRef gcn::findNamesake(Intrinsic::ID id) {
  static const auto byName = [] {
    llvm::StringMap<const mach::Row *> rows;
    for (const mach::Row &row : table.rows)
      rows[row.getMnemonic()] = &row;
    return rows;
  }();
  std::string name = "v" + Intrinsic::getBaseName(id).drop_front(strlen("llvm.amdgcn")).str();
  llvm::replace(name, '.', '_');
  const mach::Row *row = byName.lookup(name);
  return row ? mach::FormRef(row, row->forms.data()) : mach::FormRef();
}

/// The constant says whether the numerator or the denominator is scaled.
static Selected selectDivisionScale(GcnSelector &s, Operation *op) {
  Value numerator = op->getOperand(0);
  Value denominator = op->getOperand(1);
  Type type = numerator.getType();
  if (!type.isF32() && !type.isF64())
    return std::nullopt;
  FailureOr<int64_t> choice = getImmediate(op, 2, 1);
  if (failed(choice))
    return failure();
  // The first source must be the very register of one of the others.
  unsigned units = s.getUnits(type);
  Value top = s.emit.toVgprs(s.get(numerator), units);
  Value bottom = s.emit.toVgprs(s.get(denominator), units);
  return s.define(op, s.emit
                          .inst(type.isF32() ? O::v_div_scale_f32 : O::v_div_scale_f64,
                                {*choice != 0 ? top : bottom, bottom, top})
                          ->getResults());
}

Selected gcn::selectTargetIntrinsic(GcnSelector &s, Operation *op, Intrinsic::ID id) {
  if (id == Intrinsic::not_intrinsic)
    return std::nullopt;
  if (id == Intrinsic::amdgcn_div_scale)
    return selectDivisionScale(s, op);
  for (auto *rule : {selectMatrix, selectCrossLane, selectWaveControl, selectNarrowFloats})
    if (Selected result = rule(s, op, id))
      return result;
  return selectByRows(s, op, id, kArithmeticRows);
}
