// Floating-point division and square root. The hardware has only estimates, which are good to one
// ulp in f32 and take no f32 denormals. Results are correctly rounded unless the op allows less.

#include "conversions/llvm_to_gcn/Rules.h"
#include "passes/prepare/Patterns.h"
#include "llvm/ADT/FloatingPointMode.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::gcn;
using O = Opcode;

namespace {
/// The instructions of one precision.
struct Precision {
  unsigned units;
  Opcode fmaOpcode, multiply, reciprocal, scale, fmas, fixup, compareClass;
  int64_t one;
};

struct Arithmetic : Precision {
  Emitter &emit;

  Value fma(Value a, Value b, Value c) const { return emit(fmaOpcode, {a, b, c}); }
  /// `c - a * b`.
  Value residual(Value a, Value b, Value c) const {
    return emit(fmaOpcode, {a, b, c}, {{Field::neg, 1}});
  }
  /// Zero and positive infinity are their own roots, but make the refinements fail.
  Value keepOwnRoot(Value x, Value root) const {
    return emit.select(emit(compareClass, {x, emit.word(llvm::fcZero | llvm::fcPosInf)}), x, root,
                       units);
  }
};
} // namespace

static constexpr Precision kSingle = {1,
                                      O::v_fma_f32,
                                      O::v_mul_f32,
                                      O::v_rcp_f32,
                                      O::v_div_scale_f32,
                                      O::v_div_fmas_f32,
                                      O::v_div_fixup_f32,
                                      O::v_cmp_class_f32,
                                      0x3f800000};
static constexpr Precision kDouble = {2,
                                      O::v_fma_f64,
                                      O::v_mul_f64,
                                      O::v_rcp_f64,
                                      O::v_div_scale_f64,
                                      O::v_div_fmas_f64,
                                      O::v_div_fixup_f64,
                                      O::v_cmp_class_f64,
                                      0x3ff0000000000000};

static bool allowsApproximation(Operation *op) {
  return prepare::hasFastmathFlags(op, LLVM::FastmathFlags::afn);
}

/// The error that `!fpmath` allows, in ulps.
static double getAllowedError(Operation *op) {
  auto ulps = op->getAttrOfType<FloatAttr>("lathe.fpmath");
  return ulps ? ulps.getValueAsDouble() : 0;
}

/// Newton's method on operands that v_div_scale has brought into a safe range.
static Value divideExactly(GcnSelector &s, const Precision &precision, Value a, Value b) {
  Emitter &emit = s.emit;
  Arithmetic math{precision, emit};
  Value one = s.builder.imm(math.one);
  Value denominator = emit(math.scale, {b, b, a});
  Value inverse = emit(math.reciprocal, denominator);
  for (unsigned step = 0; step < math.units; ++step)
    inverse = math.fma(math.residual(denominator, inverse, one), inverse, inverse);
  mach::InstOp scaled = emit.inst(math.scale, {a, b, a});
  Value numerator = scaled->getResult(0);
  Value quotient = emit(math.multiply, {numerator, inverse});
  if (math.units == 1)
    quotient = math.fma(math.residual(denominator, quotient, numerator), inverse, quotient);
  Value error = math.residual(denominator, quotient, numerator);
  return emit(math.fixup,
              {emit(math.fmas, {error, inverse, quotient, scaled->getResult(1)}), b, a});
}

/// Divides the significands and subtracts the exponents, so that no step meets a denormal.
static Value divideWithin2Ulps(Emitter &emit, Value a, Value b) {
  Value quotient = emit(O::v_rcp_f32, emit(O::v_frexp_mant_f32, b));
  Value exponent = emit.word(0);
  if (mach::matchImm(a) != kSingle.one) {
    quotient = emit(O::v_mul_f32, {emit(O::v_frexp_mant_f32, a), quotient});
    exponent = emit(O::v_frexp_exp_i32_f32, a);
  }
  exponent = emit.binary(IntOp::Sub, exponent, emit(O::v_frexp_exp_i32_f32, b));
  return emit(O::v_ldexp_f32, {quotient, exponent});
}

