// Intrinsics that compute a vector or a float. Most are one row here and one instruction.

#include "conversions/llvm_to_neon/VectorSelector.h"

#include "passes/prepare/Intrinsics.h"
#include "llvm/IR/IntrinsicsAArch64.h"
#include "llvm/IR/IntrinsicsARM.h"

using namespace mlir;
using namespace lathe;
using namespace lathe::neon;
namespace I = llvm::Intrinsic;

/// An instruction, and the intrinsics that mean it: ARMv7's, AArch64's and the generic one.
struct neon::IntrinsicRow {
  enum Arguments : uint8_t {
    /// The instruction's operands.
    Plain,
    /// Those, and then a flag that only allows a poison result.
    ThenFlag,
    /// Those, and then the field `shift`: as a number, or as a splat that is negative for a shift
    /// to the right.
    ThenShift,
    /// A value and a vector of shift amounts.
    ShiftVector,
    /// The instruction's operands, with the members of the table one by one.
    Table,
  };

  Opcode opcode;
  I::ID a32, a64, generic = I::not_intrinsic;
  Arguments arguments = Plain;
};

#define A32(name) I::arm_neon_##name
#define A64(name) I::aarch64_neon_##name
constexpr I::ID kNone = I::not_intrinsic;
using Row = IntrinsicRow;

