// Floating-point arithmetic and conversions, on scalars and vectors.

#include "conversions/llvm_to_neon/VectorSelector.h"
#include "passes/prepare/Patterns.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::neon;

static constexpr std::pair<Opcode, Opcode> kFlushing[] = {
    {Opcode::fadd, Opcode::vadd},
    {Opcode::fsub, Opcode::vsub},
    {Opcode::fmul, Opcode::vmul},
    {Opcode::fmla, Opcode::vfma},
    {Opcode::fmls, Opcode::vfms},
    {Opcode::fabd, Opcode::vabd},
    {Opcode::fmax, Opcode::vmax},
    {Opcode::fmin, Opcode::vmin},
    {Opcode::fmaxnm, Opcode::vmaxnm},
    {Opcode::fminnm, Opcode::vminnm},
    {Opcode::frinta, Opcode::vrinta},
    {Opcode::frintm, Opcode::vrintm},
    {Opcode::frintn, Opcode::vrintn},
    {Opcode::frintp, Opcode::vrintp},
    {Opcode::frintx, Opcode::vrintx},
    {Opcode::frintz, Opcode::vrintz},
    {Opcode::faddp, Opcode::vpadd},
    {Opcode::fmaxp, Opcode::vpmax},
    {Opcode::fminp, Opcode::vpmin},
    {Opcode::frecpe, Opcode::vrecpe},
    {Opcode::frecps, Opcode::vrecps},
    {Opcode::frsqrte, Opcode::vrsqrte},
    {Opcode::frsqrts, Opcode::vrsqrts},
    {Opcode::facge, Opcode::vacge},
    {Opcode::facgt, Opcode::vacgt},
    {Opcode::fcmeq, Opcode::vceq},
    {Opcode::fcmge, Opcode::vcge},
    {Opcode::fcmgt, Opcode::vcgt},
    {Opcode::fcmeq_zero, Opcode::vceq_zero},
    {Opcode::fcmge_zero, Opcode::vcge_zero},
    {Opcode::fcmgt_zero, Opcode::vcgt_zero},
    {Opcode::fcmle_zero, Opcode::vcle_zero},
    {Opcode::fcmlt_zero, Opcode::vclt_zero},
};

Opcode VectorSelector::getFloatOpcode(Opcode opcode, Shape shape) const {
  if (!isA64 && shape.lanes > 1)
    for (auto [exact, flushing] : kFlushing)
      if (exact == opcode)
        return flushing;
  return opcode;
}

static bool mayContract(Operation *op) {
  return prepare::hasFastmathFlags(op, LLVM::FastmathFlags::contract);
}

/// Removes a negation from `source`, and toggles `isNegated` if there was one.
static void stripNegation(Value &source, bool &isNegated) {
  if (auto negation = source.getDefiningOp<LLVM::FNegOp>()) {
    source = negation.getOperand();
    isNegated = !isNegated;
  }
}

/// acc + a * b, or acc - a * b. Unless it must fuse, ARMv7 rounds the product of vectors, since
/// only vmla takes a factor by lane, and that of scalars where the CPU cannot fuse.
Value VectorSelector::selectMultiplyAdd(Value a, Value b, Value acc, bool subtracts,
                                        bool mustFuse) {
  Shape shape = Shape::of(acc);
  stripNegation(a, subtracts);
  stripNegation(b, subtracts);
  if (!mustFuse && !isA64 && (shape.lanes > 1 || !selector.target.has(arm::Feature::vfp4)))
    return build(subtracts ? Opcode::vmls : Opcode::vmla, shape, {get(acc), get(a), get(b)});
  if (shape.lanes > 1)
    return buildFloat(subtracts ? Opcode::fmls : Opcode::fmla, shape, {get(acc), get(a), get(b)});
  bool negatesAcc = false;
  stripNegation(acc, negatesAcc);
  static constexpr Opcode kScalar[2][2] = {{Opcode::fmadd, Opcode::fmsub},
                                           {Opcode::fnmsub, Opcode::fnmadd}};
  return build(kScalar[negatesAcc][subtracts], shape, {get(acc), get(a), get(b)});
}

Value VectorSelector::selectFloatAddOrSub(Operation *op, bool isAdd) {
  Value a = op->getOperand(0);
  Value b = op->getOperand(1);
  Shape shape = Shape::of(a);
  Value acc = a;
  auto product = matchFoldable<LLVM::FMulOp>(b);
  if (auto first = matchFoldable<LLVM::FMulOp>(a);
      isAdd && first && (!product || product->isBeforeInBlock(first))) {
    product = first;
    acc = b;
  }
  if (product && mayContract(op) && mayContract(product))
    return selectMultiplyAdd(product.getLhs(), product.getRhs(), acc, !isAdd, /*mustFuse=*/false);
  // vmla rounds twice, as the two instructions would.
  if (product && !isA64)
    return build(isAdd ? Opcode::vmla : Opcode::vmls, shape,
                 {get(acc), get(product.getLhs()), get(product.getRhs())});
  return buildFloat(isAdd ? Opcode::fadd : Opcode::fsub, shape, {get(a), get(b)});
}

