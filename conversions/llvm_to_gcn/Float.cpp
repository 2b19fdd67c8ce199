// Scalar floating-point arithmetic and conversions. All of it runs on the VALU.

#include "conversions/llvm_to_gcn/Rules.h"
#include "passes/prepare/Intrinsics.h"
#include "passes/prepare/Patterns.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;
namespace Intrinsic = llvm::Intrinsic;
using O = Opcode;

namespace {
/// An operation's instruction for each type.
struct ByType {
  std::optional<Opcode> f16, f32, f64;

  std::optional<Opcode> get(Type type) const {
    return type.isF16() ? f16 : type.isF32() ? f32 : type.isF64() ? f64 : std::nullopt;
  }
};

/// An intrinsic that is one instruction, which the type of its first operand chooses.
struct IntrinsicRow {
  Intrinsic::ID id;
  ByType opcodes;
};
} // namespace

static constexpr ByType kAdd = {O::v_add_f16, O::v_add_f32, O::v_add_f64};
static constexpr ByType kSubtract = {O::v_sub_f16, O::v_sub_f32, {}};
static constexpr ByType kMultiply = {O::v_mul_f16, O::v_mul_f32, O::v_mul_f64};
static constexpr ByType kFma = {O::v_fma_f16, O::v_fma_f32, O::v_fma_f64};
static constexpr ByType kMaximum = {O::v_max_f16, O::v_max_f32, O::v_max_f64};

static constexpr IntrinsicRow kIntrinsicRows[] = {
    {Intrinsic::fma, kFma},
    {Intrinsic::fmuladd, kFma},
    {Intrinsic::minnum, {O::v_min_f16, O::v_min_f32, O::v_min_f64}},
    {Intrinsic::maxnum, kMaximum},
    {Intrinsic::floor, {O::v_floor_f16, O::v_floor_f32, O::v_floor_f64}},
    {Intrinsic::ceil, {O::v_ceil_f16, O::v_ceil_f32, O::v_ceil_f64}},
    {Intrinsic::trunc, {O::v_trunc_f16, O::v_trunc_f32, O::v_trunc_f64}},
    {Intrinsic::rint, {O::v_rndne_f16, O::v_rndne_f32, O::v_rndne_f64}},
    {Intrinsic::ldexp, {{}, O::v_ldexp_f32, O::v_ldexp_f64}},
    {Intrinsic::amdgcn_rcp, {O::v_rcp_f16, O::v_rcp_f32, O::v_rcp_f64}},
    {Intrinsic::amdgcn_rsq, {O::v_rsq_f16, O::v_rsq_f32, O::v_rsq_f64}},
    {Intrinsic::amdgcn_sqrt, {O::v_sqrt_f16, O::v_sqrt_f32, O::v_sqrt_f64}},
    {Intrinsic::sqrt, {O::v_sqrt_f16, {}, {}}},
    {Intrinsic::amdgcn_exp2, {O::v_exp_f16, O::v_exp_f32, {}}},
    {Intrinsic::amdgcn_log, {O::v_log_f16, O::v_log_f32, {}}},
    {Intrinsic::amdgcn_sin, {O::v_sin_f16, O::v_sin_f32, {}}},
    {Intrinsic::amdgcn_cos, {O::v_cos_f16, O::v_cos_f32, {}}},
    {Intrinsic::amdgcn_fract, {O::v_fract_f16, O::v_fract_f32, O::v_fract_f64}},
    {Intrinsic::amdgcn_frexp_mant, {O::v_frexp_mant_f16, O::v_frexp_mant_f32, O::v_frexp_mant_f64}},
    {Intrinsic::amdgcn_frexp_exp,
     {O::v_frexp_exp_i16_f16, O::v_frexp_exp_i32_f32, O::v_frexp_exp_i32_f64}},
    {Intrinsic::amdgcn_class, {O::v_cmp_class_f16, O::v_cmp_class_f32, O::v_cmp_class_f64}},
    {Intrinsic::is_fpclass, {O::v_cmp_class_f16, O::v_cmp_class_f32, O::v_cmp_class_f64}},
    {Intrinsic::amdgcn_div_fixup, {O::v_div_fixup_f16, O::v_div_fixup_f32, O::v_div_fixup_f64}},
    {Intrinsic::amdgcn_fmed3, {{}, O::v_med3_f32, {}}},
    {Intrinsic::amdgcn_trig_preop, {{}, {}, O::v_trig_preop_f64}},
    {Intrinsic::amdgcn_cvt_pkrtz, {{}, O::v_cvt_pkrtz_f16_f32, {}}},
};

FloatSource gcn::foldModifiers(Value source, bool foldAbsolute) {
  FloatSource result{source};
  // Longer chains do not survive an optimiser.
  for (unsigned depth = 0; depth < 3; ++depth) {
    Operation *op = result.source.getDefiningOp();
    if (isa_and_present<LLVM::FNegOp>(op))
      result.negated ^= !result.absolute;
    else if (foldAbsolute && prepare::getIntrinsicId(op) == Intrinsic::fabs)
      result.absolute = true;
    else
      break;
    result.source = op->getOperand(0);
  }
  return result;
}

