// Matrix products: dense, sparse and scaled. gcn-place-accumulators chooses their banks later.

#include "conversions/llvm_to_gcn/Intrinsics.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;
namespace Intrinsic = llvm::Intrinsic;
using O = Opcode;

/// Every other intrinsic is named like its instruction.
static constexpr std::pair<Intrinsic::ID, Opcode> kRenamed[] = {
    {Intrinsic::amdgcn_mfma_f32_4x4x1f32, O::v_mfma_f32_4x4x1_16b_f32},
    {Intrinsic::amdgcn_mfma_f32_16x16x1f32, O::v_mfma_f32_16x16x1_4b_f32},
    {Intrinsic::amdgcn_mfma_f32_16x16x4f32, O::v_mfma_f32_16x16x4_f32},
    {Intrinsic::amdgcn_mfma_f32_32x32x1f32, O::v_mfma_f32_32x32x1_2b_f32},
    {Intrinsic::amdgcn_mfma_f32_32x32x2f32, O::v_mfma_f32_32x32x2_f32},
    {Intrinsic::amdgcn_mfma_f32_4x4x4f16, O::v_mfma_f32_4x4x4_16b_f16},
    {Intrinsic::amdgcn_mfma_f32_16x16x4f16, O::v_mfma_f32_16x16x4_4b_f16},
    {Intrinsic::amdgcn_mfma_f32_16x16x16f16, O::v_mfma_f32_16x16x16_f16},
    {Intrinsic::amdgcn_mfma_f32_32x32x4f16, O::v_mfma_f32_32x32x4_2b_f16},
    {Intrinsic::amdgcn_mfma_f32_32x32x8f16, O::v_mfma_f32_32x32x8_f16},
    {Intrinsic::amdgcn_mfma_f32_4x4x4bf16_1k, O::v_mfma_f32_4x4x4_16b_bf16},
    {Intrinsic::amdgcn_mfma_f32_16x16x4bf16_1k, O::v_mfma_f32_16x16x4_4b_bf16},
    {Intrinsic::amdgcn_mfma_f32_16x16x16bf16_1k, O::v_mfma_f32_16x16x16_bf16},
    {Intrinsic::amdgcn_mfma_f32_32x32x4bf16_1k, O::v_mfma_f32_32x32x4_2b_bf16},
    {Intrinsic::amdgcn_mfma_f32_32x32x8bf16_1k, O::v_mfma_f32_32x32x8_bf16},
    {Intrinsic::amdgcn_mfma_i32_4x4x4i8, O::v_mfma_i32_4x4x4_16b_i8},
    {Intrinsic::amdgcn_mfma_i32_16x16x4i8, O::v_mfma_i32_16x16x4_4b_i8},
    {Intrinsic::amdgcn_mfma_i32_32x32x4i8, O::v_mfma_i32_32x32x4_2b_i8},
    {Intrinsic::amdgcn_mfma_f64_4x4x4f64, O::v_mfma_f64_4x4x4_4b_f64},
    {Intrinsic::amdgcn_mfma_f64_16x16x4f64, O::v_mfma_f64_16x16x4_f64},
};

/// The units of a factor in each format: fp8, bf8, fp6, bf6 and fp4.
static constexpr unsigned kFormatUnits[] = {8, 8, 6, 6, 4};

/// `further` follow the accumulator. If the chip has `fromConstant`, that can start from the same
/// number in every element instead.
static LogicalResult emitProduct(GcnSelector &s, Operation *op, mach::FormRef variant,
                                 mach::FormRef fromConstant, ArrayRef<Value> further,
                                 const FieldValues &fields) {
  ArrayRef<mach::OperandDesc> descs = variant.form->operands;
  SmallVector<Value, 5> operands;
  for (unsigned index : {0, 1, 2}) {
    Value value = s.get(op->getOperand(index));
    unsigned units = s.getUnits(op->getOperand(index).getType());
    if (units < descs[index].units || !s.isLegal(op->getOperand(index).getType()))
      return GcnSelector::refuse(op) << "operand " << index << " must fill "
                                     << unsigned(descs[index].units) << " registers";
    operands.push_back(index < 2 && units > 4 ? s.emit.slice(value, 0, descs[index].units) : value);
  }
  if (const mach::Form *form = s.target.findForm(fromConstant)) {
    SmallVector<Value, 4> sums = s.emit.split(operands.back(), descs[2].units);
    std::optional<int64_t> start = mach::matchImm(sums.front());
    if (start && llvm::all_equal(sums) && s.target.acceptsImm(form->operands[2], *start)) {
      variant = fromConstant;
      operands.back() = sums.front();
    }
  }
  llvm::append_range(operands, further);
  return s.define(op, s.emit(variant, operands, fields));
}