Value gcn::selectDivision(GcnSelector &s, LLVM::FDivOp op) {
  Emitter &emit = s.emit;
  Value a = s.get(op.getLhs());
  Value b = s.get(op.getRhs());
  // A rounded reciprocal and a product lose 1.5 ulps between them.
  auto constant = op.getRhs().getDefiningOp<LLVM::ConstantOp>();
  if (auto divisor = constant ? dyn_cast<FloatAttr>(constant.getValue()) : FloatAttr()) {
    APFloat inverse = APFloat::getOne(divisor.getValue().getSemantics());
    bool isExact =
        inverse.divide(divisor.getValue(), APFloat::rmNearestTiesToEven) == APFloat::opOK;
    if (inverse.isNormal() && divisor.getValue().isNormal() &&
        (isExact || allowsApproximation(op) || getAllowedError(op) >= 2.5))
      return emit(op.getType().isF64() ? O::v_mul_f64 : O::v_mul_f32,
                  {a, s.builder.imm(inverse.bitcastToAPInt().getSExtValue())});
  }
  if (op.getType().isF64())
    return divideExactly(s, kDouble, a, b);

  bool isReciprocal = mach::matchImm(a) == kSingle.one;
  if (allowsApproximation(op)) {
    Value inverse = emitWithModifiers(s, O::v_rcp_f32, op.getRhs());
    return isReciprocal ? inverse : emit(O::v_mul_f32, {a, inverse});
  }
  if (getAllowedError(op) >= (isReciprocal ? 1 : 2.5)) {
    if (isReciprocal && s.entry.getF32Denormals() == Denormals::flush)
      return emitWithModifiers(s, O::v_rcp_f32, op.getRhs());
    return divideWithin2Ulps(emit, a, b);
  }
  if (s.entry.getF32Denormals() == Denormals::keep)
    return divideExactly(s, kSingle, a, b);
  // The residuals would be flushed. f64 has over twice the digits, so rounding twice does no harm.
  a = emit(O::v_cvt_f64_f32, a);
  return emit(O::v_cvt_f32_f64, divideExactly(s, kDouble, a, emit(O::v_cvt_f64_f32, b)));
}

/// Goldschmidt's iteration. Small operands are scaled up first, to keep the residuals normal.
static Value takeDoubleRoot(Emitter &emit, Value x) {
  Arithmetic math{kDouble, emit};
  Value isSmall = emit(O::v_cmp_lt_f64, {x, emit.f64(0x1p-767)});
  x = emit(O::v_ldexp_f64, {x, emit.select(isSmall, emit.word(256), emit.word(0))});
  Value estimate = emit(O::v_rsq_f64, x);
  Value root = emit(O::v_mul_f64, {x, estimate});
  Value halfInverse = emit(O::v_mul_f64, {estimate, emit.f64(0.5)});
  Value error = math.residual(halfInverse, root, emit.f64(0.5));
  root = math.fma(root, error, root);
  halfInverse = math.fma(halfInverse, error, halfInverse);
  for (unsigned step = 0; step < 2; ++step)
    root = math.fma(math.residual(root, root, x), halfInverse, root);
  root = emit(O::v_ldexp_f64, {root, emit.select(isSmall, emit.word(-128), emit.word(0))});
  return math.keepOwnRoot(x, root);
}

/// If `exact`, the signs of two residuals choose between the estimate and its neighbours.
static Value takeSingleRoot(Emitter &emit, Value x, bool exact) {
  Arithmetic math{kSingle, emit};
  Value isSmall = emit(O::v_cmp_lt_f32, {x, emit.f32(exact ? 0x1p-96F : 0x1p-126F)});
  x = emit(O::v_ldexp_f32, {x, emit.select(isSmall, emit.word(32), emit.word(0))});
  Value estimate = emit(O::v_sqrt_f32, x);
  Value root = estimate;
  if (exact) {
    for (auto [step, isBetter] : {std::pair(-1, O::v_cmp_le_f32), std::pair(1, O::v_cmp_gt_f32)}) {
      Value neighbour = emit.binary(IntOp::Add, estimate, step);
      Value error = math.residual(neighbour, estimate, x);
      root = emit.select(emit(isBetter, {error, emit.word(0)}), neighbour, root);
    }
  }
  root = emit(O::v_ldexp_f32, {root, emit.select(isSmall, emit.word(-16), emit.word(0))});
  return exact ? math.keepOwnRoot(x, root) : root;
}

Value gcn::selectSquareRoot(GcnSelector &s, Operation *op) {
  Emitter &emit = s.emit;
  Value x = s.get(op->getOperand(0));
  if (op->getResult(0).getType().isF64())
    return takeDoubleRoot(emit, x);
  Denormals denormals = s.entry.getF32Denormals();
  bool exact = getAllowedError(op) < 1;
  if (allowsApproximation(op) || (!exact && denormals == Denormals::flush))
    return emitWithModifiers(s, O::v_sqrt_f32, op->getOperand(0));
  if (!exact || denormals == Denormals::keep)
    return takeSingleRoot(emit, x, exact);
  return emit(O::v_cvt_f32_f64, takeDoubleRoot(emit, emit(O::v_cvt_f64_f32, x)));
}