Value gcn::emitWithModifiers(GcnSelector &s, Opcode opcode, ValueRange sources, unsigned negate) {
  const mach::Form &form = *mach::FormRef(opcode).form;
  int field = form.findField(Field::neg);
  unsigned modifiable = field < 0 ? 0 : form.fields[field].max;
  unsigned absolute = 0;
  SmallVector<Value, 3> operands;
  for (auto [index, source] : llvm::enumerate(sources)) {
    FloatSource folded =
        (modifiable >> index & 1) != 0 ? foldModifiers(source) : FloatSource{source};
    negate ^= unsigned(folded.negated) << index;
    absolute |= unsigned(folded.absolute) << index;
    operands.push_back(s.get(folded.source));
  }
  return s.emit(opcode, operands, {{Field::neg, negate}, {Field::abs, absolute}});
}

std::optional<Contraction> gcn::matchContraction(Operation *op) {
  auto contracts = [](Operation *candidate) {
    return prepare::hasFastmathFlags(candidate, LLVM::FastmathFlags::contract);
  };
  if (!isa<LLVM::FAddOp, LLVM::FSubOp>(op) || !contracts(op))
    return std::nullopt;
  for (unsigned index : {0, 1}) {
    auto product = op->getOperand(index).getDefiningOp<LLVM::FMulOp>();
    if (!product || !product->hasOneUse() || !contracts(product))
      continue;
    unsigned negate = isa<LLVM::FAddOp>(op) ? 0 : index == 0 ? 0b100 : 0b001;
    return Contraction{{product.getLhs(), product.getRhs(), op->getOperand(1 - index)}, negate};
  }
  return std::nullopt;
}

static Value emitFor(GcnSelector &s, const ByType &opcodes, ValueRange sources,
                     unsigned negate = 0) {
  std::optional<Opcode> opcode = opcodes.get(sources.front().getType());
  if (!opcode || mach::FormRef(*opcode).form->operands.size() != sources.size())
    return {};
  return emitWithModifiers(s, *opcode, sources, negate);
}

/// `fneg` or `fabs` where no user absorbs it.
static Value changeSign(GcnSelector &s, Value source, bool negates) {
  unsigned width = s.getWidth(source.getType());
  int64_t sign = int64_t(1) << ((width - 1) % 32);
  SmallVector<Value, 4> units = s.emit.split(s.get(source), s.getUnits(source.getType()));
  units.back() = negates ? s.emit.binary(IntOp::Xor, units.back(), sign)
                         : s.emit.binary(IntOp::And, units.back(), sign - 1);
  return s.emit.join(units);
}

/// Whether `source` cannot be a signalling NaN, of which v_min and v_max would make a quiet one.
static bool isQuiet(Value source) {
  Operation *op = foldModifiers(source).source.getDefiningOp();
  if (auto constant = dyn_cast_if_present<LLVM::ConstantOp>(op)) {
    auto real = dyn_cast<FloatAttr>(constant.getValue());
    return real && !real.getValue().isSignaling();
  }
  return isa_and_present<LLVM::FAddOp, LLVM::FSubOp, LLVM::FMulOp, LLVM::FDivOp, LLVM::SIToFPOp,
                         LLVM::UIToFPOp>(op) ||
         llvm::is_contained<Intrinsic::ID>({Intrinsic::fma, Intrinsic::fmuladd, Intrinsic::minnum,
                                            Intrinsic::maxnum, Intrinsic::canonicalize},
                                           prepare::getIntrinsicId(op));
}

/// `minnum(maxnum(x, lowest), highest)` for two constants in that order, or null.
static Value selectMedian(GcnSelector &s, Operation *op) {
  auto getBound = [](Operation *extreme) {
    auto constant = extreme->getOperand(1).getDefiningOp<LLVM::ConstantOp>();
    return constant ? dyn_cast<FloatAttr>(constant.getValue()) : FloatAttr();
  };
  Operation *inner = op->getOperand(0).getDefiningOp();
  if (prepare::getIntrinsicId(inner) != Intrinsic::maxnum || !inner->hasOneUse() ||
      !isQuiet(inner->getOperand(0)))
    return {};
  FloatAttr lowest = getBound(inner), highest = getBound(op);
  if (!lowest || !highest || !(lowest.getValue() < highest.getValue()))
    return {};
  return emitWithModifiers(s, O::v_med3_f32,
                           {inner->getOperand(0), inner->getOperand(1), op->getOperand(1)});
}