static constexpr Row kIntegerRows[] = {
    {Opcode::abs, A32(vabs), A64(abs)},
    {Opcode::sqabs, A32(vqabs), A64(sqabs)},
    {Opcode::sqneg, A32(vqneg), A64(sqneg)},
    {Opcode::cls, A32(vcls), A64(cls)},
    {Opcode::clz, kNone, kNone, I::ctlz, Row::ThenFlag},
    {Opcode::cnt, kNone, kNone, I::ctpop},
    {Opcode::rbit, kNone, kNone, I::bitreverse},
    {Opcode::bsl, A32(vbsl), kNone},
    {Opcode::urecpe, A32(vrecpe), A64(urecpe)},
    {Opcode::ursqrte, A32(vrsqrte), A64(ursqrte)},

    {Opcode::sqadd, kNone, A64(sqadd), I::sadd_sat},
    {Opcode::uqadd, kNone, A64(uqadd), I::uadd_sat},
    {Opcode::sqsub, kNone, A64(sqsub), I::ssub_sat},
    {Opcode::uqsub, kNone, A64(uqsub), I::usub_sat},
    {Opcode::suqadd, kNone, A64(suqadd)},
    {Opcode::usqadd, kNone, A64(usqadd)},
    {Opcode::shadd, A32(vhadds), A64(shadd)},
    {Opcode::uhadd, A32(vhaddu), A64(uhadd)},
    {Opcode::srhadd, A32(vrhadds), A64(srhadd)},
    {Opcode::urhadd, A32(vrhaddu), A64(urhadd)},
    {Opcode::shsub, A32(vhsubs), A64(shsub)},
    {Opcode::uhsub, A32(vhsubu), A64(uhsub)},
    {Opcode::sabd, A32(vabds), A64(sabd)},
    {Opcode::uabd, A32(vabdu), A64(uabd)},
    {Opcode::smax, A32(vmaxs), A64(smax), I::smax},
    {Opcode::umax, A32(vmaxu), A64(umax), I::umax},
    {Opcode::smin, A32(vmins), A64(smin), I::smin},
    {Opcode::umin, A32(vminu), A64(umin), I::umin},

    {Opcode::addp, A32(vpadd), A64(addp)},
    {Opcode::smaxp, A32(vpmaxs), A64(smaxp)},
    {Opcode::umaxp, A32(vpmaxu), A64(umaxp)},
    {Opcode::sminp, A32(vpmins), A64(sminp)},
    {Opcode::uminp, A32(vpminu), A64(uminp)},
    {Opcode::saddlp, A32(vpaddls), A64(saddlp)},
    {Opcode::uaddlp, A32(vpaddlu), A64(uaddlp)},
    {Opcode::sadalp, A32(vpadals), kNone},
    {Opcode::uadalp, A32(vpadalu), kNone},

    {Opcode::smull, A32(vmulls), A64(smull)},
    {Opcode::umull, A32(vmullu), A64(umull)},
    {Opcode::pmul, A32(vmulp), A64(pmul)},
    {Opcode::pmull, A32(vmullp), A64(pmull)},
    {Opcode::sqdmull, A32(vqdmull), A64(sqdmull)},
    {Opcode::sqdmulh, A32(vqdmulh), A64(sqdmulh)},
    {Opcode::sqrdmulh, A32(vqrdmulh), A64(sqrdmulh)},

    {Opcode::sshl, A32(vshifts), A64(sshl), kNone, Row::ShiftVector},
    {Opcode::ushl, A32(vshiftu), A64(ushl), kNone, Row::ShiftVector},
    {Opcode::srshl, A32(vrshifts), A64(srshl), kNone, Row::ShiftVector},
    {Opcode::urshl, A32(vrshiftu), A64(urshl), kNone, Row::ShiftVector},
    {Opcode::sqshl, A32(vqshifts), A64(sqshl), kNone, Row::ShiftVector},
    {Opcode::uqshl, A32(vqshiftu), A64(uqshl), kNone, Row::ShiftVector},
    {Opcode::sqrshl, A32(vqrshifts), A64(sqrshl), kNone, Row::ShiftVector},
    {Opcode::uqrshl, A32(vqrshiftu), A64(uqrshl), kNone, Row::ShiftVector},
    {Opcode::sqshlu, A32(vqshiftsu), A64(sqshlu), kNone, Row::ThenShift},
    {Opcode::sli, A32(vshiftins), A64(vsli), kNone, Row::ThenShift},
    {Opcode::sri, kNone, A64(vsri), kNone, Row::ThenShift},

    {Opcode::sqxtn, A32(vqmovns), A64(sqxtn)},
    {Opcode::uqxtn, A32(vqmovnu), A64(uqxtn)},
    {Opcode::sqxtun, A32(vqmovnsu), A64(sqxtun)},
    {Opcode::addhn, kNone, A64(addhn)},
    {Opcode::subhn, kNone, A64(subhn)},
    {Opcode::raddhn, A32(vraddhn), A64(raddhn)},
    {Opcode::rsubhn, A32(vrsubhn), A64(rsubhn)},
    {Opcode::rshrn, A32(vrshiftn), A64(rshrn), kNone, Row::ThenShift},
    {Opcode::sqshrn, A32(vqshiftns), A64(sqshrn), kNone, Row::ThenShift},
    {Opcode::uqshrn, A32(vqshiftnu), A64(uqshrn), kNone, Row::ThenShift},
    {Opcode::sqshrun, A32(vqshiftnsu), A64(sqshrun), kNone, Row::ThenShift},
    {Opcode::sqrshrn, A32(vqrshiftns), A64(sqrshrn), kNone, Row::ThenShift},
    {Opcode::uqrshrn, A32(vqrshiftnu), A64(uqrshrn), kNone, Row::ThenShift},
    {Opcode::sqrshrun, A32(vqrshiftnsu), A64(sqrshrun), kNone, Row::ThenShift},

    {Opcode::vtbl1, A32(vtbl1), kNone, kNone, Row::Table},
    {Opcode::vtbl2, A32(vtbl2), kNone, kNone, Row::Table},
    {Opcode::vtbl3, A32(vtbl3), kNone, kNone, Row::Table},
    {Opcode::vtbl4, A32(vtbl4), kNone, kNone, Row::Table},
    {Opcode::vtbx1, A32(vtbx1), kNone, kNone, Row::Table},
    {Opcode::vtbx2, A32(vtbx2), kNone, kNone, Row::Table},
    {Opcode::vtbx3, A32(vtbx3), kNone, kNone, Row::Table},
    {Opcode::vtbx4, A32(vtbx4), kNone, kNone, Row::Table},
    {Opcode::tbl1, kNone, A64(tbl1), kNone, Row::Table},
    {Opcode::tbl2, kNone, A64(tbl2), kNone, Row::Table},
    {Opcode::tbl3, kNone, A64(tbl3), kNone, Row::Table},
    {Opcode::tbl4, kNone, A64(tbl4), kNone, Row::Table},
    {Opcode::tbx1, kNone, A64(tbx1), kNone, Row::Table},
    {Opcode::tbx2, kNone, A64(tbx2), kNone, Row::Table},
    {Opcode::tbx3, kNone, A64(tbx3), kNone, Row::Table},
    {Opcode::tbx4, kNone, A64(tbx4), kNone, Row::Table},
};