Value VectorSelector::selectFloatResize(Operation *op) {
  Type from = op->getOperand(0).getType();
  Type to = op->getResult(0).getType();
  Value operand = get(op->getOperand(0));
  if (isa<VectorType>(to)) {
    Shape shape = Shape::of(op->getResult(0));
    Shape source = Shape::of(op->getOperand(0));
    if (source.isBFloat)
      return refuseTypes();
    if (source == shape.narrowed())
      return build(Opcode::fcvtl, shape, {operand});
    return build(shape.isBFloat ? Opcode::bfcvtn : Opcode::fcvtn, shape, {operand});
  }
  if (from.isF32() && to.isBF16())
    return builder.value(Opcode::bfcvt, operand);
  if (from.isF32() && (to.isF64() || to.isF16()))
    return builder.value({Opcode::fcvt, to.isF64() ? Variant::f64_f32 : Variant::f16_f32}, operand);
  if (to.isF32() && (from.isF64() || from.isF16()))
    return builder.value({Opcode::fcvt, from.isF64() ? Variant::f32_f64 : Variant::f32_f16},
                         operand);
  return refuseTypes();
}

Value VectorSelector::selectToFloat(Operation *op, bool isSigned) {
  Value source = op->getOperand(0);
  Shape shape = Shape::of(op->getResult(0));
  Opcode opcode = isSigned ? Opcode::scvtf : Opcode::ucvtf;
  if (std::optional<Shape> from = Shape::find(source.getType()))
    return *from == shape.asInteger() ? build(opcode, shape, {get(source)}) : refuseTypes();

  bool isWide = source.getType().isInteger(64);
  if (shape.isBFloat || !(source.getType().isInteger(32) || (isWide && isA64)))
    return refuseTypes();
  Value core = selector.getCore(source);
  if (isA64) {
    static constexpr Variant kVariants[3][2] = {{Variant::f16_i32, Variant::f16_i64},
                                                {Variant::f32_i32, Variant::f32_i64},
                                                {Variant::f64_i32, Variant::f64_i64}};
    return builder.value(
        {isSigned ? Opcode::scvtf_gpr : Opcode::ucvtf_gpr, kVariants[shape.bits / 32][isWide]},
        core);
  }
  if (shape.bits == 32)
    return build(opcode, shape, {moveFromCore(core)});
  static constexpr Variant kResizing[2][2] = {{Variant::f16_u32, Variant::f16_s32},
                                              {Variant::f64_u32, Variant::f64_s32}};
  return builder.value({Opcode::vcvt, kResizing[shape.bits / 64][isSigned]}, moveFromCore(core));
}

Value VectorSelector::selectToInteger(Operation *op, bool isSigned) {
  Type to = op->getResult(0).getType();
  Shape shape = Shape::of(op->getOperand(0));
  Value operand = get(op->getOperand(0));
  Opcode opcode = isSigned ? Opcode::fcvtzs : Opcode::fcvtzu;
  if (std::optional<Shape> lanes = Shape::find(to))
    return *lanes == shape.asInteger() ? build(opcode, shape, {operand}) : refuseTypes();

  bool isWide = to.isInteger(64);
  if (shape.isBFloat || shape.lanes != 1 || !(to.isInteger(32) || (isWide && isA64)))
    return refuseTypes();
  if (isA64)
    return buildConversionToCore(opcode, shape, operand, isWide);
  static constexpr Variant kResizing[2][2] = {{Variant::u32_f16, Variant::s32_f16},
                                              {Variant::u32_f64, Variant::s32_f64}};
  Value unit = shape.bits == 32
                   ? build(opcode, shape, {operand})
                   : builder.value({Opcode::vcvt, kResizing[shape.bits / 64][isSigned]}, operand);
  return moveToCore(unit).front();
}

Value VectorSelector::buildConversionToCore(Opcode opcode, Shape shape, Value operand,
                                            bool isWide) {
  static constexpr Variant kVariants[3][2] = {{Variant::i32_f16, Variant::i64_f16},
                                              {Variant::i32_f32, Variant::i64_f32},
                                              {Variant::i32_f64, Variant::i64_f64}};
  return builder.value({*findRelative(opcode, "_gpr"), kVariants[shape.bits / 32][isWide]},
                       operand);
}