static LogicalResult selectScaled(GcnSelector &s, Operation *op, Opcode scaled, Opcode unscaled) {
  FailureOr<int64_t> formats[2], bytes[2];
  SmallVector<Value, 2> scales;
  for (unsigned factor : {0, 1}) {
    formats[factor] = getImmediate(op, 3 + factor, std::size(kFormatUnits) - 1);
    bytes[factor] = getImmediate(op, 5 + (2 * factor), 3);
    if (failed(formats[factor]) || failed(bytes[factor]))
      return failure();
    scales.push_back(s.get(op->getOperand(6 + (2 * factor))));
  }
  FieldValues fields = {{Field::cbsz, *formats[0]}, {Field::blgp, *formats[1]}};
  // To LLVM, two constant zeros are no exponents, but ask for the instruction without scales.
  if (llvm::all_of(scales, [](Value scale) { return mach::matchImm(scale) == 0; }))
    scales.clear();
  else
    fields.append({{Field::op_sel, (*bytes[0] & 1) | (*bytes[1] & 1) << 1},
                   {Field::op_sel_hi, *bytes[0] >> 1 | (*bytes[1] & 2)}});

  const mach::Row *row = mach::FormRef(scales.empty() ? unscaled : scaled).row;
  auto findVariant = [&](bool isConstant) {
    return mach::FormRef(row, llvm::find_if(row->forms, [&](const mach::Form &form) {
                           return form.operands[0].units == kFormatUnits[*formats[0]] &&
                                  form.operands[1].units == kFormatUnits[*formats[1]] &&
                                  (form.operands[2].banks == 0) == isConstant;
                         }));
  };
  return emitProduct(s, op, findVariant(false), findVariant(true), scales, fields);
}

Selected gcn::selectMatrix(GcnSelector &s, Operation *op, Intrinsic::ID id) {
  StringRef name = Intrinsic::getBaseName(id);
  bool isSparse = name.starts_with("llvm.amdgcn.smfmac.");
  if (!isSparse && !name.starts_with("llvm.amdgcn.mfma."))
    return std::nullopt;
  if (id == Intrinsic::amdgcn_mfma_scale_f32_16x16x128_f8f6f4)
    return selectScaled(s, op, O::v_mfma_scale_f32_16x16x128_f8f6f4,
                        O::v_mfma_f32_16x16x128_f8f6f4);
  if (id == Intrinsic::amdgcn_mfma_scale_f32_32x32x64_f8f6f4)
    return selectScaled(s, op, O::v_mfma_scale_f32_32x32x64_f8f6f4, O::v_mfma_f32_32x32x64_f8f6f4);

  const auto *renamed = llvm::find_if(kRenamed, [&](auto row) { return row.first == id; });
  mach::FormRef variant = renamed != std::end(kRenamed) ? renamed->second : findNamesake(id);
  if (!variant)
    return std::nullopt;
  static constexpr Field kBroadcast[] = {Field::cbsz, Field::abid, Field::blgp};
  FailureOr<FieldValues> fields = getFieldValues(s, op, variant.form->operands.size(), variant,
                                                 ArrayRef(kBroadcast).drop_back(isSparse ? 1 : 0));
  if (failed(fields))
    return failure();
  if (isSparse)
    return emitProduct(s, op, variant, {}, s.get(op->getOperand(3)), *fields);
  return emitProduct(s, op, variant, {static_cast<Opcode>(variant.row->opcode), Variant::constant},
                     {}, *fields);
}