/// For intrinsics with a floating-point result or first argument.
static constexpr Row kFloatRows[] = {
    {Opcode::bsl, A32(vbsl), kNone},
    {Opcode::fabs, A32(vabs), kNone, I::fabs},
    {Opcode::fsqrt, kNone, kNone, I::sqrt},
    {Opcode::fabd, A32(vabds), A64(fabd)},
    {Opcode::fmulx, kNone, A64(fmulx)},
    {Opcode::fmax, A32(vmaxs), A64(fmax), I::maximum},
    {Opcode::fmin, A32(vmins), A64(fmin), I::minimum},
    {Opcode::fmaxnm, kNone, A64(fmaxnm), I::maxnum},
    {Opcode::fminnm, kNone, A64(fminnm), I::minnum},
    {Opcode::faddp, A32(vpadd), A64(faddp)},
    {Opcode::fmaxp, A32(vpmaxs), A64(fmaxp)},
    {Opcode::fminp, A32(vpmins), A64(fminp)},
    {Opcode::fmaxnmp, kNone, A64(fmaxnmp)},
    {Opcode::fminnmp, kNone, A64(fminnmp)},
    {Opcode::frecpe, A32(vrecpe), A64(frecpe)},
    {Opcode::frecps, A32(vrecps), A64(frecps)},
    {Opcode::frsqrte, A32(vrsqrte), A64(frsqrte)},
    {Opcode::frsqrts, A32(vrsqrts), A64(frsqrts)},
    {Opcode::facge, A32(vacge), A64(facge)},
    {Opcode::facgt, A32(vacgt), A64(facgt)},

    {Opcode::frintm, kNone, kNone, I::floor},
    {Opcode::frintp, kNone, kNone, I::ceil},
    {Opcode::frintz, kNone, kNone, I::trunc},
    {Opcode::frintx, kNone, kNone, I::rint},
    {Opcode::frinti, kNone, kNone, I::nearbyint},
    {Opcode::frinta, kNone, kNone, I::round},
    {Opcode::frintn, kNone, kNone, I::roundeven},

    {Opcode::fcvtas, kNone, A64(fcvtas)},
    {Opcode::fcvtau, kNone, A64(fcvtau)},
    {Opcode::fcvtms, kNone, A64(fcvtms)},
    {Opcode::fcvtmu, kNone, A64(fcvtmu)},
    {Opcode::fcvtns, kNone, A64(fcvtns)},
    {Opcode::fcvtnu, kNone, A64(fcvtnu)},
    {Opcode::fcvtps, kNone, A64(fcvtps)},
    {Opcode::fcvtpu, kNone, A64(fcvtpu)},
    {Opcode::fcvtzs, kNone, A64(fcvtzs), I::fptosi_sat},
    {Opcode::fcvtzu, kNone, A64(fcvtzu), I::fptoui_sat},
    {Opcode::fcvtzs_fixed, A32(vcvtfp2fxs), A64(vcvtfp2fxs), kNone, Row::ThenShift},
    {Opcode::fcvtzu_fixed, A32(vcvtfp2fxu), A64(vcvtfp2fxu), kNone, Row::ThenShift},
    {Opcode::scvtf_fixed, A32(vcvtfxs2fp), A64(vcvtfxs2fp), kNone, Row::ThenShift},
    {Opcode::ucvtf_fixed, A32(vcvtfxu2fp), A64(vcvtfxu2fp), kNone, Row::ThenShift},
};

#undef A32
#undef A64

Value VectorSelector::selectShiftByVector(Opcode opcode, Shape shape, Value operand,
                                          Value amounts) {
  static constexpr struct {
    Opcode opcode, left, right;
  } kByConstant[] = {{Opcode::sshl, Opcode::shl, Opcode::sshr},
                     {Opcode::ushl, Opcode::shl, Opcode::ushr},
                     {Opcode::srshl, Opcode::shl, Opcode::srshr},
                     {Opcode::urshl, Opcode::shl, Opcode::urshr},
                     {Opcode::sqshl, Opcode::sqshl_imm, Opcode::sshr},
                     {Opcode::uqshl, Opcode::uqshl_imm, Opcode::ushr},
                     {Opcode::sqrshl, Opcode::sqshl_imm, Opcode::srshr},
                     {Opcode::uqrshl, Opcode::uqshl_imm, Opcode::urshr}};
  std::optional<int64_t> amount = matchSplat(amounts);
  int64_t bits = shape.bits;
  if (amount && *amount >= -bits && *amount < bits)
    for (const auto &row : kByConstant)
      if (row.opcode == opcode)
        return buildShift(*amount < 0 ? row.right : row.left, shape, {get(operand)},
                          std::abs(*amount));
  return build(opcode, shape, {get(operand), get(amounts)});
}