static Value copySign(GcnSelector &s, Value magnitude, Value sign) {
  unsigned count = s.getUnits(magnitude.getType());
  int64_t mask = (int64_t(1) << ((s.getWidth(magnitude.getType()) - 1) % 32)) - 1;
  SmallVector<Value, 4> units = s.emit.split(s.get(foldModifiers(magnitude).source), count);
  units.back() =
      s.emit(O::v_bfi_b32, {s.emit.word(mask), units.back(), s.emit.unit(s.get(sign), count - 1)});
  return s.emit.join(units);
}

static Value selectConversion(GcnSelector &s, Operation *op) {
  Value source = op->getOperand(0);
  Type from = source.getType();
  Type to = op->getResult(0).getType();
  std::optional<Opcode> opcode;
  if (isa<LLVM::FPExtOp, LLVM::FPTruncOp>(op)) {
    opcode = to.isF32()     ? ByType{O::v_cvt_f32_f16, {}, O::v_cvt_f32_f64}.get(from)
             : from.isF32() ? ByType{O::v_cvt_f16_f32, {}, O::v_cvt_f64_f32}.get(to)
                            : std::nullopt;
  } else if (isa<LLVM::SIToFPOp, LLVM::UIToFPOp>(op) && from.isInteger(16) && to.isF16()) {
    opcode = isa<LLVM::SIToFPOp>(op) ? O::v_cvt_f16_i16 : O::v_cvt_f16_u16;
  } else if (isa<LLVM::FPToSIOp, LLVM::FPToUIOp>(op) && from.isF16() && to.isInteger(16)) {
    opcode = isa<LLVM::FPToSIOp>(op) ? O::v_cvt_i16_f16 : O::v_cvt_u16_f16;
  } else if (isa<LLVM::SIToFPOp>(op) && from.isInteger(32)) {
    opcode = ByType{{}, O::v_cvt_f32_i32, O::v_cvt_f64_i32}.get(to);
  } else if (isa<LLVM::UIToFPOp>(op) && from.isInteger(32)) {
    auto extension = source.getDefiningOp<LLVM::ZExtOp>();
    if (to.isF32() && extension && extension.getArg().getType().isInteger(8) &&
        !extension.getArg().getDefiningOp<LLVM::ExtractElementOp>())
      return s.emit(O::v_cvt_f32_ubyte0, s.get(extension.getArg()));
    opcode = ByType{{}, O::v_cvt_f32_u32, O::v_cvt_f64_u32}.get(to);
  } else if (isa<LLVM::FPToSIOp>(op) && to.isInteger(32)) {
    opcode = ByType{{}, O::v_cvt_i32_f32, O::v_cvt_i32_f64}.get(from);
  } else if (isa<LLVM::FPToUIOp>(op) && to.isInteger(32)) {
    opcode = ByType{{}, O::v_cvt_u32_f32, O::v_cvt_u32_f64}.get(from);
  }
  return opcode ? emitWithModifiers(s, *opcode, source) : Value();
}

static Value selectValue(GcnSelector &s, Operation *op, Intrinsic::ID id) {
  ValueRange sources = op->getOperands();
  Type type = sources.front().getType();
  if (!isa<FloatType>(type))
    return selectConversion(s, op);
  if (isa<LLVM::FNegOp>(op) || id == Intrinsic::fabs)
    return changeSign(s, sources.front(), isa<LLVM::FNegOp>(op));
  if (std::optional<Contraction> fused = matchContraction(op))
    return emitFor(s, kFma, ArrayRef(fused->sources), fused->negate);
  if (isa<LLVM::FAddOp>(op))
    return emitFor(s, kAdd, sources);
  if (isa<LLVM::FSubOp>(op))
    return type.isF64() ? emitFor(s, kAdd, sources, 0b10) : emitFor(s, kSubtract, sources);
  if (isa<LLVM::FMulOp>(op))
    return emitFor(s, kMultiply, sources);
  if (id == Intrinsic::copysign)
    return copySign(s, sources[0], sources[1]);
  if (Value median = id == Intrinsic::minnum && type.isF32() ? selectMedian(s, op) : Value())
    return median;
  if (id == Intrinsic::canonicalize)
    return emitFor(s, kMaximum, {sources.front(), sources.front()});
  if (type.isF32() || type.isF64()) {
    if (auto division = dyn_cast<LLVM::FDivOp>(op))
      return selectDivision(s, division);
    if (id == Intrinsic::sqrt)
      return selectSquareRoot(s, op);
  }
  if (id == Intrinsic::ldexp && !sources.back().getType().isInteger(32))
    return {};
  for (const IntrinsicRow &row : kIntrinsicRows)
    if (row.id == id)
      return emitFor(s, row.opcodes, sources);
  return selectConversion(s, op);
}

Selected gcn::selectFloat(GcnSelector &s, Operation *op, Intrinsic::ID id) {
  if (op->getNumResults() == 1 && op->getNumOperands() != 0)
    if (Value result = selectValue(s, op, id))
      return s.define(op, result);
  return std::nullopt;
}