Value VectorSelector::selectRow(const IntrinsicRow &row, Shape shape, ValueRange arguments) {
  Opcode opcode = getFloatOpcode(row.opcode, shape);
  mach::FormRef form = shape.getForm(opcode);
  if (!form)
    return refuseTypes();
  size_t count = form.form->operands.size();
  bool hasLast = row.arguments == Row::ThenFlag || row.arguments == Row::ThenShift;
  size_t members = row.arguments == Row::Table ? form.row->name.back() - '0' : 1;
  ValueRange sources = arguments.drop_back(hasLast ? 1 : 0);
  if (sources.size() != count + members - 1 ||
      !llvm::all_of(sources.getTypes(), [](Type type) { return Shape::find(type); }))
    return refuseTypes();

  if (row.arguments == Row::ShiftVector)
    return selectShiftByVector(opcode, shape, sources[0], sources[1]);
  if (opcode == Opcode::abs)
    return selectAbs(sources[0]);
  if (opcode == Opcode::sqadd || opcode == Opcode::sqsub)
    if (Value fused = selectAccumulation(opcode, sources[0], sources[1]))
      return fused;
  Values operands = llvm::map_to_vector<4>(sources, [&](Value source) { return get(source); });
  if (members > 1) {
    auto *first = operands.end() - 1 - members;
    *first = builder.pack(ArrayRef(first, members));
    operands.erase(first + 1, operands.end() - 1);
  }
  if (row.arguments != Row::ThenShift)
    return build(opcode, shape, operands);

  std::optional<int64_t> amount = matchSplat(arguments.back());
  if (!amount || *amount < -64 || *amount > 64)
    return refuse("its shift is not a constant within the width of the lanes");
  if (!isA64 && opcode == Opcode::sli && *amount < 0)
    opcode = Opcode::sri;
  bool isNegated = !isA64 && (opcode == Opcode::sri || form.form->hasTrait(Trait::narrows));
  return buildShift(opcode, shape, operands, isNegated ? -*amount : *amount);
}

Value VectorSelector::selectIntrinsicValue(LLVM::CallIntrinsicOp op, unsigned id) {
  ValueRange arguments = op.getArgs();
  if (arguments.empty() || op->getNumResults() != 1)
    return refuse("no instruction does this in the vector bank");
  Type type = op->getResult(0).getType();
  std::optional<Shape> result = Shape::find(type);
  std::optional<Shape> first = Shape::find(arguments[0].getType());
  auto startsWithResultType = [&](size_t count, size_t total) {
    return result && arguments.size() == total &&
           llvm::all_of(arguments.take_front(count), [&](Value v) { return v.getType() == type; });
  };

  switch (id) {
  case I::fma:
  case I::fmuladd:
    if (!startsWithResultType(3, 3))
      return refuseTypes();
    return selectMultiplyAdd(arguments[0], arguments[1], arguments[2], /*subtracts=*/false,
                             /*mustFuse=*/id == I::fma);
  case I::abs:
    return startsWithResultType(1, 2) ? selectAbs(arguments[0]) : refuseTypes();
  case I::bswap:
    if (!startsWithResultType(1, 1) || result->bits == 8)
      return refuseTypes();
    return build(result->bits == 16   ? Opcode::rev16
                 : result->bits == 32 ? Opcode::rev32
                                      : Opcode::rev64,
                 Shape::filling(result->size(), 8), {get(arguments[0])});
  case I::aarch64_neon_sqdmulh_lane:
  case I::aarch64_neon_sqdmulh_laneq:
  case I::aarch64_neon_sqrdmulh_lane:
  case I::aarch64_neon_sqrdmulh_laneq: {
    if (!isA64 || !startsWithResultType(1, 3) || !Shape::find(arguments[1].getType()))
      return refuseTypes();
    bool rounds = id == I::aarch64_neon_sqrdmulh_lane || id == I::aarch64_neon_sqrdmulh_laneq;
    return build(rounds ? Opcode::sqrdmulh_lane : Opcode::sqdmulh_lane, *result,
                 {get(arguments[0]), get(arguments[1])},
                 {{Field::lane, matchSplat(arguments[2]).value_or(-1)}});
  }
  default:
    break;
  }

  bool takesFloat = first && first->isFloat;
  bool isFloat = takesFloat || (result && result->isFloat);
  for (const Row &row : isFloat ? ArrayRef(kFloatRows) : ArrayRef(kIntegerRows)) {
    if (row.generic != id && (isA64 ? row.a64 : row.a32) != id)
      continue;
    if (takesFloat && !result && (row.opcode == Opcode::fcvtzs || row.opcode == Opcode::fcvtzu))
      return selectToInteger(op, row.opcode == Opcode::fcvtzs);
    // A conversion's variant is its floating-point shape.
    if (!result || !first || (isFloat && first->asInteger() != result->asInteger()))
      return refuseTypes();
    return selectRow(row, takesFloat ? *first : *result, arguments);
  }
  return refuse("no instruction does this in the vector bank");
}

LogicalResult VectorSelector::selectIntrinsic(LLVM::CallIntrinsicOp op) {
  I::ID id = prepare::getIntrinsicId(op);
  if (id == I::not_intrinsic)
    return Selector::refuse(op) << op.getIntrin() << " is not an intrinsic";
  if (std::optional<LogicalResult> done = selectStructure(op, id))
    return *done;
  if (std::optional<LogicalResult> done = selectReduction(op, id))
    return *done;
  Value result = selectIntrinsicValue(op, id);
  return result ? selector.define(op, result) : failure();
}
